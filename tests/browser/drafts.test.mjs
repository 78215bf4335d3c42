// Drafts: nothing typed is lost, and what is on the screen is sent and kept, for its author alone.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PASSWORD } from "../support/stack.mjs";
import {
  assertAccessible,
  assertFitsWidth,
  assertReloadAsks,
  button,
  editor,
  field,
  link,
  PHONE,
  paste,
  see,
  signIn,
  startSite,
} from "./support.mjs";

const site = await startSite();
const { stack } = site;
const worker = await stack.scriptedWorker({ languages: ["hip", "cuda", "triton"] });
await worker.claim();
after(() => site.stop());

const PROBLEM = "/problems/vector-add";
const STARTER = 'extern "C" void solve';

const dialog = (page) => page.getByRole("dialog");
const shows = (page, words) => see(editor(page), words);
const sentSource = async () => (await worker.judge()).source.trim();
const upload = (page, name, contents) =>
  field(page, "Open a file").setInputFiles({
    name,
    buffer: Buffer.from(contents),
    mimeType: "text/plain",
  });

/** A signed-in user's page, whose draft is `source`. */
async function withDraft(t, source, settings) {
  const user = await stack.user();
  const page = await site.open(t, PROBLEM, { as: user, ...settings });
  await paste(page, source);
  return { user, page };
}

async function signOut(page, user) {
  await button(page, user.username).click();
  await button(page, "Sign out").click();
  await link(page, "Write your first kernel").click();
  await shows(page, STARTER);
}

async function bringBack(page, cause) {
  await button(page, "Earlier versions").click();
  const option = field(page, "Version").locator("option", { hasText: cause }).first();
  await field(page, "Version").selectOption(await option.getAttribute("value"));
  await button(page, "Bring this one back").click();
}

test("a draft for each language outlasts a reload, also one saved before drafts had versions", async (t) => {
  const { user, page } = await withDraft(t, "// in HIP");
  await page.evaluate((id) => {
    localStorage.setItem(`wavejudge:draft:${id}::vector-add:cuda`, "// saved long ago");
    localStorage.setItem(`wavejudge:draft:${id}::vector-add:language`, "cuda");
  }, user.id);
  await page.reload();
  await shows(page, "saved long ago");
  await field(page, "Language").selectOption("HIP");
  await shows(page, "in HIP");
});

test("a character typed while signed out does not replace the saved draft, and is kept too", async (t) => {
  const { user, page } = await withDraft(t, "// an evening's work");
  await signOut(page, user);
  await editor(page).pressSequentially("§");
  await link(page, "Sign in").click();
  await signIn(page, user);
  await shows(page, "an evening's work");
  await see(page, "What was typed while signed out is kept.");
  await button(page, "Bring it back").click();
  await shows(page, "§");
  await page.reload();
  await bringBack(page, "before another was brought back");
  await shows(page, "an evening's work");
});

test("signing in to submit sends and keeps what is on the screen, but never a bare starter", async (t) => {
  const { user, page } = await withDraft(t, "// saved");
  await signOut(page, user);
  await button(page, "Submit").click();
  await signIn(dialog(page), user);
  await see(page, "Here is your saved draft. Nothing was sent.");
  await shows(page, "// saved");

  await signOut(page, user);
  await paste(page, "// on the screen");
  await button(page, "Submit").click();
  await signIn(dialog(page), user);
  assert.equal(await sentSource(), "// on the screen");
  await shows(page, "on the screen");
  await button(page, "Bring it back").click();
  await shows(page, "// saved");
});

test("after a lapse, the draft is sent for its author and for nobody else", async (t) => {
  const { user, page } = await withDraft(t, "// the author's");
  const other = await stack.user();
  await user.delete("/sessions");
  await button(page, "Submit").click();
  await signIn(dialog(page), user);
  assert.equal(await sentSource(), "// the author's");
  await see(page, "Accepted");

  await (await stack.signIn(user.username)).delete("/sessions");
  await button(page, "Submit").click();
  await see(dialog(page), `What is on this page is ${user.username}'s`);
  await signIn(dialog(page), other);
  await see(page, "Nothing was sent");
  await shows(page, STARTER);
  assert.deepEqual(await other.get("/submissions"), []);
  await button(page, "Earlier versions").click();
  await see(page, "No earlier version yet");
});

test("a newcomer at a browser where a sign-in lapsed keeps their own draft, and so does its user", async (t) => {
  const { user, page } = await withDraft(t, "// the first user's");
  await user.delete("/sessions");
  await page.reload();
  await shows(page, STARTER);
  await paste(page, "// the newcomer's");
  await button(page, "Submit").click();
  await link(dialog(page), "Create an account").click();
  await page.getByRole("heading", { name: "Create an account" }).waitFor();
  await field(page, "Username").fill("newcomer");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Create an account").click();
  await shows(page, "the newcomer's");

  await signOut(page, { username: "newcomer" });
  await link(page, "Sign in").click();
  await signIn(page, user);
  await shows(page, "the first user's");
});

test("a sign-in in another tab takes the draft off the screen, and never gets it ranked", async (t) => {
  const { user, page } = await withDraft(t, "// the first user's");
  const other = await stack.user();
  // The cookie changes, and the page has not heard of it yet.
  const data = { username: other.username, password: PASSWORD, cookie: true };
  await page.request.post("/api/v1/sessions", { data, headers: { "X-Wavejudge-Csrf": "1" } });
  await button(page, "Submit").click();
  await signIn(dialog(page), user);
  assert.equal(await sentSource(), "// the first user's");
  assert.deepEqual(await other.get("/submissions"), []);

  const second = await page.context().newPage();
  await second.goto("/sign-in");
  await signIn(second, other);
  await button(page, other.username).waitFor();
  await shows(page, STARTER);
});

