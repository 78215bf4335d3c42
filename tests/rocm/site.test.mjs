// A site whose worker judges through AMD's runtime, on the virtual card.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { run, sourceFor, start, WAVEJUDGE } from "../ops/support.mjs";
import { eventually, ROOT, startStack } from "../support/stack.mjs";

const WITH_CARD = join(ROOT, "tests/rocm/with-card");
const PATIENCE_SECONDS = 300;

describe("a site with the virtual card", { timeout: 900_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), "wavejudge-"));
  const started = [];
  chmodSync(folder, 0o755);
  after(async () => {
    for (const program of started) program.child.kill("SIGINT");
    await Promise.all(started.map((program) => program.done));
    rmSync(folder, { recursive: true, force: true });
  });

  async function makeRun(name, ...before) {
    const env = { PORT: "0", DATA: join(folder, name), DATABASE_URL: "" };
    const site = start(WITH_CARD, [...before, join(ROOT, "deploy/run.sh")], { env });
    started.push(site);
    const greeted = () => {
      assert.equal(site.code, undefined, site.stderr);
      return site.stdout.includes("Ctrl-C");
    };
    await eventually(greeted, "the greeting", PATIENCE_SECONDS);
    return site;
  }

  test("make run starts a card worker, which judges and gives no board a time", async () => {
    const site = await makeRun("card");
    assert.match(site.stdout, /Judging on: .*hip/);
    const [url] = /http:\S+/.exec(site.stdout);
    const [, password] = /password: (\S+)/.exec(site.stdout);
    const client = (args, input) =>
      run(WAVEJUDGE, args, { input, env: { XDG_CONFIG_HOME: folder } });
    assert.equal((await client(["login", url, "--username", "admin"], password)).code, 0);
    const submit = ["submit", "vector-add", "-", "--device", "hip", "--json"];
    const result = JSON.parse((await client(submit, sourceFor("accepted"))).stdout);
    assert.deepEqual([result.verdict, result.mode], ["accepted", "rank"], result.message);
    assert.match(result.environment.driver, /^HIP 7\./);
    assert.deepEqual([result.ranked, result.time_ns], [false, null]);
    assert.match(result.unranked_reason, /virtual/);
    const board = await client(["leaderboard", "vector-add", "--device", "hip", "--json"]);
    assert.deepEqual(JSON.parse(board.stdout).entries, []);
  });

  test("make run under WSL 2 tries the card, and says what it lacks", async () => {
    const site = await makeRun("wsl", "sh", "-c", 'mv /dev/kfd /dev/dxg && exec "$0"');
    assert.match(site.stderr, /The hip worker did not start.*librocdxg/s);
    assert.match(site.stdout, /Judging on: emu\./);
  });

  test("the next submission is judged after a reset or a fault, and waits for a sick card", async () => {
    const stack = await startStack();
    const [alice, admin] = [await stack.user(), await stack.admin()];
    const fail = (faults) => writeFileSync(join(folder, "faults"), faults);
    const submit = () =>
      alice.submit({ source: sourceFor("accepted"), mode: "sample", device: "hip" });
    const judged = async (id) => alice.judged(await id);
    const state = async () => (await admin.get("/admin/workers"))[0]?.state;
    const reaches = (wanted) =>
      eventually(
        async () => (await state()) === wanted,
        `a worker that is ${wanted}`,
        PATIENCE_SECONDS,
      );
    fail("");
    const flags = ["--server", stack.url, "--device", "hip", "--probe-seconds", "1", "--jobs", "1"];
    const card = ["--control", folder, "--card", "small+display"];
    const env = { WAVEJUDGE_WORKER_TOKEN: await stack.workerToken() };
    const worker = start(WITH_CARD, [...card, WAVEJUDGE, "worker", ...flags], { env });
    try {
      await reaches("online");
      fail("hang-then-reset add\nreset gather");
      const offender = await judged(submit());
      assert.deepEqual([offender.verdict, offender.card], ["time_limit", "sick"]);
      await reaches("sick");
      fail("");
      await reaches("online");

      fail("refuse queues");
      const innocent = await submit();
      await reaches("sick");
      const queued = (await admin.get("/admin/queue")).find((j) => j.submission_id === innocent);
      assert.ok(queued);
      fail("");
      assert.equal((await judged(innocent)).verdict, "accepted");

      fail("page-fault add");
      const faulty = await judged(submit());
      assert.deepEqual([faulty.verdict, faulty.card], ["runtime_error", "ok"], faulty.message);
      fail("");
      assert.equal((await judged(submit())).verdict, "accepted");
    } finally {
      worker.child.kill("SIGINT");
      await worker.done;
      await stack.stop();
    }
  });
});
