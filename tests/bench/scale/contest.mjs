// A five-hour contest of 200 teams and 10,000 submissions, played in under two minutes while 500
// signed-in viewers follow its scoreboard. Workers are scripted: this measures the server alone.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { applyEvent, asAsked, Contest, summary, UNLIMITED, WRONG } from "../../support/contest.mjs";
import { eventually, resultFor, startStack } from "../../support/stack.mjs";
import { call, hangUp } from "./caller.mjs";
import { figure, quantile, target } from "./report.mjs";

const TEAMS = 200;
const SUBMISSIONS = 10_000;
const VIEWERS = 500;
const WORKERS = 4;
const LABELS = [..."ABCDEFGHIJ"];
const EACH_SECOND = 100;
const EACH_JUMP = 500;
const VERDICTS = ["wrong_answer", "wrong_answer", "time_limit", "compile_error", "accepted"];

// One team only ever fails problem A, so its count of tries numbers the verdicts that are timed.
const PROBE = "Probe";
const PROBE_TRIES = /"name":"Probe".{0,200}?"tries":(\d+),/gs;

let state = 20_300_131;
function pick(count) {
  state = (state * 48_271) % 2_147_483_647;
  return state % count;
}

async function setUp(stack) {
  const contest = await Contest.create(stack, { freezes_at: null, pending_limit: 1000 });
  const { organiser, path } = contest;
  const bundled = (await stack.anonymous.get("/problems")).slice(0, LABELS.length);
  const problems = bundled.map(({ slug }) => ({ problem: slug }));
  await organiser.put(`${path}/problems`, { problems });
  const rows = Array.from({ length: TEAMS }, (_, at) => `${at ? `Team ${at}` : PROBE},member${at}`);
  const file = ["team,username", ...rows].join("\n");
  const { accounts } = await organiser.post(`${path}/import`, { file, apply: true });
  const members = [];
  for (const { username, password, team } of accounts)
    members.push({ team, token: (await stack.signIn(username, password)).token });
  return { contest, members };
}

/** Notes when each of the probe's tries arrives. It parses nothing: 500 share this process. */
async function watch(stack, contest, token) {
  const headers = { authorization: `Bearer ${token}` };
  const request = http.get(`${stack.url}/api/v1${contest.path}/scoreboard/events`, { headers });
  const [response] = await once(request, "response");
  const viewer = { arrivals: [], close: () => response.destroy() };
  let tail = "";
  response.setEncoding("latin1").on("data", (chunk) => {
    const text = tail + chunk;
    tail = text.slice(-300);
    for (const [, tries] of text.matchAll(PROBE_TRIES))
      while (viewer.arrivals.length < Number(tries)) viewer.arrivals.push(performance.now());
  });
  response.on("error", () => {});
  return viewer;
}

/** One more viewer builds the whole board from the events, as a page does. */
async function follow(stack, contest) {
  const stream = await stack.anonymous.stream(`${contest.path}/scoreboard/events`);
  const follower = { close: stream.close };
  stream
    .until(({ data }) => {
      follower.board = applyEvent(follower.board, data);
    })
    .catch(() => {});
  return follower;
}

async function judge(stack, worker, run) {
  while (run.judged < SUBMISSIONS) {
    const claim = { ...worker.advert, wait_seconds: 1 };
    const { job } = (await call(stack.server, worker.token, "/worker/claim", claim)).body;
    if (!job) continue;
    const asked = asAsked(job);
    if (asked.message === PROBE) run.probes.push(performance.now());
    const body = { attempt: job.attempt, result: resultFor(job, asked) };
    await call(stack.server, worker.token, `/worker/jobs/${job.id}/result`, body);
    run.judged++;
  }
}

/** Each second has one submission of the probe's. The clock jumps only while nothing waits. */
async function play(stack, contest, [probe, ...others], run) {
  const entries = [];
  while (entries.length < SUBMISSIONS) {
    if (entries.length % EACH_JUMP === 0) {
      await eventually(() => run.judged === entries.length);
      await contest.goTo((300 * entries.length) / SUBMISSIONS);
    }
    const second = sleep(1000);
    const probeAt = pick(EACH_SECOND);
    const sent = Array.from({ length: EACH_SECOND }, async (_, index) => {
      const isProbe = index === probeAt;
      const { team, token } = isProbe ? probe : others[pick(others.length)];
      const label = isProbe ? "A" : LABELS[pick(LABELS.length)];
      const result = isProbe ? { ...WRONG, message: PROBE } : { verdict: VERDICTS[pick(5)] };
      await sleep((900 * index) / EACH_SECOND);
      const path = `${contest.path}/submissions`;
      const { id } = (await call(stack.server, token, path, contest.entry(label, result))).body;
      return { id, team, label, verdict: result.verdict };
    });
    entries.push(...(await Promise.all(sent)));
    await second;
  }
  return entries;
}