test("whoever comes to a page that was left open past its sign-in does not get its draft", async (t) => {
  const { user, page } = await withDraft(t, "// left on the screen");
  await user.delete("/sessions");
  await page.clock.setFixedTime(Date.now() + 3_600_000);
  await page.mouse.move(50, 50);
  await see(page, "Its drafts come back when their author signs in.");
  await shows(page, STARTER);
});

test("opening a file keeps the draft that it replaces, in another language too", async (t) => {
  const { page } = await withDraft(t, "// in HIP");
  await field(page, "Language").selectOption("Triton");
  await paste(page, "# my Triton draft");
  await field(page, "Language").selectOption("HIP");
  await upload(page, "other.py", "# from the file");
  await shows(page, "from the file");
  await page.reload();
  await bringBack(page, "before other source was opened");
  await shows(page, "my Triton draft");
});

test("on a phone, going back to the starter or to the example is undone with a tap", async (t) => {
  const { page } = await withDraft(t, "// mine", { viewport: PHONE, hasTouch: true });
  await button(page, "Go back to the starter").tap();
  await shows(page, STARTER);
  await assertFitsWidth(page);
  await button(page, "Bring it back").tap();
  await shows(page, "// mine");

  await page.getByRole("tab", { name: "Input" }).tap();
  await field(page, "A").fill("9, 8, 7, 6");
  await button(page, "Back to the example").tap();
  await button(page, "Earlier inputs").tap();
  await see(dialog(page), "A = 9, 8, 7, 6");
  await assertAccessible(page);
  await button(page, "Bring this one back").tap();
  assert.equal(await field(page, "A").inputValue(), "9, 8, 7, 6");
});

test("what one key wipes out is kept, and ten versions of a kind are", async (t) => {
  const { page } = await withDraft(t, "// all my work");
  await editor(page).press("Control+a");
  await page.keyboard.press("x");
  for (let file = 1; file <= 12; file++) {
    await upload(page, "step.hip", `// file ${file}.`);
    await shows(page, `file ${file}.`);
  }
  await page.reload();
  await button(page, "Earlier versions").click();
  const options = field(page, "Version").locator("option");
  assert.equal(await options.filter({ hasText: "other source was opened" }).count(), 10);
  await page.keyboard.press("Escape");
  await bringBack(page, "before much was deleted");
  await shows(page, "all my work");
});

test("two tabs share a draft but not a language, and one that slept overwrites nothing", async (t) => {
  const { user, page } = await withDraft(t, "// from the first tab");
  const second = await page.context().newPage();
  await second.goto(PROBLEM);
  await shows(second, "from the first tab");
  await paste(second, "// from the second tab");
  await field(second, "Language").selectOption("CUDA");
  await shows(page, "from the second tab");
  assert.equal(await field(page, "Language").inputValue(), "hip");

  // A tab hears nothing of its own writes, just as one that slept hears nothing of another's.
  const key = `wavejudge:draft:${user.id}::vector-add:hip`;
  await page.evaluate((name) => localStorage.setItem(name, "// typed while it slept"), key);
  await editor(page).pressSequentially("!");
  await see(page, "What another tab had typed is kept.");
  await button(page, "Bring it back").click();
  await shows(page, "typed while it slept");
});

test("with the storage full, the page says so, keeps the draft, and asks before a reload", async (t) => {
  const { page } = await withDraft(t, "// short");
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await paste(page, `// ${"longer ".repeat(50)}`);
  await see(page, "This browser will not store your draft");
  await link(page, "Ladders").click();
  await page.goBack();
  await shows(page, "longer longer");
  await assertReloadAsks(page);
  await bringBack(page, "before much was deleted");
  await shows(page, "// short");
});

test("a file opens as UTF-8 or marked UTF-16, and no other encoding is guessed", async (t) => {
  const page = await site.open(t, PROBLEM, { as: await stack.user() });
  const lines = () => page.locator(".cm-line").allTextContents();
  const utf16 = (text) => Buffer.from(text, "utf16le");
  const saved = {
    "bom.hip": "\ufeff// 中文\r\nbom.hip",
    "little.hip": utf16("\ufeff// 中文\r\nlittle.hip"),
    "big.CU": utf16("\ufeff// 中文\r\nbig.CU").swap16(),
  };
  for (const [name, bytes] of Object.entries(saved)) {
    await upload(page, name, bytes);
    await shows(page, name);
    assert.deepEqual(await lines(), ["// 中文", name]);
  }
  assert.equal(await field(page, "Language").inputValue(), "cuda");

  await upload(page, "western.cu", Buffer.from("int n;\r\n// Größe", "latin1"));
  await see(page, /line 2 is not UTF-8.*save the file as UTF-8/);
  await upload(page, "unmarked.hip", utf16("int n;"));
  await see(page, "unmarked.hip is empty, or is not a text file. Save it as UTF-8.");
  await upload(page, "huge.hip", Buffer.alloc(1 << 20, "x"));
  await see(page, "huge.hip is over the limit of 256 KiB");
  await button(page, "Submit").click();
  assert.equal(await sentSource(), "int n;\n// Gr\ufffd\ufffde");
});
