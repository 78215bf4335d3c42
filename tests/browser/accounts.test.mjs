// Accounts and the admin's pages. Every text field here is given markup, which must stay text.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { CARD, Client, PASSWORD, ROOT } from "../support/stack.mjs";
import {
  assertAccessible,
  assertMarkupIsText,
  button,
  confirm,
  field,
  go,
  link,
  MARKUP,
  row,
  see,
  signIn,
  startSite,
} from "./support.mjs";

const site = await startSite();
const { stack } = site;
const admin = await stack.admin();
after(() => site.stop());

test("signing in explains a refusal, keeps the cookie from scripts and stays on this site", async (t) => {
  const user = await stack.user();
  const page = await site.open(t, "/sign-in?next=//elsewhere.invalid/ladders");
  await signIn(page, { username: MARKUP, password: "not the password" });
  await page.getByRole("alert").waitFor();
  await signIn(page, user);
  await page.waitForURL(`${stack.url}/`);
  const [cookie] = await page.context().cookies();
  assert.ok(cookie.httpOnly && cookie.sameSite !== "None");
  assert.equal(await page.evaluate(() => document.cookie), "");
  const forged = await page.evaluate(() =>
    fetch("/api/v1/sessions", { method: "DELETE" }).then(({ status }) => status),
  );
  assert.equal(forged, 403);
});

test("a user changes name and password, uses and revokes a token, and signs out everywhere", async (t) => {
  const user = await stack.user();
  const page = await site.open(t, "/settings", { as: user });
  await field(page, "Display name").fill(MARKUP);
  await button(page, "Save").click();
  await see(page, "Saved.");

  await confirm(page, "New token", { Name: MARKUP });
  const script = new Client(stack.server, await field(page, "Secret").inputValue());
  assert.equal((await script.get("/me")).display_name, MARKUP);
  await assertMarkupIsText(page);
  await assertAccessible(page);
  await confirm(page, "Revoke");
  await script.refused("401", "GET", "/me");

  await field(page, "Current password").fill(PASSWORD);
  await field(page, "New password").fill(MARKUP);
  await button(page, "Change password").click();
  await see(page, "Your password is changed.");
  const elsewhere = await stack.signIn(user.username, MARKUP);
  await confirm(page, "Sign out everywhere");
  await elsewhere.refused("401", "GET", "/me");
  await go(page, `/users/${user.username}`);
  await assertMarkupIsText(page);
});

test("a user exports their data, and deletes their account with its drafts", async (t) => {
  const user = await stack.user();
  await user.submit({ source: "// kept for the export" });
  const page = await site.open(t, "/settings", { as: user });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, "Export my data").click(),
  ]);
  const exported = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.match(exported.submissions[0].source, /kept for the export/);

  await go(page, "/problems/vector-add");
  await page.locator(".cm-content").pressSequentially("private");
  await go(page, "/settings");
  await confirm(page, "Delete my account", { Password: PASSWORD });
  await see(page, "Your account is deleted.");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /private/);
  await stack.anonymous.refused("404", "GET", `/users/${user.username}`);
});

test("an admin bans, promotes, and hands out a reset link that works once", async (t) => {
  const user = await stack.user("forgetful");
  const page = await site.open(t, "/admin?q=forgetful", { as: admin });
  await confirm(row(page, "forgetful"), "Ban");
  assert.ok((await user.request("GET", "/me")).status >= 401);
  await confirm(page, "Lift the ban");
  await confirm(page, "Make admin");
  await button(page, "Reset link").click();
  await button(page.getByRole("dialog"), "Reset link").click();
  const address = await field(page, "Secret").inputValue();
  await assertAccessible(page);

  const visitor = await site.open(t);
  for (const outcome of [button(visitor, "forgetful"), visitor.getByRole("alert")]) {
    await visitor.goto(address);
    await field(visitor, "New password").fill("a new password");
    await button(visitor, "Change password").click();
    await outcome.waitFor();
  }
  await go(visitor, "/admin/audit");
  await row(visitor, "forgetful").nth(2).waitFor();
});

