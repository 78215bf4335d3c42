import { useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import { text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { ActionButton, DialogButton, Form } from "../ui/actions";
import { Checkbox } from "../ui/fields";
import { Badge, toast } from "../ui/notices";
import { Section } from "../ui/Page";
import { List } from "./List";
import { PackagePicker, type ProblemPackage } from "./PackagePicker";

interface ManagedProblem {
  slug: string;
  title: string;
  version: number;
  bundled: boolean;
  hidden: boolean;
  contest_id: number | null;
  outdated: number;
}

function Upload({ onUploaded }: { onUploaded: () => void }) {
  const [picked, setPicked] = useState<ProblemPackage>();
  const [hidden, setHidden] = useState(false);
  async function upload() {
    const stored = await api.post<{ slug: string; version: number; changed: boolean }>(
      "/admin/problems",
      { package: picked, hidden },
    );
    toast(stored.changed ? text.uploaded(stored) : text.unchanged(stored));
    setPicked(undefined);
    onUploaded();
  }
  return (
    <Section title={text.upload} lead={text.uploadHelp}>
      <PackagePicker onPick={setPicked} />
      {picked && (
        <Form submit={text.send} onSubmit={upload} onCancel={() => setPicked(undefined)}>
          <p class="user-text">
            {text.chosenFiles({ files: Object.keys(picked.files).sort().join(", ") })}
          </p>
          <Checkbox label={text.keepHidden} value={hidden} onChange={setHidden} />
        </Form>
      )}
    </Section>
  );
}

function Actions({ problem, onChange }: { problem: ManagedProblem; onChange: () => void }) {
  const address = path`/admin/problems/${problem.slug}`;
  const [all, setAll] = useState(false);
  async function rejudge() {
    toast(text.queued(await api.post<{ queued: number }>(`${address}/rejudge`, { all })));
    onChange();
  }
  return (
    <>
      <ActionButton
        label={problem.hidden ? text.publish : text.hide}
        look="small"
        action={() => api.patch(address, { hidden: !problem.hidden }).then(onChange)}
      />
      <DialogButton label={text.rejudge} title={problem.title} look="small" onSubmit={rejudge}>
        <p>{text.rejudgeHelp({ count: problem.outdated })}</p>
        <Checkbox label={text.rejudgeAll} value={all} onChange={setAll} />
      </DialogButton>
    </>
  );
}

function Title({ problem }: { problem: ManagedProblem }) {
  return (
    <div class="row">
      <a class="quiet-link" href={`/problems/${problem.slug}`}>
        {problem.title}
      </a>
      <code class="muted optional">{problem.slug}</code>
      {problem.bundled && <Badge>{text.bundled}</Badge>}
      {problem.contest_id !== null && <Badge tone="info">{text.ofContest}</Badge>}
      {problem.hidden && <Badge tone="warn">{text.hidden}</Badge>}
    </div>
  );
}

export function Problems() {
  const problems = useResource<ManagedProblem[]>("/admin/problems");
  return (
    <>
      <Upload onUploaded={problems.reload} />
      <List
        label={text.problems}
        resource={problems}
        empty={common.notFound}
        actions={(problem) => <Actions problem={problem} onChange={problems.reload} />}
        columns={[
          { title: common.problem, cell: (problem) => <Title problem={problem} /> },
          { title: text.version, look: "end optional", cell: (problem) => problem.version },
          {
            title: text.outdated,
            look: "end optional",
            cell: ({ outdated }) => (outdated > 0 ? <Badge tone="warn">{outdated}</Badge> : 0),
          },
        ]}
      />
    </>
  );
}
