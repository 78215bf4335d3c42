import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import { CARD, EMULATOR, eventually, startStack } from "../support/stack.mjs";

describe("boards", () => {
  let stack, admin, alice, bob, carol, worker;
  before(async () => {
    stack = await startStack();
    admin = await stack.admin();
    [alice, bob, carol] = await Promise.all(["alice", "bob", "carol"].map((n) => stack.user(n)));
    worker = await stack.scriptedWorker({ devices: [EMULATOR, CARD] });
    await worker.claim();
  });
  after(() => stack.stop());

  const MEDALS = { silver: 0.4, gold: 0.8 };
  const upload = (slug, definition, files) =>
    admin.post("/admin/problems", {
      package: packageOf(slug, { medals: { gpu: MEDALS, emu: MEDALS }, ...definition }, files),
    });
  const board = (slug, query = "") =>
    stack.anonymous.get(`/problems/${slug}/leaderboard?device=emu&${query}`);
  const rows = ({ entries }) => entries.map((entry) => `${entry.username} ${entry.time_ns}`);
  async function score(user, problem, time_ns, { result, ...fields } = {}) {
    const id = await user.submit({ problem, device: "emu", ...fields });
    await worker.judge({ time_ns, ...result });
    return id;
  }

  test("a board has each user's best time, and the earlier submission wins a tie", async () => {
    await upload("ties");
    await score(carol, "ties", 900_000);
    await bob.submit({ problem: "ties", device: "emu" });
    await alice.submit({ problem: "ties", device: "emu" });
    const [bobs, alices] = [await worker.claim(), await worker.claim()];
    await worker.finish(alices, { time_ns: 500_000 });
    await worker.finish(bobs, { time_ns: 500_000 });
    await score(bob, "ties", 700_000);
    await score(bob, "ties", 500_000);
    assert.deepEqual(rows(await board("ties")), ["bob 500000", "alice 500000", "carol 900000"]);
    const page = await board("ties", "limit=1&offset=1&user=CAROL");
    assert.deepEqual([page.total, page.entries[0].rank, page.own.rank], [3, 2, 3]);
    await score(carol, "ties", 400_000);
    assert.equal((await board("ties")).entries[0].username, "carol");
    const { records } = await alice.get("/problems/ties/records?device=emu");
    assert.deepEqual(rows({ entries: records }), ["carol 900000", "bob 500000", "carol 400000"]);
  });

  test("the records of a long board are every time that beat all before it", async () => {
    await upload("long");
    await stack.sql(`
      INSERT INTO users (username, password_hash) SELECT 'long' || n, '' FROM generate_series(1, 400) n;
      INSERT INTO submissions (user_id, problem_id, mode, language, device_model, source, fingerprint)
      SELECT u.id, p.id, 'rank', 'hip', 'emu', '', 'long' FROM generate_series(1, 3) n, users u, problems p
      WHERE username LIKE 'long%' AND slug = 'long' ORDER BY u.id / 50, n;
      WITH j AS (
        INSERT INTO judgings (submission_id, problem_version, harness_version, verdict, ranked, time_ns)
        SELECT id, 1, 1, 'accepted', true, 90000 - 20 * id + id * 7919 % 9973
        FROM submissions WHERE fingerprint = 'long' RETURNING *)
      UPDATE submissions s SET judging_id = j.id FROM j WHERE s.id = j.submission_id;
      SELECT refresh_standing(user_id, problem_id) FROM submissions WHERE fingerprint = 'long'
      GROUP BY user_id, problem_id`);
    const times = await stack.sql(`SELECT time_ns FROM judgings j JOIN submissions s
      ON s.judging_id = j.id WHERE fingerprint = 'long' ORDER BY s.id`);
    const expected = [];
    for (const time of times.split("\n").map(Number))
      if (time < (expected.at(-1) ?? Infinity)) expected.push(time);
    const shown = async () =>
      (await alice.get("/problems/long/records?device=emu")).records.map((each) => each.time_ns);
    assert.deepEqual(await shown(), expected);
    await score(alice, "long", expected.at(-1));
    assert.deepEqual(await shown(), expected);
    await score(alice, "long", 5);
    assert.deepEqual(await shown(), [...expected, 5]);
  });

  test("only accepted, ranked times count, each on its own device and language", async () => {
    await upload("apart");
    await score(alice, "apart", 1, { result: { verdict: "wrong_answer", ranked: true } });
    await score(alice, "apart", 2, { result: { ranked: false, unranked_reason: "A race." } });
    await score(alice, "apart", 3, { mode: "test", result: { ranked: true } });
    await score(alice, "apart", 40, { device: "hip" });
    await score(alice, "apart", 50, { language: "cuda" });
    await score(alice, "apart", 60);
    assert.deepEqual(rows(await board("apart")), ["alice 50"]);
    assert.deepEqual(rows(await board("apart", "language=hip")), ["alice 60"]);
    const measured = await alice.get("/problems/apart/leaderboard?device=rx-9070-xt");
    assert.deepEqual([measured.timing, rows(measured)], ["measured", ["alice 40"]]);
  });

  test("a time that would enter the top three of a card is to be confirmed", async () => {
    await upload("podium");
    const limits = [];
    for (const [user, time_ns] of [alice, bob, carol, alice].map((u, i) => [u, 1000 * (i + 1)])) {
      await user.submit({ problem: "podium", device: "hip" });
      limits.push((await worker.judge({ time_ns })).confirm_below_ns);
    }
    assert.deepEqual(limits, [...Array(3).fill(Number.MAX_SAFE_INTEGER), 3000]);
  });

  test("a held time waits for an admin", async () => {
    await upload("floor");
    const kept = await score(alice, "floor", 10, { result: { held: true } });
    const dropped = await score(bob, "floor", 5, { result: { held: true, ranked: true } });
    assert.deepEqual(rows(await board("floor")), []);
    assert.deepEqual(
      (await admin.get("/admin/held")).map(({ id }) => id),
      [dropped, kept],
    );
    await admin.post(`/admin/held/${kept}`, { release: true });
    await admin.post(`/admin/held/${dropped}`, { release: false });
    await admin.refused("404", "POST", `/admin/held/${dropped}`, { release: true });
    assert.deepEqual(rows(await board("floor")), ["alice 10"]);
    assert.match((await bob.get(`/submissions/${dropped}`)).unranked_reason, /admin/);
  });

  test("a rejudge can take a time off the board, but a judge error cannot", async () => {
    await upload("again");
    await score(alice, "again", 2000);
    const id = await score(alice, "again", 1000);
    await admin.post(`/admin/submissions/${id}/rejudge`);
    await worker.judgeAll({ verdict: "judge_error" });
    assert.deepEqual(rows(await board("again")), ["alice 1000"]);
    await admin.post(`/admin/submissions/${id}/rejudge`);
    await worker.judge({ verdict: "wrong_answer" });
    assert.deepEqual(rows(await board("again")), ["alice 2000"]);
  });

  test("an AMD card goes by the medals for hip, which may be the emulator's", async () => {
    const gpu = { silver: 0.01, gold: 0.02 };
    const earned = [];
    for (const [i, hip] of [undefined, "emu", "EMU", { silver: 0.7, gold: 0.9 }].entries()) {
      const slug = `amd-${i}`;
      await upload(slug, { medals: { gpu, emu: MEDALS, hip } });
      const { roofline_ns } = await alice.get(`/problems/${slug}/leaderboard?device=rx-9070-xt`);
      const id = await score(alice, slug, 2 * roofline_ns, { device: "hip" });
      const shown = (await alice.get(`/problems/${slug}`)).medals.hip;
      earned.push([(await alice.get(`/submissions/${id}`)).medal, shown?.gold]);
    }
    assert.deepEqual(earned, [
      ["gold", undefined],
      ["silver", 0.8],
      ["silver", 0.8],
      ["bronze", 0.9],
    ]);
  });

  test("medals and scores follow the roofline, never other people's results", async () => {
    await upload("medals");
    const [dave, erin] = [await stack.user("dave"), await stack.user("erin")];
    const { roofline_ns } = await board("medals");
    const medals = [];
    for (const times of [4, 2, 1]) {
      const id = await score(dave, "medals", times * roofline_ns);
      medals.push((await dave.get(`/submissions/${id}`)).medal);
    }
    assert.deepEqual(medals, ["bronze", "silver", "gold"]);
    await score(erin, "medals", 4 * roofline_ns);
    const ownRow = async (name) => (await erin.get(`/ranking?device=emu&limit=1&user=${name}`)).own;
    const earlier = await ownRow("erin");
    assert.ok(Math.abs(earlier.score - 50) < 0.01);
    await score(dave, "medals", 1);
    assert.equal((await ownRow("erin")).score, earlier.score);
    await score(erin, "ties", 1);
    const profile = await bob.get("/users/erin?device=emu");
    assert.deepEqual(
      [Math.round(profile.score), profile.solved, profile.medals, profile.rank],
      [150, 2, { gold: 1, silver: 0, bronze: 1 }, (await ownRow("erin")).rank],
    );
    assert.ok(profile.rank < (await ownRow("dave")).rank);
  });

  test("ladders show progress and what to try next", async () => {
    const first = await bob.get("/ladders?device=emu");
    assert.deepEqual([first.next.slug, first.next.reason], ["vector-add", "unsolved"]);
    const rung = async () => (await bob.get("/ladders?device=emu")).ladders[0].rungs[0];
    await score(bob, "vector-add", null, { mode: "sample" });
    assert.equal((await rung()).status, "new");
    const nvidia = { kind: "cuda", model: "h200", name: "NVIDIA H200" };
    await (await stack.scriptedWorker({ name: "nvidia", devices: [nvidia] })).claim();
    const topMedal = async ({ model }) =>
      (await bob.get(`/ladders?device=${model}`)).ladders[0].rungs[0].top_medal;
    assert.deepEqual(await Promise.all([EMULATOR, CARD, nvidia].map(topMedal)), [
      "silver",
      "silver",
      "gold",
    ]);
    await score(bob, "vector-add", null, { result: { verdict: "wrong_answer" } });
    assert.equal((await rung()).status, "tried");
    await score(bob, "vector-add", null, { mode: "test" });
    const { ladders } = await bob.get("/ladders?device=emu");
    assert.deepEqual([ladders[0].solved, (await rung()).medal], [1, "bronze"]);
    assert.equal(ladders[0].next, ladders[0].rungs[1]?.slug ?? null);
    assert.equal((await alice.get("/problems"))[0].solvers, 1);
    const [solved, onwards] = ladders[1].rungs;
    await score(bob, solved.slug, 1000);
    assert.equal((await bob.get("/ladders?device=emu")).next.slug, onwards.slug);
  });

  test("a changed roofline entry changes the stored scores, but delays no start", async () => {
    const before = (await board("medals")).entries;
    const unscored = () => stack.sql("SELECT count(*) FROM judgings WHERE score = 0");
    await stack.server.stop();
    await stack.sql(`UPDATE devices SET roofline_version = 0;
      UPDATE judgings SET share = 0, score = 0 WHERE time_ns IS NOT NULL;
      UPDATE bests SET share = 0, score = 0`);
    const all = await unscored();
    await stack.command("migrate");
    assert.equal(await unscored(), all);
    await stack.startServer(["--listen", `127.0.0.1:${stack.server.port}`]);
    await eventually(async () => (await stack.sql("SELECT count(*) FROM rescorings")) === "0");
    assert.equal(await unscored(), "0");
    assert.deepEqual((await board("medals", "limit=9")).entries, before);
  });

  test("the last worked kernel is judged as a marked baseline, and takes no rank", async () => {
    await stack.sql("UPDATE problem_versions SET baseline = NULL");
    const kernels = { "kernels/01-plain.hip": "int plain;", "kernels/02-tuned.hip": "int tuned;" };
    await upload("worked", {}, kernels);
    await stack.sql("UPDATE problems SET bundled = false WHERE slug <> 'worked'");
    worker.advert.devices = [EMULATOR];
    await worker.claim();
    await stack.startServer(["--baselines=on"]);
    assert.equal((await worker.judge({ time_ns: 4321 })).source, "int tuned;");
    const { baseline, total } = await eventually(async () => {
      const shown = await board("worked");
      return shown.baseline && shown;
    });
    assert.deepEqual([baseline.name, baseline.time_ns, total], ["02-tuned.hip", 4321, 0]);
    const seen = await alice.get(`/submissions/${baseline.submission_id}`);
    assert.deepEqual([seen.baseline, seen.username, seen.source], [true, null, undefined]);

    // Baselines are queued in the problems' order, so one for the mended problem would come first.
    await upload("worked", { title: "Mended" }, kernels);
    await upload("later", {}, { "kernels/01-a.hip": "int later;" });
    assert.equal((await worker.judge()).source, "int later;");
    assert.deepEqual((await board("worked")).baseline, baseline);
  });
});
