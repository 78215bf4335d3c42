// What an open page or a waiting client learns without asking again.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import { CARD, EMULATOR, startStack } from "../support/stack.mjs";

describe("live changes", () => {
  let stack, admin, alice, worker, address;
  before(async () => {
    stack = await startStack();
    [admin, alice] = [await stack.admin(), await stack.user("alice")];
    worker = await stack.scriptedWorker({ devices: [EMULATOR, CARD] });
    await worker.claim();
    address = `/admin/workers/${(await admin.get("/admin/workers"))[0].id}`;
  });
  after(() => stack.stop());

  /** Opens a stream. The function gives the data of the next event of a name that passes a test. */
  async function follow(t, client, path) {
    const stream = await client.stream(path);
    t.after(stream.close);
    return async (name, passes = () => true) =>
      (await stream.until(({ event, data }) => event === name && passes(data))).data;
  }

  test("a waiting submission learns that no worker is there, and that one is back", async (t) => {
    const id = await alice.submit({ device: "emu" });
    const next = await follow(t, alice, `/submissions/${id}/events`);
    assert.equal((await next("status")).waits_for, null);
    await admin.patch(address, { draining: true });
    assert.equal((await next("status")).waits_for, "worker");
    assert.equal((await alice.get(`/submissions/${id}`)).waits_for, "worker");
    await admin.patch(address, { draining: false });
    assert.equal((await next("status")).waits_for, null);

    await stack.sql("UPDATE workers SET last_seen_at = now() - interval '2 minutes'");
    assert.equal((await next("status")).waits_for, "worker");
    await worker.judge();
    assert.equal((await next("done")).waits_for, null);
  });

  test("it learns too that its author's GPU jobs are suspended", async (t) => {
    const id = await alice.submit({ device: "hip" });
    const next = await follow(t, alice, `/submissions/${id}/events`);
    await next("status");
    await admin.patch("/admin/users/alice", { gpu_suspended: true });
    assert.equal((await next("status")).waits_for, "admin");
    await admin.patch("/admin/users/alice", { gpu_suspended: false });
    assert.equal((await next("status")).waits_for, null);
    await worker.judge();
  });

  test("a stream that stays follows a submission that is judged again", async (t) => {
    const id = await alice.submit({ device: "emu" });
    await worker.judge({ time_ns: 2000 });
    const next = await follow(t, alice, `/submissions/${id}/events?stay=true`);
    assert.equal((await next("done")).rejudging, false);
    await admin.post(`/admin/submissions/${id}/rejudge`);
    const queued = await next("status");
    assert.deepEqual([queued.status, queued.rejudging, queued.position], ["done", true, 1]);
    await worker.judge({ time_ns: 1000 });
    assert.equal((await next("done", ({ rejudging }) => !rejudging)).time_ns, 1000);
  });

  test("the site's stream tells of workers, registration and a mended statement", async (t) => {
    const upload = (text) =>
      admin.post("/admin/problems", { package: packageOf("typo", {}, { "statement.md": text }) });
    const online = ({ devices }) => devices.some((device) => device.online);
    await upload("Teh sum.");
    const next = await follow(t, stack.anonymous, "/events?problem=typo");
    const site = await next("site");
    stack.server.contract.assertType("Site", site);
    assert.equal(online(site), true);
    assert.deepEqual(await next("problem"), { slug: "typo", version: 1, revision: 1 });
    await upload("The sum.");
    assert.deepEqual(await next("problem"), { slug: "typo", version: 1, revision: 2 });
    await worker.post("/worker/leave", worker.advert);
    assert.equal(online(await next("site")), false);
    await worker.claim();
    assert.equal(online(await next("site")), true);
    await admin.patch("/admin/site", { registration: "invitation" });
    assert.equal((await next("site")).registration, "invitation");
    await admin.patch("/admin/problems/typo", { hidden: true });
    await stack.anonymous.refused("404", "GET", "/events?problem=typo");
  });

  test("a drained worker that was forgotten comes back drained", async () => {
    await admin.patch(address, { draining: true });
    await admin.delete(address);
    assert.deepEqual(await admin.get("/admin/workers"), []);
    await alice.submit({ device: "emu" });
    assert.equal(await worker.claim(), null);
    assert.equal((await admin.get("/admin/workers"))[0].state, "draining");
  });
});
