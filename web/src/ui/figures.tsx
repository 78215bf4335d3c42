/** The judge's own quantities. Every kernel time in the app is drawn by <Duration>. */

import type { MedalKind, Timing } from "../api/results";
import { named } from "../catalogue/catalogue";
import { common, medals, timings, verdicts } from "../catalogue/common";
import { formatDuration, formatPercent } from "../lib/format";
import { Icon } from "./Icon";
import { Badge, type Tone } from "./notices";
import { Spinner } from "./states";

const LANES = 32;

/** The heading of a column of times. */
export function timeTitle(timing: Timing): string {
  return timing === "modelled" ? common.modelledTime : common.measuredTime;
}

/** A time as plain text, for a plot's labels. */
export function durationText(nanoseconds: number, timing: Timing, digits?: number): string {
  return (timing === "modelled" ? "≈ " : "") + formatDuration(nanoseconds, digits);
}

export function TimingBadge({ timing }: { timing: Timing }) {
  return timing === "modelled" ? (
    <Badge tone="modelled" title={common.modelledHelp}>
      {timings.modelled}
    </Badge>
  ) : (
    <Badge>{timings.measured}</Badge>
  );
}

interface DurationProps {
  ns: number | null | undefined;
  timing: Timing;
  /** Leaves out the badge. Only under a heading from `timeTitle`. */
  terse?: boolean;
}

/** A modelled time differs from a measured one in colour, in its "≈", and in words. */
export function Duration({ ns, timing, terse }: DurationProps) {
  if (ns === null || ns === undefined) return <span class="muted">–</span>;
  return (
    <span
      class={`duration ${timing}`}
      title={timing === "modelled" ? common.modelledHelp : undefined}
    >
      <span class="duration-value">{durationText(ns, timing)}</span>
      {!terse && <TimingBadge timing={timing} />}
    </span>
  );
}

/** A fraction, as so many lit lanes of a wave. Anything above zero lights one. */
export function Lanes({ fraction, wide }: { fraction: number; wide?: boolean }) {
  const lit = fraction > 0 ? Math.max(1, Math.round(fraction * LANES)) : 0;
  return (
    <span class={wide ? "lanes wide" : "lanes"} style={{ "--lit": `${(100 * lit) / LANES}%` }} />
  );
}

export function Share({ share }: { share: number | null | undefined }) {
  if (share === null || share === undefined) return <span class="muted">–</span>;
  return (
    <span class="share">
      <Lanes fraction={share} />
      <span class="share-value">{formatPercent(share)}</span>
    </span>
  );
}

/** One lit bar, two or three, so that the medals differ by more than colour. */
const MEDAL_BARS = ["M6.3 13.5V11", "M10 13.5V8.5", "M13.7 13.5V6"];
const LIT_BARS: Record<MedalKind, number> = { bronze: 1, silver: 2, gold: 3 };

export function Medal({ medal }: { medal: MedalKind }) {
  return (
    <svg class={`medal ${medal}`} viewBox="0 0 20 20" role="img">
      <title>{medals[medal]}</title>
      <circle cx="10" cy="10" r="10" />
      {MEDAL_BARS.map((bar, index) => (
        <path key={bar} d={bar} opacity={index < LIT_BARS[medal] ? 0.8 : 0.18} />
      ))}
    </svg>
  );
}

export function verdictTone(verdict: string): Tone {
  if (verdict === "accepted") return "good";
  return verdict === "judge_error" ? "warn" : "bad";
}

/** The verdict, or the status while there is none. */
export function VerdictBadge({ status, verdict }: { status?: string; verdict?: string | null }) {
  if (!verdict) {
    return (
      <Badge>
        <Spinner />
        {named(verdicts, status ?? "queued")}
      </Badge>
    );
  }
  return (
    <Badge tone={verdictTone(verdict)}>
      <Icon name={verdict === "accepted" ? "check" : "cross"} />
      {named(verdicts, verdict)}
    </Badge>
  );
}

export function UserLink({ username, name }: { username: string; name?: string | null }) {
  return (
    <a class="quiet-link" href={`/users/${encodeURIComponent(username)}`}>
      <bdi>{name || username}</bdi>
    </a>
  );
}
