import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { CARD, Client, eventually, resultFor, startStack } from "../support/stack.mjs";

describe("the queue", () => {
  let stack, admin, alice, bob, worker, card;
  before(async () => {
    stack = await startStack({ flags: ["--lease-seconds", "3600"] });
    [admin, alice, bob] = [await stack.admin(), await stack.user("alice"), await stack.user("bob")];
    worker = await stack.scriptedWorker({ name: "plain" });
    card = await stack.scriptedWorker({ name: "card", devices: [CARD] });
    await card.claim();
  });
  afterEach(() => Promise.all([worker.judgeAll(), card.judgeAll()]));
  after(() => stack.stop());

  const EMU = { device: "emu" };
  const idsOf = (jobs) => jobs.map((job) => job.submission_id);
  const listed = async (name) => (await admin.get("/admin/workers")).find((w) => w.name === name);
  const refusedResult = (expected, job, fields) =>
    worker.refused(expected, "POST", `/worker/jobs/${job.id}/result`, {
      attempt: job.attempt,
      result: resultFor(job, fields),
    });

  test("a waiting claim gets a job as soon as there is one, and the package by its hash", async () => {
    const claim = worker.claim(60);
    await eventually(() => listed("plain"));
    const id = await alice.submit(EMU);
    const job = await claim;
    assert.deepEqual([job.submission_id, job.confirm_below_ns], [id, 0]);
    const { files } = await worker.get(`/worker/packages/${job.problem.hash}`);
    assert.equal(JSON.parse(files["problem.json"]).slug, "vector-add");
    await worker.finish(job);
  });

  test("claims at the same moment never share a job", async () => {
    const ids = await Promise.all(Array.from({ length: 12 }, () => alice.submit(EMU)));
    const jobs = (await Promise.all(ids.map(() => worker.claim(60)))).filter(Boolean);
    assert.deepEqual(idsOf(jobs).sort(), ids.sort());
    await Promise.all(jobs.map((job) => worker.finish(job)));
  });

  test("one user's flood delays only that user", async () => {
    const flood = [];
    for (let i = 0; i < 8; i++) flood.push(await alice.submit(EMU));
    await worker.judge();
    await worker.judge();
    const [first, second] = [await bob.submit(EMU), await bob.submit(EMU)];
    assert.equal((await bob.get(`/submissions/${first}`)).position, 2);
    assert.deepEqual(idsOf(await worker.judgeAll()), [
      flood[2],
      first,
      flood[3],
      second,
      ...flood.slice(4),
    ]);
  });

  test("a sudden long queue is analysed at once, so that no plan for an empty one stays", async () => {
    await stack.sql(`ALTER TABLE jobs SET (autovacuum_enabled = off); ANALYZE jobs;
      WITH j AS (INSERT INTO judgings (submission_id, problem_version)
        SELECT (SELECT min(id) FROM submissions), 1 FROM generate_series(1, 3000) RETURNING *)
      INSERT INTO jobs (id, submission_id, device_model, language, priority, fair_key, turn,
                        problem_id)
      SELECT id, submission_id, 'emu', 'triton', 40, 'burst', id, 0 FROM j`);
    const estimate = "SELECT reltuples FROM pg_class WHERE relname = 'jobs'";
    await eventually(async () => (await stack.sql(estimate)) === "3000");
    await stack.sql("DELETE FROM judgings WHERE verdict IS NULL");
  });

  test("so is one that is not committed yet", async () => {
    await stack.sql(`VACUUM FULL ANALYZE jobs; BEGIN;
      WITH j AS (INSERT INTO judgings (submission_id, problem_version)
        SELECT (SELECT min(id) FROM submissions), 1 FROM generate_series(1, 6000) RETURNING *)
      INSERT INTO jobs (id, submission_id, device_model, language, priority, fair_key, turn,
                        problem_id)
      SELECT id, submission_id, 'emu', 'triton', 40, 'burst', id, 0 FROM j;
      SET LOCAL statement_timeout = '120s';
      DO $$ BEGIN
        WHILE (SELECT relpages FROM pg_class WHERE relname = 'jobs') < 50 LOOP
          PERFORM pg_sleep(0.05);
        END LOOP;
      END $$;
      ROLLBACK`);
    assert.equal(await stack.sql("SELECT reltuples FROM pg_class WHERE relname = 'jobs'"), "0");
  });

  test("a repeated result changes nothing", async () => {
    const id = await alice.submit(EMU);
    const job = await worker.judge({ time_ns: 5000 });
    assert.deepEqual(await worker.finish(job, { time_ns: 1 }), { recorded: true });
    assert.equal((await alice.get(`/submissions/${id}`)).time_ns, 5000);
  });

  test("a heartbeat extends the lease, for an hour at most", async () => {
    await alice.submit(EMU);
    const job = await worker.claim();
    await stack.sql("UPDATE jobs SET lease_until = now() + interval '10 minutes'");
    await worker.heartbeat(job);
    assert.equal(
      await stack.sql("SELECT lease_until > now() + interval '20 minutes' FROM jobs"),
      "t",
    );
    await stack.sql("UPDATE jobs SET started_at = now() - interval '61 minutes'");
    await worker.refused("409 lease_lost", "POST", `/worker/jobs/${job.id}/heartbeat`, job);
    await worker.finish(job);
  });

  test("a job is given up after three judge errors", async () => {
    const id = await alice.submit(EMU);
    assert.deepEqual(idsOf(await worker.judgeAll({ verdict: "judge_error" })), [id, id, id]);
    assert.equal((await alice.get(`/submissions/${id}`)).verdict, "judge_error");
  });

  test("a job that is given back keeps its attempts, but not for ever", async () => {
    const id = await alice.submit(EMU);
    let claims = 0;
    for (let job = await worker.claim(); job; job = await worker.claim(), claims++)
      await worker.post(`/worker/jobs/${job.id}/release`, { attempt: job.attempt });
    assert.equal(claims, 20);
    assert.equal((await alice.get(`/submissions/${id}`)).verdict, "judge_error");
  });

  test("a worker that leaves gives back its jobs, and its waiting claims end", async () => {
    const id = await alice.submit(EMU);
    const job = await worker.claim();
    await worker.post("/worker/leave", { name: "plain" });
    assert.equal((await listed("plain")).state, "offline");
    await refusedResult("409 lease_lost", job);
    assert.equal((await worker.judge()).submission_id, id);
    await worker.post("/worker/leave", { name: "plain" });
    const waiting = worker.claim(60);
    await eventually(async () => (await listed("plain")).state === "online");
    await worker.post("/worker/leave", { name: "plain" });
    await alice.submit(EMU);
    assert.equal(await waiting, null);
  });

  test("modelled and measured never mix, whatever a worker says", async () => {
    await alice.submit(EMU);
    const job = await worker.claim();
    await refusedResult("422 wrong_device", job, { timing: "measured" });
    await refusedResult("422 wrong_device", job, { device_model: "rx-9070-xt" });
    await worker.finish(job);
    for (const device of [{ kind: "emu" }, { model: "emu" }, { model: "Bad Name" }])
      await worker.refused("422", "POST", "/worker/claim", {
        ...worker.advert,
        devices: [{ ...CARD, ...device }],
      });
  });

  test("a sick card is out, visibly, and its jobs stay queued", async () => {
    const id = await alice.submit({ device: "hip" });
    const devices = [{ ...CARD, sick: "the probe kernel hung" }];
    assert.equal((await card.post("/worker/claim", { ...card.advert, devices })).job, null);
    assert.equal((await listed("card")).state, "sick");
    const metrics = await admin.get("/metrics");
    assert.match(metrics, /^wavejudge_card_sick\{worker="card",device="rx-9070-xt"\} 1$/m);
    assert.match(metrics, /^wavejudge_queue_depth\{device="rx-9070-xt"\} 1$/m);
    assert.equal((await card.judge()).submission_id, id);
  });

  test("a draining worker finishes its job and gets no other", async () => {
    await Promise.all([alice.submit(EMU), alice.submit(EMU)]);
    const job = await worker.claim();
    const { id, jobs } = await listed("plain");
    assert.equal(jobs, 1);
    await admin.patch(`/admin/workers/${id}`, { draining: true });
    await worker.finish(job);
    assert.deepEqual(await worker.post("/worker/claim", worker.advert), {
      job: null,
      draining: true,
    });
    await admin.patch(`/admin/workers/${id}`, { draining: false });
    await worker.judge();
  });

  test("two hangs suspend a user's GPU jobs until an admin looks", async () => {
    const user = await stack.user("hanger");
    const ids = [];
    for (let i = 0; i < 4; i++) ids.push(await user.submit({ device: "hip" }));
    await card.judge({ verdict: "time_limit", card: "ok" });
    await card.judge({ verdict: "time_limit", card: "hung" });
    await card.judge({ verdict: "time_limit", card: "sick" });
    assert.equal(await card.claim(), null);
    assert.equal((await admin.get("/admin/queue"))[0].suspended, true);
    const body = { problem: "vector-add", source: "x", device: "hip" };
    await user.refused("403 gpu_suspended", "POST", "/submissions", body);
    assert.equal((await user.get(`/submissions/${await user.submit()}`)).device, "emu");
    await admin.patch("/admin/users/hanger", { gpu_suspended: false });
    assert.equal((await card.judge()).submission_id, ids[3]);
  });

  test("an admin can cancel a job, forget a worker and revoke its token", async () => {
    const id = await alice.submit(EMU);
    const spare = await stack.scriptedWorker({ name: "spare" });
    const job = await spare.claim();
    await admin.delete(`/admin/queue/${job.id}`);
    await refusedResult("409 lease_lost", job);
    assert.equal((await alice.get(`/submissions/${id}`)).verdict, "judge_error");
    await admin.delete(`/admin/worker-tokens/${(await admin.get("/admin/worker-tokens"))[0].id}`);
    await spare.refused("401", "POST", "/worker/claim", spare.advert);
    await admin.delete(`/admin/workers/${(await listed("spare")).id}`);
    assert.equal(await listed("spare"), undefined);
  });

  test("a token from the shell replaces the earlier one of its name", async () => {
    const make = async () => new Client(stack.server, await stack.command("worker-token", "box"));
    const [old, fresh] = [await make(), await make()];
    await old.refused("401", "POST", "/worker/leave", { name: "box" });
    await fresh.post("/worker/leave", { name: "box" });
  });

  test("a lost lease returns the job, at most three times, and a late result is refused", async () => {
    const hasty = card.on(await stack.startServer(["--lease-seconds", "1"]));
    const id = await alice.submit({ device: "hip" });
    const lost = await hasty.claim();
    const second = await hasty.claim(60);
    assert.deepEqual([second.id, second.attempt === lost.attempt], [lost.id, false]);
    await refusedResult("409 lease_lost", lost);
    await worker.refused("409 lease_lost", "POST", `/worker/jobs/${lost.id}/heartbeat`, lost);
    assert.equal((await hasty.claim(60)).id, lost.id);
    assert.equal((await alice.judged(id)).verdict, "judge_error");
    assert.equal((await alice.get(`/submissions/${id}/judgings`)).length, 1);
    assert.equal(await stack.sql(`SELECT gpu_hangs FROM users WHERE id = ${alice.id}`), "1");
  });
});
