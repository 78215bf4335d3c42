// An open page learns of what changes on the server, with no reload.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import { eventually } from "../support/stack.mjs";
import { button, editor, field, link, paste, see, startSite } from "./support.mjs";

const site = await startSite();
const { stack } = site;
const admin = await stack.admin();
const worker = await stack.scriptedWorker({ languages: ["hip", "triton"] });
await worker.claim();
after(() => site.stop());

const NO_WORKER = "No worker offers this device and language at the moment. What you send";

test("a page says when the only worker is drained, keeps its editor, and sees it come back", async (t) => {
  const [{ id }] = await admin.get("/admin/workers");
  const page = await site.open(t, "/problems/vector-add", { as: await stack.user() });
  await field(page, "Language").selectOption("Triton");
  await paste(page, "# in Triton");
  await button(page, "Submit").click();
  await see(page, "Next in the queue");

  await admin.patch(`/admin/workers/${id}`, { draining: true });
  await see(page, "Waiting for a worker");
  await see(page, NO_WORKER);
  await see(editor(page), "in Triton");

  await admin.patch(`/admin/workers/${id}`, { draining: false });
  await see(page, "Next in the queue");
  await page.getByText(NO_WORKER).waitFor({ state: "detached" });
  await worker.judge();
  await see(page, "Accepted");
});

test("“Judge again” shows its progress and its verdict to the admin and to the author", async (t) => {
  const author = await site.open(t, "/problems/relu", { as: await stack.user() });
  await button(author, "Submit").click();
  await worker.judge();
  const address = await link(author, "See where the time goes").getAttribute("href");
  const page = await site.open(t, address, { as: admin });
  await button(page, "Judge again").click();
  for (const each of [page, author]) await see(each, "Being judged again");

  await worker.judge({ verdict: "wrong_answer" });
  for (const each of [page, author]) {
    await see(each.locator(".headline"), "Wrong answer");
    assert.equal(await each.getByText("Being judged again").count(), 0);
  }
  await see(page.getByRole("table", { name: "Judgings" }), "Accepted");
});

test("a mended statement appears beside an untouched draft, and says so", async (t) => {
  const upload = (statement) =>
    admin.post("/admin/problems", { package: packageOf("own", {}, { "statement.md": statement }) });
  await upload("Subtract the vectors.");
  const page = await site.open(t, "/problems/own", { as: admin });
  await see(page, "Subtract the vectors.");
  await paste(page, "// half done");
  await upload("Add the vectors.");
  await see(page, "Add the vectors.");
  await see(page, "This problem was changed while you had it open.");
  await see(editor(page), "half done");
});

test("a hidden tab holds no connection, and catches up when it is shown", async (t) => {
  const page = await site.open(t, null, { as: await stack.user() });
  const streams = new Set();
  page.on("request", (request) => request.url().includes("/events") && streams.add(request));
  for (const end of ["requestfailed", "requestfinished"])
    page.on(end, (request) => streams.delete(request));
  const setHidden = (value) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  await page.goto("/problems/silu");
  await button(page, "Submit").click();
  await eventually(() => streams.size === 2, "both streams");
  await setHidden(true);
  await eventually(() => streams.size === 0, "the streams' end");
  await worker.judge();
  await setHidden(false);
  await see(page, "Accepted");
});
