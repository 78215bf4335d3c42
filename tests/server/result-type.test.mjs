// The form of results. Other tests script theirs, so the real judge's are held to openapi.json here.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Contract } from "../support/contract.mjs";
import { ROOT, startStack } from "../support/stack.mjs";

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

test("a held time's coded reason changes with its text", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const [user, admin] = [await stack.user(), await stack.admin()];
  const worker = await stack.scriptedWorker();
  const reasonAfter = async (release) => {
    const id = await user.submit({ device: "emu" });
    await worker.judge({ held: true, unranked_reason_code: "stale" });
    await admin.post(`/admin/held/${id}`, { release });
    return (await user.get(`/submissions/${id}`)).unranked_reason_code;
  };
  assert.equal(await reasonAfter(false), "time_rejected_by_admin");
  assert.equal(await reasonAfter(true), undefined);
});
