// Everything at once on two servers. `make test-server-tsan` and `-asan` run it ten times as long.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { eventually, startStack } from "../support/stack.mjs";

const IS_SANITISED = Boolean(process.env.WAVEJUDGE_TEST_SERVER);
const ROUNDS = IS_SANITISED ? 100 : 10;
const BOARD = "/problems/vector-add/leaderboard";
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

describe("under load", () => {
  let stack;
  before(async () => {
    stack = await startStack({ flags: ["--sign-in-failures", "0", "--lease-seconds", "3600"] });
    await stack.startServer();
  });
  after(() => stack.stop());

  /** Each submission is the user's best so far, so the board must show it as soon as it is done. */
  async function compete(user, index) {
    for (let round = 0; round < ROUNDS; round++) {
      const [here, there] = [0, 1].map((step) => user.on(stack.servers[(round + step) % 2]));
      const time_ns = 1e6 - 100 * round - index;
      const id = await here.submit({ source: `// ${time_ns}` });
      const dropped = await here.stream(`/submissions/${id}/events`);
      dropped.close();
      await Promise.all([there.get(BOARD), here.get("/problems/vector-add"), here.get("/ranking")]);
      assert.equal((await there.judged(id)).time_ns, time_ns);
      assert.equal((await there.get(`${BOARD}?user=${user.username}`)).own.time_ns, time_ns);
    }
  }

  test("every submission is judged once, boards are never stale, and streams are freed", async () => {
    const users = await times(6, () => stack.user());
    const workers = await times(3, async (i) =>
      (await stack.scriptedWorker()).on(stack.servers[i % 2]),
    );
    let isOver = false;
    const work = workers.map(async (worker) => {
      while (!isOver) {
        const job = await worker.claim(1);
        if (!job) continue;
        await worker.heartbeat(job, "testing");
        await worker.finish(job, { time_ns: Number(job.source.slice(3)) });
      }
    });
    await Promise.all(users.map(compete)).finally(() => {
      isOver = true;
    });
    await Promise.all(work);
    const counts = "SELECT count(*), count(DISTINCT submission_id), count(verdict) FROM judgings";
    assert.equal(
      await stack.sql(counts),
      Array(3)
        .fill(6 * ROUNDS)
        .join("|"),
    );
    for (const server of stack.servers) {
      const metrics = () => stack.anonymous.on(server).get("/metrics");
      await eventually(async () => /^wavejudge_live_streams 0$/m.test(await metrics()));
      assert.deepEqual(
        server.log.filter(({ level }) => level === "error"),
        [],
      );
    }
  });

  const skip = IS_SANITISED && "a sanitiser keeps freed memory";
  test("a flood of sign-ins takes the memory of two hashes", { skip }, async () => {
    const body = { username: "nobody", password: "a guess" };
    await times(24, () => stack.anonymous.refused("401", "POST", "/sessions", body));
    const peakMiB = stack.server.residentMiB("VmHWM");
    assert.ok(peakMiB < 32 + 2 * 19 + 8, `the peak was ${peakMiB} MiB`);
  });
});
