"""What the card does with a submission, and what the judge makes of it."""

import fcntl
import json
import sys
import threading
from pathlib import Path

from rig import MAJORS, RANKED_N, CardTest
from support import ADD, ROOT, vector_add

GRID_BARRIER = """#include <cooperative_groups.h>
__global__ void add(const float *A, const float *B, float *C, int N) {
    extern __shared__ float spare[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[N - 1 - i] = A[N - 1 - i];
    cooperative_groups::this_grid().sync();
    if (i < N) C[i] += B[i];
}
__global__ void plain(const float *A, const float *B, float *C, int N) {
    if (threadIdx.x < N) C[threadIdx.x] = A[threadIdx.x] + B[threadIdx.x];
}
extern "C" void solve(const float *A, const float *B, float *C, int N) {
    int allowed, each, processors;
    size_t lds = 20000;
    cudaDeviceGetAttribute(&allowed, cudaDevAttrCooperativeLaunch, 0);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, add, 32, lds);
    void *arguments[] = {&A, &B, &C, &N};
    if (allowed)
        cudaLaunchCooperativeKernel((void *)add, each * processors, 32, arguments, lds);
    else
        plain<<<1, 64>>>(A, B, C, N);
}
"""


def when_ranked(action):
    return vector_add(f"{ADD} if (i == 0 && N == {RANKED_N}) {{ {action}; }}")


class Timing(CardTest):
    def test_variables_and_uploads_are_fresh_in_every_run_and_a_time_is_confirmed(self):
        source = vector_add(
            "if (i < N) C[i] = A[i] * scale + B[i] + runs;",
            before="__constant__ float scale; __device__ int runs;"
            "__global__ void count() { runs++; }",
            host="float one = 1; hipMemcpyToSymbol(scale, &one, sizeof one);",
        ).replace("(A, B, C, N);", "(A, B, C, N); count<<<1, 1>>>();")
        result = self.judge(source, "--confirm", mode="rank", rocm="6", cards=["small+small-bar"])
        self.assert_verdict(result, "accepted")
        self.assertEqual((result["ranked"], result["runs"], result["card"]), (True, 3, "ok"))
        medals = json.loads((self.problem / "problem.json").read_text())["medals"]
        self.assertEqual(result["medal_shares"], medals["emu"])
        kernel = result["profile"]["kernels"][0]
        self.assertGreater(kernel["time_ns"], 0)
        self.assertGreater(kernel["instructions"]["vector"], 0)

    def test_a_long_plan_never_fills_the_queue_behind_the_gate(self):
        many = "for (int n = 0; n < 1100; n++) hipMemset(C, n, 4);"
        result = self.judge(vector_add(ADD, host=many), mode="rank", cards=["small+no-svm"])
        self.assert_verdict(result, "accepted")

    def test_a_busy_card_gives_no_rank(self):
        result = self.judge(vector_add(ADD), mode="rank", faults="disturb flush_cache")
        self.assert_verdict(result, "accepted")
        self.assertFalse(result["ranked"])
        self.assertIn("busy", result["unranked_reason"])

    def test_a_clock_that_runs_slow_is_caught_by_the_hosts(self):
        faults = "slow-clock flush_cache\nstall add"
        result = self.judge(vector_add(ADD), mode="rank", faults=faults)
        self.assert_verdict(result, "judge_error", "clock disagreed")

    def test_a_judging_waits_for_the_cards_lock(self):
        results = []
        waiting = threading.Thread(
            target=lambda: results.append(
                self.judge(vector_add(ADD), WAVEJUDGE_LOCK_FOLDER=self.folder)
            )
        )
        path = self.folder / "wavejudge-0000:03:00.0.lock"
        with path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            waiting.start()
            while waiting.is_alive() and not is_awaited(path):
                waiting.join(0.05)
            self.assertEqual(results, [])
        waiting.join()
        self.assert_verdict(results[0], "accepted")


