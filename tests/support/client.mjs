// An API client for tests. Every answer is held to openapi.json.
import assert from "node:assert/strict";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const ROOT_PATHS = ["/healthz", "/readyz", "/metrics"];

/** Polls until `probe` gives something truthy, and returns that. */
export async function eventually(probe, what = String(probe), seconds = 180) {
  const deadline = Date.now() + seconds * 1000;
  for (let pause = 10; ; pause = Math.min(2 * pause, 200)) {
    const value = await probe();
    if (value) return value;
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(pause);
  }
}

/** Sends the path exactly as it is written. Resolves with the answer's head. */
function open(url, method, path, headers, body) {
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, path, headers, agent: false }, resolve);
    request.on("error", reject).end(body);
  });
}

function headOf(response) {
  const entries = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return { status: response.statusCode, headers: new Headers(entries) };
}

/** Of a live stream, which may never end, it reads only the head. */
async function read(response) {
  const chunks = [];
  if (response.headers["content-type"] === "text/event-stream") response.destroy();
  else for await (const chunk of response) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  const text = bytes.toString();
  const isJson = text && /^application\/(problem\+)?json/.test(response.headers["content-type"]);
  return { ...headOf(response), bytes, text, body: isJson ? JSON.parse(text) : text };
}

/** One request to any path, with no check: {status, headers, bytes, text, body}. */
export async function rawRequest(url, method, path, { headers = {}, body } = {}) {
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  return read(await open(url, method, path, { ...length, ...headers }, body));
}

async function* eventsOf(response) {
  let pending = "";
  for await (const chunk of response.setEncoding("utf8")) {
    const blocks = (pending + chunk).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = /^event: (.*)\ndata: ([^\n]*)$/.exec(block) ?? [];
      if (event) yield { event, data: JSON.parse(data) };
    }
  }
}

/** Paths are under /api/v1. get, post and the like return the body, and fail on an error. */
export class Client {
  constructor(server, token, more = {}) {
    Object.assign(this, { server, token, headers: {} }, more);
  }

  /** The same caller, on another server. */
  on(server) {
    return Object.assign(new this.constructor(), this, { server });
  }

  #headers(more) {
    const authorization = this.token ? { authorization: `Bearer ${this.token}` } : {};
    return { ...authorization, ...this.headers, ...more };
  }

  /** Any status is returned. A body that is a string or a Buffer is sent as it is. */
  async request(method, path, body, headers = {}) {
    const whole = ROOT_PATHS.includes(path) ? path : `/api/v1${path}`;
    const isRaw = typeof body === "string" || Buffer.isBuffer(body);
    const answer = await rawRequest(this.server.url, method, whole, {
      headers: this.#headers(headers),
      body: isRaw ? body : JSON.stringify(body),
    });
    this.server.contract.check(method, whole, answer);
    return answer;
  }

  async #expectSuccess(method, path, body, headers) {
    const answer = await this.request(method, path, body, headers);
    assert.ok(answer.status < 400, `${method} ${path} -> ${answer.status} ${answer.text}`);
    return answer.body;
  }

  get(path, headers) {
    return this.#expectSuccess("GET", path, undefined, headers);
  }

  post(path, body, headers) {
    return this.#expectSuccess("POST", path, body, headers);
  }

  put(path, body, headers) {
    return this.#expectSuccess("PUT", path, body, headers);
  }

  patch(path, body, headers) {
    return this.#expectSuccess("PATCH", path, body, headers);
  }

  delete(path, body, headers) {
    return this.#expectSuccess("DELETE", path, body, headers);
  }

  /** Expects an error, written as "404" or "404 not_found", and returns its document. */
  async refused(expected, method, path, body, headers) {
    const answer = await this.request(method, path, body, headers);
    const got = `${answer.status} ${answer.body.code}`;
    assert.ok(`${got} `.startsWith(`${expected} `), `${method} ${path} -> ${got}: ${answer.text}`);
    return answer.body;
  }

  /** A live stream. next() gives {event, data}, or undefined at its end; until(test) skips. */
  async stream(path) {
    const response = await open(this.server.url, "GET", `/api/v1${path}`, this.#headers());
    if (response.statusCode !== 200) assert.fail(`GET ${path} -> ${(await read(response)).text}`);
    this.server.contract.check("GET", `/api/v1${path}`, headOf(response));
    const events = eventsOf(response.on("error", () => {}));
    const next = async () => (await events.next()).value;
    const until = async (test) => {
      for (let event = await next(); event; event = await next()) if (test(event)) return event;
      assert.fail(`${path} ended before ${test}`);
    };
    return { next, until, close: () => response.destroy() };
  }

  /** Submits, and returns the id. Each call has a source of its own unless one is given. */
  async submit(fields = {}) {
    const source = `// ${Math.random()}\nextern "C" void solve() {}\n`;
    return (await this.post("/submissions", { problem: "vector-add", source, ...fields })).id;
  }

  /** Waits for a submission's verdict, and returns the submission. */
  async judged(id) {
    const stream = await this.stream(`/submissions/${id}/events`);
    const { data } = await stream.until(({ event }) => event === "done");
    this.server.contract.assertType("Submission", data);
    return data;
  }
}
