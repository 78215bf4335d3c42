// In the admin's pages no single key or click gives power, publishes a secret or loses a problem.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import {
  assertAccessible,
  assertFitsWidth,
  button,
  confirm,
  field,
  go,
  PHONE,
  row,
  see,
  settled,
  startSite,
} from "./support.mjs";

const site = await startSite();
const { stack } = site;
const admin = await stack.admin();
after(() => site.stop());

const KEEP_HIDDEN = /^Keep it hidden/;
const listed = async (slug) => (await admin.get("/admin/problems")).find((p) => p.slug === slug);

function pick(page, slug, definition) {
  const buffer = Buffer.from(JSON.stringify(packageOf(slug, definition)));
  const file = { name: "package.json", mimeType: "application/json", buffer };
  return field(page, "Choose a package").setInputFiles(file);
}

test("no key and no first click changes anything in the admin's tables", async (t) => {
  const user = await stack.user("bystander");
  await admin.patch("/admin/users/bystander", { banned: true, gpu_suspended: true });
  await admin.post("/admin/problems", { package: packageOf("unseen"), hidden: true });
  await (await stack.scriptedWorker({ name: "idle" })).claim();
  const page = await site.open(t, "/admin/users", { as: admin });
  const writes = [];
  page.on("request", (request) => request.method() !== "GET" && writes.push(request.url()));
  for (const [tab, words] of [
    ["users", user.username],
    ["problems", "unseen"],
    ["workers", "idle"],
  ]) {
    await go(page, `/admin/${tab}`);
    await row(page, words).waitFor();
    for (const control of await row(page, words).locator("button, select, input").all()) {
      await control.press("ArrowDown");
      await control.click();
      await page.getByRole("dialog").waitFor();
      await page.keyboard.press("Enter");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
  }
  assert.deepEqual(writes, []);
});

test("giving up one's own admin rights says so first", async (t) => {
  const deputy = await stack.user("deputy");
  await admin.patch("/admin/users/deputy", { role: "admin" });
  const page = await site.open(t, "/admin/users", { as: deputy, viewport: PHONE });
  await assertFitsWidth(page);
  await button(row(page, "deputy"), "Make a user").click();
  await see(page, "This is your own account");
  await button(page.getByRole("dialog"), "Make a user").click();
  await see(page, "You may not see this");
});

test("a corrected upload stays hidden, and the next problem does not inherit the tick", async (t) => {
  const page = await site.open(t, "/admin/problems", { as: admin });
  await pick(page, "tomorrow");
  await page.getByLabel(KEEP_HIDDEN).check();
  await button(page, "Upload").click();
  await see(page, "tomorrow is now at version 1.");

  await pick(page, "today");
  assert.equal(await page.getByLabel(KEEP_HIDDEN).isChecked(), false);
  await pick(page, "tomorrow", { title: "Corrected" });
  await button(page, "Upload").click();
  await see(page, "It stays hidden.");
  await button(page, "Replace").click();
  await row(page, "Corrected").waitFor();
  assert.equal((await listed("tomorrow")).hidden, true);

  await confirm(row(page, "Corrected"), "Publish");
  assert.equal((await listed("tomorrow")).hidden, false);
});

test("replacing a bundled problem asks, and an admin can return to it", async (t) => {
  const page = await site.open(t, "/admin/problems", { as: admin });
  await pick(page, "relu", { title: "Impostor" });
  await button(page, "Upload").click();
  await see(page, "The bundled problem “ReLU” has this slug");
  await button(page.getByRole("dialog"), "Cancel").click();
  assert.equal((await listed("relu")).title, "ReLU");
  await button(page, "Upload").click();
  await button(page, "Replace").click();

  await button(row(page, "Impostor"), "Revisions").click();
  await button(page, "Return to this").waitFor();
  await assertAccessible(page);
  await button(page, "Return to this").click();
  await button(page, "Return to this").last().click();
  await see(page, "relu is now at version 1.");
  assert.equal((await listed("relu")).title, "ReLU");
});

test("a rejudge is stopped from the problem's row, or from the queue", async (t) => {
  await admin.submit({ problem: "silu" });
  await (await stack.scriptedWorker()).judge();
  const page = await site.open(t, null, { as: admin, viewport: PHONE });
  for (const tab of ["problems", "queue"]) {
    await admin.post("/admin/problems/silu/rejudge", { all: true });
    await page.goto(`/admin/${tab}`);
    await assertFitsWidth(page);
    await button(page, "Stop rejudging").click();
    await button(page.getByRole("dialog"), "Stop rejudging").click();
    await see(page, "1 taken out of the queue.");
    assert.deepEqual(await admin.get("/admin/queue"), []);
  }
});

test("a page that still shows registration as open cannot undo its closing", async (t) => {
  const page = await site.open(t, "/admin/registration", { as: admin });
  t.after(() => admin.patch("/admin/site", { registration: "open" }));
  await settled(page);
  await field(page, "Who may register").selectOption("People with an invitation");
  await admin.patch("/admin/site", { registration: "closed" });
  await button(page, "Save").click();
  await see(page, "meanwhile");
  await see(page, "no invitation works");
  assert.equal(await field(page, "Who may register").inputValue(), "closed");
});
