/**
 * What a reader has typed, kept in the browser from the first keystroke.
 *
 * Drafts belong to the last user who signed in here, so they outlast a sign-in that expires, and
 * the next person at a shared machine does not see them after a sign-out. What was typed with
 * nobody signed in passes to whoever signs in next.
 */

import { currentUser } from "../api/identity";
import { shared } from "../lib/shared";
import { removeStored, store, stored } from "../lib/storage";

/** What the browser refused to store, so that the page still works. */
const unstored = new Map<string, string | null>();
const changes = shared(0);

// Another tab has typed.
addEventListener("storage", () => changes.set(changes.get() + 1));

const lastUser = () => String(currentUser.get()?.id ?? "");
const keyOf = (name: string, owner = lastUser()) => `draft:${owner}:${name}`;

/** `scope` is a contest, or "" for practice; `part` is a language, or another thing to keep. */
export function draftName(scope: string, slug: string, part: string): string {
  return [scope, slug, part].join(":");
}

function readDraft(name: string): string | null {
  const anonymous = lastUser() ? stored(keyOf(name, "")) : null;
  if (anonymous !== null && store(keyOf(name), anonymous)) store(keyOf(name, ""), null);
  return unstored.has(keyOf(name)) ? (unstored.get(keyOf(name)) ?? null) : stored(keyOf(name));
}

export function saveDraft(name: string, value: string | null): void {
  if (store(keyOf(name), value)) unstored.delete(keyOf(name));
  else unstored.set(keyOf(name), value);
  changes.set(changes.get() + 1);
}

export function eraseDrafts(): void {
  removeStored(keyOf(""));
}

export function draftsAreSafe(): boolean {
  return unstored.size === 0;
}

export function useDraft(name: string): [string | null, (value: string | null) => void] {
  changes.use();
  return [readDraft(name), (value) => saveDraft(name, value)];
}
