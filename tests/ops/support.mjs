// What the tests of the client, the worker and the deployment share.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../support/stack.mjs";

export const WAVEJUDGE = join(ROOT, "build/bin/wavejudge");
export const BACKUP = join(ROOT, "deploy/backup.sh");

export function readSource(path) {
  return readFileSync(join(ROOT, path), "utf8");
}

const VECTOR_ADD = readSource("kernels/vector-add/01-thread-per-element.hip");
let sources = 0;

/** Sources for vector-add, by the verdict that they get. No two are the same text. */
export function sourceFor(verdict) {
  const texts = {
    accepted: VECTOR_ADD,
    wrong_answer: VECTOR_ADD.replace("] + B[", "] - B["),
    compile_error: `${VECTOR_ADD}\nint broken = ;`,
    time_limit: `extern "C" void solve(const float *, const float *, float *, int) {
      for (volatile int spins = 1; spins;) {}
    }`,
  };
  return `${texts[verdict]}\n// ${++sources}\n`;
}

/** Starts a program. `stdout` and `stderr` grow as it runs, and `done` adds `code`. */
export function start(program, args, { input = "", env = {}, ...options } = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, ...options });
  const running = { child, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      running[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  running.done = once(child, "close").then(([code]) => Object.assign(running, { code }));
  return running;
}

export function run(program, args, options) {
  return start(program, args, options).done;
}

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Lets a new cache use the precompiled headers of the usual one, which take seconds to make. */
export function lendToolchains(cache) {
  const { WAVEJUDGE_CACHE, XDG_CACHE_HOME } = process.env;
  const usual = WAVEJUDGE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "wavejudge");
  mkdirSync(join(usual, "toolchains"), { recursive: true, mode: 0o700 });
  symlinkSync(join(usual, "toolchains"), join(cache, "toolchains"));
}

/** Starts a server where `old`, which has ended, was. */
export function replaceServer(stack, old) {
  return stack.startServer(["--listen", `127.0.0.1:${old.port}`]);
}

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed) {
  let state = (Math.imul(seed, 0x9e3779b1) >>> 0) % 2147483646 || 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Each row count is 0 in a database that has lost nothing and holds no half of anything. */
const BROKEN_ROWS = `
  SELECT 'submissions without a judging', count(*) FROM submissions s
    WHERE NOT EXISTS (SELECT FROM judgings WHERE submission_id = s.id)
  UNION ALL SELECT 'judgings neither done nor queued', count(*) FROM judgings j
    WHERE (verdict IS NULL) <> EXISTS (SELECT FROM jobs WHERE id = j.id)
  UNION ALL SELECT 'verdicts that are not effective', count(*) FROM judgings j
    JOIN submissions s ON s.id = j.submission_id
    WHERE (verdict IS NOT NULL) <> (s.judging_id IS NOT DISTINCT FROM j.id)
  UNION ALL SELECT 'boards that differ from the judgings', count(*)
    FROM (SELECT DISTINCT user_id, problem_id FROM submissions) pairs
    WHERE refresh_standing(user_id, problem_id)`;

export async function brokenRows(stack) {
  return (await stack.sql(BROKEN_ROWS)).split("\n").filter((line) => !line.endsWith("|0"));
}
