// Holds answers to openapi.json. An object there that does not say that it has further members is
// taken as closed, so that a field which nobody described fails too.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (schema === null || typeof schema !== "object") return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, part]) => [key, closed(part)]));
  if (typeof copy.$ref === "string") copy.$ref = copy.$ref.replace(/^#/, "api#");
  if (copy.type === "object" && copy.properties) copy.additionalProperties ??= false;
  return copy;
}

export class Contract {
  #ajv = addFormats(new Ajv({ strict: false, validateSchema: false, code: { optimize: false } }));
  #covered = new Set();

  constructor(document) {
    const { components, paths } = closed(document);
    this.#ajv.addSchema({ components }, "api");
    this.document = document;
    this.errorResponse = components.responses.Error;
    this.operations = Object.entries(paths).flatMap(([template, methods]) =>
      Object.entries(methods).map(([method, operation]) => {
        const path = (operation.servers ? "" : "/api/v1") + template;
        const pattern = new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`);
        return { ...operation, method: method.toUpperCase(), template, path, pattern };
      }),
    );
  }

  #assertFits(schema, value, what) {
    const validate = this.#ajv.compile(schema);
    if (validate(value)) return;
    const reasons = validate.errors.map(
      (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
    assert.fail(`${what} breaks openapi.json: ${reasons.join("; ")}`);
  }

  assertType(name, value) {
    this.#assertFits(this.#ajv.getSchema(`api#/components/schemas/${name}`).schema, value, name);
  }

  check(method, path, { status, headers, body }) {
    const what = `${method} ${path} -> ${status}`;
    const operation = this.operations.find(
      (each) => each.method === method && each.pattern.test(path.split("?")[0]),
    );
    if (status < 400) assert.ok(operation, `${what} is not in openapi.json`);
    const response = status < 400 ? operation.responses[status] : this.errorResponse;
    assert.ok(response, `${what}: openapi.json does not list this status`);
    const type = headers.get("content-type")?.split(";")[0];
    const types = Object.keys(response.content);
    assert.ok(type ? types.includes(type) : types.length === 0, `${what} has the type ${type}`);
    if (response.content[type]?.schema) this.#assertFits(response.content[type].schema, body, what);
    if (status < 400) this.#cover(operation);
  }

  // tests/support/coverage.mjs reads these notes when all the test files have run.
  #cover({ operationId }) {
    const folder = process.env.WAVEJUDGE_TEST_COVERAGE;
    if (!folder || this.#covered.has(operationId)) return;
    if (this.#covered.size === 0) {
      const all = this.operations.map((each) => `described ${each.operationId}\n`);
      appendFileSync(join(folder, `${process.pid}`), all.join(""));
    }
    this.#covered.add(operationId);
    appendFileSync(join(folder, `${process.pid}`), `answered ${operationId}\n`);
  }
}
