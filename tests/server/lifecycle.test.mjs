// Starting, stopping, two servers, and a database that goes away or fills up.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { eventually, ROOT, SERVER, Stack } from "../support/stack.mjs";

describe("the life of a server", () => {
  const stack = new Stack();
  let second, alice, worker;
  before(() => stack.startDatabase());
  after(() => stack.stop());

  const BOARD = "/problems/vector-add/leaderboard";
  function failure(args, env = {}) {
    const { status, stderr } = spawnSync(SERVER, args, { env, encoding: "utf8" });
    return `${status} ${stderr}`;
  }

  test("a wrong setting stops the start, and is named", () => {
    const url = ["--database-url", stack.databaseUrl];
    assert.match(failure([]), /^2 .*DATABASE_URL/);
    assert.match(failure([...url, "--lease", "3"]), /^2 .*no setting --lease;/);
    assert.match(failure(url, { WAVEJUDGE_LEASE_SECONDS: "3s" }), /^2 .*LEASE_SECONDS must be a/);
    assert.match(failure([...url, "--registration=maybe"]), /^2 .*open, invitation, closed/);
    assert.match(failure([...url, "--trusted-proxies=10.0.0.0/33"]), /^2 .*trusted-proxies/);
    assert.match(failure([...url, "--listen", "everywhere"]), /^2 .*HOST:PORT/);
    assert.match(failure([...url, "worker-token"]), /^2 .*worker-token NAME/);
    assert.match(failure(["--database-url", `host=${stack.folder}`]), /^1 .*cannot use the data/);
    assert.match(failure(["--database-url", "hots=x"]), /^1 .*invalid connection option "hots"/);
  });

  test("the docs have each setting, with its default", () => {
    const help = spawnSync(SERVER, ["--help"], { encoding: "utf8" }).stdout;
    const offered = [...help.matchAll(/^ {2}(--[\w-]+), \w+(?: \(default (.+)\))?$/gm)];
    const read = (name) => readFileSync(join(ROOT, "docs", name), "utf8");
    const page = read("settings.md").split("## The worker")[0] + read("limits.md");
    const described = [...page.matchAll(/^\| `(--[\w-]+)` \| (?:`(.+?)` )?\|/gm)];
    const pairs = (matches) => matches.map(([, flag, fallback]) => `${flag} ${fallback}`).sort();
    assert.ok(offered.length > 20);
    assert.deepEqual(pairs(described), pairs(offered));
  });

  test("two servers that start at once apply each migration once", async () => {
    const servers = await Promise.all([stack.startServer(), stack.startServer()]);
    const applied = servers.flatMap(({ log }) => log.filter(({ event }) => event === "migrated"));
    assert.deepEqual(
      applied.map(({ name }) => name),
      readdirSync(join(ROOT, "migrations")).sort(),
    );
    second = servers.find((server) => server !== stack.server);
    [alice, worker] = [await stack.user("alice"), await stack.scriptedWorker()];
  });

  test("a newer schema is refused, and so is a port that is in use", async () => {
    await stack.sql("INSERT INTO schema_migrations VALUES (999, '999_future.sql')");
    await assert.rejects(stack.command("serve"), /newer schema.*999_future/);
    await stack.sql("DELETE FROM schema_migrations WHERE version = 999");
    await assert.rejects(stack.command("--listen", `127.0.0.1:${second.port}`), /in use/);
  });

  test("a migration numbered below or like one already applied is refused", async () => {
    const folder = join(stack.folder, "share/wavejudge/migrations");
    cpSync(join(ROOT, "migrations"), folder, { recursive: true });
    const complaints = {
      "005_late.sql": /^1 .*005_late.sql has not been applied, but \d+_\w+.sql has/,
      "010_twin.sql": /^1 .*010_contests.sql and 010_twin.sql have the same number/,
    };
    for (const [name, complaint] of Object.entries(complaints)) {
      writeFileSync(join(folder, name), "CREATE TABLE stray ()");
      const args = ["migrate", "--database-url", stack.databaseUrl];
      assert.match(failure(args, { WAVEJUDGE_PREFIX: stack.folder }), complaint);
      rmSync(join(folder, name));
    }
    await assert.rejects(stack.sql("SELECT FROM stray"), /does not exist/);
  });

  test("a warning that PostgreSQL sends while connecting is an event in the log", async () => {
    await stack.sql("ALTER ROLE wavejudge SET default_text_search_config = 'missing'");
    const server = await stack.startServer();
    await stack.sql("ALTER ROLE wavejudge RESET default_text_search_config");
    assert.equal(await server.stop(), 0);
    assert.deepEqual(server.otherLines, []);
    assert.match((await server.logged("database_notice")).message, /default_text_search_config/);
  });

  test("a database host that stays silent gives way to the next one in the list", async (t) => {
    const silent = createServer((socket) => socket.on("error", () => {}).resume());
    t.after(() => silent.close());
    await once(silent.listen(0, "127.0.0.1"), "listening");
    const folder = new URL(stack.databaseUrl).searchParams.get("host");
    const hosts = `host=127.0.0.1,${folder} port=${silent.address().port},5432`;
    const url = `${hosts} dbname=postgres user=wavejudge connect_timeout=2`;
    const server = await stack.startServer(["--database-url", url]);
    await alice.on(server).get("/readyz");
    assert.equal(await server.stop(), 0);
  });

  test("one server's result reaches the other's stream and its cached board", async () => {
    const hits = async () =>
      /cache_hits_total (\d+)/.exec(await alice.on(second).get("/metrics"))[1];
    await worker.claim();
    await eventually(async () => (await alice.on(second).get(BOARD)) && (await hits()) !== "0");
    const id = await alice.submit();
    const stream = await alice.on(second).stream(`/submissions/${id}/events`);
    await worker.judge();
    await stream.until(({ event }) => event === "done");
    assert.equal((await alice.on(second).get(BOARD)).total, 1);
  });

  test("while the database is away the server says so, and afterwards goes on", async () => {
    const id = await alice.submit();
    const stream = await alice.stream(`/submissions/${id}/events`);
    await stack.stopDatabase("immediate");
    assert.deepEqual(await alice.get("/healthz"), { status: "ok" });
    await alice.refused("503 unavailable", "GET", "/readyz");
    await alice.refused("503 unavailable", "POST", "/submissions", {});
    assert.match(await alice.get("/metrics"), /^wavejudge_database_up 0$/m);
    await stack.startDatabase();
    await alice.get("/readyz");
    await worker.on(second).judge({ time_ns: 77 });
    assert.equal((await stream.until(({ event }) => event === "done")).data.time_ns, 77);
    assert.equal((await alice.get(BOARD)).entries[0].time_ns, 77);
  });

  test("PostgreSQL's disk_full is a clear error, and leaves nothing half-written", async () => {
    const counts = () =>
      stack.sql("SELECT count(*) FROM submissions; SELECT count(*) FROM judgings");
    await stack.sql(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN RAISE disk_full; END'; CREATE TRIGGER no_room BEFORE INSERT ON jobs
      EXECUTE FUNCTION no_room()`);
    const before = await counts();
    await alice.refused("507 disk_full", "POST", "/submissions", {
      problem: "vector-add",
      source: "x",
    });
    assert.equal(await counts(), before);
    await stack.sql("DROP FUNCTION no_room CASCADE");
  });

  test("a stop finishes the requests in hand, and ends streams and waiting claims", async () => {
    const id = await alice.submit();
    const job = await worker.claim();
    const stream = await alice.on(second).stream(`/submissions/${id}/events`);
    const waiter = await stack.scriptedWorker({ name: "waiter" });
    const claim = waiter.on(second).claim(60);
    const asked = (sql) => eventually(async () => (await stack.sql(sql)) !== "");
    await asked("SELECT 1 FROM workers WHERE name = 'waiter'");
    await stack.sql(`CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE (SELECT registration FROM site) IS NULL LOOP PERFORM pg_sleep(0.02); END LOOP;
        RETURN NULL; END $$; CREATE TRIGGER gate BEFORE UPDATE ON judgings EXECUTE FUNCTION gate()`);
    const inHand = worker.on(second).finish(job);
    await asked("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    const exit = second.stop();
    assert.equal(await claim, null);
    await assert.rejects(
      stream.until(({ event }) => event === "done"),
      /ended before/,
    );
    await alice.on(second).refused("503 unavailable", "GET", "/readyz");
    await stack.sql("UPDATE site SET registration = 'open'");
    assert.deepEqual([await inHand, await exit], [{ recorded: true }, 0]);
    assert.equal((await alice.get(`/submissions/${id}`)).verdict, "accepted");
  });
});
