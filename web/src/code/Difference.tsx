import { diffArrays } from "diff";
import { useMemo } from "preact/hooks";
import { text } from "../catalogue/submissions";
import { Notice } from "../ui/notices";
import { Scrollable } from "../ui/Table";
import { Code, useTokens } from "./Listing";
import { splitLines } from "./marks";
import type { Token } from "./syntax";

const PATIENCE_MILLISECONDS = 1000;

/** Lines that are the same on both sides, or lines beside those that replaced them. */
interface Hunk {
  left: number[];
  right: number[];
  changed: boolean;
}

function hunksOf(before: string[], after: string[]): Hunk[] {
  const runs = diffArrays(before, after, { timeout: PATIENCE_MILLISECONDS }) ?? [
    { count: before.length, removed: true, added: false },
    { count: after.length, removed: false, added: true },
  ];
  const hunks: Hunk[] = [];
  let left = 0;
  let right = 0;
  for (const { count, removed, added } of runs) {
    const changed = added || removed;
    const last = hunks.at(-1);
    const hunk = last?.changed === changed ? last : { left: [], right: [], changed };
    if (hunk !== last) hunks.push(hunk);
    for (let step = 0; step < count; step++) {
      if (!added) hunk.left.push(++left);
      if (!removed) hunk.right.push(++right);
    }
  }
  return hunks;
}

function Side({ side, hunk, lines }: { side: "left" | "right"; hunk: Hunk; lines: Token[][] }) {
  const sign = side === "left" ? "−" : "+";
  return hunk[side].map((line) => (
    <div key={line} class={`listing-line ${side}`}>
      <span class="line-number">{line}</span>
      <span class="line-sign">{hunk.changed && sign}</span>
      <Code tokens={lines[line - 1] ?? []} />
    </div>
  ));
}

interface Version {
  source: string;
  language: string;
}

export function Difference({ left, right }: { left: Version; right: Version }) {
  const leftLines = useTokens(left.source, left.language);
  const rightLines = useTokens(right.source, right.language);
  const hunks = useMemo(
    () => hunksOf(splitLines(left.source.trimEnd()), splitLines(right.source.trimEnd())),
    [left.source, right.source],
  );
  return (
    <>
      {!hunks.some((hunk) => hunk.changed) && <Notice>{text.sameSource}</Notice>}
      <Scrollable class="listing difference" label={text.changes}>
        {hunks.map((hunk) => (
          <div
            key={`${hunk.left[0]} ${hunk.right[0]}`}
            class={hunk.changed ? "hunk changed" : "hunk same"}
          >
            <Side side="left" hunk={hunk} lines={leftLines} />
            <Side side="right" hunk={hunk} lines={rightLines} />
          </div>
        ))}
      </Scrollable>
    </>
  );
}
