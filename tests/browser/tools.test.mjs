// The pages of the tools around the judge: agents, export, and a problem of your own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { packageOf } from "../support/package.mjs";
import { CARD, Client } from "../support/stack.mjs";
import { unzip } from "../support/zip.mjs";
import {
  assertAccessible,
  assertMarkupIsText,
  button,
  confirm,
  field,
  MARKUP,
  row,
  see,
  startSite,
} from "./support.mjs";

const site = await startSite();
after(() => site.stop());
const worker = await site.stack.scriptedWorker();
await worker.claim();

test("an agent's token labels its entries, and the board hides them on request", async (t) => {
  const ada = await site.stack.user("ada");
  const page = await site.open(t, "/settings", { as: ada });
  await button(page, "New token").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Name").fill("tuner");
  await dialog.getByLabel("This token is for an AI agent").check();
  const made = page.waitForResponse((response) => response.request().method() === "POST");
  await button(dialog, "New token").click();
  await see(row(page, "tuner"), "agent");

  await new Client(site.stack.server, (await (await made).json()).token).submit();
  await worker.judge({ time_ns: 100_000 });
  await ada.submit();
  await worker.judge({ time_ns: 300_000 });

  const board = await site.open(t, "/problems/vector-add/leaderboard");
  await see(row(board, "100"), "agent");
  await board.getByLabel("Hide agents").check();
  await row(board, "300").first().waitFor();
  await row(board, "agent").waitFor({ state: "detached" });
  assert.match(board.url(), /hide_agents=true/);
});

test("an accepted submission downloads as an operator, or says why it cannot", async (t) => {
  const user = await site.stack.user();
  const plain = await user.submit({ problem: "relu", source: "// my kernel" });
  const graph = await user.submit({ problem: "relu", source: "hipGraph_t graph;" });
  await worker.judgeAll();
  const page = await site.open(t, `/submissions/${plain}`, { as: user });
  const downloading = page.waitForEvent("download");
  await confirm(page, "Export to PyTorch");
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "relu-operator.zip");
  const files = unzip(readFileSync(await download.path()));
  assert.match(files["relu-operator/wavejudge_relu/forward/amd/solution.hip"], /my kernel/);

  await page.goto(`/submissions/${graph}`);
  await button(page, "Export to PyTorch").click();
  await button(page.getByRole("dialog"), "Export to PyTorch").click();
  await see(page, "line 1 uses hipGraph");
});

test("a result on an AMD card shows that card's thresholds, with all their digits", async (t) => {
  const [gpu, emu] = [
    { silver: 0.1, gold: 0.2 },
    { silver: 0.0034, gold: 0.878 },
  ];
  const admin = await site.stack.admin();
  await admin.post("/admin/problems", {
    package: packageOf("for-amd", { medals: { gpu, emu, hip: "emu" } }),
  });
  const card = await site.stack.scriptedWorker({ devices: [CARD] });
  await card.judgeAll();
  const user = await site.stack.user();
  const id = await user.submit({ problem: "for-amd", device: CARD.model });
  await card.judgeAll();
  await see(
    await site.open(t, `/submissions/${id}`, { as: user }),
    "Silver at 0.34% · Gold at 87.8%",
  );
});

test("a profile run is asked for, shows both counts, and hands out its files", async (t) => {
  const card = await site.stack.scriptedWorker({ devices: [CARD] });
  await card.judgeAll();
  const user = await site.stack.user();
  const plain = await user.submit({ device: CARD.model });
  assert.ok((await card.judgeAll()).every((job) => !job.wants_profile));
  const page = await site.open(t, `/submissions/${plain}`, { as: user });
  await button(page, "Profile on the card").click();
  await page.waitForURL((url) => !url.pathname.endsWith(`/${plain}`));
  const card_profile = {
    state: "counted",
    message: "Counted.",
    tool: "ncu",
    shape: { N: 4096 },
    kernels: [{ name: MARKUP, counters: { occupancy: 0.677 }, model: { occupancy: 0.5 } }],
    report: "a,b\n",
    trace: { traceEvents: [] },
  };
  const profile = { kernels: [], roofline: null, summary: null, emulated_shape: { N: 64 } };
  await card.judgeAll((job) => (job.wants_profile ? { card_profile, profile } : {}));
  await see(row(page, "Occupancy"), "67.7%");
  await see(row(page, "Occupancy"), "50.0%");
  await assertMarkupIsText(page);
  await assertAccessible(page);
  for (const [name, contents] of [
    ["Raw report", card_profile.report],
    ["Trace for Perfetto", JSON.stringify(card_profile.trace)],
  ]) {
    const downloading = page.waitForEvent("download");
    await button(page, name).click();
    assert.equal(readFileSync(await (await downloading).path(), "utf8"), contents);
  }
  const sample = { problem: "relu", source: "//", mode: "sample", profile: true };
  await user.refused("422 invalid_request", "POST", "/submissions", sample);
});

test("a whole model's board shows tokens a second", async (t) => {
  const user = await site.stack.user();
  const { items } = await user.get("/problems/decode-step");
  await user.submit({ problem: "decode-step", device: "emu" });
  await worker.judge({ time_ns: Math.round(items.count * 4e6) });
  const board = await site.open(t, "/problems/decode-step/leaderboard?device=emu");
  await board.getByRole("columnheader", { name: "Tokens/s" }).waitFor();
  await row(board, user.username).getByRole("cell", { name: "250", exact: true }).waitFor();
});
