import { useLayoutEffect } from "preact/hooks";
import type { Mode } from "../api/results";
import { text } from "../catalogue/workspace";
import { toast } from "../ui/notices";
import { draftsAreSafe } from "./drafts";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const RUN_KEYS = `${MODIFIER} Enter`;
export const SUBMIT_KEYS = `${MODIFIER} Shift Enter`;

const SHORTCUTS = [
  [text.runHelp, RUN_KEYS],
  [text.submitHelp, SUBMIT_KEYS],
  [text.findKeys, `${MODIFIER} F`],
  [text.commentKeys, `${MODIFIER} /`],
  [text.nextMatchKeys, `${MODIFIER} D`],
  [text.moveLineKeys, "Alt ↑ ↓"],
  [text.completeKeys, "Ctrl Space"],
  [text.leaveKeys, "Esc Tab"],
] as const;

/** Hears the keys before the editor does, wherever on the page the focus is. */
export function useShortcuts(start: (mode: Mode) => void): void {
  useLayoutEffect(() => {
    function hear(event: KeyboardEvent) {
      const ours = (event.ctrlKey || event.metaKey) && ["Enter", "s"].includes(event.key);
      if (!ours || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.repeat) return;
      if (event.key === "Enter") start(event.shiftKey ? "rank" : "sample");
      else if (draftsAreSafe()) toast(text.savedAsYouType);
    }
    addEventListener("keydown", hear, { capture: true });
    return () => removeEventListener("keydown", hear, { capture: true });
  }, [start]);
}

export function Keys({ keys }: { keys: string }) {
  return (
    <span class="keys">
      {keys.split(" ").map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </span>
  );
}

export function ShortcutList() {
  return (
    <dl class="stack tight">
      {SHORTCUTS.map(([meaning, keys]) => (
        <div key={keys} class="row spread">
          <dt>{meaning}</dt>
          <dd>
            <Keys keys={keys} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