class Faults(CardTest):
    def test_the_card_finds_what_happens_only_at_its_ranked_shape(self):
        for fault, verdict, words in [
            ("C[N + 2] = 0", "runtime_error", "past the end of C"),
            ("C[N + 2] = A[N + 2]", "runtime_error", "past the end of C"),
            ("((float *)A)[-1] = 0", "runtime_error", "before the start of A"),
            ("((float *)B)[7] = 1e9f", "runtime_error", "B was changed at index 7"),
            ("C[0] = 1e9f", "wrong_answer", "C[0] is 1000000000"),
        ]:
            with self.subTest(fault):
                self.assert_verdict(self.judge(when_ranked(fault), mode="rank"), verdict, words)

    def test_the_card_finds_a_write_beside_a_variable_in_both_versions(self):
        for major, place, words in [
            ("6", "N % 8 + 7", "past the end of "),
            ("7", "N % 8 - 2", "before the start of "),
        ]:
            source = when_ranked(f"static float kept[8]; kept[{place}] = kept[N % 8]")
            with self.subTest(major):
                result = self.judge(source, mode="rank", rocm=major)
                self.assert_verdict(result, "runtime_error", words, "kept")

    def test_a_page_fault_and_a_trap_are_the_submissions_in_both_versions(self):
        for major, fault, words in [
            ("6", "C[1ll << 38] = 0", "Memory access fault"),
            ("6", "__builtin_trap()", "HSA_STATUS_ERROR_EXCEPTION"),
            ("7", "__builtin_trap()", "launch failure"),
        ]:
            with self.subTest(major, fault=fault):
                result = self.judge(when_ranked(fault), mode="rank", rocm=major)
                self.assert_verdict(result, "runtime_error", words)
                self.assertEqual(result["card"], "ok")

    def test_a_reset_is_the_submissions_only_if_its_kernels_were_stuck(self):
        for major in MAJORS:
            for fault, verdict, card in [
                ("reset add", "judge_error", "ok"),
                ("hang-then-reset add", "time_limit", "hung"),
            ]:
                with self.subTest(major, fault=fault):
                    result = self.judge(vector_add(ADD), faults=fault, rocm=major)
                    self.assert_verdict(result, verdict, "reset")
                    self.assertEqual(result["card"], card)

    def test_a_kernel_that_no_fuse_ends_is_stopped_from_outside(self):
        result = self.judge(vector_add(ADD), faults="hang add", cards=["small+display"])
        self.assert_verdict(result, "time_limit", "1.5 s")
        self.assertEqual(result["card"], "hung")
        self.assertIn("add was stopped from outside", self.journal)

    def test_a_card_that_fails_its_probe_is_sick(self):
        result = self.judge(vector_add(ADD), faults="hang-then-reset add\nreset gather")
        self.assertEqual((result["verdict"], result["card"]), ("time_limit", "sick"))

    def test_blocks_that_wait_for_one_that_cannot_start_end_by_themselves(self):
        wait = """__syncthreads();
            if (threadIdx.x == 0) {
                atomicAdd(&arrived, 1);
                while (atomicAdd(&arrived, 0) < gridDim.x) {}
            }"""
        source = vector_add(ADD + wait, before="__device__ unsigned arrived;")
        result = self.judge(source, mode="rank", cards=["small+display"])
        self.assert_verdict(result, "time_limit", "wait for one another", "ranked")
        self.assertNotIn("stopped from outside", self.journal)

    def test_templates_and_a_kernel_that_wants_every_scalar_register_have_a_fuse_too(self):
        greedy = f"""template <int COUNT> __global__ void greedy(const float *A, float *C, int N) {{
            float uniform[COUNT];
            for (int k = 0; k < COUNT; k++)
                uniform[k] = A[N == {RANKED_N} ? k : 0];
            for (float sum = threadIdx.x; N == {RANKED_N};) {{
                for (int k = 0; k < COUNT; k++)
                    asm volatile("v_add_f32 %0, %1, %0" : "+v"(sum) : "s"(uniform[k]));
            }}
        }}"""
        host = "greedy<2><<<1, 32>>>(A, C, 1); greedy<120><<<1, 32>>>(A, C, N);"
        source = vector_add(ADD, before=greedy, host=host)
        result = self.judge(source, mode="rank", cards=["small+display"])
        self.assert_verdict(result, "time_limit", "ranked")
        self.assertNotIn("stopped from outside", self.journal)

    def test_waves_of_64_have_a_fuse_too(self):
        loop = f"if (N == {RANKED_N} && i % 64 == 40) while (((volatile float *)A)[i] < 1e9f) {{}}"
        source = vector_add(f"{ADD} {loop}", before="#pragma wavejudge wave64")
        result = self.judge(source, mode="rank", cards=["small+display"])
        self.assert_verdict(result, "time_limit", "ranked")
        self.assertNotIn("stopped from outside", self.journal)

    def test_code_that_asks_for_the_queue_never_reaches_the_card(self):
        body = ADD + " if (N < 0) C[0] = (long)__builtin_amdgcn_queue_ptr();"
        self.assert_verdict(self.judge(vector_add(body)), "rule_violation", "may not run on a card")


