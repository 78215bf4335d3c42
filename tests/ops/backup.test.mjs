import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { startStack } from "../support/stack.mjs";
import { BACKUP, replaceServer, run } from "./support.mjs";

// Every row of every table, and where each sequence stands.
const CONTENTS = `
  SELECT format('SELECT %L, md5(string_agg(t::text, '''' ORDER BY t::text)) FROM %I t',
                tablename, tablename)
  FROM pg_tables WHERE schemaname = 'public' ORDER BY tablename \\gexec
  SELECT sequencename, last_value FROM pg_sequences ORDER BY 1`;

describe("a backup", () => {
  let stack;
  let alice;
  let file;
  let board;
  let waiting;
  let contents;
  const backup = (...args) =>
    run(BACKUP, args, { env: { WAVEJUDGE_DATABASE_URL: stack.databaseUrl } });
  async function assertFails(words, ...args) {
    const { code, stderr } = await backup(...args);
    assert.match(stderr, words);
    assert.equal(code, 1);
  }

  before(async () => {
    stack = await startStack();
    file = join(stack.folder, "site one.dump");
    alice = await stack.user("alice");
    await alice.patch("/me", { display_name: '小明 "A" \\.' });
    await alice.submit({ source: "// 加法\n\\.\n\t\n" });
    await (await stack.scriptedWorker()).judge({ time_ns: 54_321 });
    waiting = await alice.submit();
    board = await alice.get("/problems/vector-add/leaderboard");
  });
  after(() => stack.stop());

  test("is saved while the site runs, and not restored under it", async () => {
    assert.equal((await backup("save", file)).code, 0);
    assert.equal(statSync(file).mode & 0o777, 0o600);
    await assertFails(/stop the servers/, "restore", file, "--replace");
    await stack.server.stop();
    await backup("save", file);
    contents = await stack.sql(CONTENTS);
  });

  test("changes nothing when it is cut short, foreign or unasked", async () => {
    const bytes = readFileSync(file);
    const other = join(stack.folder, "other.dump");
    await assertFails(/not empty/, "restore", file);
    await assertFails(/cannot read/, "restore", other);
    writeFileSync(other, bytes.subarray(0, bytes.length - 300));
    await assertFails(/as it was/, "restore", other, "--replace");
    writeFileSync(other, "some notes");
    await assertFails(/not a backup/, "restore", other, "--replace");
    assert.equal(await stack.sql(CONTENTS), contents);
  });

  test("gives back every row, in an empty database and over a changed one", async () => {
    await stack.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    await assertFails(/no Wavejudge site/, "save", file);
    assert.equal((await backup("restore", file)).code, 0);
    assert.equal(await stack.sql(CONTENTS), contents);
    await stack.sql("DELETE FROM bests; CREATE TABLE from_a_later_version ()");
    assert.equal((await backup("restore", file, "--replace")).code, 0);
    assert.equal(await stack.sql(CONTENTS), contents);
  });

  test("leaves a site that goes on: sign-ins, boards and the queue", async () => {
    await replaceServer(stack, stack.server);
    assert.deepEqual(await alice.get("/problems/vector-add/leaderboard"), board);
    await stack.signIn("alice");
    assert.equal((await (await stack.scriptedWorker()).judge()).submission_id, waiting);
    assert.ok((await alice.submit()) > waiting);
  });
});
