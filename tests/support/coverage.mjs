// Fails unless each route in openapi.json gave some test a good answer, which was held to it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
const notes = readdirSync(folder).flatMap((name) =>
  readFileSync(join(folder, name), "utf8").trim().split("\n"),
);
const routes = (kind) =>
  new Set(notes.filter((note) => note.startsWith(kind)).map((note) => note.split(" ")[1]));
const answered = routes("answered");
const missing = [...routes("described")].filter((route) => !answered.has(route));
console.log(`${answered.size} routes gave a good answer that fits openapi.json`);
for (const route of missing) console.log(`no test gets a good answer from ${route}`);
process.exitCode = missing.length > 0 || answered.size === 0 ? 1 : 0;
