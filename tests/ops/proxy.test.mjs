// deploy/nginx/wavejudge.conf in a real nginx, with only its addresses and certificate changed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import https from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, PASSWORD, startStack } from "../support/stack.mjs";
import { startNginx } from "./nginx.mjs";
import { freePort, readSource, run, sourceFor, start, WAVEJUDGE } from "./support.mjs";

const CERTIFICATE = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1
  -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem`;

test("the TLS proxy passes live events and the true address, and hides the metrics", async (context) => {
  const stack = await startStack({ flags: ["--trusted-proxies", "127.0.0.1"] });
  const port = await freePort();
  await run("openssl", CERTIFICATE.split(/\s+/), { cwd: stack.folder });
  const site = readSource("deploy/nginx/wavejudge.conf")
    .replace("127.0.0.1:8080", `127.0.0.1:${stack.server.port}`)
    .replace("listen 80", `listen 127.0.0.1:${await freePort()}`)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/letsencrypt/live/judge.example.org", stack.folder);
  const stopNginx = await startNginx(stack.folder, port, site);
  context.after(() => stopNginx().then(() => stack.stop()));

  const url = `https://127.0.0.1:${port}`;
  const authority = join(stack.folder, "fullchain.pem");
  const alice = await stack.user("alice");
  const env = { WAVEJUDGE_SERVER: url, WAVEJUDGE_TOKEN: alice.token, CURL_CA_BUNDLE: authority };
  const worker = await stack.scriptedWorker();
  await worker.claim();
  const input = sourceFor("accepted");
  const submitting = start(WAVEJUDGE, ["submit", "vector-add", "-"], { env, input });
  await eventually(() => submitting.stderr.includes("in line"), "an event before the verdict");
  await worker.judge();
  assert.equal((await submitting.done).code, 0);

  const ask = (path, more = {}, body = undefined) =>
    new Promise((resolve, reject) => {
      const options = { ca: readFileSync(authority), agent: false, ...more };
      const request = https.request(url + path, options, (answer) => resolve(answer.resume()));
      request.on("error", reject).end(JSON.stringify(body));
    });
  assert.equal((await ask("/metrics")).statusCode, 404);
  const visitor = {
    method: "POST",
    localAddress: "127.0.0.2",
    headers: { "x-forwarded-for": "192.0.2.1", "x-wavejudge-csrf": "1" },
  };
  const credentials = { username: "alice", password: PASSWORD, cookie: true };
  const { headers } = await ask("/api/v1/sessions", visitor, credentials);
  assert.match(headers["set-cookie"][0], /; Secure/);
  const entry = await eventually(() =>
    stack.server.log.find((each) => each.request_id === headers["x-request-id"]),
  );
  assert.equal(entry.address, "127.0.0.2");
});
