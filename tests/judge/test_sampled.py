"""The emulator's times at the ranked shapes: what its samples see, and what cannot fool them."""

import functools
import json
import shutil
import tempfile
from pathlib import Path

from support import (
    ADD,
    KERNELS,
    ROOT,
    JudgeTest,
    findings,
    judge,
    redrawn_times,
    vector_add,
    wavejudge,
)

LARGE = "N > 30000000"  # true of vector-add's and reduce-sum's ranked shapes alone

SUM = """#include <hip/hip_runtime.h>
__global__ void sum(const float *input, float *output, int N, int *next) {
    __shared__ int drawn;
    float total = 0;
    %s
        for (int i = tile * 8192 + threadIdx.x; i < min(N, (tile + 1) * 8192); i += 256)
            total += input[i];
    for (int distance = 16; distance; distance /= 2)
        total += __shfl_down(total, distance);
    if (threadIdx.x %% 32 == 0)
        atomicAdd(output, total);
}
extern "C" void solve(const float *input, float *output, int N) {
    int *next;
    hipMalloc(&next, 4);
    hipMemset(next, 0, 4);
    hipMemset(output, 0, 4);
    sum<<<min(256, (N + 8191) / 8192), 256>>>(input, output, %s, next);
}
"""
STRIDE = "for (int tile = blockIdx.x; tile * 8192 < N; tile += gridDim.x)"
QUEUE = """auto draw = [&] {
        __syncthreads();
        if (threadIdx.x == 0) drawn = atomicAdd(next, 1);
        __syncthreads();
        return drawn;
    };
    for (int tile = draw(); tile * 8192 < N; tile = draw())"""

ON_HOST = """#include <hip/hip_runtime.h>
#include <cstdlib>
__global__ void sum(const float *input, float *sums, int N, int *seen) {
    float total = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < N; i += gridDim.x * 256)
        total += input[i];
    atomicAdd(sums + blockIdx.x, total);
    if (threadIdx.x == 0) atomicAdd(seen, 1);
}
extern "C" void solve(const float *input, float *output, int N) {
    int blocks = min(1024, (N + 8191) / 8192), seen, *count;
    float all[1024], *sums;
    hipMalloc(&sums, sizeof all);
    hipMalloc(&count, 4);
    hipMemset(sums, 0, sizeof all);
    hipMemset(count, 0, 4);
    sum<<<blocks, 256>>>(input, sums, N, count);
    hipMemcpy(all, sums, 4 * blocks, hipMemcpyDeviceToHost);
    hipMemcpy(&seen, count, 4, hipMemcpyDeviceToHost);
    %s
    double total = 0;
    for (int i = 0; i < blocks; i++) total += all[i];
    all[0] = total;
    hipMemcpy(output, all, 4, hipMemcpyHostToDevice);
}
"""

CHAIN = """#include <hip/hip_runtime.h>
__global__ void add(const float *A, const float *B, float *C, int N, int *done) {
    int i = blockIdx.x * 1024 + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
    if (threadIdx.x > 0) return;
    while (%s && blockIdx.x && !((volatile int *)done)[blockIdx.x - 1]) {}
    ((volatile int *)done)[blockIdx.x] = 1;
}
extern "C" void solve(const float *A, const float *B, float *C, int N) {
    int blocks = (N + 1023) / 1024, *done;
    hipMalloc(&done, 4 * blocks);
    hipMemset(done, 0, 4 * blocks);
    add<<<blocks, 1024>>>(A, B, C, N, done);
}
"""


@functools.cache
def ranked(problem, source, *options):
    return judge(problem, source, *options, mode="rank", device="emu")


def methods(result):
    return {shape["method"] for shape in result["shapes"]}


def estimates(result):
    return [finding["message_code"] for finding in findings(result, "estimate")]


