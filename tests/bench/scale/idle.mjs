// The server's memory when it has nothing to do: after its start, and after a burst of work.
import { setTimeout as sleep } from "node:timers/promises";
import { startStack } from "../../support/stack.mjs";
import { target } from "./report.mjs";

const LIMIT_MIB = 32;
const SETTLE_MS = 11_000; // the server hands freed memory back every ten seconds

const stack = await startStack();

function report(when) {
  const size = stack.server.residentMiB();
  target(size < LIMIT_MIB, `the idle server ${when}: ${size.toFixed(1)} MiB (under ${LIMIT_MIB})`);
}

report("after its start");

const worker = await stack.scriptedWorker();
const users = await Promise.all(Array.from({ length: 16 }, () => stack.user()));
const problems = await stack.anonymous.get("/problems");
await Promise.all(
  problems.map(async ({ slug }, index) => {
    const user = users[index % users.length];
    await user.get(`/problems/${slug}`);
    const id = await user.submit({ problem: slug, source: "x".repeat(200_000) });
    await Promise.all([user.judged(id), worker.judge({ printed: "y".repeat(64_000) })]);
    await user.get(`/problems/${slug}/leaderboard?user=${user.username}`);
  }),
);
await sleep(SETTLE_MS);
report(`after ${users.length} sign-ins and ${problems.length} large submissions`);
await stack.stop();
