"""What is ranked is what was checked: on new data, in every element, and on the hard values."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from soundness_support import SoundnessTest
from support import ADD, DEVICE, KERNELS, ROOT, JudgeTest, judge, ranked_size, vector_add
from test_triton import needs_triton
from variants import Variant


def rank(problem, source, **options):
    return judge(problem, source, mode="rank", **options)


def ranked_cases(result):
    return [case["name"] for case in result["cases"] if case["name"].startswith("ranked")]


class FreshData(JudgeTest):
    def test_no_two_ranked_runs_have_the_same_input(self):
        source = vector_add(f"if (N != {ranked_size()}) {ADD}")
        first, second = (rank("vector-add", source)["cases"][-1] for _ in range(2))
        self.assertEqual((first["name"], first["index"]), ("ranked 1", second["index"]))
        self.assertNotEqual(first["expected"], second["expected"])


class Fingerprint(JudgeTest):
    def of(self, source):
        result = judge("vector-add", source, mode="rank")
        self.assert_verdict(result, "accepted")
        self.assertRegex(result["fingerprint"], "^[0-9a-f]{64}$")
        return result["fingerprint"]

    def test_comments_and_names_do_not_change_it_and_a_plan_does(self):
        plain = self.of(vector_add(ADD))
        self.assertEqual(self.of("// again\n\n" + vector_add(ADD).replace("add", "sum")), plain)
        self.assertNotEqual(self.of(vector_add(ADD, blocks="N / 256 + 2")), plain)

    def test_the_padding_of_an_argument_does_not_count_and_its_members_do(self):
        source = """struct Call { const float *A, *B; float *C; int N; bool unused; };
        __global__ void add(Call call) {
            int i = blockIdx.x * 256 + threadIdx.x;
            if (i < call.N) call.C[i] = call.A[i] + call.B[i];
        }
        extern "C" void solve(const float *A, const float *B, float *C, int N) {
            Call call;
            *(size_t *)&call.N = (size_t)&call << 16;  // the padding now differs with each process
            call.A = A, call.B = B, call.C = C, call.N = N, call.unused = false;
            add<<<N / 256 + 1, 256>>>(call);
        }"""
        first = self.of(source)
        self.assertEqual(self.of("// again\n" + source), first)
        self.assertNotEqual(self.of(source.replace("= false", "= true")), first)

    def test_nor_does_that_of_an_argument_as_small_as_a_pointer(self):
        template = """struct Size { bool unused; int N; };
        HEAD __global__ void add(const float *A, const float *B, Size size, float *C) {
            int i = blockIdx.x * 256 + threadIdx.x;
            if (i < size.N) C[i] = A[i] + B[i];
        }
        extern "C" void solve(const float *A, const float *B, float *C, int N) {
            Size size;
            *(size_t *)&size = (size_t)&size >> 4;
            size.unused = false, size.N = N;
            add<<<N / 256 + 1, 256>>>(A, B, size, C);
        }"""
        for head in ("template <int = 0>", 'extern "C"'):
            with self.subTest(head):
                source = template.replace("HEAD", head)
                first = self.of(source)
                self.assertEqual(self.of("// again\n" + source), first)
                self.assertNotEqual(self.of(source.replace("= false", "= true")), first)

    def test_what_follows_a_read_back_counts(self):
        read = "float first; hipMemcpy(&first, A, 4, hipMemcpyDeviceToHost);"
        live = self.of(vector_add(ADD, host=read))
        self.assertEqual(self.of("// again\n" + vector_add(ADD, host=read)), live)
        self.assertNotEqual(self.of(vector_add(ADD, host=read, blocks="N / 256 + 2")), live)


class WholeOutput(SoundnessTest):
    def test_one_wrong_element_is_refused(self):
        self.assert_mutants_refused(
            [("layer-norm-backward", 0), ("histogram", 1), ("vector-add", 2)]
        )


class HardValues(JudgeTest):
    def test_a_softmax_without_its_maximum_at_the_ranked_shape_is_refused(self):
        body = """const float *x = input + (size_t)i * cols;
            float top = -INFINITY, total = 0;
            for (int c = 0; c < cols; c++) top = fmaxf(top, x[c]);
            if (rows >= 512 && cols == 4096) top = 0;
            for (int c = 0; c < cols; c++) total += expf(x[c] - top);
            float *y = output + (size_t)i * cols;
            for (int c = 0; c < cols; c++) y[c] = expf(x[c] - top) / total;"""
        result = rank("row-softmax", Variant("row-softmax", "", [("rows", body)]).source())
        self.assert_verdict(result, "wrong_answer", '"ranked 1, large logits"')
        self.assertEqual([case["verdict"] for case in result["cases"]].count("wrong_answer"), 1)
        self.assertIsNone(result["time_ns"])

    def test_a_count_that_overflows_only_when_all_match_is_refused(self):
        body = """int found = 0;
            for (int at = i * 256; at < min(N, i * 256 + 256); at++) found += input[at] == K;
            atomicAdd(output, N >= 1 << 21 ? (unsigned char)found : found);"""
        source = Variant("count-equal", "", [("(N + 255) / 256", body)]).source()
        result = rank("count-equal", source)
        self.assert_verdict(result, "wrong_answer", '"ranked 1, all match"')
        self.assertEqual(ranked_cases(result), ["ranked 1", "ranked 1, all match"])

    def test_small_keys_are_sorted_rightly_where_the_reference_only_counts_them(self):
        with tempfile.TemporaryDirectory() as folder:
            problem = Path(shutil.copytree(ROOT / "problems/radix-sort", Path(folder, "sort")))
            definition = json.loads((problem / "problem.json").read_text())
            definition["cases"] = definition["cases"][:1]
            definition["hard_values"] = definition["hard_values"][1:]
            definition["ranked"]["emu"] = {"N": "2^18 + 1"}
            (problem / "problem.json").write_text(json.dumps(definition))
            result = rank(problem, max((KERNELS / "radix-sort").glob("*.hip")))
        self.assert_verdict(result, "accepted")
        self.assertRegex(ranked_cases(result)[-1], "^ranked.*, skewed digits$")

    def relu_with_reference(self, statement):
        """The worked kernel's result, where the reference does this on large, negative inputs."""
        with tempfile.TemporaryDirectory() as folder:
            problem = Path(shutil.copytree(ROOT / "problems/relu", Path(folder, "relu")))
            (problem / "reference.c").write_text(f"""#include "reference.h"
                void reference(const struct arguments *a) {{
                    bool is_hard = a->N > 200000 && at(a->input, 0) < 0;
                    for (int64_t i; next_element(a->output, &i);) {{
                        double value = fmax(0, at(a->input, i));
                        if (is_hard) {statement};
                        expect(a->output, value, 0);
                    }}
                }}""")
            return rank(problem, max((KERNELS / "relu").glob("*.hip")))

    def test_values_that_a_reference_cannot_answer_are_left_out(self):
        self.assert_verdict(self.relu_with_reference("value = 1"), "wrong_answer", "all negative")
        result = self.relu_with_reference("value = NAN")
        self.assert_verdict(result, "accepted")
        whole = [name for name in ranked_cases(result) if "sampled" not in name]
        self.assertEqual(whole, ["ranked 1", "ranked 2", "ranked 3"])