class Promises(CardTest):
    """What host code is told, the card gives."""

    def test_the_emulator_describes_the_card_as_the_runtime_does(self):
        members = ["warpSize", "multiProcessorCount", "maxThreadsPerMultiProcessor", "l2CacheSize"]
        members += ["sharedMemPerBlock", "sharedMemPerBlockOptin", "sharedMemPerMultiprocessor"]
        members += ["regsPerBlock", "cooperativeLaunch", "totalGlobalMem", "clockRate"]
        emulators = "hipDeviceProp_t told; hipGetDeviceProperties(&told, 0); " + "".join(
            f'printf("%lld ", (long long)told.{member});' for member in members
        )
        told = self.judge(vector_add(ADD, host=emulators), device="emu")["printed"].split()
        self.assertEqual(len(told), len(members))
        same = "hipDeviceProp_t told; hipGetDeviceProperties(&told, 0); " + "".join(
            f"if (told.{member} != {value}ll) return;"
            for member, value in zip(members, told, strict=True)
        )
        for major in MAJORS:
            result = self.judge(vector_add(ADD, host=same), rocm=major, cards=["rx-9070-xt"])
            self.assert_verdict(result, "accepted")

    def test_the_largest_cooperative_launch_that_host_code_is_offered_runs(self):
        for major in MAJORS:
            self.assert_verdict(self.judge(GRID_BARRIER, rocm=major), "accepted")
            self.assertIn("runs add\n", self.journal)

    def test_one_block_more_is_refused_on_the_emulator_too(self):
        source = GRID_BARRIER.replace("each * processors", "each * processors + 1")
        self.assert_verdict(self.judge(source, device="emu"), "runtime_error", "only 96 fit")

    def test_a_driver_with_no_cooperative_launch_says_so_to_host_code(self):
        cards = ["small+no-cooperative"]
        self.assert_verdict(self.judge(GRID_BARRIER, cards=cards), "accepted")
        self.assertIn("runs plain\n", self.journal)
        result = self.judge(GRID_BARRIER.replace("if (allowed)", "if (true)"), cards=cards)
        self.assert_verdict(result, "runtime_error", "no cooperative launch")

    def test_the_languages_features_and_the_stack_hold_on_the_card_in_both_versions(self):
        tests = [ROOT / "tests/judge/run.py", "test_languages.Features", "test_stack"]
        for major in MAJORS:
            done = self.with_card(
                sys.executable,
                "-B",
                *tests,
                rocm=major,
                cards=["rx-9070-xt"],
                WAVEJUDGE_TEST_DEVICE="hip",
            )
            self.assertRegex(done.stdout, r"\b[1-9]\d* passed, 0 failed, 0 skipped")


def is_awaited(path):
    inode = f":{path.stat().st_ino} "
    return any(
        "->" in line and inode in line for line in Path("/proc/locks").read_text().split("\n")
    )