test("registration is closed, or by an invitation's link", async (t) => {
  const page = await site.open(t, "/admin/registration", { as: admin });
  t.after(() => admin.patch("/admin/site", { registration: "open" }));
  async function allow(who) {
    await field(page, "Who may register").selectOption(who);
    await Promise.all([page.waitForResponse("**/admin/site"), button(page, "Save").click()]);
  }
  await allow("Nobody");
  const visitor = await site.open(t, "/register");
  await see(visitor, "Registration is closed");
  await go(visitor, "/admin");
  await see(visitor, "Sign in to see this");

  await allow("People with an invitation");
  await confirm(page, "New invitation", { Name: MARKUP });
  await assertMarkupIsText(page);
  await visitor.goto(await field(page, "Secret").inputValue());
  await field(visitor, "Username").fill("invited");
  await field(visitor, "Password").fill(PASSWORD);
  await button(visitor, "Create an account").click();
  await button(visitor, "invited").waitFor();
  await go(visitor, "/admin");
  await see(visitor, "You may not see this");
});

test("an admin ends a job, releases a held time, and drains a worker", async (t) => {
  const card = await stack.scriptedWorker({ name: MARKUP, devices: [CARD] });
  await card.claim();
  const user = await stack.user("hasty");
  await user.patch("/me", { display_name: MARKUP });
  await user.submit({ device: CARD.model });
  await card.judge({ time_ns: 5, held: true });
  const waiting = await user.submit({ device: CARD.model });

  const page = await site.open(t, "/admin/queue", { as: admin });
  await button(row(page, "hasty"), "End").click();
  await button(page.getByRole("dialog"), "End").click();
  assert.equal((await user.judged(waiting)).verdict, "judge_error");
  await link(page, "Held times").click();
  await confirm(page, "Release");
  await see(page, "No time is held");
  await link(page, "Workers").click();
  await confirm(page, "Drain");
  await see(page, "draining");
  await assertMarkupIsText(page);
  await assertAccessible(page);
  for (const path of ["/problems/vector-add/leaderboard", "/ranking"]) {
    await go(page, `${path}?device=${CARD.model}`);
    await assertMarkupIsText(page);
  }
});

test("a problem is uploaded as a folder and as a package, and old results are marked", async (t) => {
  const folder = join(stack.folder, "own-problem");
  cpSync(join(ROOT, "problems/vector-add"), folder, { recursive: true });
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const definition = {
    ...JSON.parse(read("problem.json")),
    slug: "own",
    title: MARKUP,
    hints: [MARKUP],
  };
  const statement = `${MARKUP}\n\n[link](javascript:alert(1)) $\\href{javascript:alert(1)}{x} < y_1$\n`;
  writeFileSync(join(folder, "problem.json"), JSON.stringify(definition));
  writeFileSync(join(folder, "statement.md"), `\ufeff${statement.replaceAll("\n", "\r\n")}`);

  const page = await site.open(t, "/admin/problems", { as: admin });
  await field(page, "Choose a folder").setInputFiles(folder);
  await button(page, "Upload").click();
  await see(page, "own is now at version 1.");
  await link(page, MARKUP).click();
  await page.locator(".katex").first().waitFor();
  await assertMarkupIsText(page, page.locator(".prose"));
  assert.equal(await page.locator('[href^="javascript"]').count(), 0);
  await link(page, "Hints").click();
  await button(page, "Open hint 1 of 1").click();
  await assertMarkupIsText(page, page.locator(".hint"));

  const worker = await stack.scriptedWorker();
  const id = await admin.submit({ problem: "own", device: "emu" });
  await worker.judgeAll();
  const files = {
    "problem.json": JSON.stringify({ ...definition, version: 2 }),
    "statement.md": statement,
    "reference.c": `${read("reference.c")}/* Changed. */\n`,
  };
  const upload = (body) =>
    field(page, "Choose a package").setInputFiles({
      name: "own.json",
      mimeType: "application/json",
      buffer: Buffer.from(body),
    });
  await go(page, "/admin/problems");
  await upload("not JSON");
  await see(page, "own.json is not a problem package");
  await upload(JSON.stringify({ format: 1, files }));
  await button(page, "Upload").click();
  await button(page, "Replace").click();
  await see(page, "own is now at version 2.");

  await go(page, `/submissions/${id}`);
  await see(page, "judged on an older version");
  await go(page, "/problems/own/leaderboard?device=emu");
  await field(page, "Version").selectOption({ index: 1 });
  await see(page, "These results are from an older version");
  await row(page, "admin").waitFor();
});
