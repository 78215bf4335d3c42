// Two servers and three real workers judge while each part is killed, restarted or frozen.
// The seed fixes the submissions and the order of the faults. `make fault-test` is the long form.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, rawRequest, startStack } from "../support/stack.mjs";
import { brokenRows, replaceServer, seededRandom, sourceFor } from "./support.mjs";

const SUBMISSIONS = Number(process.env.FAULT_SUBMISSIONS ?? 20);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const BATCH = SUBMISSIONS < 100 ? 4 : 10; // submissions in flight while one fault strikes
const LEASE_SECONDS = 3;
const VERDICTS = ["accepted", "wrong_answer", "compile_error"];

const random = seededRandom(SEED);
const pick = (list) => list[Math.floor(random() * list.length)];

class Site {
  servers = [];
  workers = [];
  struck = {};

  async start() {
    this.stack = await startStack({ durable: true, flags: [`--lease-seconds=${LEASE_SECONDS}`] });
    this.users = await Promise.all([1, 2, 3, 4].map(() => this.stack.user()));
    this.servers = [this.stack.server, await this.stack.startServer()];
    for (let place = 0; place < 3; place++) await this.startWorker(place);
  }

  async startWorker(place) {
    const urls = this.servers.map((server) => server.url);
    const servers = (place % 2 ? urls.reverse() : urls).join(",");
    const flags = ["--server", servers, "--name", `worker-${place}`, "--jobs", "1"];
    this.workers[place] = await this.stack.startWorker(flags);
  }

  /** Retries with one key until a server acknowledges, as a careful client does. */
  send({ user, key, body }, firstServer) {
    const headers = { authorization: `Bearer ${user.token}`, "idempotency-key": key };
    let tries = firstServer;
    return eventually(async () => {
      const { url } = this.servers[tries++ % 2];
      const request = { headers, body: JSON.stringify(body) };
      const answer = await rawRequest(url, "POST", "/api/v1/submissions", request).catch(
        () => null,
      );
      if (!answer || answer.status === 503) return null;
      assert.ok(answer.status < 300, answer.text);
      return answer.body.id;
    });
  }

  /** Freezes a worker that holds a job, so that a fault is sure to strike a judging. */
  async freezeBusyWorker() {
    const holds = (worker) =>
      worker.log.findLast((entry) => /^job_|^lease_lost/.test(entry.event))?.event ===
      "job_started";
    let place = -1;
    await eventually(async () => {
      place = this.workers.findIndex(holds);
      return place >= 0 || (await this.jobCount()) === 0;
    });
    this.workers[place]?.child.kill("SIGSTOP");
    return place;
  }

  async jobCount() {
    return Number(await this.stack.sql("SELECT count(*) FROM jobs"));
  }
}

const FAULTS = {
  async "a worker is killed"(site) {
    const place = Math.max(0, await site.freezeBusyWorker());
    await site.workers[place].stop("SIGKILL");
    await site.startWorker(place);
  },
  async "a server is killed"(site, chance) {
    const place = chance < 0.5 ? 0 : 1;
    await site.servers[place].stop("SIGKILL");
    site.servers[place] = await replaceServer(site.stack, site.servers[place]);
  },
  async "PostgreSQL crashes"(site) {
    await site.stack.stopDatabase("immediate");
    await site.stack.startDatabase();
  },
  async "a worker freezes past its lease"(site) {
    const place = await site.freezeBusyWorker();
    const held = `SELECT count(*) FROM jobs JOIN workers w ON w.id = worker_id
                  WHERE name = 'worker-${place}'`;
    await sleep(LEASE_SECONDS * 1000);
    await eventually(async () => (await site.stack.sql(held)) === "0", "the lease to run out");
    site.workers[place]?.child.kill("SIGCONT");
  },
  async "both servers are killed"(site) {
    await Promise.all(site.servers.map((server) => server.stop("SIGKILL")));
    site.servers = await Promise.all(site.servers.map((old) => replaceServer(site.stack, old)));
  },
};

/** Every fault once, in a seeded order, and then again in another. */
function* faultNames() {
  for (;;) {
    const keyed = Object.keys(FAULTS).map((name) => [random(), name]);
    yield* keyed.sort(([one], [other]) => one - other).map(([, name]) => name);
  }
}

function plan(site, number) {
  const verdict = pick(VERDICTS);
  const mode = random() < 0.2 ? "rank" : "sample";
  const body = { problem: "vector-add", source: sourceFor(verdict), mode };
  return { user: pick(site.users), key: `key-${number}`, body, verdict, delay: random() * 200 };
}

/** Each submission goes to both servers at once, as when a client retries too early. */
async function submitTwice(site, submission) {
  await sleep(submission.delay);
  const ids = await Promise.all([site.send(submission, 0), site.send(submission, 1)]);
  assert.equal(ids[0], ids[1], "one idempotency key made two submissions");
  submission.id = ids[0];
}

test(`${SUBMISSIONS} submissions each get one judging through every fault`, async (context) => {
  const site = new Site();
  const submissions = [];
  context.after(() => site.stack.stop());
  await site.start();

  for (const name of faultNames()) {
    const size = Math.min(BATCH, SUBMISSIONS - submissions.length);
    if (size === 0) break;
    const batch = Array.from({ length: size }, (_, index) =>
      plan(site, submissions.length + index),
    );
    const [delay, chance] = [50 + random() * 250, random()];
    submissions.push(...batch);
    await Promise.all([
      ...batch.map((submission) => submitTwice(site, submission)),
      sleep(delay).then(() => FAULTS[name](site, chance)),
    ]);
    site.struck[name] = (site.struck[name] ?? 0) + 1;
    await eventually(async () => (await site.jobCount()) <= 2, "the queue to shorten", 600);
  }
  await eventually(async () => (await site.jobCount()) === 0, "the queue to empty", 600);
  for (const worker of site.workers) assert.equal(await worker.stop(), 0);

  const counts = "SELECT (SELECT count(*) FROM submissions), (SELECT count(*) FROM judgings)";
  assert.equal(await site.stack.sql(counts), `${SUBMISSIONS}|${SUBMISSIONS}`);
  assert.deepEqual(await brokenRows(site.stack), []);
  const abandoned = [];
  for (const { id, user, body, verdict } of submissions) {
    const shown = await user.on(site.servers[id % 2]).get(`/submissions/${id}`);
    assert.equal(shown.source, body.source);
    // A job that loses three workers is given up, and says so. No fault may change a verdict.
    if (shown.verdict === "judge_error" && /stopped answering/.test(shown.message))
      abandoned.push(id);
    else assert.equal(shown.verdict, verdict, `submission ${id}: ${shown.message}`);
  }
  assert.ok(abandoned.length <= Math.ceil(SUBMISSIONS / 100), `given up: ${abandoned}`);
  assert.deepEqual(Object.keys(site.struck).sort(), Object.keys(FAULTS).sort());

  const events = site.stack.workers.flatMap((worker) => worker.log.map((entry) => entry.event));
  const count = (event) => events.filter((each) => each === event).length;
  assert.ok(count("job_started") > SUBMISSIONS, "no fault struck a judging");
  context.diagnostic(`seed ${SEED}; faults: ${JSON.stringify(site.struck)}`);
  context.diagnostic(
    `${count("job_started")} attempts, ${count("lease_lost")} late, ${abandoned.length} given up`,
  );
});
