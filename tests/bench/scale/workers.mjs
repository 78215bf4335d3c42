// Two real workers on two cores against one on one core, each draining a queue of ranked jobs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { run, sourceFor } from "../../ops/support.mjs";
import { startStack } from "../../support/stack.mjs";
import { figure, quantile, target } from "./report.mjs";

const JOBS_PER_WORKER = 8;

async function allowedCores() {
  const script = "import os; print(sorted(os.sched_getaffinity(0)))";
  return JSON.parse((await run("python3", ["-c", script])).stdout);
}

/** Children inherit a process's cores, so each worker is started while this one is pinned. */
async function startPinned(stack, core, cores) {
  const pinTo = (list) =>
    run("taskset", ["--pid", "--cpu-list", String(list), String(process.pid)]);
  assert.equal((await pinTo(core)).code, 0);
  const worker = await stack.startWorker(["--jobs", "1"]);
  await pinTo(cores);
  return worker;
}

/** By the database's clock, from the moment that the workers may start. */
async function judgingsPerSecond(stack, user, workers) {
  const admin = await stack.admin();
  const listed = (await admin.get("/admin/workers")).sort((one, other) => one.id - other.id);
  const setDraining = (chosen, draining) =>
    Promise.all(chosen.map(({ id }) => admin.patch(`/admin/workers/${id}`, { draining })));
  await setDraining(listed, true);
  const ids = [];
  while (ids.length < workers * JOBS_PER_WORKER) {
    ids.push(await user.submit({ source: sourceFor("accepted") }));
  }
  const started = await stack.sql("SELECT now()");
  await setDraining(listed.slice(0, workers), false);
  while ((await admin.get("/admin/queue")).length > 0) await sleep(500);
  const row = await stack.sql(`SELECT count(*), extract(epoch FROM max(finished_at) - '${started}')
    FROM judgings WHERE submission_id >= ${ids[0]} AND ranked`);
  const [count, seconds] = row.split("|").map(Number);
  assert.equal(count, ids.length);
  return count / seconds;
}

const cores = await allowedCores();
if (cores.length < 2) {
  figure("skipped: two workers need two cores");
} else {
  const stack = await startStack();
  const user = await stack.user();
  for (const core of cores.slice(0, 2)) await startPinned(stack, core, cores);
  await user.judged(await user.submit({ source: sourceFor("accepted") }));
  const rates = { 1: [], 2: [] };
  for (const workers of [1, 2, 2, 1, 1, 2]) {
    rates[workers].push(await judgingsPerSecond(stack, user, workers));
  }
  const [one, two] = [quantile(rates[1], 0.5), quantile(rates[2], 0.5)];
  target(
    two >= 1.7 * one,
    `vector-add ranked on the emulator: ${one.toFixed(2)} a second by one worker, ` +
      `${two.toFixed(2)} by two; ${(two / one).toFixed(2)} times (at least 1.7)`,
  );
  await stack.stop();
}
