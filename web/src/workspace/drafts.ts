/**
 * What a reader has typed, kept in the browser from the first keystroke.
 *
 * A key is KIND:OWNER:NAME. The owner is the id of the page's user, or "" with nobody signed in, so
 * nobody is shown another's draft. All tabs share the drafts, and show each other's typing at once.
 */

import { currentUser } from "../api/identity";
import { shared } from "../lib/shared";
import { store, stored, storedKeys, watchStored } from "../lib/storage";

export type Kind = "draft" | "version";

/** What the browser refused to store. It lasts as long as the tab does. */
const unstored = new Map<string, string>();
const changes = shared(0);

export const noteChange = () => changes.set(changes.get() + 1);
watchStored("", noteChange);

export function keyOf(kind: Kind, name: string, owner = `${currentUser.get()?.id ?? ""}`): string {
  return `${kind}:${owner}:${name}`;
}

export function keysFrom(start: string): string[] {
  const inTab = [...unstored.keys()].filter((key) => key.startsWith(start));
  return [...new Set([...storedKeys(start), ...inTab])];
}

export function read(key: string): string | null {
  return unstored.get(key) ?? stored(key);
}

export function write(key: string, value: string | null): void {
  if (store(key, value) || value === null) unstored.delete(key);
  else unstored.set(key, value);
  noteChange();
}

/** `scope` is a contest, or "" for practice; `part` is a language, or another thing to keep. */
export function draftName(scope: string, slug: string, part: string): string {
  return [scope, slug, part].join(":");
}

export const readDraft = (name: string) => read(keyOf("draft", name));
export const saveDraft = (name: string, value: string | null) => write(keyOf("draft", name), value);

export function useDraft(name: string): string | null {
  changes.use();
  currentUser.use();
  return readDraft(name);
}

export function eraseDrafts(): void {
  for (const key of [keyOf("draft", ""), keyOf("version", "")].flatMap(keysFrom)) write(key, null);
}

export function draftsAreSafe(): boolean {
  return unstored.size === 0;
}

// Another page of the app still has what was not stored, but a reload has not.
addEventListener("beforeunload", (event) => draftsAreSafe() || event.preventDefault());
