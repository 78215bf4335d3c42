// Many callers at once, some of them rude, for the sanitised servers. Stack.stop fails on any
// report of a sanitiser, a leak at exit included. `make soak` runs it for longer.
import assert from "node:assert/strict";
import { connect } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { rawRequest, startStack } from "../support/stack.mjs";
import { brokenRows, seededRandom } from "./support.mjs";

const ROUNDS = Number(process.env.LOAD_ROUNDS ?? 12);
const USERS = 8;
const PROBLEMS = ["vector-add", "transpose"];
const NO_LIMITS = ["--submissions-per-hour=0", "--queued-per-user=0"];

/** Sends the start of a request, and hangs up a moment later. */
async function hangUp(stack, text, milliseconds) {
  const socket = connect(stack.server.port, "127.0.0.1").on("error", () => {});
  socket.write(text);
  await sleep(milliseconds);
  socket.resetAndDestroy();
}

function actionsOf(stack, user, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const head = `HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${user.token}\r\n`;
  const submit = () => user.submit({ problem: pick(PROBLEMS) });
  return [
    async () => assert.equal((await user.judged(await submit())).status, "done"),
    async () => hangUp(stack, `GET /api/v1/submissions/${await submit()}/events ${head}\r\n`, 5),
    () => hangUp(stack, `POST /api/v1/submissions ${head}Content-Length: 999\r\n\r\n{"pro`, 2),
    () => hangUp(stack, `GET /api/v1/problems ${head}\r\n`.repeat(3), 0),
    () => user.get(`/problems/${pick(PROBLEMS)}/leaderboard?user=${user.username}`),
    () => user.get(`/problems/${pick(PROBLEMS)}/leaderboard`),
    () => user.get(pick(["/ranking", "/ladders", "/submissions", "/site", "/metrics"])),
    () => user.get(pick(["/problems/vector-add", `/users/${user.username}`, "/me/export"])),
    () => user.patch("/me", { display_name: `名 ${random()}` }),
    () => user.refused("400", "POST", "/submissions", '{"problem": ['),
    () => rawRequest(stack.url, "GET", "/"),
    () => (random() < 0.1 ? stack.signIn(user.username) : user.get("/me")),
  ];
}

async function browse(stack, user, seed) {
  const actions = actionsOf(stack, user, seededRandom(seed));
  for (let round = 0; round < ROUNDS; round++) await Promise.all(actions.map((act) => act()));
}

async function work(worker, isOver, random) {
  for (let job = await worker.claim(); job || !isOver(); job = await worker.claim(1)) {
    if (!job) continue;
    await worker.heartbeat(job, "testing");
    const result = { time_ns: 100_000 + Math.floor(random() * 100_000) };
    await Promise.all([worker.finish(job, result), worker.finish(job, result)]);
  }
}

test("the server stays sound under load, and stops cleanly with streams open", async (context) => {
  const stack = await startStack({ flags: NO_LIMITS });
  context.after(() => stack.stop());
  const users = await Promise.all(Array.from({ length: USERS }, () => stack.user()));
  const workers = await Promise.all([1, 2, 3].map(() => stack.scriptedWorker()));

  let isOver = false;
  const browsing = Promise.all(users.map((user, seed) => browse(stack, user, seed))).finally(() => {
    isOver = true;
  });
  const working = workers.map((worker) => work(worker, () => isOver, seededRandom(1)));
  await Promise.all([browsing, ...working]);
  await workers[0].judgeAll();

  const judged = await stack.sql("SELECT count(verdict), count(*) FROM judgings");
  assert.equal(judged, `${2 * USERS * ROUNDS}|${2 * USERS * ROUNDS}`);
  assert.deepEqual(await brokenRows(stack), []);
  assert.deepEqual(
    stack.server.log.filter((entry) => entry.level === "error"),
    [],
  );
  for (const user of users) await user.stream(`/submissions/${await user.submit()}/events`);
  context.diagnostic(`${stack.server.log.length} lines logged`);
});
