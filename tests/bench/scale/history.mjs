// A site's past, made in SQL, and one more submission, made through the API.
import { readSource, sourceFor } from "../../ops/support.mjs";
import { EMULATOR, resultFor } from "../../support/stack.mjs";
import { call } from "./caller.mjs";

export const ADVERT = {
  name: "bench",
  harness_version: 1,
  languages: ["hip"],
  devices: [EMULATOR],
};

/** See history.sql. */
export function addHistory(stack, { database = "postgres", users, first = 1, last }) {
  const variables = Object.entries({ users, first, last }).map((pair) => `\\set ${pair.join(" ")}`);
  const script = readSource("tests/bench/scale/history.sql");
  return stack.sql([`\\connect ${database}`, ...variables, script].join("\n"));
}

export function submit(server, token) {
  const body = { problem: "vector-add", source: sourceFor("accepted") };
  return call(server, token, "/submissions", body);
}

/** One submission from start to end. Gives the milliseconds of each step. */
export async function judgeOne(server, worker, token, time_ns = 1_000_000) {
  const submitted = await submit(server, token);
  const claimed = await call(server, worker.token, "/worker/claim", worker.advert);
  const { job } = claimed.body;
  const report = { attempt: job?.attempt, result: job && resultFor(job, { time_ns }) };
  const reported =
    job && (await call(server, worker.token, `/worker/jobs/${job.id}/result`, report));
  return { id: submitted.body.id, submitted, claimed, reported };
}
