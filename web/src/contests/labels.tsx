/** Small pieces that several of the contest pages show. */

import { useResource } from "../api/resource";
import { common } from "../catalogue/common";
import { states, text } from "../catalogue/contests";
import { formatNumber } from "../lib/format";
import { type Option, Select } from "../ui/fields";
import { Duration } from "../ui/figures";
import { Badge, type Tone } from "../ui/notices";
import { Countdown } from "../ui/time";
import { addressOf } from "./live";
import type { Cell, ContestSummary, InContest, Scoreboard, Team } from "./types";

const STATE_TONES: Record<ContestSummary["state"], Tone> = {
  upcoming: "info",
  running: "good",
  ended: "warn",
  final: "neutral",
};

export function StateBadges({ contest }: { contest: ContestSummary }) {
  return (
    <span class="row">
      <Badge tone={STATE_TONES[contest.state]}>{states[contest.state]}</Badge>
      {contest.frozen && <Badge tone="info">{text.frozen}</Badge>}
    </span>
  );
}

function nextMoment({ contest }: InContest): [label: string, at: string] | null {
  if (contest.virtual?.running) return [text.virtualEndsIn, contest.virtual.ends_at];
  if (contest.state === "upcoming") return [text.startsIn, contest.starts_at];
  return contest.state === "running" ? [text.endsIn, contest.ends_at] : null;
}

export function Clock({ contest }: InContest) {
  const moment = nextMoment({ contest });
  return (
    moment && (
      <div class="contest-clock">
        <span class="note">{moment[0]}</span>
        <Countdown to={moment[1]} />
      </div>
    )
  );
}

export function formatPoints(points: number): string {
  return formatNumber(points, 2);
}

export function worthOf(problem: { points: number; speed_points: number }): string {
  return text.pointsAndSpeed({ points: problem.points, speed: problem.speed_points });
}

export type CellKind = "first" | "fastest" | "solved" | "pending" | "rejected";

export function kindOf(cell: Cell, scoring: Scoreboard["scoring"]): CellKind {
  if (cell.covered || (cell.pending > 0 && !cell.solved)) return "pending";
  if (!cell.solved) return "rejected";
  if (scoring === "speed") return cell.fastest ? "fastest" : "solved";
  return cell.first ? "first" : "solved";
}

interface ResultProps {
  cell: Cell | null | undefined;
  rules: Pick<Scoreboard, "scoring" | "timing">;
}

/** One team's result on one problem. Its kind shows in its sign as well as in its colour. */
export function Result({ cell, rules }: ResultProps) {
  if (!cell) return null;
  const kind = kindOf(cell, rules.scoring);
  const figure = rules.scoring === "speed" ? formatPoints(cell.score) : cell.minute;
  const sign = { first: "★", fastest: "★", solved: "", pending: "?", rejected: "✕" }[kind];
  return (
    <span class={`result-cell ${kind}`} title={text[kind]}>
      <span class="visually-hidden">{text[kind]}</span>
      <strong>{[sign, cell.solved ? figure : ""].join(" ").trim()}</strong>
      <small>
        {cell.time_ns ? (
          <Duration ns={cell.time_ns} timing={rules.timing} terse />
        ) : (
          text.tries({ count: cell.tries + cell.pending })
        )}
      </small>
    </span>
  );
}

interface ChoiceProps {
  /** The words for choosing none. */
  none: string;
  value: string;
  onChange: (value: string) => void;
}

export function ProblemSelect({ contest, none, ...field }: InContest & ChoiceProps) {
  const options = contest.problems.map(({ label, title }): Option => [label, `${label}. ${title}`]);
  return <Select label={common.problem} options={[["", none], ...options]} {...field} />;
}

export function TeamSelect({ contest, none, ...field }: InContest & ChoiceProps) {
  const teams = useResource<Team[]>(addressOf(contest, "/teams")).data ?? [];
  const options = teams.map(({ id, name }): Option => [String(id), name]);
  return <Select label={text.team} options={[["", none], ...options]} {...field} />;
}
