// `ruff check FILE...` and `ruff format [--check] FILE...`, on Ruff's WebAssembly build.
const { execFileSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const ruff = require("../build/ruff/node_modules/@astral-sh/ruff-wasm-nodejs");

const TOML_TO_JSON = "import json, sys, tomllib; print(json.dumps(tomllib.load(sys.stdin.buffer)))";
const input = readFileSync("ruff.toml");
const settings = JSON.parse(execFileSync("python3", ["-c", TOML_TO_JSON], { input }));
const workspace = new ruff.Workspace(settings, ruff.PositionEncoding.Utf32);

function complain(message) {
  console.error(message);
  process.exitCode = 1;
}

function check(file, source) {
  for (const { start_location: at, code, message } of workspace.check(source)) {
    complain(`${file}:${at.row}:${at.column}: ${code} ${message}`);
  }
}

function format(file, source, onlyChecks) {
  const formatted = workspace.format(source);
  if (formatted === source) return;
  if (onlyChecks) complain(`${file}: not formatted; run make format-python`);
  else writeFileSync(file, formatted);
}

const [command, ...words] = process.argv.slice(2);
for (const file of words.filter((word) => word !== "--check")) {
  const source = readFileSync(file, "utf8");
  if (command === "check") check(file, source);
  else format(file, source, words.includes("--check"));
}
