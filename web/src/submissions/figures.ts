/** The figures that two submissions are compared by. */

import type { KernelProfile } from "../api/results";
import type { Submission } from "../api/types";
import { common } from "../catalogue/common";
import { text } from "../catalogue/submissions";
import { formatBytes, formatMetric, formatNumber, formatPercent } from "../lib/format";
import { sum } from "./Kernels";

export interface Figure {
  title: string;
  of: (submission: Submission) => number | null | undefined;
  format: (value: number) => string;
  /** Which way is an improvement, where one way plainly is. */
  better?: "more" | "less";
}

type Count = (kernel: KernelProfile) => number | undefined;

/** One number for all of a submission's kernels, if each of them has it. */
function across(combine: (values: number[]) => number, count: Count): Figure["of"] {
  return ({ profile }) => {
    const values = profile?.kernels.map(count) ?? [];
    return values.length > 0 && values.every((value) => value !== undefined)
      ? combine(values)
      : null;
  };
}

const total = (count: Count) => across(sum, count);
const most = (count: Count) => across((values) => Math.max(...values), count);
const least = (count: Count) => across((values) => Math.min(...values), count);

export const FIGURES: Figure[] = [
  { title: common.share, of: ({ share }) => share, format: formatPercent, better: "more" },
  {
    title: common.score,
    of: ({ score }) => score,
    format: (score) => formatNumber(score, 1),
    better: "more",
  },
  {
    title: text.spread,
    of: ({ spread, timing }) => (timing === "measured" ? spread : null),
    format: (spread) => formatPercent(spread, 2),
  },
  { title: text.findings, of: ({ findings }) => findings?.length, format: String, better: "less" },
  { title: text.launches, of: total((kernel) => kernel.launches), format: String },
  { title: text.registers, of: most((kernel) => kernel.registers), format: String },
  { title: text.lds, of: most((kernel) => kernel.lds_bytes), format: formatBytes },
  {
    title: text.privateBytes,
    of: most((kernel) => kernel.private_bytes),
    format: formatBytes,
    better: "less",
  },
  {
    title: text.occupancy,
    of: least((kernel) => kernel.occupancy),
    format: (part) => formatPercent(part, 0),
  },
  {
    title: text.instructions,
    of: total(({ instructions }) => instructions && sum(Object.values(instructions))),
    format: formatMetric,
    better: "less",
  },
  {
    title: text.bytesFetched,
    of: total((kernel) => kernel.bytes_fetched),
    format: formatBytes,
    better: "less",
  },
  {
    title: text.dramBytes,
    of: total((kernel) => kernel.dram_bytes),
    format: formatBytes,
    better: "less",
  },
  {
    title: text.conflicts,
    of: total(({ lines }) => lines && sum(lines.map((line) => line.lds_conflicts))),
    format: formatMetric,
    better: "less",
  },
];
