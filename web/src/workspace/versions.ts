/** Earlier versions of the drafts. Whatever takes a draft's place sets the draft aside here first. */

import { keyOf, keysFrom, noteChange, read, readDraft, saveDraft, write } from "./drafts";

export type Cause =
  | "typing"
  | "overwritten"
  | "otherTab"
  | "reset"
  | "opened"
  | "restored"
  | "signedOut"
  | "signedIn";

export interface Version {
  key: string;
  at: number;
  cause: Cause;
  value: string;
}

/** Counted for each cause, so that an hour's typing pushes out nothing that a click replaced. */
const MOST_OF_A_CAUSE = 10;
/** Browsers store about five million characters, and most of that is left to the drafts. */
const MOST_CHARACTERS = 2_000_000;
const TYPING_MILLISECONDS = 5 * 60_000;
const LARGE_DELETION_CHARACTERS = 200;

/** By a draft's key: when this tab last kept a version of its typing, and what it offers back. */
const typingSince = new Map<string, number>();
const offered = new Map<string, Version>();

/** Newest first. A version's key is version:OWNER:NAME|TIME|CAUSE. */
function versionsFrom(start: string): Version[] {
  return keysFrom(start)
    .map((key) => {
      const [at, cause] = key.split("|").slice(-2);
      return { key, at: Number(at), cause: cause as Cause, value: read(key) ?? "" };
    })
    .sort((one, other) => other.at - one.at);
}

export const versionsOf = (name: string) => versionsFrom(keyOf("version", `${name}|`));

function keepWithinBudget(): void {
  let characters = 0;
  for (const { key, value } of versionsFrom("version:")) {
    characters += value.length;
    if (characters > MOST_CHARACTERS) write(key, null);
  }
}

function setAside(name: string, value: string | null, cause: Cause): Version | undefined {
  if (!value?.trim()) return undefined;
  const earlier = versionsOf(name);
  const same = earlier.filter((version) => version.value === value);
  if (same.length > 0 && cause === "typing") return undefined;
  const surplus = earlier
    .filter((version) => version.cause === cause && version.value !== value)
    .slice(MOST_OF_A_CAUSE - 1);
  for (const { key } of [...same, ...surplus]) write(key, null);

  const at = Math.max(Date.now(), (earlier[0]?.at ?? 0) + 1);
  const version = { key: keyOf("version", `${name}|${at}|${cause}`), at, cause, value };
  write(version.key, value);
  keepWithinBudget();
  return version;
}

/** The version that the last replacement set aside, until the reader has dealt with it. */
export const offeredVersion = (name: string) => offered.get(keyOf("draft", name));

export function offerVersion(name: string, version: Version | undefined): void {
  if (version) offered.set(keyOf("draft", name), version);
  else offered.delete(keyOf("draft", name));
  noteChange();
}

/** Null goes back to the starter. */
export function replaceDraft(name: string, value: string | null, cause: Cause): void {
  const before = readDraft(name);
  if (before === value) return;
  // In a full storage, the room of the old draft goes to its own copy first.
  saveDraft(name, null);
  const version = setAside(name, before, cause);
  saveDraft(name, value);
  offerVersion(name, cause === "restored" ? undefined : version);
}

function removesMuch(before: string, after: string): boolean {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const removed = before.length - head - tail;
  return removed > Math.min(LARGE_DELETION_CHARACTERS, before.length / 2);
}

/** `shown` is what the reader typed into, which a tab that slept may hold long after it changed. */
export function editDraft(name: string, value: string | null, shown: string): void {
  const key = keyOf("draft", name);
  const before = readDraft(name);
  const due = Date.now() - (typingSince.get(key) ?? 0) > TYPING_MILLISECONDS;
  if (due) typingSince.set(key, Date.now());
  if (before !== null && before !== shown) offerVersion(name, setAside(name, before, "otherTab"));
  else if (removesMuch(before ?? "", value ?? "")) setAside(name, before, "overwritten");
  else if (due) setAside(name, before, "typing");
  saveDraft(name, value);
}

/** Gives what was typed with nobody signed in to the user who now is. It replaces no draft of theirs. */
export function adoptDrafts(): void {
  for (const kind of ["version", "draft"] as const) {
    const nobody = keyOf(kind, "", "");
    for (const key of keysFrom(nobody)) {
      const [name, value] = [key.slice(nobody.length), read(key)];
      const own = read(keyOf(kind, name));
      write(key, null);
      if (value === null || own === value) continue;
      if (own === null || name.endsWith(":language")) write(keyOf(kind, name), value);
      else offerVersion(name, setAside(name, value, "signedOut"));
    }
  }
}
