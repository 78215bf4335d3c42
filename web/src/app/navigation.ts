/** The address bar is the app's state, so every view has a link that survives a reload. */

import { shared } from "../lib/shared";
import { holdsUnsaved, mayLeave } from "./unsaved";

type Query = Record<string, string | number | boolean | null | undefined>;

const address = shared(new URL(location.href));

export const useAddress = address.use;

/** `path` with the values of `query` that are not empty. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `${path}?${search}` : path;
}

/** Goes at once. Links and Back ask first if that would lose something; see unsaved.ts. */
export function navigate(to: string, { replace = false } = {}): void {
  const from = location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(new URL(location.href));
  if (location.pathname !== from && !replace) scrollTo(0, 0);
}

/** This page's address with some of its query changed. */
export function here(changes: Query = {}): string {
  const { pathname, searchParams } = address.get();
  return withQuery(pathname, { ...Object.fromEntries(searchParams), ...changes });
}

/** The query, and a function that changes part of it without adding to the history. */
export function useQuery(): [Record<string, string | undefined>, (changes: Query) => void] {
  const query = Object.fromEntries(useAddress().searchParams);
  return [query, (changes) => navigate(here(changes), { replace: true })];
}

function wouldLose(to: { pathname: string }): boolean {
  return to.pathname !== address.get().pathname && holdsUnsaved();
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || event.button !== 0) return;
  const leavesApp = link.origin !== location.origin || link.pathname.startsWith("/api/");
  const withinPage = link.getAttribute("href")?.startsWith("#");
  if (leavesApp || withinPage || link.target || link.hasAttribute("download")) return;
  event.preventDefault();
  const to = link.href;
  if (wouldLose(link)) mayLeave().then((may) => may && navigate(to));
  else navigate(to);
}

let agreedToLeave = false;

/** Back cannot be refused, so the page's address is put back on top while the reader decides. */
async function followHistory(): Promise<void> {
  const free = agreedToLeave || !wouldLose(location);
  agreedToLeave = false;
  if (free) return address.set(new URL(location.href));
  history.pushState(null, "", address.get());
  agreedToLeave = await mayLeave();
  if (agreedToLeave) history.back();
}

/** From here on, a plain <a href> changes the page without loading the app again. */
export function startNavigation(): void {
  addEventListener("click", followLink);
  addEventListener("popstate", followHistory);
  addEventListener("beforeunload", (event) => holdsUnsaved() && event.preventDefault());
}
