import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import { ROOT, startStack } from "../support/stack.mjs";

describe("problems", () => {
  let stack, admin, alice, bob, worker;
  before(async () => {
    stack = await startStack();
    [admin, alice, bob] = [await stack.admin(), await stack.user("alice"), await stack.user("bob")];
    worker = await stack.scriptedWorker();
  });
  after(() => stack.stop());

  const KERNELS = { "kernels/01-plain.hip": "int worked_kernel;" };
  const upload = (slug, definition, files, more) =>
    admin.post("/admin/problems", { package: packageOf(slug, definition, files), ...more });

  test("every bundled problem is served, with its maths found and nothing secret", async () => {
    const folders = readdirSync(join(ROOT, "problems")).filter((name) => !name.includes("."));
    const slugs = (await alice.get("/problems")).map(({ slug }) => slug);
    assert.deepEqual([...slugs].sort(), folders.sort());
    for (const slug of slugs) {
      const problem = await stack.anonymous.get(`/problems/${slug}`);
      assert.match(problem.starters.hip, /solve/);
      assert.doesNotMatch(problem.statement_html, /[$\ue000]/, slug);
      assert.deepEqual([problem.hints, problem.kernels_open], [[], false]);
    }
  });

  test("hints open one at a time, for each user alone", async () => {
    await upload("hinted", { hints: ["Try $x_1$.", "The <b>spoiler</b>."] });
    const open = async () => (await alice.post("/problems/hinted/hints")).hints.map((h) => h.html);
    const first = '<p>Try <span class="math">x_1</span>.</p>\n';
    assert.deepEqual(await open(), [first]);
    assert.doesNotMatch(JSON.stringify(await alice.get("/problems/hinted")), /spoiler/);
    await open();
    assert.deepEqual(await open(), [first, "<p>The &lt;b&gt;spoiler&lt;/b&gt;.</p>\n"]);
    const { hints, hint_count } = await bob.get("/problems/hinted");
    assert.deepEqual([hints, hint_count], [[], 2]);
  });

  test("worked kernels open after solving or giving up, and not after the example", async () => {
    await upload("worked", {}, KERNELS);
    const path = "/problems/worked/kernels";
    await alice.submit({ problem: "worked", mode: "sample" });
    await worker.judge();
    await alice.refused("403 locked", "GET", path);
    assert.doesNotMatch(JSON.stringify(await alice.get("/problems/worked")), /worked_kernel/);
    await alice.submit({ problem: "worked" });
    await worker.judge();
    assert.equal((await alice.get(path))[0].source, "int worked_kernel;");
    await bob.refused("403 locked", "GET", path);
    await bob.post("/problems/worked/give-up");
    assert.deepEqual(await bob.get(path), await alice.get(path));
  });

  test("a hidden problem exists on no route, also when its board was cached", async () => {
    await upload("secret", {}, KERNELS);
    const id = await bob.submit({ problem: "secret" });
    await worker.judge();
    await bob.patch(`/submissions/${id}`, { shared: true });
    await Promise.all(["/problems/secret/leaderboard", "/ranking"].map((path) => alice.get(path)));
    await admin.patch("/admin/problems/secret", { hidden: true });
    for (const part of ["", "/leaderboard", "/records", "/kernels"]) {
      await admin.get(`/problems/secret${part}`);
      await alice.refused("404 not_found", "GET", `/problems/secret${part}`);
    }
    for (const part of ["/hints", "/give-up"])
      await alice.refused("404 not_found", "POST", `/problems/secret${part}`);
    await alice.refused("404", "POST", "/submissions", { problem: "secret", source: "x" });
    await alice.refused("404", "GET", `/submissions/${id}`);
    for (const path of ["/problems", "/ladders", "/users/bob", "/submissions?user=bob"])
      assert.doesNotMatch(JSON.stringify(await alice.get(path)), /secret/);
    assert.doesNotMatch(JSON.stringify(await alice.get("/ranking")), /bob/);
  });

  test("an admin can upload a hidden problem and try it", async () => {
    const { hash } = await upload("draft", {}, {}, { hidden: true });
    await alice.refused("404", "GET", "/problems/draft");
    await admin.submit({ problem: "draft" });
    assert.equal((await worker.judge()).problem.hash, hash);
    await upload("draft", { title: "Still a draft" });
    await alice.refused("404", "GET", "/problems/draft");
  });

  test("a broken package is refused with its cause", async () => {
    const refused = (sent) =>
      admin.refused("422 invalid_package", "POST", "/admin/problems", { package: sent });
    assert.match((await refused({ ...packageOf("later"), format: 99 })).detail, /format/);
    assert.match((await refused(packageOf("x", {}, { "problem.json": "{" }))).detail, /JSON/);
    assert.match((await refused(packageOf("../up"))).detail, /slug/);
  });

  test("a restart keeps versions, and an admin's replacement of a bundled problem", async () => {
    await upload("vector-add", { title: "Our own" }, {}, { replace: true });
    const before = await admin.get("/admin/problems");
    await stack.command("migrate");
    assert.deepEqual(await admin.get("/admin/problems"), before);
    assert.equal((await alice.get("/problems/vector-add")).title, "Our own");
  });
});
