// What an upload may change, what starts a board anew, and how such a board fills again.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { UNLIMITED } from "../support/contest.mjs";
import { packageOf } from "../support/package.mjs";
import { CARD, EMULATOR, eventually, startStack } from "../support/stack.mjs";

const USUAL = packageOf("usual").files;
const DEFINITION = JSON.parse(USUAL["problem.json"]);
const MEDALS = { silver: 0.4, gold: 0.8 };
const sized = (N) => ({ ranked: { ...DEFINITION.ranked, emu: { N } } });
const rows = ({ entries }) => entries.map((entry) => `${entry.username} ${entry.time_ns}`);

describe("versions", () => {
  let stack, admin, alice, bob, worker;
  before(async () => {
    stack = await startStack({ flags: UNLIMITED });
    [admin, alice, bob] = [await stack.admin(), await stack.user("alice"), await stack.user("bob")];
    worker = await stack.scriptedWorker({ devices: [EMULATOR, CARD] });
    await worker.claim();
  });
  after(() => stack.stop());

  const sent = (slug, definition, files) =>
    packageOf(slug, { medals: { gpu: MEDALS, emu: MEDALS }, ...definition }, files);
  const upload = (slug, definition, files, more) =>
    admin.post("/admin/problems", { package: sent(slug, definition, files), ...more });
  const board = (slug, query = "device=emu") =>
    stack.anonymous.get(`/problems/${slug}/leaderboard?${query}`);
  const listed = async (slug) => (await admin.get("/admin/problems")).find((p) => p.slug === slug);
  const renewed = () =>
    eventually(async () => (await stack.sql("SELECT count(*) FROM renewals")) === "0");
  async function standing(user, slug) {
    const { status, medal } = await user.get(`/problems/${slug}?device=emu`);
    return `${status} ${medal}`;
  }
  async function score(user, problem, time_ns, fields = {}) {
    const id = await user.submit({ problem, device: "emu", ...fields });
    await worker.judge({ time_ns });
    return id;
  }
  async function judgeRenewed(fields) {
    await renewed();
    return (await worker.judgeAll(fields)).map((job) => job.submission_id);
  }

  test("mending what judges nothing keeps the version and the board", async () => {
    await upload("mended");
    const id = await score(alice, "mended", 2 * (await board("mended")).roofline_ns);
    const before = rows(await board("mended"));
    const [first, ...others] = DEFINITION.arguments;
    const gentle = { silver: 0.1, gold: 0.2 };
    const reference = USUAL["reference.c"];
    const mendings = [
      [{}, { "statement.md": "Add them." }],
      [{ hints: ["Look again."], tags: ["new"], difficulty: "hard", tolerance: "Nearly." }],
      [{ arguments: [{ ...first, about: "the left ones" }, ...others] }],
      [{ cases: DEFINITION.cases.map((each, i) => ({ ...each, name: `named ${i}` })) }],
      [{}, { "reference.c": `/* It's "new". */\n\n${reference.replace(/\n/g, " // a note\n")}` }],
      [{}, { "kernels/01-a.hip": "int a;" }],
      [{ title: "Mended", summary: "Shorter.", medals: { gpu: gentle, emu: gentle } }],
    ];
    for (const [definition, files] of mendings) {
      const { version, changed } = await upload("mended", definition, files);
      assert.deepEqual([version, changed], [1, true], JSON.stringify([definition, files]));
    }
    assert.deepEqual(rows(await board("mended")), before);
    const { title, revision, medal } = await alice.get("/problems/mended?device=emu");
    assert.deepEqual([title, revision, medal], ["Mended", 1 + mendings.length, "gold"]);
    assert.equal((await alice.get(`/submissions/${id}`)).outdated, false);
    assert.equal((await upload("mended", ...mendings.at(-1))).changed, false);
  });

  test("whatever can change a verdict or a time makes a version", async () => {
    const [first, ...others] = DEFINITION.arguments;
    const ending = (code) => [{}, { "reference.c": `${USUAL["reference.c"]}${code}\n` }];
    const changes = [
      [],
      [sized(4096)],
      [{ cases: [{ N: 5 }] }],
      [{ work: { operations: "2 * N" } }],
      [{ forbids_libraries: true }],
      [{ scratch_limit: 1 }],
      [{ arguments: [{ ...first, fill: { low: 0, high: 1 } }, ...others] }],
      ending('char *a = "/* one */";'),
      ending('char *a = "/* two */";'),
      ending("#define A 1\nint b;"),
      ending("#define A 1 int b;"),
    ];
    for (const [index, [definition, files]] of changes.entries())
      assert.equal((await upload("changed", definition, files)).version, index + 1);
  });

  test("a new board fills with everyone's best, and marks and medals stay meanwhile", async () => {
    await upload("grows");
    const { roofline_ns } = await board("grows");
    const slower = await score(alice, "grows", roofline_ns + 1);
    const best = await score(alice, "grows", roofline_ns);
    const inCuda = await score(alice, "grows", 9 * roofline_ns, { language: "cuda" });
    const bobs = await score(bob, "grows", 2 * roofline_ns);
    const scored = (await alice.get(`/submissions/${best}`)).score;
    const waiting = await bob.submit({ problem: "grows", device: "emu" });
    const { version, hash } = await upload("grows", sized(4096));
    assert.equal(version, 2);
    assert.equal((await worker.judge({ time_ns: 9_000_000 })).problem.hash, hash);
    assert.equal((await bob.get(`/submissions/${waiting}`)).environment.problem_version, 2);
    await renewed();

    const old = await alice.get(`/submissions/${best}`);
    assert.deepEqual([old.outdated, old.rejudging, old.score], [true, true, scored]);
    assert.equal(await standing(alice, "grows"), "solved gold");
    assert.equal(await standing(bob, "grows"), "solved silver");
    const { problems } = await bob.get("/users/alice?device=emu");
    assert.equal(problems.find(({ slug }) => slug === "grows").medal, "gold");
    const meanwhile = await board("grows");
    assert.deepEqual(rows(meanwhile), ["bob 9000000"]);
    assert.deepEqual(meanwhile.older, [{ problem_version: 1, harness_version: 1, total: 2 }]);
    const { outdated, rejudging } = await listed("grows");
    assert.deepEqual([outdated, rejudging], [4, 3]);

    const practice = await bob.submit({ problem: "grows", device: "emu", mode: "test" });
    const times = { [best]: 7_000_000, [inCuda]: 7_500_000, [bobs]: 8_000_000 };
    const judged = await judgeRenewed((job) => ({ time_ns: times[job.submission_id] }));
    assert.deepEqual(judged, [practice, best, inCuda, bobs]);
    assert.deepEqual(rows(await board("grows")), ["alice 7000000", "bob 8000000"]);
    assert.equal(await standing(alice, "grows"), "solved bronze");
    assert.deepEqual(
      (await alice.get(`/submissions/${best}/judgings`)).map((each) => each.effective),
      [true, false],
    );

    assert.deepEqual(await admin.post("/admin/problems/grows/rejudge"), { queued: 1 });
    assert.deepEqual(await admin.post("/admin/problems/grows/rejudge"), { queued: 0 });
    assert.deepEqual(await judgeRenewed(), [slower]);
    assert.equal((await listed("grows")).outdated, 0);
  });

  test("a judging that a new version overtakes is scored by its own, and then redone", async () => {
    await upload("overtaken");
    const { roofline_ns } = await board("overtaken");
    const id = await alice.submit({ problem: "overtaken", device: "emu" });
    const job = await worker.claim();
    await upload("overtaken", sized(4096));
    await renewed();
    await worker.finish(job, { time_ns: 4 * roofline_ns });
    assert.equal(Math.round((await alice.get(`/submissions/${id}`)).score), 50);
    const old = await board("overtaken", "device=emu&version=1");
    assert.deepEqual([old.roofline_ns, Math.round(old.entries[0].score)], [roofline_ns, 50]);
    assert.deepEqual(await judgeRenewed({ time_ns: 5000 }), [id]);
    assert.deepEqual(rows(await board("overtaken")), ["alice 5000"]);
  });

  test("the best entry comes back after a faulty version has failed it", async () => {
    await upload("faulty");
    await score(alice, "faulty", 2000);
    const best = await score(alice, "faulty", 1000);
    await upload("faulty", sized(1024));
    assert.deepEqual(await judgeRenewed({ verdict: "wrong_answer" }), [best]);
    await upload("faulty", sized(2048));
    assert.deepEqual(await judgeRenewed(), [best]);
  });

  test("a renewal reaches every user of a long board", async () => {
    await upload("crowded");
    await stack.sql(`
      INSERT INTO users (username, password_hash) SELECT 'crowd' || n, '' FROM generate_series(1, 230) n;
      INSERT INTO submissions (user_id, problem_id, mode, language, device_model, source, fingerprint)
      SELECT u.id, p.id, 'rank', 'hip', 'emu', 'int a;', 'crowd' FROM users u, problems p
      WHERE username LIKE 'crowd%' AND slug = 'crowded';
      WITH j AS (INSERT INTO judgings (submission_id, problem_version, harness_version, verdict, time_ns, ranked)
        SELECT id, 1, 1, 'accepted', id, true FROM submissions WHERE fingerprint = 'crowd' RETURNING *)
      UPDATE submissions s SET judging_id = j.id FROM j WHERE s.id = j.submission_id`);
    await upload("crowded", sized(4096));
    await renewed();
    assert.equal((await listed("crowded")).rejudging, 230);
    const metrics = await stack.anonymous.get("/metrics");
    assert.match(metrics, /^wavejudge_queue_depth\{device="emu"\} 230$/m);
    assert.match(metrics, /^wavejudge_queue_oldest_seconds\{device="emu"\} 0(\.0+)?$/m);
    assert.deepEqual(await admin.delete("/admin/rejudges"), { cancelled: 230 });
  });

  test("a mistaken rejudge can be cancelled, and what it has done stays", async () => {
    await upload("mistaken");
    await upload("meant");
    const meant = await score(alice, "meant", 1000);
    for (const user of [alice, bob, admin]) await score(user, "mistaken", 1000);
    await admin.post("/admin/problems/mistaken/rejudge", { all: true });
    await admin.post("/admin/problems/meant/rejudge", { all: true });
    await worker.judge({ time_ns: 900 });
    const running = await worker.claim();
    const fresh = await bob.submit({ problem: "mistaken", device: "emu", mode: "test" });
    assert.deepEqual(await admin.delete("/admin/problems/mistaken/rejudge"), { cancelled: 2 });
    const late = { attempt: running.attempt, result: { verdict: "wrong_answer" } };
    await worker.refused("409 lease_lost", "POST", `/worker/jobs/${running.id}/result`, late);
    assert.deepEqual(await judgeRenewed(), [fresh, meant]);
    assert.deepEqual(rows(await board("mistaken")), ["alice 900", "bob 1000", "admin 1000"]);
    assert.equal((await admin.get("/admin/audit"))[0].action, "problem.cancel_rejudge");
  });

  test("an upload never changes who sees a problem", async () => {
    await upload("tomorrow", {}, {}, { hidden: true });
    const { hidden } = await upload("tomorrow", { title: "Corrected" }, {}, { hidden: false });
    assert.equal(hidden, true);
    await alice.refused("404", "GET", "/problems/tomorrow");
    await admin.patch("/admin/problems/tomorrow", { hidden: false });
    assert.equal((await admin.get("/admin/audit"))[0].action, "problem.show");
    const secret = { package: sent("tomorrow", { title: "Secret" }), hidden: true };
    await admin.refused("409 problem_is_public", "POST", "/admin/problems", secret);
    assert.equal((await alice.get("/problems/tomorrow")).title, "Corrected");
  });

  test("replacing a bundled problem takes a yes, and can be undone with its boards", async () => {
    const judged = await score(alice, "relu", 1000);
    await score(bob, "relu", 2000);
    const impostor = { package: sent("relu", { title: "Mine" }) };
    const { problem } = await admin.refused(
      "409 replaces_problem",
      "POST",
      "/admin/problems",
      impostor,
    );
    assert.deepEqual([problem.title, problem.bundled, problem.starts_anew], ["ReLU", true, true]);
    assert.equal((await alice.get("/problems/relu")).title, "ReLU");

    await admin.post("/admin/problems", { ...impostor, replace: true });
    await renewed();
    assert.equal((await worker.judge({ verdict: "compile_error" })).submission_id, judged);
    assert.equal(await standing(alice, "relu"), "tried null");
    const [mine, bundled] = await admin.get("/admin/problems/relu/revisions");
    assert.deepEqual([mine.present, mine.title, bundled.bundled], [true, "Mine", true]);

    await admin.post(`/admin/problems/relu/revisions/${bundled.revision}/restore`);
    assert.deepEqual(await judgeRenewed(), []);
    assert.deepEqual(rows(await board("relu")), ["alice 1000", "bob 2000"]);
    assert.equal(await standing(alice, "relu"), "solved gold");
    const { title, version, outdated, ...rest } = await listed("relu");
    assert.deepEqual([title, version, outdated, rest.bundled], ["ReLU", 1, 0, true]);
    assert.equal((await admin.get("/admin/audit"))[0].action, "problem.restore");
    await admin.refused("404", "POST", "/admin/problems/relu/revisions/9/restore");
  });

  test("any replacement can be made to ask, and a mended text can be had back", async () => {
    await upload("retold", {}, { "statement.md": "The first telling." });
    const second = { package: sent("retold", {}, { "statement.md": "Another." }), replace: false };
    const { problem } = await admin.refused(
      "409 replaces_problem",
      "POST",
      "/admin/problems",
      second,
    );
    assert.equal(problem.starts_anew, false);
    await admin.post("/admin/problems", { ...second, replace: true });
    await admin.post("/admin/problems/retold/revisions/1/restore");
    assert.match((await alice.get("/problems/retold")).statement, /first telling/);
  });

  test("a new harness for one device renews its boards, and leaves the others'", async () => {
    await upload("devices");
    const modelled = await score(alice, "devices", 1000);
    await score(alice, "devices", 2000, { device: "hip" });
    const newer = await stack.scriptedWorker({
      devices: [{ ...EMULATOR, harness_version: 2 }, CARD],
    });
    await alice.submit({ problem: "devices", device: "emu", mode: "test" });
    await newer.judge();
    await renewed();
    const [fresh, card] = [await board("devices"), await board("devices", "device=hip")];
    assert.deepEqual([fresh.harness_version, fresh.total, fresh.older[0].total], [2, 0, 1]);
    assert.deepEqual([card.harness_version, rows(card)], [1, ["alice 2000"]]);
    assert.equal(await standing(alice, "devices"), "solved gold");
    assert.equal(await worker.claim(), null);
    const jobs = await newer.judgeAll({ time_ns: 7 });
    assert.ok(jobs.some((job) => job.submission_id === modelled));
    assert.ok(jobs.every((job) => job.device === "emu"));
    assert.deepEqual(rows(await board("devices")), ["alice 7"]);
  });

  test("the kept counts are those of the history, also after a ban and a deletion", async () => {
    await admin.post("/admin/problems/grows/rejudge", { all: true });
    await admin.patch("/admin/users/bob", { banned: true });
    await alice.delete("/me", { password: alice.password });
    const sums = (table) =>
      stack.sql(`SELECT problem_id, device_model, problem_version, harness_version, sum(solvers),
        sum(results), sum(rejudgings) FROM ${table} GROUP BY 1, 2, 3, 4
        HAVING (sum(solvers), sum(results), sum(rejudgings)) <> (0, 0, 0) ORDER BY 1, 2, 3, 4`);
    assert.notEqual(await sums("tallies"), "");
    assert.equal(await sums("tallies"), await sums("recounted_tallies"));
    const unfolded = `SELECT count(*) - count(DISTINCT (problem_id, device_model, problem_version,
      harness_version)) FROM tallies`;
    await eventually(async () => (await stack.sql(unfolded)) === "0");
    assert.equal(await sums("tallies"), await sums("recounted_tallies"));
  });
});
