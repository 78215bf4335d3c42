// The HTTP layer and the limits, with requests that no ordinary client would send.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { CARD, eventually, PASSWORD, ROOT, rawRequest, Stack } from "../support/stack.mjs";

/** Resolves with the socket; its `answer` is all that the server wrote before it hung up. */
async function dial(server, text = "") {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  let heard = "";
  socket.on("data", (chunk) => {
    heard += chunk;
  });
  socket.answer = new Promise((resolve) => socket.on("close", () => resolve(heard)));
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

function getWith(path, headers) {
  return `GET /api/v1${path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n${headers}\r\n\r\n`;
}

function makeWebFolder(prefix) {
  const share = join(prefix, "share/wavejudge");
  mkdirSync(join(share, "web/assets"), { recursive: true });
  for (const name of ["problems", "kernels", "migrations"])
    symlinkSync(join(ROOT, name), join(share, name));
  writeFileSync(join(share, "canary.txt"), "canary");
  writeFileSync(join(share, "web/index.html"), "<p>the app</p>");
  writeFileSync(join(share, "web/assets/app-1.js"), "let plain;");
  writeFileSync(join(share, "web/assets/app-1.js.gz"), gzipSync("let zipped;"));
}

describe("HTTP", () => {
  const stack = new Stack();
  let server, strict, anonymous;
  before(async () => {
    makeWebFolder(stack.folder);
    await stack.startDatabase();
    server = await stack.startServer([], { WAVEJUDGE_PREFIX: stack.folder });
    anonymous = stack.anonymous;
    strict = await stack.startServer([
      ...["--trusted-proxies", "10.0.0.0/8, 127.0.0.1", "--metrics-token", "scraper"],
      ...["--registrations-per-hour", "2", "--sign-in-failures", "2"],
      ...["--sign-in-failures-per-address", "3", "--submissions-per-hour", "3"],
      ...["--queued-per-user", "2", "--gpu-seconds-per-day", "10"],
    ]);
  });
  after(() => stack.stop());

  const get = (path, headers) => rawRequest(server.url, "GET", path, { headers });
  const from = (address) => ({ "x-forwarded-for": address });

  test("the app is served with a strict policy, compressed, and for its own paths", async () => {
    for (const path of ["/", "/problems/vector-add", "/users/j.doe", "/users/node.js"]) {
      const page = await get(path);
      assert.equal(page.text, "<p>the app</p>");
      assert.match(page.headers.get("content-security-policy"), /^default-src 'none'; /);
    }
    const zipped = await get("/assets/app-1.js", { "accept-encoding": "br, gzip" });
    assert.equal(String(gunzipSync(zipped.bytes)), "let zipped;");
    const plain = await get("/assets/app-1.js");
    assert.equal(plain.text, "let plain;");
    assert.match(plain.headers.get("cache-control"), /immutable/);
    const again = await get("/assets/app-1.js", { "if-none-match": plain.headers.get("etag") });
    assert.deepEqual([again.status, again.text], [304, ""]);
    assert.equal((await get("/assets/gone.js")).status, 404);
  });

  test("no path leaves the web folder, or smuggles a NUL or a slash", async () => {
    const paths = ["/../canary.txt", "/%2e%2e/canary.txt", "/assets%2f..%2f..%2fcanary.txt"];
    for (const path of paths) assert.equal((await get(path)).status, 404, path);
    for (const path of ["/problems/vector-add%00x", "/users/%ff", "/users/%4", "/ranking?user=%00"])
      await anonymous.refused("400 invalid_target", "GET", path);
    await anonymous.refused("404", "GET", "/problems/vector-add%2fleaderboard");
    await anonymous.refused("404", "GET", "/submissions/99999999999999999999");
  });

  test("a query is read whole, or refused", async () => {
    const detailOf = async (query) =>
      (await anonymous.refused("422 unknown_device", "GET", `/ranking?${query}`)).detail;
    assert.match(await detailOf("x&&=&device=a+b%2B%26c=%E5%8D%A1&limit="), /"a b\+&c=卡"/);
    for (const value of ["emu%00x", "emu%", "emu%4", "emu%zz", "%ff", "emu&limit%00=1"])
      await anonymous.refused("400 invalid_target", "GET", `/ranking?device=${value}`);
    await anonymous.get("/ranking?limit=5&limit=5");
    const twice = await anonymous.refused("422", "GET", "/ranking?limit=5&limit=6");
    assert.deepEqual(
      [twice.detail_code, twice.detail_arguments],
      ["query_parameter_twice", { name: "limit" }],
    );
  });

  test("the session's cookie is found behind other programs' odd ones", async () => {
    const { token, username } = await stack.user();
    const session = `Cookie: wavejudge_session=${token}`;
    const others = [
      'state={"a":0,"b":1}',
      "name=Ada L",
      'size=5"',
      "bare",
      `x=${"y".repeat(2000)}`,
    ];
    for (const other of others) {
      for (const cookies of [
        session.replace(" ", ` ${other}; `),
        `Cookie: ${other}\r\n${session}`,
      ]) {
        const { answer } = await dial(server, getWith("/session", cookies));
        assert.ok((await answer).includes(`"${username}"`), other);
      }
    }
  });

  test("unknown routes and methods get problem documents with the id that is logged", async () => {
    const { request_id } = await anonymous.refused("404 not_found", "GET", "/nothing");
    await eventually(() => server.log.find((entry) => entry.request_id === request_id));
    const answer = await anonymous.request("PUT", "/users");
    assert.deepEqual([answer.status, answer.headers.get("allow")], [405, "POST"]);
    assert.equal(answer.headers.get("x-request-id"), answer.body.request_id);
    const head = await rawRequest(server.url, "HEAD", "/api/v1/problems");
    assert.deepEqual([head.status, head.text], [200, ""]);
  });

  test("JSON that is deep, ambiguous or not UTF-8 is refused", async () => {
    const deep = `{"username": ${"[".repeat(5000)}${"]".repeat(5000)}}`;
    const notText = Buffer.from('{"username": "\xff"}', "latin1");
    for (const body of [deep, '{"username": "a", "username": "b"}', notText, "{} {}"])
      await anonymous.refused("400 invalid_json", "POST", "/users", body);
  });

  test("a body of countless small values is refused before it is parsed", async () => {
    await anonymous.refused("413 too_large", "POST", "/users", { padding: Array(9000).fill({}) });
    await anonymous.refused("422", "POST", "/users", { padding: '\\",{'.repeat(9000) });
  });

  test("large bodies and headers are refused, however they are sent", async () => {
    await anonymous.refused("413 too_large", "POST", "/users", " ".repeat(65 * 1024));
    await anonymous.refused("431", "GET", "/site", undefined, { padding: "x".repeat(17_000) });
    const post = "POST /api/v1/users HTTP/1.1\r\nHost: x\r\nConnection: close\r\n";
    const answerTo = async (rest) => (await (await dial(server, post + rest)).answer).slice(9, 12);
    assert.equal(await answerTo("Content-Length: 999999999999\r\n\r\n"), "413");
    const chunks = `${`8000\r\n${" ".repeat(0x8000)}\r\n`.repeat(3)}0\r\n\r\n`;
    assert.equal(await answerTo(`Transfer-Encoding: chunked\r\n\r\n${chunks}`), "413");
    const both = "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n";
    assert.equal(await answerTo(both), "400");
  });

  test("a client that drips a request is cut off, and surplus connections get 429", async () => {
    const tight = await stack.startServer([
      ...["--header-seconds", "1", "--body-seconds", "1", "--connections-per-address", "3"],
    ]);
    const starts = [
      "GET /",
      "GET / HTTP/1.1\r\nA: ",
      "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n",
    ];
    const dripping = await Promise.all(starts.map((start) => dial(tight, start)));
    const timer = setInterval(() => dripping.map((socket) => socket.write("x")), 100);
    assert.deepEqual(await Promise.all(dripping.map(({ answer }) => answer)), ["", "", ""]);
    clearInterval(timer);

    const user = await stack.user();
    const path = `/submissions/${await user.submit({ device: "emu" })}/events`;
    const streams = [];
    for (let i = 0; i < 3; i++)
      streams.push(
        await eventually(() =>
          user
            .on(tight)
            .stream(path)
            .catch(() => null),
        ),
      );
    await user.on(tight).refused("429 rate_limited", "GET", "/site");
    for (const stream of streams) stream.close();
    await eventually(async () => (await rawRequest(tight.url, "GET", "/healthz")).status === 200);
    await (await stack.scriptedWorker()).judge();
  });

  test("readers that never finish cannot fill the memory with large answers", async () => {
    writeFileSync(
      join(stack.folder, "share/wavejudge/web/assets/large.js"),
      Buffer.alloc(30 << 20),
    );
    const sockets = [];
    const statuses = [];
    for (let i = 0; i < 4; i++) {
      const socket = connect(server.port, "127.0.0.1");
      socket.write("GET /assets/large.js HTTP/1.1\r\nHost: x\r\n\r\n");
      await once(socket, "readable");
      statuses.push(String(socket.read(12)).slice(9));
      sockets.push(socket);
    }
    assert.deepEqual(statuses, ["200", "200", "200", "429"]);
    for (const socket of sockets) socket.destroy();
    await eventually(
      async () => (await rawRequest(server.url, "HEAD", "/assets/large.js")).status === 200,
    );
  });

  test("forwarded addresses count only from a trusted proxy", async () => {
    const logged = async (target, address) => {
      const { headers } = await anonymous
        .on(target)
        .request("GET", "/site", undefined, from(address));
      const id = headers.get("x-request-id");
      return (await eventually(() => target.log.find((entry) => entry.request_id === id))).address;
    };
    assert.equal(await logged(server, "192.0.2.1"), "127.0.0.1");
    assert.equal(await logged(strict, "192.0.2.9, 192.0.2.1, 10.1.1.1"), "192.0.2.1");
    assert.equal(await logged(strict, "2001:db8::1:2"), "2001:db8::");
    assert.equal(await logged(strict, "nonsense"), "127.0.0.1");
  });

  test("the proxy's own X-Forwarded-For counts, however much the client sent before it", async () => {
    const chosen = "X-Forwarded-For: 192.0.2.66\r\n";
    for (const sent of [chosen.repeat(150), chosen.replace(" ", ` ${"x".repeat(8000)}, `)]) {
      const { answer } = await dial(strict, getWith("/site", `${sent}x-forwarded-for: 192.0.2.7`));
      const [, id] = /X-Request-Id: (\w+)/.exec(await answer);
      const entry = await eventually(() => strict.log.find(({ request_id }) => request_id === id));
      assert.equal(entry.address, "192.0.2.7");
    }
  });

  test("registrations are limited for each address", async () => {
    const register = (username, address) =>
      anonymous
        .on(strict)
        .request("POST", "/users", { username, password: PASSWORD }, from(address));
    for (const name of ["first", "second"]) await register(name, "192.0.2.1");
    const refused = await register("third", "192.0.2.1");
    assert.ok(refused.status === 429 && Number(refused.headers.get("retry-after")) > 3000);
    assert.equal((await register("third", "192.0.2.2")).status, 201);
  });

  test("guessing a password is limited, and does not lock out the owner or a classroom", async () => {
    const signIn = async (username, password, address) =>
      (
        await anonymous
          .on(strict)
          .request("POST", "/sessions", { username, password }, from(address))
      ).status;
    for (const name of ["first", "FIRST"]) assert.equal(await signIn(name, "no", "192.0.2.3"), 401);
    assert.equal(await signIn("first", PASSWORD, "192.0.2.3"), 429);
    assert.equal(await signIn("first", PASSWORD, "192.0.2.4"), 201);
    for (let i = 0; i < 4; i++) assert.equal(await signIn("second", PASSWORD, "192.0.2.3"), 201);
    assert.equal(await signIn("third", "no", "192.0.2.3"), 401);
    assert.equal(await signIn("second", "no", "192.0.2.3"), 429);
  });

  test("behind a TLS proxy the cookie is Secure", async () => {
    const headers = { "x-forwarded-proto": "https", "x-wavejudge-csrf": "1" };
    const body = { username: "third", password: PASSWORD, cookie: true };
    const answer = await anonymous.on(strict).request("POST", "/sessions", body, headers);
    assert.match(answer.headers.get("set-cookie"), /; Secure$/);
  });

  test("submissions are limited at once and by the hour, and GPU time by the day", async () => {
    const user = (await stack.signIn("first")).on(strict);
    const card = (await stack.scriptedWorker({ devices: [CARD] })).on(strict);
    const refusal = async (device) => {
      const body = { problem: "vector-add", source: "x", device };
      return (await user.refused("429 rate_limited", "POST", "/submissions", body)).detail;
    };
    await card.claim();
    await Promise.all([user.submit(), user.submit()]);
    assert.match(await refusal("emu"), /2 submissions in the queue/);
    await card.judgeAll({ stages: { card_ns: 5e9 } });
    assert.match(await refusal("hip"), /GPU time/);
    await user.submit({ device: "emu" });
    assert.match(await refusal("emu"), /this hour/);
    await stack.sql("UPDATE rate_counters SET resets_at = now()");
    await user.submit({ device: "hip" });
  });

  test("metrics can be kept to the holder of a token", async () => {
    await anonymous.on(strict).refused("401", "GET", "/metrics");
    const text = await anonymous.on(strict).get("/metrics", { authorization: "Bearer scraper" });
    assert.match(text, /^wavejudge_stage_seconds_sum\{stage="card"\} 10\.0+$/m);
    assert.match(text, /^wavejudge_stage_seconds_bucket\{stage="card",le="5"\} 2$/m);
    for (const line of text.trim().split("\n"))
      assert.match(line, /^(# (HELP|TYPE) wavejudge_\w+ .+|wavejudge_\w+(\{.+\})? [\d.e+-]+)$/);
  });
});
