// Writes a TypeScript type for each named type of the API, and Answers["GET /path"] for each route.
// Usage: node web/api-types.mjs OPENAPI.json TYPES.d.ts

import { readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const [source, target] = process.argv.slice(2);

// An object that may have further members still gets only those that are described, so that
// reading a misspelt one does not compile. One with none described takes any.
function closed(_key, schema) {
  if (schema?.type !== "object") return schema;
  const further = schema.properties ? false : (schema.additionalProperties ?? true);
  return { ...schema, additionalProperties: further };
}

function answersOf(paths) {
  const properties = {};
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { responses }] of Object.entries(methods)) {
      const schema = (responses[200] ?? responses[201])?.content["application/json"]?.schema;
      if (schema) properties[`${method.toUpperCase()} ${path}`] = schema;
    }
  }
  const required = Object.keys(properties);
  return { type: "object", properties, required, additionalProperties: false };
}

const text = (await readFile(source, "utf8")).replaceAll("#/components/schemas/", "#/$defs/");
const { components, paths } = JSON.parse(text, closed);
const $defs = { ...components.schemas, Answers: answersOf(paths) };
const anyOf = Object.keys($defs).map((name) => ({ $ref: `#/$defs/${name}` }));
const types = await compile({ anyOf, $defs }, "AnyApiType", {
  bannerComment: "// Made from openapi.json by web/api-types.mjs.",
  ignoreMinAndMaxItems: true,
});
await writeFile(target, types);
