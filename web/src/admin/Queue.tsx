import { api } from "../api/client";
import { useResource } from "../api/resource";
import { text } from "../catalogue/admin";
import { named } from "../catalogue/catalogue";
import { common } from "../catalogue/common";
import { stages } from "../catalogue/results";
import { DialogButton } from "../ui/actions";
import { UserLink, VerdictBadge } from "../ui/figures";
import { Badge } from "../ui/notices";
import { Ago } from "../ui/time";
import { LIVE_REFRESH_MILLISECONDS, List } from "./List";

interface Job {
  id: number;
  submission_id: number;
  username: string | null;
  problem: string;
  device_model: string;
  status: string;
  stage: string | null;
  attempts: number;
  worker: string | null;
  suspended: boolean;
  created_at: string;
}

function Status({ job }: { job: Job }) {
  return (
    <div class="row">
      <VerdictBadge status={job.status} />
      {job.stage && <span class="note">{named(stages, job.stage)}</span>}
      {job.suspended && <Badge tone="warn">{text.suspended}</Badge>}
    </div>
  );
}

export function Queue() {
  const jobs = useResource<Job[]>("/admin/queue", LIVE_REFRESH_MILLISECONDS);
  return (
    <List
      label={text.queue}
      resource={jobs}
      empty={text.emptyQueue}
      actions={(job) => (
        <DialogButton
          label={text.cancelJob}
          look="small danger"
          onSubmit={() => api.delete(`/admin/queue/${job.id}`).then(jobs.reload)}
        >
          <p>{text.cancelJobHelp}</p>
        </DialogButton>
      )}
      columns={[
        {
          title: text.submission,
          cell: ({ submission_id: id }) => <a href={`/submissions/${id}`}>#{id}</a>,
        },
        {
          title: common.user,
          cell: ({ username }) => (username ? <UserLink username={username} /> : text.system),
        },
        { title: common.problem, look: "optional", cell: (job) => job.problem },
        { title: common.device, look: "optional muted", cell: (job) => job.device_model },
        { title: common.status, cell: (job) => <Status job={job} /> },
        { title: text.worker, look: "optional muted", cell: (job) => job.worker },
        { title: text.attempts, look: "end optional", cell: (job) => job.attempts },
        {
          title: common.submitted,
          look: "optional muted",
          cell: (job) => <Ago at={job.created_at} />,
        },
      ]}
    />
  );
}
