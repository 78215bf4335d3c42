// Fills a real file system: a small tmpfs, in a mount namespace that the test runs itself in.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startStack } from "../support/stack.mjs";
import { BACKUP, brokenRows, lendToolchains, run, sourceFor } from "./support.mjs";

function fill(path) {
  assert.throws(() => writeFileSync(path, Buffer.alloc(128 << 20)), { code: "ENOSPC" });
}

async function checkDatabase(stack, alice, filler) {
  const kept = [];
  let refusal;
  fill(filler);
  while (!refusal) {
    const source = `// ${randomBytes(60_000).toString("base64")}\n`;
    const answer = await alice.request("POST", "/submissions", { problem: "vector-add", source });
    if (answer.status === 201) kept.push(answer.body.id);
    else refusal = answer;
  }
  assert.deepEqual([refusal.status, refusal.body.code], [507, "disk_full"]);
  assert.match(refusal.body.detail, /disk is full/);
  assert.equal((await alice.get("/submissions")).length, kept.length + 1);
  rmSync(filler);
  assert.deepEqual(await brokenRows(stack), []);
  await alice.submit();
  assert.equal((await (await stack.scriptedWorker()).judgeAll()).length, kept.length + 2);
}

async function checkBackup(stack, filler) {
  const file = join(stack.folder, "site.dump");
  const save = () => run(BACKUP, ["save", file], { env: { DATABASE_URL: stack.databaseUrl } });
  assert.equal((await save()).code, 0);
  const before = [readFileSync(file), readdirSync(stack.folder)];
  fill(filler);
  const { code, stderr } = await save();
  rmSync(filler);
  assert.equal(code, 1);
  assert.match(stderr, /No space left.*is as it was/s);
  assert.deepEqual([readFileSync(file), readdirSync(stack.folder)], before);
}

/** The worker's cache has no room for a problem's reference. That must not become a verdict. */
async function checkWorker(stack, alice, disk) {
  lendToolchains(disk);
  const worker = await stack.startWorker(["--probe-seconds", "1"], { WAVEJUDGE_CACHE: disk });
  fill(join(disk, "filler"));
  const id = await alice.submit({ source: sourceFor("accepted"), mode: "sample" });
  assert.match((await worker.logged("device_sick")).reason, /No space left/);
  rmSync(join(disk, "filler"));
  const result = await alice.judged(id);
  assert.equal(result.verdict, "accepted", result.message);
}

async function inNamespace(context) {
  const stack = await startStack();
  context.after(() => stack.stop());
  const alice = await stack.user();
  const filler = join(tmpdir(), "filler");
  await alice.submit();
  await checkDatabase(stack, alice, filler);
  await checkBackup(stack, filler);
  await checkWorker(stack, alice, process.env.SECOND_DISK);
}

async function outsideNamespace(context) {
  const disks = [1, 2].map(() => mkdtempSync(join(tmpdir(), "wavejudge-")));
  context.after(() => {
    for (const disk of disks) rmSync(disk, { recursive: true });
  });
  const script = `for disk in "$TMPDIR" "$SECOND_DISK"; do
    mount -t tmpfs -o size=120m tmpfs "$disk" || exit; done; exec "$@"`;
  const namespaces = process.getuid() === 0 ? ["--mount"] : ["--map-root-user", "--mount"];
  const command = ["sh", "-c", script, "sh", process.execPath, fileURLToPath(import.meta.url)];
  const env = { TMPDIR: disks[0], SECOND_DISK: disks[1], NODE_TEST_CONTEXT: undefined };
  const { code, stdout, stderr } = await run("unshare", [...namespaces, ...command], { env });
  if (/^(unshare|mount): /.test(stderr)) context.skip(`no tmpfs can be mounted: ${stderr.trim()}`);
  else assert.equal(code, 0, stdout + stderr);
}

test(
  "a full disk gives a clear error, leaves nothing half-written, and passes",
  process.env.SECOND_DISK ? inNamespace : outsideNamespace,
);
