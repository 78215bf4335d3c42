// What a large contest's readers and organisers cost, on a site of 20,000 users and 300,000
// submissions. Two contests have 300 teams each, and one has ten times the other's entries. Every
// figure is a ratio within this run. SCALE=0.1 makes all but the teams ten times smaller.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { asAsked, Contest, UNLIMITED } from "../../support/contest.mjs";
import { startStack } from "../../support/stack.mjs";
import { call, hangUp } from "./caller.mjs";
import { figure, quantile, target } from "./report.mjs";

const scaled = (count) => Math.round(count * Number(process.env.SCALE ?? 1));

const TEAMS = 300;
const USERS = Math.max(scaled(20_000), 3 * TEAMS);
const SUBMISSIONS = scaled(300_000);
const ENTRIES = [scaled(8000), scaled(80_000)];
const READERS = 20;
const ROUNDS = 15;
const MOST_SLOWDOWN = 2;
/** For ten times the entries: ten times the work, and a tenth more for noise. */
const MOST_GROWTH = 11;
const MOST_MEMORY_GROWTH = 3;

const FILL = readFileSync(new URL("contest-entries.sql", import.meta.url), "utf8");
const times = (ratio) => `${ratio.toFixed(1)}x`;
const spell = (milliseconds) => `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;

const stack = await startStack({ flags: UNLIMITED });
const worker = await stack.scriptedWorker();
let filled = 1_000_000;

async function fill(contest, count) {
  await stack.sql(`\\set contest ${contest}\n\\set count ${count}\n\\set base ${filled}\n${FILL}`);
  filled += count;
}

async function makeContest(entries) {
  const contest = await Contest.create(stack, { scoring: "speed", freezes_at: null });
  const { organiser, path } = contest;
  const bundled = (await stack.anonymous.get("/problems")).slice(0, 10);
  await organiser.put(`${path}/problems`, {
    problems: bundled.map(({ slug }) => ({ problem: slug })),
  });
  const rows = Array.from({ length: 3 * TEAMS }, (_, at) => `Team ${at % TEAMS},bench${at + 1}`);
  await organiser.post(`${path}/import`, {
    file: ["team,username", ...rows].join("\n"),
    apply: true,
  });
  await contest.goTo(210);
  await fill(contest.id, entries);
  return contest;
}

/** The milliseconds to an answer's end, or a stream's first event. It parses and keeps nothing. */
async function timed(server, token, method, path, body) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const started = performance.now();
  const request = http.request(`${server.url}/api/v1${path}`, { method, headers, agent: false });
  const [response] = await once(request.end(JSON.stringify(body)), "response");
  assert.ok(response.statusCode < 300, `${path}: ${response.statusCode}`);
  for await (const chunk of response)
    if (path.endsWith("/events") && chunk.includes('"order":')) break;
  return performance.now() - started;
}

/** Each submit follows a verdict that outdates the board. Rounds with and without readers alternate. */
async function measureReaders(contest, member, rest) {
  const path = contest.path + rest;
  const read = () => timed(stack.server, null, "GET", path);
  const taken = { 0: [], [READERS]: [] };
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const readers = (round % 2) * READERS;
    await sleep(150);
    const reading = Promise.all(Array.from({ length: readers }, read));
    await sleep(15);
    const sent = await call(
      stack.server,
      member.token,
      `${contest.path}/submissions`,
      contest.entry("A"),
    );
    taken[readers].push(sent.milliseconds);
    await reading;
    await worker.judgeAll(asAsked);
  }
  const [alone, beside] = [taken[0], taken[READERS]].map((all) => quantile(all, 0.5));
  target(
    beside <= MOST_SLOWDOWN * alone,
    `${READERS} anonymous readers of ${rest} slow a submit ${times(beside / alone)} ` +
      `(${spell(alone)} to ${spell(beside)}; target ${MOST_SLOWDOWN}x)`,
  );
}

function peakOf({ pid }) {
  return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

/**
 * Each contest has a server of its own, whose peak is then this request's. The small one is read
 * ten times for each reading of the large, so that a busy machine disturbs both for as long.
 */
async function costs(contests, restOf) {
  const servers = [await stack.startServer(), await stack.startServer()];
  const taken = [[], []];
  for (let round = 0; round < 3; round++) {
    for (const [at, contest] of contests.entries()) {
      const [path, count] = [contest.path + restOf(contest), at ? 1 : 10];
      let sum = 0;
      for (let done = 0; done < count; done++)
        sum += await timed(servers[at], contest.organiser.token, "GET", path);
      taken[at].push(sum / count);
    }
  }
  const found = servers.map((server, at) => ({
    milliseconds: Math.min(...taken[at]),
    mebibytes: peakOf(server),
  }));
  await Promise.all(servers.map((server) => server.stop()));
  return found;
}

async function measureGrowth(what, contests, restOf) {
  const [small, large] = await costs(contests, restOf);
  const [time, memory] = ["milliseconds", "mebibytes"].map((key) => large[key] / small[key]);
  target(
    time <= MOST_GROWTH && memory <= MOST_MEMORY_GROWTH,
    `for ten times the entries, ${what} takes ${times(time)} the time ` +
      `(${spell(large.milliseconds)}; target ${MOST_GROWTH}x) and ${times(memory)} the server's ` +
      `peak memory (${Math.round(large.mebibytes)} MiB; target ${MOST_MEMORY_GROWTH}x)`,
  );
}

