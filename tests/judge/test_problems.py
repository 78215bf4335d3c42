"""The bundled problems are sound on their correctness cases and on the emulator's shapes."""

import json

from soundness_support import SoundnessTest, slugs
from support import KERNELS, ROOT, judge, wavejudge
from variants import SHORTCUTS


class BundledProblems(SoundnessTest):
    def test_the_ladders_list_every_folder_once(self):
        for parent in (ROOT / "problems", KERNELS):
            folders = [path.name for path in parent.iterdir() if path.is_dir()]
            self.assertCountEqual(slugs(), folders)

    def test_no_gold_goes_to_a_kernel_that_stands_alone_or_by_another_vendors_card(self):
        """`check` cannot tell whether an only kernel is plain, nor try a card that is not here."""
        for slug in slugs():
            medals = json.loads((ROOT / "problems" / slug / "problem.json").read_text())["medals"]
            with self.subTest(slug):
                self.assertIn("hip", medals)
                if len(list((KERNELS / slug).glob("*.hip"))) == 1:
                    self.assertEqual([medals["gpu"]["gold"], medals["emu"]["gold"]], [1, 1])

    def test_wrong_answers_fail(self):
        self.assert_all_sound("cases,emu", "example", "zeros", "half-of-data", "last-element")

    def test_every_worked_kernel_is_accepted_and_one_earns_gold(self):
        reports = self.assert_all_sound("kernels", "kernel", "medals")
        left_out = [rule for _, rules in reports for rule in rules if rule["status"] == "skipped"]
        if left_out:
            with self.subTest("Triton"):
                self.skipTest(f"{len(left_out)} worked kernels need Triton, which is not installed")

    def test_honest_variants_pass(self):
        self.assert_honest_variants_pass()

    def test_real_shortcuts_fail(self):
        for variant in SHORTCUTS:
            with self.subTest(variant.slug, idea=variant.idea):
                self.assert_verdict(judge(variant.slug, variant.source()), "wrong_answer")

    def test_starters_compile_and_are_not_yet_right(self):
        for slug, language in (("rope", "hip"), ("int4-matmul", "cuda")):
            with self.subTest(slug):
                starter = wavejudge("problems", slug, "--starter", language).stdout
                self.assert_verdict(judge(slug, starter, mode="sample"), "wrong_answer")
