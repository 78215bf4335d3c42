// The other tests here script their results. These hold the real judge's to openapi.json, from
// which the web app's types are made.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Contract } from "../support/contract.mjs";
import { ROOT } from "../support/stack.mjs";

const contract = new Contract(JSON.parse(readFileSync(join(ROOT, "build/api/openapi.json"))));

function judge(problem, kernel, mode) {
  const args = ["run", problem, join(ROOT, kernel), "--mode", mode, "--device", "emu", "--json"];
  const result = JSON.parse(spawnSync(join(ROOT, "build/bin/wavejudge"), args).stdout);
  contract.assertType("ResultDetail", result);
  return result;
}

test("a ranked result, with its profile and findings, is as described", () => {
  const { profile, findings } = judge(
    "transpose",
    "kernels/transpose/01-thread-per-element.hip",
    "rank",
  );
  assert.ok(profile.roofline && findings.length > 0);
  assert.ok(profile.kernels[0].lines.length > 0 && profile.kernels[0].disassembly.length > 0);
});

test("a wrong answer, with its map and the sample's values, is as described", () => {
  const [wrong] = judge("relu", "kernels/leaky-relu/01-thread-per-element.hip", "sample").cases;
  assert.ok(wrong.map && wrong.inputs && wrong.outputs);
});
