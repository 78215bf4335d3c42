/** Findings as the editor and the listings show them: on their lines. */

import type { Finding, Severity } from "../api/results";
import { named } from "../catalogue/catalogue";
import { findingKinds, text } from "../catalogue/results";

export interface Mark {
  line: number;
  column?: number;
  severity: Severity;
  title: string;
  message: string;
  /** The line as it was judged. A line that has changed since is not marked. */
  judged: string;
}

export const SEVERITY_TONES = { error: "bad", warning: "warn", note: "info" } as const;

const SLOW_SPOTS = ["uncoalesced", "bank_conflict", "spill", "occupancy"];

export function severityOf(finding: Finding): Severity {
  return finding.severity ?? (SLOW_SPOTS.includes(finding.kind) ? "warning" : "error");
}

export function splitLines(source: string): string[] {
  return source.split(/\r\n?|\n/);
}

export function marksOf(findings: Finding[], source: string): Mark[] {
  const lines = splitLines(source);
  return findings.flatMap((finding) => {
    const { line, other_line: otherLine, column, message } = finding;
    const places = [{ line, column, message }];
    if (otherLine && otherLine !== line) {
      places.push({ line: otherLine, column: undefined, message: text.otherEnd({ line }) });
    }
    const shared = { severity: severityOf(finding), title: named(findingKinds, finding.kind) };
    return places.flatMap((place) => {
      const judged = lines[place.line - 1];
      return judged === undefined ? [] : [{ ...shared, ...place, judged }];
    });
  });
}
