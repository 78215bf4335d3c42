/** A contest, its messages and its scoreboard, kept up to date by the server's events. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { path } from "../api/client";
import { useEvents } from "../api/events";
import { useResource } from "../api/resource";
import { withQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { text } from "../catalogue/contests";
import { toast } from "../ui/notices";
import { Loaded } from "../ui/states";
import type { Contest, Message, Row, Scoreboard, View } from "./types";

export const POLL_MILLISECONDS = 5000;
const TOAST_CHARACTERS = 200;

/** Serves for the API and for the pages alike. */
export function addressOf({ slug }: { slug: string }, rest = ""): string {
  return path`/contests/${slug}` + rest;
}

interface LiveProps {
  slug: string;
  children: (contest: Contest, messages: Message[] | undefined) => ComponentChildren;
}

function tellOfAnswers(known: Message[], fresh: Message[]): void {
  for (const { id, answer, answered_at } of fresh) {
    if (answer && !known.some((old) => old.id === id && old.answered_at === answered_at))
      toast(text.newMessage({ text: answer.slice(0, TOAST_CHARACTERS) }), "info");
  }
}

function Follower({ slug, children }: LiveProps) {
  const [isCut, setCut] = useState(false);
  // Events do not say why they ended. Reading again does: the contest may be gone, or closed now.
  const first = useResource<Contest>(addressOf({ slug }), isCut ? POLL_MILLISECONDS : undefined);
  const [latest, setLatest] = useState<Contest>();
  const [messages, setMessages] = useState<Message[]>();
  const connected = useEvents<{ contest: Contest; messages: Message[] }>(
    first.data ? addressOf({ slug }, "/events") : null,
    {
      contest: setLatest,
      messages(fresh) {
        if (messages && !latest?.is_organiser) tellOfAnswers(messages, fresh);
        setMessages(fresh);
      },
    },
  );
  useEffect(() => setCut((last) => !connected || (last && !first.data)), [connected, first.data]);
  return <Loaded resource={first}>{(contest) => children(latest ?? contest, messages)}</Loaded>;
}

/** Starts afresh when the user changes, because what the events hold depends on who listens. */
export function LiveContest(props: LiveProps) {
  return <Follower key={useUser()?.id} {...props} />;
}

interface Update extends Scoreboard {
  order: [teamId: number, rank: number | null][];
}

/** An update has only the rows that changed. */
function updated(board: Scoreboard | undefined, { order, ...update }: Update): Scoreboard {
  const known = new Map([...(board?.rows ?? []), ...update.rows].map((row) => [row.team_id, row]));
  const rows = order.flatMap(([id, rank]) => {
    const row = known.get(id);
    return row ? [row.rank === rank ? row : { ...row, rank }] : [];
  });
  return { ...update, rows };
}

/** Give the caller a `key` of the view. A virtual run's board moves with the clock, so it is polled. */
export function useScoreboard(contest: Contest, view: View) {
  const [board, setBoard] = useState<Scoreboard>();
  const address = (rest: string) => withQuery(addressOf(contest, rest), { view });
  const polled = useResource<Scoreboard>(
    view === "virtual" ? address("/scoreboard") : null,
    contest.virtual?.running ? POLL_MILLISECONDS : undefined,
  );
  const connected = useEvents<{ scoreboard: Update }>(
    view === "virtual" ? null : address("/scoreboard/events"),
    { scoreboard: (update) => setBoard((last) => updated(last, update)) },
  );
  return { resource: { ...polled, data: polled.data ?? board }, connected };
}

/** The reader's own row, which no freeze hides. Teammates' verdicts arrive by polling. */
export function useOwnRow(contest: Contest) {
  const plays = contest.virtual || (contest.team && contest.state !== "upcoming");
  return useResource<Row>(
    plays ? addressOf(contest, "/standing") : null,
    contest.state === "final" && !contest.virtual?.running ? undefined : 3 * POLL_MILLISECONDS,
  );
}
