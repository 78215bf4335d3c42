import type { ComponentChildren } from "preact";
import type { Problem, Submission } from "../api/types";
import { named } from "../catalogue/catalogue";
import { medals, verdicts } from "../catalogue/common";
import { text } from "../catalogue/results";
import { formatPercent, formatThreshold } from "../lib/format";
import { Duration, Lanes, Medal, verdictTone } from "../ui/figures";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/notices";

export type Thresholds = Problem["medals"]["emu"];

export function thresholdsFor(
  { device }: Submission,
  all?: Problem["medals"],
): Thresholds | undefined {
  return all?.[device === "cuda" ? "gpu" : device] ?? all?.gpu;
}

/** The medals that speed can earn. Where a plain kernel is as fast as any known, gold's share is 1. */
export function goalsOf(thresholds?: Thresholds): { medal: keyof Thresholds; at: number }[] {
  const all = thresholds
    ? (["silver", "gold"] as const).map((medal) => ({ medal, at: thresholds[medal] }))
    : [];
  return all.filter(({ at }) => at < 1);
}

function MedalTrack({ share, thresholds }: { share: number; thresholds?: Thresholds }) {
  const goals = goalsOf(thresholds);
  return (
    <div class="medal-track">
      <div class="medal-goals" aria-hidden="true">
        {goals.map(({ medal, at }) => (
          <span key={medal} style={{ left: `${100 * at}%` }}>
            <Medal medal={medal} />
          </span>
        ))}
      </div>
      <Lanes fraction={share} wide />
      <div class="row spread">
        <strong>{text.ofRoofline({ share: formatPercent(share) })}</strong>
        <span class="note">
          {goals
            .map(({ medal, at }) =>
              text.medalAt({ medal: medals[medal], share: formatThreshold(at) }),
            )
            .join(" · ")}
        </span>
      </div>
      {thresholds?.gold === 1 && <p class="note">{text.noGold}</p>}
    </div>
  );
}

interface HeadlineProps {
  submission: Submission;
  thresholds?: Problem["medals"];
  /** Links or buttons, beside the verdict. */
  children?: ComponentChildren;
}

/** The verdict with its cause, and the time with what it earns. */
export function Headline({ submission, thresholds, children }: HeadlineProps) {
  const { time_ns: time, share, medal, unranked_reason: reason } = submission;
  const verdict = submission.verdict ?? "";
  const accepted = verdict === "accepted";
  return (
    <div class="stack tight">
      <div class="row spread">
        <div class="row headline" role="status">
          <p class={`verdict ${verdictTone(verdict)}`}>
            <Icon name={accepted ? "check" : "cross"} />
            {accepted && submission.mode === "sample"
              ? text.samplePassed
              : named(verdicts, verdict)}
          </p>
          {time !== null && <Duration ns={time} timing={submission.timing} />}
          {medal && time !== null && <Medal medal={medal} />}
        </div>
        {children}
      </div>
      {submission.message && time === null && <p class="user-text">{submission.message}</p>}
      {share !== null && (
        <MedalTrack share={share} thresholds={thresholdsFor(submission, thresholds)} />
      )}
      {submission.held && <Notice tone="warn">{text.held}</Notice>}
      {reason && !submission.held && <Notice tone="warn">{text.unranked({ reason })}</Notice>}
      {submission.outdated && <Notice tone="warn">{text.outdated}</Notice>}
    </div>
  );
}
