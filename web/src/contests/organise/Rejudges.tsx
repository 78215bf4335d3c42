import { useEffect, useState } from "preact/hooks";
import { List } from "../../admin/List";
import { api, path } from "../../api/client";
import { useResource } from "../../api/resource";
import type { RejudgeChange as Change, RejudgePreview as Preview, Rejudge } from "../../api/types";
import { here, useQuery, withQuery } from "../../app/navigation";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { DialogButton } from "../../ui/actions";
import { TextField } from "../../ui/fields";
import { Duration, VerdictBadge } from "../../ui/figures";
import { Badge, Notice } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { LIST_PAGE, Pager, Table } from "../../ui/Table";
import { Ago } from "../../ui/time";
import { SubmissionLink } from "../Entries";
import { formatPoints, ProblemSelect, TeamSelect } from "../labels";
import { addressOf } from "../live";
import type { InContest, Place } from "../types";
import { CountField } from "./SettingsForm";

const REFRESH_MILLISECONDS = 2000;
const PREVIEW_MILLISECONDS = 15_000;

type Move = Preview["moves"][number];

function State({ rejudge }: { rejudge: Rejudge }) {
  const { state, total, pending } = rejudge;
  return (
    <span class="row">
      <Badge tone={state === "open" ? "warn" : "neutral"}>{words[state]}</Badge>
      {state !== "cancelled" && words.judged({ done: total - pending, total })}
    </span>
  );
}

function Start({ contest, onStarted }: InContest & { onStarted: (id: number) => void }) {
  const [problem, setProblem] = useState("");
  const [team, setTeam] = useState("");
  const [submission, setSubmission] = useState<number | null>(null);
  const [reason, setReason] = useState("");
  async function start() {
    const body = { problem: problem || null, team: Number(team) || null, submission, reason };
    onStarted((await api.post<Rejudge>(addressOf(contest, "/rejudges"), body)).id);
  }
  return (
    <DialogButton label={words.rejudge} look="primary" onSubmit={start}>
      <ProblemSelect contest={contest} none={text.all} value={problem} onChange={setProblem} />
      <TeamSelect contest={contest} none={text.all} value={team} onChange={setTeam} />
      <CountField
        label={words.submissionNumber}
        optional
        value={submission}
        onChange={setSubmission}
      />
      <TextField label={words.reason} value={reason} onChange={setReason} />
    </DialogButton>
  );
}

function Changes({ contest, changes }: InContest & { changes: Change[] }) {
  const result = (verdict: string, ns: number | null) => (
    <span class="row">
      <VerdictBadge verdict={verdict} />
      {ns && contest.scoring === "speed" && <Duration ns={ns} timing={contest.timing} />}
    </span>
  );
  return (
    <Table
      label={words.changes}
      rows={changes}
      rowKey={(change) => change.submission_id}
      empty={<Empty title={words.noChanges} />}
      columns={[
        { title: text.submission, cell: (change) => <SubmissionLink id={change.submission_id} /> },
        { title: text.team, cell: ({ team }) => <bdi class="wide-text">{team}</bdi> },
        { title: common.problem, cell: (change) => change.label },
        { title: words.before, cell: (change) => result(change.old_verdict, change.old_time_ns) },
        {
          title: words.after,
          cell: (change) => (
            <>
              {result(change.new_verdict, change.new_time_ns)}
              {change.new_verdict === "judge_error" && <span class="note">{words.notApplied}</span>}
            </>
          ),
        },
      ]}
    />
  );
}

function Moves({ contest, moves }: InContest & { moves: Move[] }) {
  const column = (title: string, show: (place: Place) => string | number) => ({
    title,
    look: "end",
    cell: (move: Move) => `${show(move.old)} → ${show(move.new)}`,
  });
  const bySpeed = contest.scoring === "speed";
  return (
    <>
      <h3>{words.moves}</h3>
      <Table
        label={words.moves}
        rows={moves}
        rowKey={(move) => move.team}
        columns={[
          { title: text.team, cell: ({ team }) => <bdi class="wide-text">{team}</bdi> },
          column(common.rank, ({ rank }) => rank ?? "–"),
          bySpeed && column(common.score, ({ score }) => formatPoints(score)),
          !bySpeed && column(text.solved, ({ solved }) => solved),
          !bySpeed && column(text.penalty, ({ penalty }) => penalty),
        ]}
      />
    </>
  );
}

function Close({ preview, close }: { preview: Preview; close: (how: string) => Promise<void> }) {
  const counts = { changes: preview.change_count, moves: preview.moves.length };
  return (
    <div class="row">
      <DialogButton
        label={words.apply}
        look="primary"
        disabled={preview.pending > 0}
        onSubmit={() => close("apply")}
      >
        <p>{words.applyHelp(counts)}</p>
        {preview.drops_retiming && <Notice tone="warn">{words.applyDropsRetiming}</Notice>}
      </DialogButton>
      <DialogButton label={words.cancelRejudge} onSubmit={() => close("cancel")}>
        <p>{words.cancelHelp}</p>
      </DialogButton>
    </div>
  );
}

/** A preview computes two boards, so it is read again mainly when its row in the list has changed. */
function Detail({ contest, id, listed }: InContest & { id: string; listed?: Rejudge }) {
  const offset = Number(useQuery()[0].offset) || 0;
  const address = addressOf(contest, path`/rejudges/${id}`);
  const resource = useResource<Preview>(
    withQuery(address, { offset, limit: LIST_PAGE }),
    PREVIEW_MILLISECONDS,
  );
  useEffect(resource.reload, [listed?.state, listed?.pending]);
  const close = (how: string) => api.post(`${address}/${how}`).then(resource.reload);
  return (
    <Loaded resource={resource}>
      {(preview) => (
        <Section title={words.rejudgeNumber({ id })} lead={<State rejudge={preview} />}>
          {preview.drops_retiming && <Notice tone="warn">{words.applyDropsRetiming}</Notice>}
          {preview.state === "open" && <Close preview={preview} close={close} />}
          <Changes contest={contest} changes={preview.changes} />
          <Pager offset={offset} limit={LIST_PAGE} total={preview.change_count} />
          {preview.moves.length > 0 && <Moves contest={contest} moves={preview.moves} />}
        </Section>
      )}
    </Loaded>
  );
}

export function Rejudges({ contest }: InContest) {
  const [{ rejudge }, setQuery] = useQuery();
  const rejudges = useResource<Rejudge[]>(addressOf(contest, "/rejudges"), REFRESH_MILLISECONDS);
  const start = contest.state !== "final" && (
    <Start contest={contest} onStarted={(id) => setQuery({ rejudge: id, offset: null })} />
  );
  return (
    <>
      {rejudge && (
        <Detail
          contest={contest}
          id={rejudge}
          listed={rejudges.data?.find(({ id }) => String(id) === rejudge)}
        />
      )}
      <Section title={words.rejudges} lead={words.rejudgeHelp} actions={start} plain>
        <List
          label={words.rejudges}
          resource={rejudges}
          empty={words.noRejudges}
          columns={[
            {
              title: words.rejudge,
              look: "shrink",
              cell: ({ id }) => (
                <a href={here({ rejudge: id, offset: null })}>{words.rejudgeNumber({ id })}</a>
              ),
            },
            { title: words.reason, look: "user-text", cell: ({ reason }) => reason },
            { title: common.status, cell: (each) => <State rejudge={each} /> },
            {
              title: text.starts,
              look: "muted optional",
              cell: ({ created_at }) => <Ago at={created_at} />,
            },
          ]}
        />
      </Section>
    </>
  );
}
