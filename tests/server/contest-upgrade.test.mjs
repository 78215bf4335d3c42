// What a site of schema 010 knew of its imported accounts is enough to issue their passwords.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, Stack } from "../support/stack.mjs";

test("accounts that an earlier release imported get new passwords, and no others", async (t) => {
  const stack = new Stack();
  t.after(() => stack.stop());
  await stack.startDatabase();
  const env = { ...process.env, WAVEJUDGE_DATABASE_URL: stack.databaseUrl };
  const dump = join(ROOT, "tests/fixtures/0.1.0.dump");
  execFileSync(join(ROOT, "deploy/backup.sh"), ["restore", dump], { env });
  await stack.sql(`
    UPDATE contests SET finalised_at = NULL WHERE slug = 'cup';
    BEGIN;
    INSERT INTO users (username, password_hash) VALUES ('imported', 'x'), ('changed', 'y');
    INSERT INTO audit_log (contest_id, action, subject)
    SELECT id, 'contest.import', 'csv' FROM contests WHERE slug = 'cup';
    COMMIT;
    INSERT INTO audit_log (action, subject) VALUES ('user.change_password', 'changed');`);
  await stack.startServer();

  const organiser = await stack.signIn("organiser");
  const { accounts, kept } = await organiser.post("/contests/cup/passwords", { all: true });
  assert.deepEqual(
    accounts.map(({ username }) => username),
    ["imported"],
  );
  await stack.signIn("imported", accounts[0].password);
  assert.deepEqual([...new Set(kept.map(({ because }) => because))], ["not_made_here"]);
});
