// A lean caller: connections are kept, and answers are not held to openapi.json.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";

const agent = new http.Agent({ keepAlive: true });

/** Resolves with {body, milliseconds}. A call with a body is a POST. */
export async function call(server, token, path, body) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const options = { agent, headers, method: body ? "POST" : "GET" };
  const started = performance.now();
  const request = http.request(`${server.url}/api/v1${path}`, options).end(JSON.stringify(body));
  const [response] = await once(request, "response");
  const chunks = [];
  for await (const chunk of response) chunks.push(chunk);
  const milliseconds = performance.now() - started;
  const text = Buffer.concat(chunks).toString();
  assert.ok(response.statusCode < 300, `${path}: ${text}`);
  return { body: JSON.parse(text), milliseconds };
}

export function hangUp() {
  agent.destroy();
}
