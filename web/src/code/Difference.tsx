import { diffArrays } from "diff";
import { useMemo } from "preact/hooks";
import { text } from "../catalogue/submissions";
import { Notice } from "../ui/notices";
import { Scrollable } from "../ui/Table";
import { Code, useTokens } from "./Listing";
import { splitLines } from "./marks";
import type { Token } from "./syntax";

const PATIENCE_MILLISECONDS = 1000;

/** Line numbers on each side; null where that side has no line. */
interface Row {
  left: number | null;
  right: number | null;
  changed: boolean;
}

/** Sets each run of removed lines beside the run that replaced it. */
function align(before: string[], after: string[]): Row[] {
  const runs = diffArrays(before, after, { timeout: PATIENCE_MILLISECONDS }) ?? [
    { count: before.length, removed: true, added: false },
    { count: after.length, removed: false, added: true },
  ];
  const rows: Row[] = [];
  let left = 0;
  let right = 0;
  let unpaired: Row[] = [];
  for (const { count, removed, added } of runs) {
    if (!added) unpaired = [];
    for (let step = 0; step < count; step++) {
      const partner = added ? unpaired[step] : undefined;
      if (partner) {
        partner.right = ++right;
        continue;
      }
      const row = {
        left: added ? null : ++left,
        right: removed ? null : ++right,
        changed: added || removed,
      };
      rows.push(row);
      if (removed) unpaired.push(row);
    }
  }
  return rows;
}

function Side(props: { side: "left" | "right"; row: Row; lines: Token[][] }) {
  const line = props.row[props.side];
  if (line === null) return <div class="listing-line absent" />;
  const sign = props.side === "left" ? "−" : "+";
  return (
    <div class={`listing-line ${props.side} ${props.row.changed ? "changed" : "same"}`}>
      <span class="line-number">{line}</span>
      <span class="line-sign">{props.row.changed && sign}</span>
      <Code tokens={props.lines[line - 1] ?? []} />
    </div>
  );
}

interface Version {
  source: string;
  language: string;
}

export function Difference({ left, right }: { left: Version; right: Version }) {
  const leftLines = useTokens(left.source, left.language);
  const rightLines = useTokens(right.source, right.language);
  const rows = useMemo(
    () => align(splitLines(left.source.trimEnd()), splitLines(right.source.trimEnd())),
    [left.source, right.source],
  );
  return (
    <>
      {!rows.some((row) => row.changed) && <Notice>{text.sameSource}</Notice>}
      <Scrollable class="listing difference" label={text.changes}>
        {rows.map((row) => (
          <div key={`${row.left} ${row.right}`} class="difference-row">
            <Side side="left" row={row} lines={leftLines} />
            <Side side="right" row={row} lines={rightLines} />
          </div>
        ))}
      </Scrollable>
    </>
  );
}
