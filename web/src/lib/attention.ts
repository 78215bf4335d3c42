/**
 * Over plain HTTP a browser opens six connections to a site, for all its tabs together, and each
 * stream of events holds one. So a tab follows only what someone can be looking at.
 */

import { shared } from "./shared";

const TICK_MILLISECONDS = 2000;
const TICKS_BETWEEN_GLANCES = 5;

export const visible = shared(!document.hidden);

/** True in the window that has the focus, and now and then in another that is visible. */
export const attended = shared(!document.hidden);

let ticks = 0;

function look(): void {
  visible.set(!document.hidden);
  attended.set(!document.hidden && (document.hasFocus() || ticks % TICKS_BETWEEN_GLANCES === 0));
}

document.addEventListener("visibilitychange", look);
addEventListener("focus", look);
setInterval(() => {
  ticks++;
  look();
}, TICK_MILLISECONDS);
