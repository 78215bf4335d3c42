/** The server's answers about contests. /api/v1/openapi.json describes each field. */

import type { Timing } from "../api/results";
import type { Person } from "../api/types";

export type Scoring = "icpc" | "speed";
export type Visibility = "public" | "invitation" | "private";
export type View = "public" | "jury" | "virtual";

export interface ContestSummary {
  id: number;
  slug: string;
  title: string;
  visibility: Visibility;
  scoring: Scoring;
  device_model: string;
  device_name: string;
  timing: Timing;
  starts_at: string;
  freezes_at: string | null;
  ends_at: string;
  state: "upcoming" | "running" | "ended" | "final";
  frozen: boolean;
  team_count: number;
  is_organiser: boolean;
  team_id: number | null;
}

export interface Team {
  id: number;
  name: string;
  affiliation: string | null;
  ranked: boolean;
  disqualified: boolean;
  invitation: string | null;
  members: Person[];
}

export interface ContestProblem {
  label: string;
  slug: string;
  title: string;
  points: number;
  speed_points: number;
}

export interface Contest extends ContestSummary {
  description: string;
  description_html: string;
  penalty_minutes: number;
  languages: string[];
  forbids_libraries: boolean;
  team_size: number;
  submission_limit: number | null;
  pending_limit: number;
  concluded: boolean;
  invitation: string | null;
  organisers: string[];
  team: Team | null;
  virtual: { team_id: number; ends_at: string; running: boolean } | null;
  problems: (ContestProblem & { has_public_solutions: boolean })[];
}

/** The props of most parts of a contest's pages. The contest is live, so changes come back in it. */
export interface InContest {
  contest: Contest;
}

export interface Message {
  id: number;
  team: string | null;
  problem: string | null;
  question: string | null;
  answer: string | null;
  public: boolean;
  created_at: string;
  answered_at: string | null;
}

export interface Cell {
  tries: number;
  pending: number;
  solved: boolean;
  first: boolean;
  fastest: boolean;
  covered: boolean;
  minute: number | null;
  time_ns: number | null;
  score: number;
}

export interface Place {
  rank: number | null;
  solved: number;
  penalty: number;
  score: number;
}

export interface Row extends Place {
  team_id: number;
  name: string;
  affiliation: string | null;
  cells: (Cell | null)[];
}

export interface RevealStep {
  team_id: number;
  label: string;
}

export interface Scoreboard {
  scoring: Scoring;
  timing: Timing;
  cover: "open" | "frozen" | "revealing";
  final: boolean;
  problems: ContestProblem[];
  reveal: { left: number; last: RevealStep | null; next: RevealStep | null } | null;
  awards: { id: string; citation: string; team_ids: number[] }[];
  rows: Row[];
}

export interface Entry {
  id: number;
  team: string;
  virtual: boolean;
  username: string | null;
  label: string;
  language: string;
  status: string;
  verdict: string | null;
  time_ns: number | null;
  created_at: string;
}
