// The server with 10,000 users and 1,000,000 submissions, against itself with 100,000 and nginx.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { startNginx } from "../../ops/nginx.mjs";
import { freePort, run, seededRandom } from "../../ops/support.mjs";
import { eventually, rawRequest, Stack } from "../../support/stack.mjs";
import { call, hangUp } from "./caller.mjs";
import { ADVERT, addHistory, judgeOne, submit } from "./history.mjs";
import { figure, quantile, target } from "./report.mjs";

const BOARD = "/problems/vector-add/leaderboard";
const USERS = 10_000;
const SAMPLES = 2000;
const STREAMS = 2000;

const random = seededRandom(1);
const anyUser = () => `bench-${1 + Math.floor(random() * USERS)}`;
const stack = new Stack({ durable: true });

/** Two databases in one PostgreSQL, so that their requests can take turns. */
async function startSites() {
  await stack.startDatabase();
  const token = await stack.command("worker-token", "bench");
  await stack.command("migrate");
  await addHistory(stack, { users: USERS, last: 100_000 });
  await stack.sql("CREATE DATABASE large TEMPLATE postgres STRATEGY file_copy");
  await addHistory(stack, { database: "large", users: USERS, first: 100_001, last: 1_000_000 });
  const largeUrl = stack.databaseUrl.replace("///postgres", "///large");
  const small = await stack.startServer();
  const large = await stack.startServer(["--database-url", largeUrl]);
  return { small, large, worker: { token, advert: ADVERT } };
}

async function requestsPerSecond(url) {
  const { stdout } = await run("wrk", ["--threads=1", "--connections=32", "--duration=3s", url]);
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
  return Number(/Requests\/sec: +([\d.]+)/.exec(stdout)[1]);
}

async function benchBoard({ large, worker }) {
  const { bytes, body } = await rawRequest(large.url, "GET", `/api/v1${BOARD}`);
  const port = await freePort();
  writeFileSync(join(stack.folder, "board.json"), bytes);
  const site = `sendfile on; keepalive_requests 1000000;
    server { listen 127.0.0.1:${port}; root ${stack.folder}; }`;
  const stopNginx = await startNginx(stack.folder, port, site);
  const [ours, theirs] = [[], []];
  for (let round = 0; round < 3; round++) {
    ours.push(await requestsPerSecond(`${large.url}/api/v1${BOARD}`));
    theirs.push(await requestsPerSecond(`http://127.0.0.1:${port}/board.json`));
  }
  await stopNginx();
  const [rate, nginxRate] = [quantile(ours, 0.5), quantile(theirs, 0.5)];
  target(
    rate >= nginxRate / 3,
    `a board of ${body.total} users (${bytes.length} bytes): ${rate.toFixed(0)} a second, ` +
      `${(rate / nginxRate).toFixed(2)} of nginx's ${nginxRate.toFixed(0)} (at least 0.33)`,
  );

  const rebuilds = [];
  let stale = 0;
  for (let record = 1; record <= 50; record++) {
    const { id } = await judgeOne(large, worker, anyUser(), 100_000 - record);
    const board = await call(large, null, BOARD);
    stale += board.body.entries[0].submission_id !== id;
    rebuilds.push(board.milliseconds);
  }
  target(stale === 0, `the very next request showed ${50 - stale} of 50 new records`);
  figure(`that request took ${quantile(rebuilds, 0.5).toFixed(1)} ms`);
}

