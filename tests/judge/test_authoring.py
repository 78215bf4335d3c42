"""An organiser writes a problem with `wavejudge problem`, and is told what is wrong with it."""

import json
import tempfile
from pathlib import Path

from soundness_support import check, failed
from support import JudgeTest, judge, wavejudge


class Authoring(JudgeTest):
    def setUp(self):
        parent = tempfile.TemporaryDirectory()
        self.addCleanup(parent.cleanup)
        self.folder = Path(parent.name, "my-problem")
        self.assertEqual(wavejudge("problem", "new", self.folder).returncode, 0)

    def edit(self, name, old, new):
        path = self.folder / name
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def redefine(self, **members):
        path = self.folder / "problem.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), **members}))

    def failures(self, parts="cases", *options):
        return {
            r["rule"]: r["message"] for r in failed(check(self.folder, "--only", parts, *options))
        }

    def package(self):
        return wavejudge("problem", "pack", self.folder, "--output", "-")

    def test_a_new_problem_is_sound_and_can_be_judged_and_packed(self):
        self.assertEqual(self.failures("cases,emu,gpu,kernels"), {})
        kernel = next((self.folder / "kernels").iterdir())
        self.assertEqual(judge(self.folder, kernel)["problem"], "my-problem")
        package = json.loads(self.package().stdout)
        self.assertEqual(package["format"], 1)
        self.assertEqual(package["files"]["kernels/" + kernel.name], kernel.read_text())

    def test_new_never_overwrites_and_needs_a_slug(self):
        self.edit("statement.md", "Add", "My own words")
        for folder, words in ((self.folder, "already there"), (self.folder / "A b", "slug")):
            done = wavejudge("problem", "new", folder)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
        self.assertIn("My own words", (self.folder / "statement.md").read_text())

    def test_files_saved_as_utf16_with_crlf_give_the_same_package(self):
        clean = self.package().stdout
        for path in self.folder.rglob("*.*"):
            path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
        self.assertEqual(self.package().stdout, clean)

    def test_a_loose_tolerance_is_named_and_can_be_excused(self):
        self.edit("reference.c", "4 * FLOAT_ROUNDOFF", "4 * HALF_ROUNDOFF")
        self.assertCountEqual(self.failures(), ["low-precision-inputs", "low-precision-output"])
        self.redefine(
            exempt={"low-precision-inputs": "Why.", "low-precision-output on ranked": "So."}
        )
        self.assertCountEqual(self.failures("emu"), [])
        self.assertCountEqual(self.failures(), ["low-precision-output"])

    def test_a_tolerance_that_nothing_can_meet_is_named(self):
        self.edit("reference.c", "4 * FLOAT_ROUNDOFF", "0")
        self.redefine(exempt={"rounding": "This rule cannot be waived."})
        self.assertIn("nothing can pass", self.failures()["rounding"])

    def test_data_that_hides_a_wrong_answer_is_named(self):
        zeros = {"x": {"low": 0, "high": 0}}
        self.redefine(ranked={"gpu": {"N": 1000}, "emu": {"N": 100000, "fills": zeros}})
        failures = self.failures("emu,gpu")
        self.assertIn("only copies y", failures["input-copied"])
        self.assertIn("never reads x", failures["input-ignored"])
        self.assertIn("alpha-ignored", failures)
        self.assertIn("512 MiB", failures["ranked-size"])
        self.assertIn("there is 1 ranked shape", failures["ranked-shapes"])
        self.assertIn('"x" is sparse or has so few values', failures["ranked-data"])

    def rank_on(self, *shapes, **members):
        self.redefine(ranked={"gpu": {"N": "2^26"}, "emu": shapes}, **members)

    def test_shapes_that_repeat_or_are_all_round_are_named(self):
        self.rank_on({"N": 1024}, {"N": 1024, "alpha": 3}, {"N": 1001})
        self.assertIn("2 ranked shapes of different sizes", self.failures("emu")["ranked-shapes"])
        self.rank_on({"N": 1024}, {"N": 2048}, {"N": 4096})
        self.assertIn("no ranked shape is ragged", self.failures("emu")["ranked-shapes"])

    def test_each_shape_must_show_a_wrong_answer_by_its_data_or_the_hard_values(self):
        faint = {"N": 2048, "fills": {"x": {"low": 0, "high": 1e-12}}}
        self.rank_on({"N": 1024}, faint, {"N": 1001})
        self.assertIn('accepted at "ranked 2"', self.failures("emu")["input-ignored"])
        self.redefine(hard_values=[{"name": "loud", "fills": {"x": {"low": 1, "high": 2}}}])
        self.assertEqual(self.failures("emu"), {})

    def test_hard_values_that_fit_only_some_shapes_are_refused_with_their_name(self):
        self.redefine(hard_values=[{"name": "odd", "fills": {"x": {"low": 1e6, "high": "N"}}}])
        self.assertRegex(self.package().stderr, '"hard_values": "odd": .*x')

    def test_cases_that_are_all_round_are_named(self):
        self.redefine(cases=[{"N": 1}, {"N": 4096}])
        self.assertEqual(self.failures(), {"case-sizes": "no case has an odd dimension over 32"})

    def test_a_reference_that_is_right_only_on_whole_outputs_is_named(self):
        self.edit("reference.c", "int64_t i; next", "int64_t i, seen = 0; next")
        self.edit("reference.c", "at(a->x, i)", "at(a->x, seen++)")
        self.assertCountEqual(self.failures(), ["sampling"])

    def test_a_stale_example_is_named_and_rewritten(self):
        self.edit("problem.json", '"alpha": 2,', '"alpha": 3,')
        self.assertIn("output[0] is 2.5, and the reference 3.5", self.failures()["example"])
        self.assertEqual(self.failures("cases", "--write-example"), {})
        self.assertIn('"output": [3.5, 2, 19]', (self.folder / "problem.json").read_text())

    def test_an_example_with_no_outputs_is_not_packed(self):
        self.redefine(example={"inputs": {"N": 1, "x": [1], "y": [1]}})
        self.assertEqual(self.package().returncode, 1)
        self.assertIn("--write-example", self.package().stderr)

    def test_a_reference_that_does_not_compile_gets_its_line(self):
        self.edit("reference.c", "a->y", "a->z")
        self.assertRegex(self.failures()["reference"], r"reference\.c:\d+:\d+: error")

    def test_a_wrong_kernel_and_an_unreached_medal_are_named(self):
        kernel = next((self.folder / "kernels").iterdir())
        kernel.with_name("02-wrong.hip").write_text(kernel.read_text().replace("+ y", "- y"))
        hard = {"silver": 0.5, "gold": 1}
        self.redefine(medals={"gpu": hard, "emu": hard}, work={"operations": 1, "least_bytes": 1})
        failures = self.failures("kernels")
        self.assertIn("02-wrong.hip gets wrong_answer", failures["kernel"])
        self.assertIn("takes 100%", failures["medals"])

    def test_medals_must_lie_near_the_best_kernel_and_can_be_written(self):
        plain = next((self.folder / "kernels").iterdir())
        plain.with_name("02-full-waves.hip").write_text(plain.read_text())
        self.edit(f"kernels/{plain.name}", "BLOCK = 256", "BLOCK = 4")
        easy = {"silver": 0.001, "gold": 0.002}
        self.redefine(medals={"gpu": easy, "emu": easy})
        self.assertEqual(set(self.failures("kernels")), {"medals", "plain-gold"})
        self.assertEqual(self.failures("kernels", "--write-medals"), {})
        medals = json.loads((self.folder / "problem.json").read_text())["medals"]
        self.assertEqual(medals["gpu"], easy)
        self.assertGreater(medals["emu"]["gold"], 0.5)

    def test_there_is_no_gold_where_no_kernel_beats_a_plain_one_at_the_bound(self):
        plain = next((self.folder / "kernels").iterdir())
        plain.with_name("02-the-same.hip").write_text(plain.read_text())
        self.assertEqual(set(self.failures("kernels")), {"plain-gold"})
        self.assertEqual(self.failures("kernels", "--write-medals"), {})
        medals = json.loads((self.folder / "problem.json").read_text())["medals"]
        self.assertEqual(medals["emu"]["gold"], 1)
        self.edit(f"kernels/{plain.name}", "BLOCK = 256", "BLOCK = 4")
        self.assertEqual(set(self.failures("kernels")), {"medals"})

    def test_a_result_names_the_next_threshold_with_all_its_digits(self):
        near = {"silver": 0.001, "gold": 0.5}
        self.redefine(medals={"gpu": near, "emu": {"silver": 0.001, "gold": 0.997}})
        kernel = next((self.folder / "kernels").iterdir())
        self.assertIn(
            "gold takes 99.7%", wavejudge("run", self.folder, kernel, "--device=emu").stdout
        )

    def test_a_best_kernel_far_from_the_bound_needs_a_reason(self):
        self.redefine(work={"operations": 1, "least_bytes": 1})
        self.assertEqual(set(self.failures("kernels", "--write-medals")), {"near-bound"})
        self.redefine(exempt={"near-bound on gpu": "That is another device."})
        self.assertEqual(set(self.failures("kernels")), {"near-bound"})
        self.redefine(exempt={"near-bound on emu": "The bound leaves out its work."})
        self.assertEqual(self.failures("kernels"), {})

    def test_a_kernel_for_one_nvidia_chip_is_left_out_on_others(self):
        (self.folder / "kernels/02-idea-sm10.cu").write_text("#error")
        (self.folder / "kernels/03-smaller.cu").write_text("#error")
        rules = failed(check(self.folder, "--only", "kernels"))
        self.assertEqual([r["kernel"] for r in rules if "kernel" in r], ["03-smaller.cu"])

    def test_wrong_calls_exit_2(self):
        for call in (
            ["check"],
            ["mend", "relu"],
            ["check", "relu", "--only", "all"],
            ["pack", "no"],
        ):
            with self.subTest(call):
                done = wavejudge("problem", *call)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
