// Whether readers, an upgrade or a rejudge stall submitting and judging, on a site of 20,000 users
// and 300,000 submissions. BENCH_USERS sets another size; each user has 15 submissions.
// Arguments choose among its parts: readers, roofline, rejudge and harness.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../ops/support.mjs";
import { eventually, Stack } from "../../support/stack.mjs";
import { call, hangUp } from "./caller.mjs";
import { ADVERT, addHistory, judgeOne } from "./history.mjs";
import { figure, quantile, target } from "./report.mjs";

const USERS = Number(process.env.BENCH_USERS ?? 20_000);
const READERS = 20;
const ROUNDS = 31;
/** Lets the readers' requests arrive first. */
const HEAD_START_MILLISECONDS = 5;

const random = seededRandom(1);
const anyNumber = () => 1 + Math.floor(random() * USERS);
const anyUser = () => `bench-${anyNumber()}`;
const median = (values) => quantile(values, 0.5);
const isEmpty = async (table) => (await stack.sql(`SELECT count(*) FROM ${table}`)) === "0";

const stack = new Stack({ durable: true });
await stack.startDatabase();
const worker = { token: await stack.command("worker-token", "bench"), advert: ADVERT };
await stack.command("migrate");
await addHistory(stack, { users: USERS, last: 15 * USERS });
let server = await stack.startServer();
const admin = await stack.admin();

async function timed(work) {
  const started = performance.now();
  const outcome = await work();
  return { outcome, milliseconds: performance.now() - started };
}

/** The milliseconds of submitting, and of claiming that job and storing its result. */
async function probe() {
  await sleep(HEAD_START_MILLISECONDS);
  const { submitted, claimed, reported } = await judgeOne(server, worker, anyUser());
  return {
    submitting: submitted.milliseconds,
    judging: claimed.milliseconds + reported.milliseconds,
  };
}

async function probeWhile(goesOn) {
  const probes = [];
  for (; goesOn(probes.length); await sleep(30)) probes.push(await probe());
  return probes;
}

function compare(what, quiet, busy) {
  const ratios = ["submitting", "judging"].map((step) => {
    const [alone, beside] = [quiet, busy].map((probes) => probes.map((each) => each[step]));
    const ratio = median(beside) / median(alone);
    return { ratio, text: `${step} ${ratio.toFixed(2)} times ${median(alone).toFixed(1)} ms` };
  });
  const worst = Math.max(...busy.map((each) => each.submitting));
  target(
    ratios.every(({ ratio }) => ratio <= 2),
    `${what}: ${ratios.map(({ text }) => text).join(", ")} (at most 2); ` +
      `the slowest of ${busy.length} submits took ${worst.toFixed(0)} ms`,
  );
}

/** Probes for as long as `work` takes, and gives what `timed` does. */
async function compareDuring(what, work) {
  const quiet = await probeWhile((count) => count < ROUNDS);
  let isDone = false;
  const working = timed(work).finally(() => {
    isDone = true;
  });
  compare(what, quiet, await probeWhile(() => !isDone));
  return working;
}

const CROWDS = {
  "/problems/SLUG/records": () => call(server, null, "/problems/vector-add/records"),
  "/ranking": () => call(server, null, "/ranking"),
  "/ranking, each with their own row": () =>
    call(server, null, `/ranking?user=bench${anyNumber()}`),
  "a leaderboard, likewise": () =>
    call(server, null, `/problems/vector-add/leaderboard?user=bench${anyNumber()}`),
  profiles: () => call(server, null, `/users/bench${anyNumber()}`),
  "/problems, signed in": () => call(server, anyUser(), "/problems"),
};

/** Each round begins with a new record, which spoils all that the server has kept. */
async function benchReaders() {
  let record = 100_000;
  for (const [name, read] of Object.entries(CROWDS)) {
    const [quiet, busy, waits] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      await judgeOne(server, worker, anyUser(), --record);
      quiet.push(await probe());
      await judgeOne(server, worker, anyUser(), --record);
      const crowd = timed(() => Promise.all(Array.from({ length: READERS }, read)));
      busy.push(await probe());
      waits.push((await crowd).milliseconds);
    }
    compare(`${READERS} readers of ${name}`, quiet, busy);
    figure(`the last of them had its answer after ${median(waits).toFixed(0)} ms`);
  }
}

async function listMilliseconds() {
  const times = [];
  while (times.length < 3 * ROUNDS)
    times.push((await call(server, admin.token, "/admin/problems")).milliseconds);
  return median(times);
}

async function restart(sql) {
  hangUp();
  await server.stop();
  await stack.sql(sql);
  const { outcome, milliseconds } = await timed(() => stack.startServer());
  server = outcome;
  return milliseconds;
}

async function benchRoofline() {
  const [usual, changed] = [[], []];
  for (let round = 0; round < 3; round++) {
    usual.push(await restart("DELETE FROM rescorings"));
    changed.push(await restart("UPDATE devices SET roofline_version = 0"));
  }
  const ratio = median(changed) / median(usual);
  target(
    ratio <= 2,
    `a start with a changed roofline: ${ratio.toFixed(2)} times ${median(usual).toFixed(0)} ms (at most 2)`,
  );
  await stack.sql("DELETE FROM rescorings");
  const { milliseconds } = await compareDuring("while everything is rescored", async () => {
    await stack.sql("INSERT INTO rescorings VALUES ('emu')");
    while (!(await isEmpty("rescorings"))) await sleep(1000);
  });
  figure(`that took ${(milliseconds / 1000).toFixed(0)} s`);
}

async function benchRejudge() {
  const address = "/admin/problems/vector-add/rejudge";
  const queued = await compareDuring("while a rejudge is queued", () =>
    admin.on(server).post(address, { all: true }),
  );
  const cancelled = await compareDuring("while it is cancelled", () =>
    admin.on(server).delete(address),
  );
  const [asked, left] = [queued.outcome.queued, await stack.sql("SELECT count(*) FROM jobs")];
  target(
    left === "0",
    `${asked} jobs were queued in ${(queued.milliseconds / 1000).toFixed(1)} s and cancelled in ` +
      `${(cancelled.milliseconds / 1000).toFixed(1)} s, which left ${left}`,
  );
  await stack.sql("VACUUM ANALYZE");
}

async function benchHarness() {
  const before = await listMilliseconds();
  const { milliseconds } = await compareDuring(
    "while a new harness's boards are renewed",
    async () => {
      worker.advert = { ...ADVERT, harness_version: 2 };
      await eventually(async () => !(await isEmpty("renewals")));
      while (!(await isEmpty("renewals"))) await sleep(1000);
    },
  );
  const jobs = await stack.sql("SELECT count(*) FROM jobs");
  figure(`that queued ${jobs} best entries in ${(milliseconds / 1000).toFixed(0)} s`);
  const ratio = (await listMilliseconds()) / before;
  target(
    ratio <= 2,
    `/admin/problems, with those waiting: ${ratio.toFixed(2)} times ${before.toFixed(1)} ms (at most 2)`,
  );
}

await probeWhile((count) => count < ROUNDS); // opens connections and prepares statements
const parts = {
  readers: benchReaders,
  roofline: benchRoofline,
  rejudge: benchRejudge,
  harness: benchHarness,
};
const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : Object.keys(parts)) await parts[name]();
hangUp();
await stack.stop();
