export interface Axis {
  title: string;
  /** Where a value lies, from 0 to 1. */
  place: (value: number) => number;
  ticks: number[];
  format: (value: number) => string;
}

type Labels = Pick<Axis, "title" | "format">;

export function linearAxis(low: number, high: number, ticks: number[], labels: Labels): Axis {
  return { ...labels, ticks, place: (value) => (value - low) / (high - low) };
}

/** The fewer decades an axis spans, the more ticks each one gets. */
function multiplesFor(decades: number): number[] {
  if (decades > 2.5) return [1];
  if (decades > 0.9) return [1, 2, 5];
  return decades > 0.4 ? [1, 1.5, 2, 3, 4, 5, 7] : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
}

export function logAxis(low: number, high: number, labels: Labels): Axis {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  const ticks: number[] = [];
  for (let decade = Math.floor(from); decade <= to && Number.isFinite(to - from); decade++) {
    ticks.push(...multiplesFor(to - from).map((multiple) => multiple * 10 ** decade));
  }
  return {
    ...labels,
    ticks: ticks.filter((tick) => tick >= low && tick <= high),
    place: (value) => (Math.log10(Math.max(value, low)) - from) / (to - from),
  };
}
