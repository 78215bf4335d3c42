import { Tokens } from "../account/Tokens";
import { api } from "../api/client";
import { useResource } from "../api/resource";
import type { Worker } from "../api/types";
import { text, workerStates } from "../catalogue/admin";
import { named } from "../catalogue/catalogue";
import { common, languages } from "../catalogue/common";
import { DialogButton } from "../ui/actions";
import { Badge, type Tone } from "../ui/notices";
import { Ago } from "../ui/time";
import { LIVE_REFRESH_MILLISECONDS, List } from "./List";

const STATE_TONES: Record<string, Tone> = { online: "good", draining: "warn", sick: "bad" };

function Devices({ worker }: { worker: Worker }) {
  return (
    <>
      {worker.devices.map(({ model, name, sick }) => (
        <div key={model}>
          {name}
          {sick && <p class="toned bad">{sick}</p>}
        </div>
      ))}
    </>
  );
}

export function Workers() {
  const workers = useResource<Worker[]>("/admin/workers", LIVE_REFRESH_MILLISECONDS);
  const actions = ({ id, name, draining }: Worker) => (
    <>
      <DialogButton
        key={draining}
        label={draining ? text.resume : text.drain}
        look="small"
        onSubmit={() =>
          api.patch(`/admin/workers/${id}`, { draining: !draining }).then(workers.reload)
        }
      >
        <p class="user-text">{draining ? text.resumeHelp({ name }) : text.drainHelp({ name })}</p>
      </DialogButton>
      <DialogButton
        label={text.forget}
        look="small danger"
        onSubmit={() => api.delete(`/admin/workers/${id}`).then(workers.reload)}
      >
        <p class="user-text">{text.forgetHelp({ name })}</p>
      </DialogButton>
    </>
  );
  return (
    <>
      <List
        label={text.workers}
        resource={workers}
        empty={text.noWorkers}
        emptyHelp={text.noWorkersHelp}
        actions={actions}
        columns={[
          { title: common.name, cell: (worker) => worker.name },
          {
            title: common.status,
            cell: ({ state }) => (
              <Badge tone={STATE_TONES[state]}>{named(workerStates, state)}</Badge>
            ),
          },
          { title: text.devices, cell: (worker) => <Devices worker={worker} /> },
          {
            title: text.languages,
            look: "optional muted",
            cell: (worker) => worker.languages.map((one) => named(languages, one)).join(", "),
          },
          { title: text.version, look: "optional muted", cell: (worker) => worker.version },
          { title: text.jobs, look: "end optional", cell: (worker) => worker.jobs },
          {
            title: text.lastSeen,
            look: "optional muted",
            cell: (worker) => <Ago at={worker.last_seen_at} />,
          },
        ]}
      />
      <Tokens
        path="/admin/worker-tokens"
        title={text.workerTokens}
        help={text.workerTokensHelp}
        create={text.newWorkerToken}
      />
    </>
  );
}
