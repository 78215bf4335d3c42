/** The server's answers. /api/v1/openapi.json describes each field. */

import type { Inputs, MedalKind, Mode, Result, Timing } from "./results";

export interface User {
  id: number;
  username: string;
  display_name: string;
  role: "user" | "admin";
  banned: boolean;
  gpu_suspended: boolean;
  created_at: string;
}

export interface Device {
  model: string;
  kind: string;
  name: string;
  timing: Timing;
  online: boolean;
  languages: string[];
}

export type Registration = "open" | "invitation" | "closed";

export interface Site {
  version: string;
  registration: Registration;
  languages: string[];
  default_device: string;
  devices: Device[];
  limits: { source_bytes: number };
}

export interface Token {
  id: number;
  name: string;
  created_at: string;
  last_used_at: string | null;
  expires_at: string | null;
  uses_left: number | null;
}

/** Where one person stands on one problem and device. */
export interface Standing {
  status: "new" | "tried" | "solved";
  medal: MedalKind | null;
  time_ns: number | null;
  share: number | null;
  score: number | null;
  submission_id: number | null;
}

export interface ProblemSummary extends Standing {
  slug: string;
  title: string;
  summary: string;
  version: number;
  difficulty: string;
  tags: string[];
  ladder: string | null;
  hidden: boolean;
  solvers: number;
}

export interface Hints {
  hint_count: number;
  hints: { text: string; html: string }[];
}

export interface Problem extends ProblemSummary, Hints {
  statement_html: string;
  starters: Record<string, string>;
  example: { inputs: Inputs };
  medals: Record<"gpu" | "emu", { silver: number; gold: number }>;
  gave_up: boolean;
  kernels_open: boolean;
  kernel_count: number;
}

export interface WorkedKernel {
  name: string;
  language: string;
  source: string;
}

export interface Rung extends Standing {
  slug: string;
  title: string;
  teaches: string;
  difficulty: string;
}

export interface Ladder {
  id: string;
  title: string;
  summary: string;
  solved: number;
  next: string | null;
  rungs: Rung[];
}

export interface Ladders {
  device_model: string;
  timing: Timing;
  next: { slug: string; title: string; ladder: string; reason: "unsolved" | "improve" } | null;
  ladders: Ladder[];
}

export interface Person {
  username: string;
  display_name: string;
}

export interface BoardEntry extends Person {
  rank: number;
  time_ns: number;
  share: number | null;
  score: number | null;
  medal: MedalKind | null;
  language: string;
  submission_id: number;
  shared: boolean;
  submitted_at: string;
}

export interface BoardVersion {
  problem_version: number;
  harness_version: number;
  total: number;
}

export interface Board extends BoardVersion {
  outdated: boolean;
  device_model: string;
  device_name: string;
  timing: Timing;
  roofline_ns: number | null;
  entries: BoardEntry[];
  own: BoardEntry | null;
  baseline: { name: string; time_ns: number; share: number | null; submission_id: number } | null;
  older: BoardVersion[];
}

export interface BoardRecord extends Person {
  time_ns: number;
  submission_id: number;
  submitted_at: string;
}

export interface RankingEntry extends Person {
  rank: number;
  score: number;
  problems: number;
}

export interface Ranking {
  device_name: string;
  timing: Timing;
  total: number;
  entries: RankingEntry[];
  own: RankingEntry | null;
}

export interface UserProfile extends Person {
  created_at: string;
  timing: Timing;
  rank: number | null;
  score: number;
  solved: number;
  medals: Record<MedalKind, number>;
  problems: (Omit<Standing, "status"> & { slug: string; title: string })[];
}

export interface SubmissionSummary {
  id: number;
  problem: string;
  problem_title: string;
  username: string | null;
  baseline: boolean;
  contest_id: number | null;
  mode: Mode;
  language: string;
  device: string;
  device_model: string;
  device_name: string;
  timing: Timing;
  status: "queued" | "running" | "done";
  verdict: string | null;
  time_ns: number | null;
  share: number | null;
  score: number | null;
  ranked: boolean;
  held: boolean;
  outdated: boolean;
  shared: boolean;
  created_at: string;
}

/** The source is there when it is `readable`, and the result when it is also done. */
export interface Submission extends SubmissionSummary, Partial<Result> {
  stage: string | null;
  /** In the queue; 1 is next. */
  position: number | null;
  readable: boolean;
  medal: MedalKind | null;
  source?: string;
}

export interface Judging {
  id: number;
  effective: boolean;
  verdict: string | null;
  time_ns: number | null;
  problem_version: number;
  created_at: string;
}
