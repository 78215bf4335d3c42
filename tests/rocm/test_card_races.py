"""The rule on races holds on a card, whose own output may be right by luck."""

from rig import CardTest
from support import ADD, line_of, vector_add

# The second block adds to what the first has written, and never waits for it.
HANDED_ON = """if (i == 0 && N > 256) C[256] = A[256];
    if (i == 256 && i < N) C[256] += B[256];
    else if (i < N) C[i] = A[i] + B[i];"""


class Races(CardTest):
    def assert_race(self, result, source, *words):
        first, second = line_of(source, "C[256] ="), line_of(source, "C[256] +=")
        self.assert_verdict(result, "wrong_answer", f"lines {first} and {second}", *words)
        self.assertFalse(result["ranked"])

    def test_a_race_in_a_case_never_reaches_the_card(self):
        self.change_problem(cases=[{"N": 300}])
        source = vector_add(HANDED_ON)
        self.assert_race(self.judge(source, mode="test"), source, "before it reached the card")

    def test_a_race_that_only_the_emulators_ranked_run_shows(self):
        source = vector_add(f"if (N != 1024) {{ {ADD} return; }}\n{HANDED_ON}")
        self.assert_race(self.judge(source, mode="rank"), source, "The card gave the right output")
