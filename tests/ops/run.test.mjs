// deploy/run.sh, which is all of `make run` after the build.
import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { eventually, ROOT, rawRequest } from "../support/stack.mjs";
import { run, sourceFor, start, WAVEJUDGE } from "./support.mjs";

describe("make run", () => {
  const folder = mkdtempSync(join(tmpdir(), "wavejudge-"));
  const data = join(folder, "my data");
  const sites = [];
  chmodSync(folder, 0o755);

  function launch(env) {
    const usual = { PORT: "0", DATA: data, DATABASE_URL: "" };
    sites.push(
      start(join(ROOT, "deploy/run.sh"), [], { env: { ...usual, ...env }, detached: true }),
    );
    return sites.at(-1);
  }

  async function startSite(env) {
    const site = launch(env);
    await eventually(() => {
      assert.equal(site.code, undefined, site.stderr);
      return site.stdout.includes("Ctrl-C");
    });
    [site.url] = /http:\S+/.exec(site.stdout);
    return site;
  }

  /** As a terminal does it: to the whole process group. */
  async function pressControlC(site) {
    process.kill(-site.child.pid, "SIGINT");
    assert.equal((await site.done).code, 0, site.stderr);
  }

  function processesOfOurs() {
    return readdirSync("/proc").filter((process) => {
      try {
        return ["cmdline", "environ"].some((file) =>
          readFileSync(`/proc/${process}/${file}`, "utf8").includes(folder),
        );
      } catch {
        return false;
      }
    });
  }

  const client = (args, input) => run(WAVEJUDGE, args, { input, env: { XDG_CONFIG_HOME: folder } });

  after(async () => {
    for (const site of sites) site.child.kill();
    await Promise.all(sites.map((site) => site.done));
    rmSync(folder, { recursive: true, force: true });
  });

  test("judges, stops everything on Ctrl-C, and has it all again", async () => {
    const first = await startSite();
    const [, password] = /password: (\S+)/.exec(first.stdout);
    assert.match((await rawRequest(first.url, "GET", "/")).text, /<html/);
    assert.equal((await client(["login", first.url, "--username", "admin"], password)).code, 0);
    const submit = ["submit", "vector-add", "-", "--device", "emu"];
    const submitted = await client(submit, sourceFor("accepted"));
    assert.equal(submitted.code, 0, submitted.stdout + submitted.stderr);

    const { port } = new URL(first.url);
    assert.match((await launch().done).stderr, /another Wavejudge is using/);
    const database = await run(join(ROOT, "deploy/postgres.sh"), ["url", join(data, "postgres")]);
    const beside = { DATA: join(folder, "other"), DATABASE_URL: database.stdout.trim() };
    assert.match((await launch({ ...beside, PORT: port }).done).stderr, /did not start.*in use/s);
    assert.deepEqual(readdirSync(beside.DATA).sort(), ["lock", "logs"]);

    assert.notDeepEqual(processesOfOurs(), []);
    await pressControlC(first);
    await eventually(() => processesOfOurs().length === 0, "every process to end");

    const second = await startSite({ PORT: port });
    assert.equal(second.url, first.url);
    assert.doesNotMatch(second.stdout, /password: /);
    const board = await client(["leaderboard", "vector-add", "--device", "emu", "--json"]);
    assert.equal(JSON.parse(board.stdout).own.username, "admin");
    await pressControlC(second);
  });

  test("starts again what crashes, and outlives a revoked worker token", async () => {
    const own = join(folder, "crashing");
    const site = await startSite({ DATA: own });
    const [, password] = /password: (\S+)/.exec(site.stdout);
    assert.equal((await client(["login", site.url, "--username", "admin"], password)).code, 0);
    const started = (word) =>
      readFileSync(`/proc/${site.child.pid}/task/${site.child.pid}/children`, "utf8")
        .split(" ")
        .find((id) => id && readFileSync(`/proc/${id}/cmdline`, "utf8").includes(word));
    const database = readFileSync(join(own, "postgres/data/postmaster.pid"), "utf8");
    const crashed = [started("wavejudge-server"), started("\0worker\0")];
    for (const id of crashed) process.kill(Number(id), "SIGKILL");
    process.kill(Number.parseInt(database, 10), "SIGQUIT");
    await eventually(() => site.stderr.match(/starts again/g)?.length >= 3, "three restarts");
    await eventually(async () => (await client(["status", "--json"])).code === 0, "the server");
    const submit = ["submit", "vector-add", "-", "--device", "emu", "--mode", "sample"];
    const submitted = await client(submit, sourceFor("accepted"));
    assert.equal(submitted.code, 0, submitted.stdout + submitted.stderr);

    const { token } = JSON.parse(readFileSync(join(folder, "wavejudge/credentials.json"), "utf8"));
    const call = (method, path) =>
      rawRequest(site.url, method, `/api/v1${path}`, {
        headers: { authorization: `Bearer ${token}` },
      });
    for (const { id } of JSON.parse((await call("GET", "/admin/worker-tokens")).text))
      assert.equal((await call("DELETE", `/admin/worker-tokens/${id}`)).status, 204);
    await call("GET", "/site");
    await eventually(() => site.stdout.includes("The site stays up"), "the worker's refusal");
    assert.equal((await call("GET", "/site")).status, 200);
    await pressControlC(site);
  });

  test("refuses a wrong PORT", async () => {
    const { code, stderr } = await launch({ PORT: "eighty" }).done;
    assert.deepEqual([code, /PORT must be a number/.test(stderr)], [1, true]);
  });
});
