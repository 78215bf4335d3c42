import { api } from "../api/client";
import { useResource } from "../api/resource";
import type { SubmissionSummary } from "../api/types";
import { text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { Author } from "../submissions/SubmissionTable";
import { DialogButton } from "../ui/actions";
import { Duration } from "../ui/figures";
import { List } from "./List";

export function Held() {
  const held = useResource<SubmissionSummary[]>("/admin/held");
  const decide = (id: number, release: boolean) =>
    api.post(`/admin/held/${id}`, { release }).then(held.reload);
  const actions = ({ id }: SubmissionSummary) => (
    <>
      <DialogButton label={text.release} look="small" onSubmit={() => decide(id, true)}>
        <p>{text.releaseHelp({ id })}</p>
      </DialogButton>
      <DialogButton label={text.reject} look="small danger" onSubmit={() => decide(id, false)}>
        <p>{text.rejectHelp({ id })}</p>
      </DialogButton>
    </>
  );
  return (
    <>
      <p class="muted">{text.heldLead}</p>
      <List
        label={text.held}
        resource={held}
        empty={text.noneHeld}
        actions={actions}
        columns={[
          {
            title: common.problem,
            cell: (row) => (
              <a href={`/submissions/${row.id}`}>{`#${row.id} ${row.problem_title}`}</a>
            ),
          },
          { title: common.user, cell: (row) => <Author submission={row} /> },
          { title: common.device, look: "optional muted", cell: (row) => row.device_name },
          {
            title: common.time,
            look: "end",
            cell: (row) => <Duration ns={row.time_ns} timing={row.timing} />,
          },
        ]}
      />
    </>
  );
}
