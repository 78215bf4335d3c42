import { useResource } from "../api/resource";
import type { AuditEntry } from "../api/types";
import { useQuery, withQuery } from "../app/navigation";
import { text } from "../catalogue/admin";
import { UserLink } from "../ui/figures";
import { Ago } from "../ui/time";
import { List } from "./List";

function describe(details: AuditEntry["details"]): string {
  return Object.entries(details)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(", ");
}

export function Audit({ source = "/admin/audit" }: { source?: string }) {
  const [{ before }] = useQuery();
  const entries = useResource<AuditEntry[]>(withQuery(source, { before }));
  return (
    <List
      label={text.audit}
      resource={entries}
      empty={text.emptyAudit}
      paged
      columns={[
        {
          title: text.when,
          look: "shrink muted",
          cell: (entry) => <Ago at={entry.created_at} />,
        },
        {
          title: text.actor,
          cell: ({ actor }) => (actor ? <UserLink username={actor} /> : text.system),
        },
        { title: text.action, cell: (entry) => <code>{entry.action}</code> },
        { title: text.subject, cell: (entry) => entry.subject },
        {
          title: text.details,
          look: "muted",
          cell: (entry) => <code class="user-text">{describe(entry.details)}</code>,
        },
      ]}
    />
  );
}
