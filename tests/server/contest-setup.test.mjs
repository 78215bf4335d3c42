// Setting a contest up: its settings, who may do what, teams, and importing them.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Contest, inMinutes, UNLIMITED } from "../support/contest.mjs";
import { startStack } from "../support/stack.mjs";

let stack, admin, alice, bob, carol;

describe("setting up a contest", () => {
  before(async () => {
    stack = await startStack({ flags: UNLIMITED });
    admin = await stack.admin();
    [alice, bob, carol] = await Promise.all(
      ["alice", "bob", "carol"].map((name) => stack.user(name)),
    );
  });
  after(() => stack.stop());

  describe("settings", () => {
    const usual = { slug: "settings", title: "Settings", starts_at: inMinutes(5) };

    test("times keep their zone, and one without a zone is refused", async () => {
      const contest = await admin.post("/contests", {
        slug: "zones",
        title: "Zones",
        starts_at: "2090-03-01T09:00:00+08:00",
        freezes_at: "2090-03-01T00:30:00-04:30",
        ends_at: "2090-03-01T06:00:00Z",
      });
      assert.deepEqual(
        [contest.starts_at, contest.freezes_at, contest.ends_at],
        ["2090-03-01T01:00:00Z", "2090-03-01T05:00:00Z", "2090-03-01T06:00:00Z"],
      );
      const feed = await admin.get("/contests/zones/clics/event-feed");
      assert.equal(JSON.parse(feed.split("\n")[0]).data.start_time, "2090-03-01T01:00:00.000Z");
      await admin.refused("422", "PATCH", "/contests/zones", { starts_at: "2090-03-01T02:00:00" });
      await admin.delete("/contests/zones");
      await admin.refused("404", "GET", "/contests/zones");
    });

    test("wrong settings are refused with their cause", async () => {
      const devices = [{ kind: "hip", model: "unlisted", name: "Unlisted" }];
      await (await stack.scriptedWorker({ devices })).claim();
      const faults = [
        [{ ends_at: inMinutes(1) }, /start before it ends/],
        [{ freezes_at: inMinutes(99) }, /freeze must come between/],
        [{ ends_at: inMinutes(600_000) }, /366 days/],
        [{ slug: "Not A Slug" }, /lower-case/],
        [{ title: " \u3000" }, /blank/],
        [{ title: "two\nlines" }, /line|control/],
        [{ device_model: "abacus" }, /abacus/],
        [{ languages: [] }, /languages/],
        [{ scoring: "speed", device_model: "unlisted" }, /no known roofline/],
      ];
      for (const [fault, cause] of faults) {
        const body = { ...usual, ends_at: inMinutes(60), ...fault };
        assert.match((await admin.refused("422", "POST", "/contests", body)).detail, cause);
      }
      await admin.post("/contests", { ...usual, ends_at: inMinutes(60) });
      await admin.refused("409 slug_taken", "POST", "/contests", {
        ...usual,
        ends_at: inMinutes(9),
      });
    });

    test("what teams have played under cannot change, but the end can move", async () => {
      const contest = await Contest.create(stack);
      const { organiser, path } = contest;
      const member = await contest.team("Early");
      await organiser.refused("409", "POST", `${path}/extension`, { minutes: 5 });
      await contest.goTo(10);
      await contest.submit(member, "A");
      for (const change of [{ scoring: "speed" }, { starts_at: inMinutes(-20) }])
        await organiser.refused("409", "PATCH", path, change);
      await organiser.refused("409", "PATCH", path, { freezes_at: null, ends_at: inMinutes(-1) });
      await organiser.refused("409", "PUT", `${path}/problems`, { problems: [] });
      await organiser.refused("409", "DELETE", path);

      const moved = async (minutes) => {
        const old = await organiser.get(path);
        const extended = await organiser.post(`${path}/extension`, { minutes });
        const by = (name) => (Date.parse(extended[name]) - Date.parse(old[name])) / 60_000;
        return [by("freezes_at"), by("ends_at")];
      };
      assert.deepEqual(await moved(15), [15, 15]);
      await contest.goTo(260);
      assert.deepEqual(await moved(10), [0, 10], "a freeze that has begun stays");
      const actions = (await organiser.get(`${path}/audit`)).map((entry) => entry.action);
      for (const action of ["contest.create", "contest.extend", "problem.upload", "user.join"])
        assert.ok(actions.includes(action), action);
    });

    test("organisers are warned of a problem with public solutions", async () => {
      const contest = await Contest.create(stack);
      const { problems } = await contest.organiser.get(contest.path);
      const warned = problems.map((problem) => [problem.label, problem.has_public_solutions]);
      assert.deepEqual(warned, [
        ["A", true],
        ["B", false],
      ]);
      const twice = {
        problems: [{ problem: "vector-add" }, { problem: contest.secret, label: "a" }],
      };
      await contest.organiser.refused("422", "PUT", `${contest.path}/problems`, twice);
    });
  });

  describe("roles", () => {
    const BODIES = {
      "POST /extension": { minutes: 1 },
      "PUT /problems": { problems: [] },
      "POST /packages": { package: { format: 1, files: {} } },
      "POST /announcements": { text: "x" },
      "POST /questions": { text: "x" },
      "PUT /messages/{id}/answer": { text: "x" },
      "POST /teams": { name: "x" },
      "POST /members": { invitation: "x" },
      "POST /submissions": { problem: "A", source: "x" },
    };
    // Written apart from the server's tables: every other contest route is for organisers.
    const FOR_OTHERS = new Set(
      `GET |GET /events|GET /teams|POST /teams|POST /members|PATCH /teams/{team_id}
    |POST /teams/{team_id}/invitation|DELETE /teams/{team_id}/members/{username}|GET /submissions
    |POST /submissions|POST /virtual|GET /scoreboard|GET /scoreboard/events|GET /standing
    |GET /messages|POST /questions|GET /results.csv|GET /results.json|GET /clics/scoreboard`.split(
        /\s*\n\s*\||\|/,
      ),
    );

    function* routesOf(contest, member) {
      for (const { method, template } of stack.server.contract.operations) {
        if (!template.startsWith("/contests/{slug}")) continue;
        const tail = template.slice("/contests/{slug}".length);
        const filled = tail.replace("{team_id}", member.team.id).replace("{id}", 1);
        const path = contest.path + filled.replace("{username}", member.username);
        const name = `${method} ${tail}`;
        yield { name, call: [method, path, method === "GET" ? undefined : (BODIES[name] ?? {})] };
      }
    }

    test("a team, a stranger and another contest's organiser cannot organise", async () => {
      const [contest, other] = [await Contest.create(stack), await Contest.create(stack)];
      const member = await contest.team("Member");
      await admin.put(`${other.path}/organisers/bob`);
      const routes = [...routesOf(contest, member)].filter(({ name }) => !FOR_OTHERS.has(name));
      assert.ok(routes.length >= 25);
      for (const client of [member, alice, bob]) {
        for (const { call } of routes) await client.refused("403 forbidden", ...call);
        for (const view of ["scoreboard", "scoreboard/events", "results.csv", "clics/scoreboard"])
          await client.refused("403", "GET", `${contest.path}/${view}?view=jury`);
      }
      await bob.refused("404", "PUT", `${other.path}/problems`, {
        problems: [{ problem: contest.secret }],
      });
      await alice.refused("403", "PATCH", `${contest.path}/teams/${member.team.id}`, {
        name: "Mine",
      });
      const live = await bob.stream(`${other.path}/scoreboard/events?view=jury`);
      await live.next();
      await admin.delete(`${other.path}/organisers/bob`);
      assert.equal(await live.next(), undefined, "the jury's stream ends with the role");
      await bob.refused("403", "GET", `${other.path}/scoreboard?view=jury`);
    });

    test("to a stranger, every route of a private contest answers as for none", async () => {
      const contest = await Contest.create(stack, { visibility: "private" });
      const member = await contest.team("Insider");
      await contest.goTo(1);
      await member.get(`${contest.path}/scoreboard`);
      for (const { name, call } of routesOf(contest, member)) {
        const [method, path, body] = call;
        const real = await alice.refused("404", method, path, body);
        const none = await alice.refused("404", method, path.replace(contest.slug, "none"), body);
        assert.equal(real.detail, none.detail, name);
      }
      const listed = async (client) => (await client.get("/contests")).map(({ slug }) => slug);
      assert.ok(!(await listed(alice)).includes(contest.slug));
      assert.ok((await listed(member)).includes(contest.slug));
      await alice.refused("404", "GET", `/problems/${contest.secret}`);
    });
  });

  describe("teams", () => {
    test("people make, join and leave teams until the start", async () => {
      const contest = await Contest.create(stack, { team_size: 2 });
      const { path, organiser } = contest;
      const team = await alice.post(`${path}/teams`, { name: " 波前 <b> " });
      assert.equal(team.name, "波前 <b>");
      assert.equal((await bob.get(`${path}/teams`))[0].invitation, null);
      await bob.refused("409", "POST", `${path}/teams`, { name: "波前 <B>" });
      await alice.refused("409", "POST", `${path}/teams`, { name: "Second" });
      await alice.refused("403", "PATCH", `${path}/teams/${team.id}`, { ranked: false });
      const { invitation } = await alice.post(`${path}/teams/${team.id}/invitation`);
      await bob.refused("404", "POST", `${path}/members`, { invitation: team.invitation });

      const joins = [bob, carol].map((each) =>
        each.request("POST", `${path}/members`, { invitation }),
      );
      const statuses = (await Promise.all(joins)).map(({ status }) => status);
      assert.deepEqual([...statuses].sort(), [200, 409], "one seat goes to one of two at once");
      const [mate, other] = statuses[0] === 200 ? [bob, carol] : [carol, bob];
      await organiser.refused("409", "PATCH", path, { team_size: 1 });
      await mate.refused("403", "DELETE", `${path}/teams/${team.id}/members/alice`);
      const solo = await other.post(`${path}/teams`, { name: "Solo" });
      await other.delete(`${path}/teams/${solo.id}/members/${other.username}`);
      assert.equal((await organiser.get(`${path}/teams`)).length, 1);

      await contest.goTo(0);
      const leave = `${path}/teams/${team.id}/members/${mate.username}`;
      await mate.refused("409 roster_locked", "DELETE", leave);
      await other.refused("409 roster_locked", "POST", `${path}/teams`, { name: "Late" });
      await organiser.delete(leave);
      await other.refused("409 roster_locked", "POST", `${path}/members`, { invitation });
      await organiser.delete(`${path}/teams/${team.id}`);
    });

    test("invitations admit to a contest, and a team's link to a private one", async () => {
      const contest = await Contest.create(stack, { visibility: "invitation" });
      const { path, organiser } = contest;
      assert.equal((await alice.get(path)).invitation, null);
      const old = (await organiser.get(path)).invitation;
      const { invitation } = await organiser.post(`${path}/invitation`);
      for (const wrong of [undefined, old])
        await alice.refused("403", "POST", `${path}/teams`, { name: "Invited", invitation: wrong });
      const team = await alice.post(`${path}/teams`, { name: "Invited", invitation });
      await organiser.patch(path, { visibility: "private" });
      await bob.refused("404", "GET", `${path}/scoreboard`);
      await bob.post(`${path}/members`, { invitation: team.invitation });
      assert.equal((await bob.get(path)).team.name, "Invited");
    });

    test("whoever knows the problems is never ranked", async () => {
      const contest = await Contest.create(stack);
      const { path, organiser } = contest;
      const member = await contest.team("Ranked");
      await organiser.refused("409", "PUT", `${path}/organisers/${member.username}`);
      await organiser.refused("409", "PUT", `${path}/teams/${member.team.id}/members/organiser`);
      const jury = await organiser.post(`${path}/teams`, { name: "Jury", ranked: false });
      await organiser.put(`${path}/teams/${jury.id}/members/organiser`);
      await organiser.refused("409", "PATCH", `${path}/teams/${jury.id}`, { ranked: true });
    });
  });

  describe("import", () => {
    const counts = () => stack.sql("SELECT count(*) FROM users; SELECT count(*) FROM teams");

    test("a dry run changes nothing, and the real one gives passwords that work", async () => {
      const contest = await Contest.create(stack);
      const text =
        "Spring round\r\n\r\nTEAM;Username;Name;Shirt\r\n波前;lin;林;M\r\n波前;alice;;S\r\n";
      const file_base64 = Buffer.from(`\ufeff${text}`, "utf16le").toString("base64");
      const before = await counts();
      const dry = await contest.organiser.post(`${contest.path}/import`, { file_base64 });
      assert.equal(await counts(), before);
      assert.deepEqual(dry.ignored_columns, ["Shirt"]);

      const real = await contest.organiser.post(`${contest.path}/import`, {
        file_base64,
        apply: true,
      });
      const [created, existing] = real.accounts;
      assert.deepEqual(dry.accounts, [{ ...created, password: null }, existing]);
      assert.deepEqual([created.row, existing.new, existing.password], [4, false, null]);
      const lin = await stack.signIn("lin", created.password);
      assert.equal((await lin.get(contest.path)).team.members.length, 2);
      const audit = JSON.stringify(await contest.organiser.get(`${contest.path}/audit`));
      assert.ok(audit.includes("contest.import") && !audit.includes(created.password));

      const again = await contest.organiser.post(`${contest.path}/import`, {
        file_base64,
        apply: true,
      });
      assert.ok([...again.teams, ...again.accounts].every((each) => !each.new));
    });

    test("one bad row imports nothing, and every bad row is named", async () => {
      const contest = await Contest.create(stack, { team_size: 2 });
      const file = `team,username,password
      Good,good1,
      Good,good2,
      Good,good3,
      Other,bad name,
      Other,bob,takes-over-bob
      Other,good4,short
      ,good5,`;
      const before = await counts();
      const body = { file, apply: true };
      const { errors } = await contest.organiser.refused(
        "422",
        "POST",
        `${contest.path}/import`,
        body,
      );
      assert.equal(await counts(), before);
      const causes = [
        /full/,
        /username has/,
        /never changes a password/,
        /under 8/,
        /team is blank/,
      ];
      assert.deepEqual(
        errors.map(({ row }) => row),
        [4, 5, 6, 7, 8],
      );
      for (const [index, cause] of causes.entries()) assert.match(errors[index].message, cause);
    });

    test("ICPC's files join accounts to teams, and empty IDs do not collide", async () => {
      const contest = await Contest.create(stack);
      const path = `${contest.path}/import`;
      const load = (file) => contest.organiser.post(path, { file, apply: true });
      const accounts =
        "accounts\t1\nteam\tWaves\tteam-007\tgiven-password\nadmin\tJury\tjudge1\t\n";
      const early = await contest.organiser.refused("422", "POST", path, { file: accounts });
      assert.match(early.detail, /Row 2: No team has the ID 7/);
      await load("teams\t1\n7\t\t1\tWaves\tNorth\n\t\t1\tNo ID\n\t\t1\tNo ID either\n");
      await load('[{"id": "", "name": "Nor here", "hidden": true}]');
      const judge = (await load(accounts)).accounts[1];
      const teams = await contest.organiser.get(`${contest.path}/teams`);
      assert.deepEqual(
        teams.map((team) => `${team.name} ${team.ranked} ${team.members.length}`).sort(),
        ["No ID either true 0", "No ID true 0", "Nor here false 0", "Waves true 1"],
      );
      await stack.signIn("team-007", "given-password");
      const jury = await stack.signIn("judge1", judge.password);
      assert.equal((await jury.get(contest.path)).is_organiser, true);
      assert.equal((await jury.get("/me")).role, "user");
      await contest.organiser.refused("422", "POST", path, { file: "team,team id\nTwin,7\n" });
    });
  });
});