async function benchGrowth({ small, large, worker }) {
  const samples = new Map([small, large].map((server) => [server, []]));
  for (let round = -200; round < SAMPLES; round++) {
    for (const server of round % 2 ? [small, large] : [large, small]) {
      const steps = await judgeOne(server, worker, anyUser());
      // Ten is all that a user has in the smaller database, so both answers are the same size.
      steps.listed = await call(server, anyUser(), "/submissions?limit=10");
      if (round >= 0) samples.get(server).push(steps);
    }
  }
  const names = { submitted: "submitting", claimed: "claiming", listed: "a user's history" };
  const times = (server, step) => samples.get(server).map((steps) => steps[step].milliseconds);
  for (const [step, name] of Object.entries(names)) {
    const [before, after] = [small, large].map((server) => quantile(times(server, step), 0.99));
    target(
      after <= 2 * before,
      `p99 of ${name}: ${before.toFixed(2)} ms at 100,000, ${after.toFixed(2)} ms at 1,000,000; ` +
        `${(after / before).toFixed(2)} times (at most 2)`,
    );
  }
}

/** With workers that cost nothing, the limit is the server and PostgreSQL. */
async function benchCeiling({ large, worker }) {
  const started = performance.now();
  let judged = 0;
  const loop = async () => {
    while (performance.now() - started < 5000) {
      const { reported } = await judgeOne(large, worker, anyUser());
      if (reported) judged++;
    }
  };
  await Promise.all(Array.from({ length: 8 }, loop));
  const rate = (1000 * judged) / (performance.now() - started);
  figure(`submit, claim and result, 8 at once: ${rate.toFixed(0)} submissions a second`);
}

async function openStream(server, { id, token }) {
  const socket = connect(server.port, "127.0.0.1");
  const head = `Host: bench\r\nAuthorization: Bearer ${token}`;
  socket.write(`GET /api/v1/submissions/${id}/events HTTP/1.1\r\n${head}\r\n\r\n`);
  assert.match(String((await once(socket, "data"))[0]), /^HTTP\/1.1 200/);
  return socket.resume();
}

async function countStreams(server) {
  const { text } = await rawRequest(server.url, "GET", "/metrics");
  return Number(/^wavejudge_live_streams (\d+)/m.exec(text)[1]);
}

/** Each stream watches one of 200 queued submissions, and the queue moves while they do. */
async function benchStreams({ large, worker }) {
  const watched = [];
  for (let count = 0; count < 200; count++) {
    const token = anyUser();
    watched.push({ token, id: (await submit(large, token)).body.id });
  }
  const [sizes, waits] = [[], []];
  for (let round = 0; round < 9; round++) {
    const sockets = [];
    while (sockets.length < STREAMS) {
      sockets.push(...(await Promise.all(watched.map((each) => openStream(large, each)))));
    }
    await eventually(async () => (await countStreams(large)) === STREAMS);
    const { job } = (await call(large, worker.token, "/worker/claim", worker.advert)).body;
    for (let count = 0; count < 100; count++) {
      waits.push((await call(large, anyUser(), "/submissions?limit=10")).milliseconds);
    }
    const release = `/api/v1/worker/jobs/${job.id}/release`;
    const headers = { authorization: `Bearer ${worker.token}` };
    await rawRequest(large.url, "POST", release, { headers, body: JSON.stringify(job) });
    sizes.push(large.residentMiB());
    for (const socket of sockets) socket.destroy();
    await eventually(async () => (await countStreams(large)) === 0);
  }
  const [middle, worst] = [0.5, 0.99].map((share) => quantile(waits, share));
  const peak = large.residentMiB("VmHWM");
  target(
    worst < 1000,
    `with ${STREAMS} live streams, a request took ${middle.toFixed(1)} ms, p99 ${worst.toFixed(1)} ms`,
  );
  target(peak < 256, `the server's peak was ${peak.toFixed(1)} MiB (under 256)`);
  // The first three rounds fill the allocator's pools.
  const growth = Math.max(...sizes.slice(6)) / Math.max(...sizes.slice(3, 6));
  target(
    growth <= 1.05,
    `opened and closed nine times: ${sizes.map((size) => size.toFixed(0)).join(", ")} MiB; ` +
      `the last three are ${growth.toFixed(2)} times the middle three (at most 1.05)`,
  );
}

const sites = await startSites();
for (const bench of [benchBoard, benchGrowth, benchCeiling, benchStreams]) await bench(sites);
hangUp();
await stack.stop();
