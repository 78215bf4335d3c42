import { useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import type { AdminProblem, Revision, Uploaded } from "../api/types";
import { text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { DialogButton } from "../ui/actions";
import { Dialog } from "../ui/Dialog";
import { Badge, toast } from "../ui/notices";
import { Ago } from "../ui/time";
import { List } from "./List";

interface RevisionsProps {
  problem: AdminProblem;
  onChange: () => void;
}

function Title({ revision }: { revision: Revision }) {
  return (
    <div class="row">
      <span class="user-text">{revision.title}</span>
      {revision.bundled && <Badge>{text.bundled}</Badge>}
    </div>
  );
}

function RevisionList({ problem, onChange }: RevisionsProps) {
  const address = path`/admin/problems/${problem.slug}/revisions`;
  const revisions = useResource<Revision[]>(address);
  async function restore({ revision }: Revision) {
    toast(text.uploaded(await api.post<Uploaded>(`${address}/${revision}/restore`)));
    onChange();
  }
  const actions = (revision: Revision) =>
    revision.present ? (
      <Badge tone="good">{text.present}</Badge>
    ) : (
      <DialogButton label={text.restore} look="small" onSubmit={() => restore(revision)}>
        <p class="user-text">{text.restoreHelp(revision)}</p>
        <p>
          {revision.version === problem.version ? text.boardsStay : text.boardsReturn(revision)}
        </p>
      </DialogButton>
    );
  return (
    <List
      label={text.revisions}
      resource={revisions}
      empty={common.notFound}
      actions={actions}
      columns={[
        { title: text.revision, look: "shrink optional", cell: ({ revision }) => revision },
        { title: common.problem, cell: (revision) => <Title revision={revision} /> },
        { title: text.version, look: "end", cell: ({ version }) => version },
        { title: text.when, look: "optional muted", cell: (row) => <Ago at={row.created_at} /> },
      ]}
    />
  );
}

/** A button that shows every package that a problem has had, each with a way back to it. */
export function Revisions({ problem, onChange }: RevisionsProps) {
  const [open, setOpen] = useState(false);
  function finish() {
    setOpen(false);
    onChange();
  }
  return (
    <>
      <button type="button" class="button small" onClick={() => setOpen(true)}>
        {text.revisions}
      </button>
      {open && (
        <Dialog title={text.revisionsOf(problem)} wide onClose={() => setOpen(false)}>
          <RevisionList problem={problem} onChange={finish} />
        </Dialog>
      )}
    </>
  );
}
