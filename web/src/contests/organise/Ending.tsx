/** A contest's last steps, in their order: re-time, finalise, reveal, export. */

import { useState } from "preact/hooks";
import { API_ROOT, api } from "../../api/client";
import { useResource } from "../../api/resource";
import type { Closing, Rejudge } from "../../api/types";
import { navigate, withQuery } from "../../app/navigation";
import { obstacles, words } from "../../catalogue/contestsOrganising";
import { DialogButton } from "../../ui/actions";
import { Checkbox, type Option, Select } from "../../ui/fields";
import { Icon } from "../../ui/Icon";
import { Notice } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { Loaded } from "../../ui/states";
import { addressOf } from "../live";
import type { InContest } from "../types";
import { CountField } from "./SettingsForm";

const REFRESH_MILLISECONDS = 2000;

const EXPORTS = [
  [words.resultsCsv, "/results.csv?view=jury"],
  [words.resultsJson, "/results.json?view=jury"],
  [words.sources, "/sources.zip"],
  [words.clicsScoreboard, "/clics/scoreboard?view=jury"],
  [words.clicsFeed, "/clics/event-feed"],
];

interface StepProps extends InContest {
  closing: Closing;
}

/** Whether anything else than `except` stands in the way. */
function isHeldUp({ contest, closing }: StepProps, except = ["retiming"]): boolean {
  return contest.state === "final" || closing.waits_for.some((each) => !except.includes(each));
}

function Retime(props: StepProps) {
  const { retiming, workers } = props.closing;
  const [chosen, choose] = useState<string>();
  const [entries, setEntries] = useState<number | null>(2);
  const [rounds, setRounds] = useState<number | null>(3);
  const worker = chosen ?? workers[0]?.name ?? "";
  const start = () => api.post(addressOf(props.contest, "/retiming"), { worker, entries, rounds });
  const button = (
    <DialogButton label={words.retime} disabled={isHeldUp(props) || !worker} onSubmit={start}>
      {retiming && <Notice tone="warn">{words.retimeReplaces}</Notice>}
      <Select
        label={words.worker}
        options={workers.map(({ name }): Option => [name, name])}
        value={worker}
        onChange={choose}
      />
      <CountField label={words.entries} value={entries} onChange={setEntries} />
      <CountField label={words.rounds} value={rounds} onChange={setRounds} />
    </DialogButton>
  );
  return (
    <Section title={words.retimeTitle} lead={words.retimeHelp} actions={button}>
      {!worker && !isHeldUp(props) && <Notice tone="warn">{words.noWorker}</Notice>}
      {retiming && (
        <Notice tone={retiming.done < retiming.total ? "info" : "good"}>
          {words.retimed(retiming)}
        </Notice>
      )}
      {retiming && retiming.failed > 0 && (
        <Notice tone="warn">{words.retimeFailed({ count: retiming.failed })}</Notice>
      )}
    </Section>
  );
}

function RejudgeOutdated({ contest, closing }: StepProps) {
  async function start() {
    const body = { outdated: true, reason: words.outdatedReason };
    const { id } = await api.post<Rejudge>(addressOf(contest, "/rejudges"), body);
    navigate(withQuery(addressOf(contest, "/organise/rejudges"), { rejudge: id }));
  }
  return (
    <div class="row">
      <DialogButton label={words.rejudgeOutdated} onSubmit={start}>
        <p>{words.rejudgeOutdatedHelp({ count: closing.outdated })}</p>
      </DialogButton>
    </div>
  );
}

function Finalise(props: StepProps) {
  const { contest, closing } = props;
  const [skips, setSkips] = useState(false);
  const [keeps, setKeeps] = useState(false);
  const lacksRetiming = closing.waits_for.includes("retiming");
  const hasOutdated = closing.waits_for.includes("outdated");
  const body = { without_retiming: lacksRetiming && skips, with_outdated: hasOutdated && keeps };
  const button = (
    <DialogButton
      label={words.finalise}
      look="primary"
      disabled={isHeldUp(props, ["retiming", "outdated"])}
      onSubmit={() => api.post(addressOf(contest, "/finalisation"), body)}
    >
      <p>{words.finaliseHelp}</p>
      {hasOutdated && <Checkbox label={words.withOutdated} value={keeps} onChange={setKeeps} />}
      {lacksRetiming && (
        <Checkbox label={words.withoutRetiming} value={skips} onChange={setSkips} />
      )}
    </DialogButton>
  );
  return (
    <Section title={words.finalise} lead={words.finaliseHelp} actions={button}>
      {closing.waits_for.map((obstacle) => (
        <Notice key={obstacle}>{obstacles[obstacle]}</Notice>
      ))}
      {hasOutdated && !closing.waits_for.includes("rejudges") && <RejudgeOutdated {...props} />}
      {contest.state === "final" && <Notice tone="good">{words.finalised}</Notice>}
      {contest.state !== "final" && closing.judge_errors > 0 && (
        <Notice tone="warn">{words.judgeErrors({ count: closing.judge_errors })}</Notice>
      )}
    </Section>
  );
}

function Reveal({ contest }: InContest) {
  const over = contest.state === "ended" || contest.state === "final";
  const buttons = (
    <>
      <a class="button" href={addressOf(contest, "/projector")}>
        {words.openProjector}
      </a>
      <DialogButton
        label={words.thaw}
        disabled={!over || !contest.frozen}
        onSubmit={() => api.post(addressOf(contest, "/reveal"), { all: true })}
      >
        <p>{words.thawHelp}</p>
      </DialogButton>
    </>
  );
  return (
    <Section title={words.reveal} lead={words.revealHelp} actions={buttons}>
      {over && !contest.frozen && <Notice tone="good">{words.thawed}</Notice>}
    </Section>
  );
}

export function Ending({ contest }: InContest) {
  const resource = useResource<Closing>(addressOf(contest, "/closing"), REFRESH_MILLISECONDS);
  return (
    <>
      <Loaded resource={resource}>
        {(closing) => (
          <>
            {contest.scoring === "speed" && <Retime contest={contest} closing={closing} />}
            <Finalise contest={contest} closing={closing} />
          </>
        )}
      </Loaded>
      {contest.freezes_at && <Reveal contest={contest} />}
      <Section title={words.exports} lead={words.exportsHelp}>
        <div class="row">
          {EXPORTS.map(([title, rest]) => (
            <a key={rest} class="button small" href={API_ROOT + addressOf(contest, rest)}>
              <Icon name="download" />
              {title}
            </a>
          ))}
        </div>
      </Section>
    </>
  );
}