/** Rejudges every entry, which a new harness has outdated. */
async function startRejudge(contest) {
  const { organiser, path } = contest;
  const milliseconds = await timed(stack.server, organiser.token, "POST", `${path}/rejudges`, {
    outdated: true,
  });
  const [{ id, total }] = await organiser.get(`${path}/rejudges`);
  contest.rejudge = `/rejudges/${id}`;
  return { milliseconds, total };
}

async function measureCancelling(contest) {
  const started = await startRejudge(contest);
  const path = `${contest.path}${contest.rejudge}/cancel`;
  const milliseconds = await timed(stack.server, contest.organiser.token, "POST", path);
  const left = Number(await stack.sql("SELECT count(*) FROM jobs"));
  target(
    left === 0 && milliseconds <= 2 * started.milliseconds,
    `cancelling a rejudge of ${started.total} jobs leaves ${left} in the queue, and takes ` +
      `${times(milliseconds / started.milliseconds)} the time of starting it (${spell(milliseconds)}; target 2x)`,
  );
}

await stack.sql(`INSERT INTO users (username, password_hash)
  SELECT 'bench' || n, '' FROM generate_series(1, ${USERS}) n`);
await fill(0, SUBMISSIONS - ENTRIES[0] - ENTRIES[1]);
const contests = [await makeContest(ENTRIES[0]), await makeContest(ENTRIES[1])];
const large = contests[1];
await stack.sql("VACUUM ANALYZE; CHECKPOINT");
figure(
  `${USERS} users and ${SUBMISSIONS} submissions; contests of ${ENTRIES.join(" and ")} entries`,
);

await measureGrowth("sources.zip", contests, () => "/sources.zip");
const member = await large.team("Submitter");
for (const rest of [
  "/results.csv",
  "/results.json",
  "/clics/scoreboard",
  "/scoreboard",
  "/scoreboard/events",
])
  await measureReaders(large, member, rest);

await stack.sql("UPDATE devices SET harness_version = 2");
await measureCancelling(large);
for (const contest of contests) await startRejudge(contest);
// Every trial ends with another result than its entry's, which is the dearest preview.
await stack.sql(`
  UPDATE judgings SET verdict = 'accepted', ranked = true, time_ns = 90000 + id % 9000,
    harness_version = 2, result = '{}', finished_at = now() WHERE id IN (SELECT id FROM jobs);
  DELETE FROM jobs; VACUUM ANALYZE; CHECKPOINT`);
await measureGrowth("a rejudge's preview", contests, ({ rejudge }) => rejudge);
hangUp();
await stack.stop();
