"""AMD's own libamdhip64, as Debian builds it, as far as it goes without a card."""

import subprocess
import unittest
from pathlib import Path

from support import ROOT

FOLDER = ROOT / "build/real-hip"


@unittest.skipUnless((FOLDER / "unpacked").exists(), "Debian's libamdhip64 could not be fetched")
class RealLibrary(unittest.TestCase):
    def test_it_has_every_function_that_the_judge_calls_and_says_if_there_is_a_card(self):
        [library] = FOLDER.glob("usr/lib/*/libamdhip64.so.?")
        [loader] = library.parent.glob("ld-linux-*")
        done = subprocess.run(
            [loader, "--library-path", library.parent, FOLDER / "load"],
            env={"WAVEJUDGE_HIP_LIBRARY": str(library)},
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertIn("finds a card" if Path("/dev/kfd").exists() else "finds no card", done.stdout)
