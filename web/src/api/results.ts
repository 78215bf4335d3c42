/** What the judge says about a submission. docs/results.md describes each field. */

export type Timing = "measured" | "modelled";
export type MedalKind = "bronze" | "silver" | "gold";
export type Mode = "sample" | "test" | "rank";
export type Severity = "error" | "warning" | "note";

/** What is not finite comes as "nan", "inf" or "-inf". */
export type Value = number | string;
export type Inputs = Record<string, Value | Value[]>;

export interface MismatchMap {
  rows: number;
  columns: number;
  cells: string;
}

export interface SampleOutput {
  shape: number[];
  got: Value[];
  expected: Value[];
}

export interface Case {
  name: string;
  shape: Record<string, number>;
  verdict: string;
  output?: string;
  index?: number;
  position?: number[];
  got?: Value;
  expected?: Value;
  allowed?: Value;
  wrong?: number;
  checked?: number;
  map?: MismatchMap;
  inputs?: Inputs;
  outputs?: Record<string, SampleOutput>;
}

export interface Finding {
  kind: string;
  line: number;
  message: string;
  severity?: Severity;
  column?: number;
  other_line?: number;
  kernel?: string;
}

export interface Roofline {
  least_bytes: number;
  operations: number;
  intensity: number;
  bytes_per_second: number;
  operations_per_second: number;
  peak_bytes_per_second: number;
  peak_operations_per_second: number;
  bound: string;
  roofline_ns: number;
  share: number;
}

export interface LineProfile {
  line: number;
  instructions: number;
  bytes: number;
  bytes_fetched: number;
  operations: number;
  lds_conflicts: number;
  lane_use: number;
  share: number;
}

export interface Instruction {
  offset: number;
  line: number;
  text: string;
  count: number;
}

export interface KernelProfile {
  name: string;
  launches: number;
  time_ns: number | null;
  grid: number[];
  block: number[];
  registers: number;
  scalar_registers: number;
  lds_bytes: number;
  private_bytes: number;
  occupancy?: number;
  occupancy_limit?: string;
  instructions?: Record<string, number>;
  bytes?: number;
  bytes_fetched?: number;
  dram_bytes?: number;
  operations?: number;
  intensity?: number;
  lane_use?: number;
  bound?: string;
  advice?: string;
  lines?: LineProfile[];
  disassembly?: Instruction[];
}

export interface Profile {
  kernels: KernelProfile[];
  roofline: Roofline | null;
  summary?: string | null;
  emulated_shape?: Record<string, number> | null;
}

export interface Result {
  message: string;
  spread: number | null;
  runs: number | null;
  unranked_reason: string | null;
  cases: Case[];
  findings: Finding[];
  profile: Profile | null;
  compiler_log: string | null;
  printed: string | null;
  environment: Record<string, string | number | null>;
}
