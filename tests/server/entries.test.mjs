// What the site's own parts owe to contests: numbers that keep a freeze, and entries that last.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { asAsked, Contest, UNLIMITED, WRONG } from "../support/contest.mjs";
import { eventually, startStack } from "../support/stack.mjs";

const MILLISECONDS_A_NUMBER = 10;

describe("contest entries and the site", () => {
  let stack, worker;
  before(async () => {
    stack = await startStack({ flags: UNLIMITED });
    worker = await stack.scriptedWorker();
    await worker.claim();
  });
  after(() => stack.stop());

  test("in a freeze, the gap between two numbers tells the time and no more", async () => {
    const contest = await Contest.create(stack);
    const [team, rival] = [await contest.team("Curious"), await contest.team("Rival")];
    await contest.goTo(250);
    /** The numbers of a new submission and its judging, and the times between which it got them. */
    async function probe() {
      await sleep(200); // lets the clock pass the numbers that the rival has taken
      const from = Date.now();
      const id = await team.submit({ problem: "relu" });
      const to = Date.now();
      return { from, to, numbers: [id, (await team.get(`/submissions/${id}/judgings`))[0].id] };
    }
    for (const entries of [0, 10]) {
      const first = await probe();
      for (let count = 0; count < entries; count++) await contest.submit(rival, "A");
      const second = await probe();
      for (const which of [0, 1]) {
        const told = MILLISECONDS_A_NUMBER * (second.numbers[which] - first.numbers[which]);
        assert.ok(told >= second.from - first.to - 3 * MILLISECONDS_A_NUMBER, `${told} ms`);
        assert.ok(told <= second.to - first.from + 3 * MILLISECONDS_A_NUMBER, `${told} ms`);
      }
    }

    await contest.goTo(301);
    await eventually(async () => (await stack.sql("SELECT count(*) FROM paced_counters")) === "0");
    const [one, next] = [await probe(), await probe()];
    assert.equal(next.numbers[0], one.numbers[0] + 1);
    await worker.judgeAll();
  });

  test("a team keeps the entries of a member who deletes their account", async () => {
    const contest = await Contest.create(stack);
    const { organiser, path } = contest;
    const leaver = await contest.team("Pair");
    const mate = await stack.user();
    await organiser.put(`${path}/teams/${leaver.team.id}/members/${mate.username}`);
    const practice = await leaver.submit({ problem: "relu" });
    await worker.judge();
    await contest.goTo(10);
    const id = await contest.submit(leaver, "A", { ...WRONG, compiler_log: "A warning." });
    await worker.judge(asAsked);
    const before = await mate.get(`/submissions/${id}`);
    await (await stack.admin()).patch(`/admin/users/${leaver.username}`, { gpu_suspended: true });
    await leaver.delete("/me", { password: leaver.password });

    const kept = await mate.get(`/submissions/${id}`);
    assert.deepEqual(kept, { ...before, username: `deleted-${leaver.id}` });
    await organiser.post(`${path}/rejudges`, { submission: id, reason: "Asked" });
    assert.equal((await worker.judge()).source, before.source);
    await (await stack.admin()).refused("404", "GET", `/submissions/${practice}`);
    assert.equal(await stack.sql("SELECT count(*) FROM users WHERE gpu_suspended"), "0");
  });

  test("a virtual run is one person's, and goes with their account", async () => {
    const contest = await Contest.create(stack);
    await contest.conclude();
    const runner = await stack.user();
    await runner.post(`${contest.path}/virtual`);
    const id = await contest.submit(runner, "A");
    await worker.judge();
    await runner.delete("/me", { password: runner.password });
    assert.equal((await (await stack.admin()).get(`/submissions/${id}`)).source, "");
  });
});