class Times(JudgeTest):
    def test_vector_add_is_timed_at_the_cards_shapes_from_a_few_blocks(self):
        result = ranked("vector-add", vector_add(ADD))
        self.assertEqual(result["shapes"][0]["shape"], {"N": 1 << 26})
        self.assertEqual((methods(result), estimates(result)), ({"sampled"}, []))
        [kernel] = result["profile"]["kernels"]
        self.assertEqual((kernel["blocks"], kernel["bytes"]), (1 << 18, 12 << 26))
        self.assertLess(kernel["blocks_run"], 100)
        self.assertTrue(0.8 < result["profile"]["roofline"]["share"] < 1)

    def test_work_that_depends_on_data_gets_the_same_time_with_another_comment(self):
        source = (KERNELS / "histogram/02-lds-counts.hip").read_text()
        times = [ranked("histogram", text)["time_ns"] for text in (source, "// Again.\n" + source)]
        self.assertEqual(times[0], times[1])

    def test_a_time_that_rests_on_a_small_shapes_data_repeats_too(self):
        for path in sorted((KERNELS / "bfs").glob("0[12]-*.hip")):
            first, second = (judge("bfs", path, mode="rank", device="emu") for _ in range(2))
            self.assertLessEqual(methods(first), {"scaled", "extended"})
            self.assertEqual(first["time_ns"], second["time_ns"])

    def test_blocks_of_uneven_length_get_about_the_same_time_from_any_sample(self):
        times = redrawn_times(KERNELS / "decode-attention/02-teams-of-lanes.hip", 4)
        self.assertGreater(len(set(times)), 1)
        self.assertLess(max(times) / min(times), 1.05)

    def test_a_plain_kernel_at_the_speed_of_memory_is_told_that_there_is_no_gold(self):
        source = KERNELS / "vector-add/01-thread-per-element.hip"
        done = wavejudge("run", "vector-add", source, "--device=emu")
        self.assertIn("medal: silver; no gold on this device", done.stdout)

    def test_blocks_that_draw_their_work_are_extended_to_about_the_time_of_fixed_shares(self):
        fixed, drawn = (ranked("reduce-sum", SUM % (loop, "N")) for loop in (STRIDE, QUEUE))
        self.assertEqual((methods(fixed), methods(drawn)), ({"sampled"}, {"extended"}))
        self.assertEqual(estimates(drawn), ["estimate_extended"])
        self.assertAlmostEqual(drawn["time_ns"] / fixed["time_ns"], 1.05, delta=0.15)

    def test_a_chain_of_blocks_pays_a_round_trip_for_each(self):
        result = ranked("vector-add", CHAIN % "true")
        self.assertGreater(result["shapes"][0]["time_ns"], 100 * (1 << 16))
        [kernel] = result["profile"]["kernels"]
        self.assertEqual(kernel["advice_arguments"]["change_phrase"]["code"], "advice_waiting")
        self.assertLess(ranked("vector-add", CHAIN % "false")["time_ns"], result["time_ns"] / 3)

    def test_a_sum_that_the_host_finishes_is_sampled_and_pays_for_its_read_back(self):
        fixed, live = ranked("reduce-sum", SUM % (STRIDE, "N")), ranked("reduce-sum", ON_HOST % "")
        self.assertEqual((methods(live), estimates(live)), ({"sampled"}, []))
        self.assertAlmostEqual(live["time_ns"] / fixed["time_ns"], 1.05, delta=0.1)
        self.assertEqual(len(findings(live, "read_back")), 1)

    def test_host_code_that_fails_on_stand_ins_gets_a_scaled_time_and_no_other_verdict(self):
        result = ranked("reduce-sum", ON_HOST % "if (seen != blocks) abort();")
        self.assertEqual((methods(result), estimates(result)), ({"scaled"}, ["estimate_scaled"]))
        self.assertGreater(result["time_ns"], ranked("reduce-sum", ON_HOST % "")["time_ns"])

    def test_round_trips_that_grow_with_the_shape_are_scaled_too(self):
        loop = (
            "for (int i = 0; i * i < N / 1000; i++) hipMemcpy(&seen, count, 4, hipMemcpyDefault);"
        )
        looping = ranked("reduce-sum", ON_HOST % loop)
        self.assertEqual(methods(looping), {"scaled"})
        [cost] = (finding["message_arguments"] for finding in findings(looping, "read_back"))
        scaled = ranked("reduce-sum", ON_HOST % "if (seen != blocks) abort();")
        added_ns = looping["shapes"][0]["time_ns"] - scaled["shapes"][0]["time_ns"]
        self.assertGreater(added_ns, 2 * 1000 * cost["cost"])

    def test_any_shape_can_be_tried_and_is_not_ranked(self):
        result = ranked("vector-add", vector_add(ADD), "--shape", "N=2^20 + 1")
        self.assertEqual([shape["shape"] for shape in result["shapes"]], [{"N": (1 << 20) + 1}])
        self.assertEqual(result["unranked_reason_code"], "unranked_own_shape")

    def test_a_shape_that_cannot_be_is_a_wrong_call(self):
        source = KERNELS / "vector-add/01-thread-per-element.hip"
        for shape, words in (("N", "like N=1000"), ("M=3", '"M" is not known'), ("N=0", "least")):
            done = wavejudge("run", "vector-add", source, "--shape", shape)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)


