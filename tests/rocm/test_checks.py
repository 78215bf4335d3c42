"""On a card too, what is ranked is checked whole, on the hard values and on the cases."""

from rig import RANKED_N, CardTest
from support import ADD, vector_add
from test_ranked import PRUNED_TO_THE_LAST, TUNED
from test_triton import needs_triton

LARGE = {"name": "large", "N": 33, "fills": {"A": {"low": 1000, "high": 2000}}}


def when_ranked(condition, action):
    return vector_add(f"{ADD} if (N == {RANKED_N} && {condition}) {action};")


class RankedPlan(CardTest):
    def test_one_wrong_element_is_refused(self):
        result = self.judge(when_ranked("i == 300007", "C[i] = 999"), mode="rank")
        self.assert_verdict(result, "wrong_answer", '"ranked"', "C[300007]")

    def test_it_meets_the_hard_values(self):
        self.change_problem(cases=[LARGE])
        for action, verdict in (
            ("C[i] = 0", "wrong_answer"),
            ("const_cast<float *>(B)[i] = 0", "runtime_error"),
        ):
            with self.subTest(action):
                result = self.judge(when_ranked("i < N && A[i] > 500", action), mode="rank")
                self.assert_verdict(result, verdict, '"ranked, large"')
                verdicts = [case["verdict"] for case in result["cases"]]
                self.assertEqual(verdicts, ["accepted"] * 3 + [verdict])

    @needs_triton
    def test_a_tuned_configuration_passes_the_emulator_and_then_the_cases(self):
        self.change_problem(ranked={"gpu": {"N": 400_000}, "emu": {"N": 1024}})
        path = self.folder / "solution.py"
        wrong = TUNED.format(pruning=PRUNED_TO_THE_LAST)
        path.write_text(wrong)
        result = self.judge(path, mode="rank")
        self.assert_verdict(result, "wrong_answer", "(N = 33)", "triton.autotune", "emulator")
        path.write_text(wrong.replace("N // 4 * 4", "N"))
        self.assert_verdict(self.judge(path, mode="rank"), "accepted")