/** What the contest lists for each submission, by its id. */
async function listed({ organiser, path }) {
  const all = new Map();
  for (let page = await organiser.get(`${path}/submissions?limit=200`); page.length > 0; ) {
    for (const entry of page) all.set(entry.id, entry);
    page = await organiser.get(`${path}/submissions?limit=200&before=${page.at(-1).id}`);
  }
  return all;
}

/** ICPC's rules, stated plainly: a sorted line for each team. `entries` are oldest first. */
function plainBoard(teams, entries) {
  const rows = teams.map((team) => {
    const row = { team, solved: 0, penalty: 0, last: 0 };
    const own = entries.filter((each) => each.team === team && each.verdict !== "compile_error");
    for (const label of LABELS) {
      const tries = own.filter((each) => each.label === label);
      const rejections = tries.findIndex((each) => each.verdict === "accepted");
      if (rejections < 0) continue;
      const minute = Math.floor(tries[rejections].at / 60_000);
      row.solved++;
      row.penalty += minute + 20 * rejections;
      row.last = Math.max(row.last, minute);
    }
    return row;
  });
  const beats = (a, b) => (a.solved - b.solved || b.penalty - a.penalty || b.last - a.last) > 0;
  const rankOf = (row) => 1 + rows.filter((other) => beats(other, row)).length;
  return rows.map((row) => `${rankOf(row)} ${row.team} ${row.solved} ${row.penalty}`).sort();
}

async function checkResults(contest, teams, entries, follower) {
  const { organiser, path } = contest;
  const stored = await listed(contest);
  const kept = entries.filter(({ id, verdict }) => stored.get(id)?.verdict === verdict).length;
  target(
    kept === SUBMISSIONS && stored.size === SUBMISSIONS,
    `${kept} of ${SUBMISSIONS} acknowledged submissions have the verdict that they were given`,
  );
  const start = Date.parse((await organiser.get(path)).starts_at);
  const timed = entries
    .map((entry) => ({ ...entry, at: Date.parse(stored.get(entry.id)?.created_at) - start }))
    .sort((one, other) => one.at - other.at || one.id - other.id);
  const isRight = (board, counted) =>
    isDeepStrictEqual(summary(board).sort(), plainBoard(teams, counted));
  const board = await contest.board();
  target(isRight(board, timed), "the board is that of a plain statement of the rules");
  const agrees = await eventually(() => isDeepStrictEqual(follower.board, board), "", 5).catch(
    () => false,
  );
  target(agrees, "the live events add up to the same board");
  const freeze = 240 * 60_000;
  await organiser.patch(path, { freezes_at: new Date(start + freeze).toISOString() });
  const early = timed.filter(({ at }) => at < freeze);
  target(isRight(await contest.board(), early), "so is the board frozen at four hours");
}

function reportDelays(viewers, probes) {
  const delays = viewers.flatMap(({ arrivals }) =>
    probes.map((sent, index) => (arrivals[index] ?? Number.POSITIVE_INFINITY) - sent),
  );
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => Math.round(quantile(delays, share)));
  target(
    probes.length > 0 && worst <= 1000,
    `each of ${probes.length} timed verdicts reached all ${viewers.length} viewers within ` +
      `${worst} ms (median ${median}, p99 ${p99}; target 1000)`,
  );
}

const stack = await startStack({ flags: UNLIMITED });
const { contest, members } = await setUp(stack);
const follower = await follow(stack, contest);
const viewers = [];
while (viewers.length < VIEWERS)
  viewers.push(await watch(stack, contest, members[viewers.length % TEAMS].token));

const run = { judged: 0, probes: [] };
const workers = await Promise.all(Array.from({ length: WORKERS }, () => stack.scriptedWorker()));
const began = performance.now();
const judging = workers.map((worker) => judge(stack, worker, run));
const [entries] = await Promise.all([play(stack, contest, members, run), ...judging]);
const seconds = (performance.now() - began) / 1000;

const teams = members.map(({ team }) => team);
await checkResults(contest, teams, entries, follower);
reportDelays(viewers, run.probes);
const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${stack.server.pid}/status`, "utf8"));
figure(
  `${Math.round(SUBMISSIONS / seconds)} verdicts a second; the server's peak was ${peak >> 10} MiB`,
);
for (const viewer of [follower, ...viewers]) viewer.close();
hangUp();
await stack.stop();