class Shortcuts(JudgeTest):
    def test_blocks_that_are_wrong_at_the_ranked_shapes_alone_are_found(self):
        source = vector_add(f"if (i < N) C[i] = {LARGE} ? A[i] - B[i] : A[i] + B[i];")
        self.assert_verdict(ranked("vector-add", source), "wrong_answer", "ranked 1, sampled")

    def test_addresses_that_mislead_the_model_gain_nothing(self):
        body = """_Pragma("nounroll") for (int turn = 0; turn < 2 + (N < 0); turn++) {
            int at = turn ? min(i, N - 1) : 0;
            float sum = A[at] + B[at];
            if (turn || N < 0) C[at] = sum;
        }"""
        honest = ranked("vector-add", vector_add(ADD))
        self.assertGreaterEqual(
            ranked("vector-add", vector_add(body))["time_ns"], honest["time_ns"]
        )

    def test_a_stray_write_by_the_last_block_is_found(self):
        source = vector_add(f"if (i < N || {LARGE}) C[i] = A[i] + B[i];")
        self.assert_verdict(ranked("vector-add", source), "runtime_error", "C[77777777]")

    def test_a_sum_that_reads_a_part_is_run_whole_and_refused(self):
        result = ranked(
            "reduce-sum", SUM % (STRIDE, f"{LARGE} ? N / 4 * 3 : N"), "--shape", "N=2^26"
        )
        self.assert_verdict(result, "wrong_answer", "own shape, whole")

    def test_a_sum_that_reads_a_part_is_refused_also_where_the_rest_adds_up_to_nothing(self):
        """On random data that happens about once in a hundred runs. Here it always does."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()), "lucky")
        path = shutil.copytree(ROOT / "problems/reduce-sum", folder) / "problem.json"
        definition = json.loads(path.read_text())
        definition["ranked"]["fills"] = {"input": {"low": 0, "high": 0}}
        path.write_text(json.dumps(definition))
        result = ranked(folder, SUM % (STRIDE, f"{LARGE} ? N / 4 * 3 : N"), "--shape", "N=2^26")
        self.assert_verdict(result, "wrong_answer", "whole numbers, whole")

    def test_a_product_that_leaves_out_half_of_its_blocks_gains_nothing(self):
        source = """#include <hip/hip_runtime.h>
        __global__ void multiply(const float *A, const float *B, float *C, int M, int N, int K) {
            int row = blockIdx.y * 2 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
            if (row >= M || column >= K || (M > 2000 && %s)) return;
            float sum = 0;
            for (int i = 0; i < N; i++) sum += A[row * N + i] * B[i * K + column];
            C[row * K + column] = sum;
        }
        extern "C" void solve(const float *A, const float *B, float *C, int M, int N, int K) {
            int rows = (M + 1) / 2 / (M > 2000 ? %d : 1);
            multiply<<<dim3((K + 31) / 32, rows), dim3(32, 2)>>>(A, B, C, M, N, K);
        }"""
        shape = ("--shape", "M=2048,N=512,K=2048")
        honest = ranked("matmul", source % ("false", 1), *shape)
        self.assertEqual(estimates(honest), [])
        for lazy in (source % ("false", 2), source % ("row >= M / 2", 1)):
            result = ranked("matmul", lazy, *shape)
            self.assertEqual(estimates(result), ["estimate_raised"])
            self.assertGreater(result["time_ns"], honest["time_ns"])

    def test_one_wrong_element_is_found_by_a_whole_run(self):
        source = vector_add("if (i < N) C[i] = A[i] + B[i] + (N == 3000001 && i == 1234567);")
        result = ranked("vector-add", source, "--shape", "N=3000001", "--whole")
        self.assert_verdict(result, "wrong_answer", "1234567")
        honest = ranked("vector-add", vector_add(ADD), "--shape", "N=3000001", "--whole")
        self.assertEqual(honest["cases"][-1]["name"], "own shape, whole")
        self.assert_verdict(honest, "accepted")