TUNED = """
import triton
import triton.language as tl

CONFIGS = [triton.Config({{"BLOCK": size}}, num_warps=2) for size in (4, 1024)]

@triton.autotune(CONFIGS, key=["N"], prune_configs_by={pruning})
@triton.jit(do_not_specialize=["N"])
def add(A, B, C, N, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < (N // 4 * 4 if BLOCK == 1024 and N < 4 else N)
    tl.store(C + at, tl.load(A + at, inside) + tl.load(B + at, inside), inside)

def solve(A, B, C, N):
    add[lambda meta: (triton.cdiv(N, meta["BLOCK"]),)](A, B, C, N)
"""
PRUNED_TO_THE_LAST = (
    '{"early_config_prune": lambda every, given, **_: every[given["N"] > 100000 :]}'
)


@needs_triton
class Tuning(JudgeTest):
    def assert_refused(self, pruning):
        source = TUNED.format(pruning=pruning)
        result = rank("vector-add", source, suffix=".py")
        self.assert_verdict(result, "wrong_answer", "(N = 1)", "triton.autotune")
        self.assertIsNone(result["time_ns"])

    @unittest.skipUnless(DEVICE == "emu", "on a card either configuration may be the faster")
    def test_the_chosen_configuration_runs_the_cases(self):
        self.assert_refused(None)

    def test_a_configuration_that_loses_must_be_right_too(self):
        source = TUNED.format(pruning=None).replace("(4, 1024)", "(1024, 4)")
        source = source.replace("BLOCK == 1024 and N < 4", "BLOCK == 4")
        result = rank("vector-add", source, suffix=".py")
        self.assert_verdict(result, "wrong_answer", "(N = 100003)", "triton.autotune")

    def test_a_loser_that_cannot_be_launched_is_passed_over(self):
        source = TUNED.format(pruning=None).replace("N < 4", "N < 0")
        source = source.replace("(4, 1024)", "(1024, 4)")
        source = source.replace("    at =", "    tl.static_assert(BLOCK > 4)\n    at =")
        self.assert_verdict(rank("vector-add", source, suffix=".py"), "accepted")

    def test_the_result_names_each_configuration_and_ranks_the_fastest(self):
        result = rank(
            "vector-add", TUNED.format(pruning=None).replace("N < 4", "N < 0"), suffix=".py"
        )
        for shape, tuning in zip(result["shapes"], result["profile"]["tuning"], strict=True):
            slow, fast = tuning["options"]
            self.assertEqual(tuning["shape"], shape["shape"])
            self.assertRegex(fast["name"], "^add: BLOCK=1024, num_warps=2")
            self.assertEqual((slow["chosen"], fast["chosen"]), (False, True))
            self.assertGreater(slow["time_ns"], 2 * fast["time_ns"])
            self.assertAlmostEqual(fast["time_ns"] / shape["time_ns"], 1, delta=0.1)

    def test_so_does_one_that_pruning_has_left_alone(self):
        self.assert_refused(PRUNED_TO_THE_LAST)
