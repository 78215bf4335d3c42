/** Numbers and instants as people read them. */

import { locale } from "../catalogue/catalogue";
import { common } from "../catalogue/common";

/** The reader's own variant (en-GB, say) decides the order of a date, when it is our language. */
const region =
  locale === "en" && navigator.language.match(/^en-[A-Z]{2}$/) ? navigator.language : locale;

function scale(value: number, step: number, units: string[], digits: number): [number, string] {
  let rest = Number(value.toPrecision(digits));
  let index = 0;
  while (Math.abs(rest) >= step && index < units.length - 1) {
    index += 1;
    rest = Number((value / step ** index).toPrecision(digits));
  }
  return [rest, units[index] ?? ""];
}

/** Keeps its trailing zeros, so that the times on a board line up. */
export function formatDuration(nanoseconds: number, digits = 4): string {
  const [amount, unit] = scale(nanoseconds, 1000, ["ns", "µs", "ms", "s"], digits);
  const decimals = unit === "ns" ? 0 : Math.max(0, digits - String(Math.trunc(amount)).length);
  return `${amount.toFixed(decimals)} ${unit}`;
}

export function formatBytes(bytes: number): string {
  return scale(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"], 4).join(" ");
}

/** With a decimal prefix: 640 GB/s, 48.7 TFLOP/s. */
export function formatMetric(value: number, unit = ""): string {
  const units = ["", "k", "M", "G", "T", "P"].map((prefix) => prefix + unit);
  return scale(value, 1000, units, 3).join(" ").trim();
}

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString(region, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

export function formatPercent(share: number, decimals = 1): string {
  const least = 10 ** -decimals;
  const percent = share * 100;
  return percent > 0 && percent < least ? `<${least}%` : `${formatNumber(percent, decimals)}%`;
}

/** A share that someone set, with the digits that it has: 60%, 87.8%, 0.057%. */
export function formatThreshold(share: number): string {
  return `${(share * 100).toLocaleString(region, { maximumSignificantDigits: 3 })}%`;
}

const dayFormat = new Intl.DateTimeFormat(region, { dateStyle: "medium" });
const instantFormat = new Intl.DateTimeFormat(region, {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
const agoFormat = new Intl.RelativeTimeFormat(region, { style: "short" });

export function formatDay(instant: string | number): string {
  return dayFormat.format(new Date(instant));
}

/** In the reader's zone, which it names. */
export function formatInstant(instant: string | number): string {
  return instantFormat.format(new Date(instant));
}

export function formatAgo(instant: string, now: number): string {
  const minutes = Math.trunc((Date.parse(instant) - now) / 60_000);
  const hours = Math.trunc(minutes / 60);
  const days = Math.trunc(hours / 24);
  if (minutes === 0) return common.justNow;
  if (hours === 0) return agoFormat.format(minutes, "minute");
  if (days === 0) return agoFormat.format(hours, "hour");
  return Math.abs(days) < 14 ? agoFormat.format(days, "day") : formatDay(instant);
}

/** As a clock shows it: 1:05:09, or 2d 1:05:09. */
export function formatClock(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const part = (size: number) => String(Math.floor(seconds / size) % 60).padStart(2, "0");
  const rest = `${Math.floor(seconds / 3600) % 24}:${part(60)}:${part(1)}`;
  const days = Math.floor(seconds / 86_400);
  return days > 0 ? common.days({ days, rest }) : rest;
}

/** {N: 1000, K: 3} as "N = 1,000, K = 3" would be ambiguous, so the digits are not grouped. */
export function formatShape(shape: Record<string, number>): string {
  return Object.entries(shape)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
}

/** An instant on an axis that spans `span` milliseconds. */
export function formatTick(instant: number, span: number): string {
  const day = span > 6 * 3_600_000 && ({ month: "short", day: "numeric" } as const);
  const hour = span < 3 * 86_400_000 && ({ hour: "numeric", minute: "2-digit" } as const);
  const second = span < 600_000 && ({ second: "2-digit" } as const);
  return new Date(instant).toLocaleString(region, { ...day, ...hour, ...second });
}
