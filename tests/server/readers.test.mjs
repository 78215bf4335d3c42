// Readers never take the threads that submitting and judging need. A lock stands in for a dear query.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { eventually, rawRequest, startStack } from "../support/stack.mjs";

const READERS = 20;

test("a crowd of stuck readers holds up no submission, and shares one rebuild", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const [alice, worker] = [await stack.user(), await stack.scriptedWorker()];
  const metric = async (name) => {
    const { text } = await rawRequest(stack.url, "GET", "/metrics");
    return Number(new RegExp(`^wavejudge_${name} (\\d+)`, "m").exec(text)[1]);
  };
  const crowdOf = (path) => Array.from({ length: READERS }, () => stack.anonymous.get(path));

  await stack.sql("SELECT"); // finds psql
  // Boards read `baselines`, and the list of problems `progress`. A sample run touches neither.
  const holder = spawn(stack.psql, ["-XqAt", stack.databaseUrl]);
  t.after(() => holder.kill());
  holder.stdin.write("BEGIN; LOCK TABLE baselines, progress; SELECT 'held';\n");
  await once(holder.stdout, "data");
  const answers = [...crowdOf("/problems/relu/leaderboard"), ...crowdOf("/problems")];
  await eventually(async () => (await metric("connections")) > answers.length);

  const id = await alice.submit({ mode: "sample" });
  assert.equal((await worker.judge()).submission_id, id);

  const hits = await metric("cache_hits_total");
  holder.stdin.end("COMMIT;\n");
  await Promise.all(answers);
  assert.ok((await metric("cache_hits_total")) - hits >= READERS - 2);
});
