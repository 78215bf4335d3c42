import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Client, PASSWORD, startStack } from "../support/stack.mjs";

describe("accounts", () => {
  let stack, anonymous, admin;
  before(async () => {
    stack = await startStack();
    anonymous = stack.anonymous;
  });
  after(() => stack.stop());

  const refusedUser = (expected, fields) =>
    anonymous.refused(expected, "POST", "/users", { username: "x", password: PASSWORD, ...fields });
  const OF_A_PAGE = { "x-wavejudge-csrf": "1" };
  const browserOf = ({ token }, more) =>
    new Client(stack.server, null, {
      headers: { cookie: `wavejudge_session=${token}`, ...OF_A_PAGE, ...more },
    });
  const isSignedOut = (client) => client.refused("401 unauthenticated", "GET", "/me");

  test("there is no admin until the operator makes one, with a password of its own", async () => {
    assert.equal(await stack.sql("SELECT count(*) FROM users"), "0");
    const password = await stack.command("first-admin");
    assert.equal(await stack.command("first-admin"), "");
    const first = await stack.signIn("admin", password);
    assert.equal((await first.get("/me")).role, "admin");
    admin = await stack.admin();
    assert.notEqual(admin.password, password);
    await isSignedOut(first);
  });

  test("passwords are kept as Argon2id and tokens as hashes, and neither is logged", async () => {
    const user = await stack.user("keeper");
    const hash = await stack.sql("SELECT password_hash FROM users WHERE username = 'keeper'");
    assert.match(hash, /^\$argon2id\$/);
    await user.get(`/me?token=${user.token}`);
    const kept = (await stack.sql("SELECT * FROM tokens")) + JSON.stringify(stack.server.log);
    assert.ok(!kept.includes(user.token) && !kept.includes(PASSWORD));
  });

  test("names match in any letter case, may be Chinese, and cannot pose as others", async () => {
    await stack.user("Alice");
    await refusedUser("409 username_taken", { username: "aLICE" });
    assert.equal((await (await stack.signIn("ALICE")).get("/me")).username, "Alice");
    await stack.user("王小明");
    assert.equal((await anonymous.get(`/users/${encodeURI("王小明")}`)).username, "王小明");
    for (const username of ["\u0410lice", "a b", "<b>", "=1+1", "..", "a/b", "deleted-3"])
      await refusedUser("422 invalid_username", { username });
    await refusedUser("422 invalid_request", { password: "short" });
    await refusedUser("422 invalid_request", { display_name: "\x1b[2J" });
  });

  test("a wrong password and an unknown name get the same answer", async () => {
    const tries = ["alice", "nobody", "' OR 1=1 --"].map((username) =>
      anonymous.refused("401 wrong_credentials", "POST", "/sessions", { username, password: "no" }),
    );
    assert.equal(new Set((await Promise.all(tries)).map(({ detail }) => detail)).size, 1);
  });

  test("nobody can raise their own role", async () => {
    const body = { username: "climber", password: PASSWORD, role: "admin" };
    assert.equal((await anonymous.post("/users", body)).role, "user");
    const display_name = '<i>O\'Brien</i> "登山"';
    const me = await (await stack.signIn("climber")).patch("/me", { display_name, role: "admin" });
    assert.deepEqual([me.role, me.display_name], ["user", display_name]);
  });

  test("the cookie is HttpOnly and SameSite, and other sites cannot act with it", async () => {
    const own = { "x-wavejudge-csrf": "1" };
    const body = { username: "alice", password: PASSWORD, cookie: true };
    await anonymous.refused("403 csrf", "POST", "/sessions", body);
    const answer = await anonymous.request("POST", "/sessions", body, own);
    assert.equal(answer.body.token, null);
    assert.match(answer.headers.get("set-cookie"), /; HttpOnly; SameSite=Lax$/);
    const cookie = `other=1; ${answer.headers.get("set-cookie").split(";")[0]}`;
    const browser = new Client(stack.server, null, { headers: { cookie } });
    assert.equal((await browser.get("/session")).user.username, "Alice");
    await browser.refused("403 csrf", "DELETE", "/session");
    const foreign = { ...own, "sec-fetch-site": "cross-site" };
    await browser.refused("403 csrf", "DELETE", "/session", undefined, foreign);
    await browser.delete("/session", undefined, own);
    assert.deepEqual(await browser.get("/session"), { user: null });
  });

  test("a new password ends the other sessions, and signing out everywhere ends all", async () => {
    const here = await stack.user("mover");
    const there = await stack.signIn("mover");
    const new_password = "新的 long password";
    await here.refused("403", "PUT", "/me/password", { password: "wrong", new_password });
    await here.put("/me/password", { password: PASSWORD, new_password });
    await isSignedOut(there);
    const again = await stack.signIn("mover", new_password);
    await here.delete("/sessions");
    await Promise.all([here, again].map(isSignedOut));
  });

  test("an API token works until its owner revokes it, and an old session expires", async () => {
    const [owner, other] = [await stack.user(), await stack.signIn("alice")];
    const { id, token } = await owner.post("/me/tokens", { name: "laptop" });
    const program = new Client(stack.server, token);
    assert.equal((await program.get("/me")).id, owner.id);
    const [listed] = await owner.get("/me/tokens");
    assert.ok(listed.name === "laptop" && listed.last_used_at);
    await other.refused("404", "DELETE", `/me/tokens/${id}`);
    await owner.delete(`/me/tokens/${id}`);
    await isSignedOut(program);
    await stack.sql(`UPDATE tokens SET expires_at = now() WHERE user_id = ${owner.id}`);
    await isSignedOut(owner);
  });

  test("one user's tokens and sessions are bounded", async () => {
    const user = await stack.user("hoarder");
    await stack.sql(`INSERT INTO tokens (kind, hash, user_id)
      SELECT kind, kind || n, ${user.id} FROM generate_series(1, 200) n, unnest('{api,session}'::text[]) kind`);
    await user.refused("429 too_many_tokens", "POST", "/me/tokens", { name: "one more" });
    await (await stack.signIn("hoarder")).get("/me");
    const sessions = `SELECT count(*) FROM tokens WHERE kind = 'session' AND user_id = ${user.id}`;
    assert.equal(await stack.sql(sessions), "200");
  });

  test("a reset link sets the password once, and is good for nothing else", async () => {
    const user = await stack.user("forgetful");
    const { token, path } = await admin.post("/admin/users/forgetful/reset");
    assert.equal(path, `/reset#${token}`);
    await isSignedOut(new Client(stack.server, token));
    const body = { token, password: "another password" };
    assert.deepEqual(await anonymous.post("/password-resets", body), { username: "forgetful" });
    await anonymous.refused("403 reset_invalid", "POST", "/password-resets", body);
    await isSignedOut(user);
    await stack.signIn("forgetful", body.password);
  });

  test("a ban shuts the account and takes it off the boards, until it is lifted", async () => {
    const user = await stack.user("cheat");
    await user.submit();
    await (await stack.scriptedWorker()).judge();
    const total = async () => (await anonymous.get("/problems/vector-add/leaderboard")).total;
    assert.equal(await total(), 1);
    await user.submit();
    await admin.patch("/admin/users/cheat", { banned: true });
    assert.deepEqual(await admin.get("/admin/queue"), []);
    await user.refused("403 banned", "GET", "/me");
    await anonymous.refused("403 banned", "POST", "/sessions", {
      username: "cheat",
      password: PASSWORD,
    });
    assert.equal(await total(), 0);
    await admin.patch("/admin/users/cheat", { banned: false });
    assert.equal(await total(), 1);
    const [entry] = await admin.get("/admin/audit?limit=1");
    assert.deepEqual(
      [entry.actor, entry.action, entry.subject, entry.details],
      ["admin", "user.update", "cheat", { banned: false }],
    );
  });

  test("a banned user can sign out, and do nothing else", async () => {
    const outcast = await stack.user("outcast");
    await admin.patch("/admin/users/outcast", { banned: true });
    const browser = browserOf(outcast, { "x-wavejudge-user": outcast.id });
    await browser.refused("403 banned", "DELETE", "/me/tokens/1");
    const answer = await browser.request("DELETE", "/session");
    assert.equal(answer.status, 204);
    assert.match(answer.headers.get("set-cookie"), /^wavejudge_session=;.*Max-Age=0/);
    await admin.patch("/admin/users/outcast", { banned: false });
    await isSignedOut(outcast);
  });

  test("only a program is told to send a token", async () => {
    const detail = async (headers) =>
      (await anonymous.refused("401 unauthenticated", "GET", "/me", undefined, headers)).detail;
    assert.match(await detail(), /Authorization/);
    assert.equal(await detail(OF_A_PAGE), "Sign in first.");
    assert.equal(await detail({ accept: "text/html,*/*" }), "Sign in first.");
  });

  test("a page acts only as the user whose page it is", async () => {
    const [first, second] = [await stack.user(), await stack.user()];
    const asFirst = { "x-wavejudge-user": first.id };
    assert.equal((await browserOf(first, asFirst).get("/me")).id, first.id);
    for (const browser of [browserOf(second, asFirst), browserOf({ token: "lapsed" }, asFirst)]) {
      await browser.refused("401 unauthenticated", "GET", "/problems");
      const body = { problem: "relu", source: "int first;" };
      await browser.refused("401 unauthenticated", "POST", "/submissions", body);
    }
  });

  test("the last admin cannot be demoted, banned or deleted", async () => {
    await admin.refused("409 last_admin", "PATCH", "/admin/users/admin", { role: "user" });
    await admin.refused("409 last_admin", "PATCH", "/admin/users/admin", { banned: true });
    await admin.refused("409 last_admin", "DELETE", "/me", { password: admin.password });
    assert.equal((await admin.patch("/admin/users/alice", { role: "admin" })).role, "admin");
    assert.equal((await admin.patch("/admin/users/alice", { role: "user" })).role, "user");
    assert.deepEqual(
      (await admin.get("/admin/users?q=LIC")).map(({ username }) => username),
      ["Alice"],
    );
  });

  test("one's data can be exported, and deleting the account erases it", async () => {
    const user = await stack.user("leaver");
    const id = await user.submit({ source: "int my_life_work;" });
    await (await stack.scriptedWorker()).judge({ time_ns: 1 });
    await user.submit();
    await admin.patch("/admin/users/leaver", { display_name: "Lee Leaver" });
    const data = await user.get("/me/export");
    assert.deepEqual(
      [data.user.username, data.submissions[1].source, data.progress[0].solved, data.more_before],
      ["leaver", "int my_life_work;", true, null],
    );
    await anonymous.get("/problems/vector-add/leaderboard");
    await user.refused("403 wrong_credentials", "DELETE", "/me", { password: "wrong" });
    await user.delete("/me", { password: PASSWORD });
    await isSignedOut(user);
    await admin.refused("404", "GET", `/submissions/${id}`);
    assert.equal((await anonymous.get("/problems/vector-add/leaderboard")).total, 1);
    const left = await stack.sql(`SELECT * FROM users; SELECT * FROM submissions;
      SELECT * FROM audit_log; SELECT * FROM rate_counters; SELECT count(*) FROM jobs`);
    assert.doesNotMatch(left, /leaver|my_life_work/i);
    assert.match(left, /\n0$/);
    await stack.user("leaver");
  });

  test("registration can be by invitation, or closed", async () => {
    await admin.patch("/admin/site", { registration: "invitation" });
    assert.equal((await anonymous.get("/site")).registration, "invitation");
    await refusedUser("403 invitation_needed", {});
    const { token: invitation } = await admin.post("/admin/invitations", { name: "one seat" });
    await refusedUser("409 username_taken", { username: "alice", invitation });
    await anonymous.post("/users", { username: "guest", password: PASSWORD, invitation });
    await refusedUser("403 invitation_invalid", { invitation });
    const many = await admin.post("/admin/invitations", { uses: 30 });
    assert.equal((await admin.get("/admin/invitations"))[0].uses_left, 30);
    await admin.patch("/admin/site", { registration: "closed" });
    await refusedUser("403 registration_closed", { invitation: many.token });
    await admin.delete(`/admin/invitations/${many.id}`);
    assert.deepEqual(await admin.get("/admin/invitations"), []);
  });

  test("while registration is closed no invitation is made, or listed as good", async () => {
    await admin.patch("/admin/site", { registration: "invitation" });
    await admin.post("/admin/invitations", { name: "earlier" });
    const works = async () => (await admin.get("/admin/invitations"))[0].works;
    assert.equal(await works(), true);
    await admin.patch("/admin/site", { registration: "closed", was: "invitation" });
    assert.equal(await works(), false);
    await admin.refused("409 registration_closed", "POST", "/admin/invitations", {});
  });

  test("registration is not saved over a change that its sender has not seen", async () => {
    const stale = { registration: "open", was: "invitation" };
    await admin.refused("409 changed_meanwhile", "PATCH", "/admin/site", stale);
    assert.equal((await anonymous.get("/site")).registration, "closed");
  });
});
