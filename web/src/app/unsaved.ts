/** What the page holds that exists nowhere else, such as a half-filled form or a new password. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { common } from "../catalogue/common";
import { ask } from "../ui/ask";

/** A sentence that says what leaving would lose, or false if nothing. */
type Loss = string | false;

const holders = new Set<{ current: Loss | (() => Loss) }>();

function losses(): string[] {
  const all = [...holders].map(({ current }) =>
    typeof current === "function" ? current() : current,
  );
  return [...new Set(all)].filter((loss) => loss !== false);
}

/** While there is a `loss`, links, Back, signing out, a reload and closing the tab all ask first. */
export function useUnsaved(loss: Loss | (() => Loss)): void {
  const holder = useRef(loss);
  holder.current = loss;
  useLayoutEffect(() => {
    holders.add(holder);
    return () => holders.delete(holder);
  }, []);
}

export function holdsUnsaved(): boolean {
  return losses().length > 0;
}

/** For whatever else takes the page's content away. It asks only if something would be lost. */
export async function mayLeave(): Promise<boolean> {
  if (!holdsUnsaved()) return true;
  return ask({
    title: common.leaveTitle,
    body: losses().join(" "),
    confirm: common.leave,
    cancel: common.stay,
  });
}
