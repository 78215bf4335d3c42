"""Runs the judge on the virtual card, through AMD's runtime."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import JUDGE, ROOT, JudgeTest

WITH_CARD = ROOT / "tests/rocm/with-card"
MAJORS = ("6", "7")

# Large enough that three timed runs make a series, and no multiple of a block.
RANKED_N = 400_001


def release(major):
    return ROOT / "build/rocm" / major / "rocm"


class CardTest(JudgeTest):
    """`self.problem` is vector add with one case and a small ranked shape."""

    def setUp(self):
        if not all((release(major).parent / "fetched").exists() for major in MAJORS):
            self.skipTest("Debian's builds of ROCm could not be fetched here")
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.problem = shutil.copytree(ROOT / "problems/vector-add", self.folder / "problem")
        ranked = {"gpu": {"N": RANKED_N}, "emu": {"N": 1024}}
        self.change_problem(cases=[{"N": 33}], ranked=ranked)

    def change_problem(self, **members):
        path = self.problem / "problem.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), **members}))

    def with_card(self, *command, rocm="7", cards=("small",), options=(), faults="", **more):
        """`set_up` is a shell command to run first, and the rest are variables."""
        (self.folder / "faults").write_text(faults)
        (self.folder / "journal").write_text("")
        if set_up := more.pop("set_up", None):
            command = ("sh", "-c", f'set -e; {set_up} "$@"', "sh", *command)
        words = [WITH_CARD, "--rocm", rocm, "--control", self.folder, *options]
        words += [f"--card={card}" for card in cards]
        words += ["env", *(f"{name}={value}" for name, value in more.items()), *command]
        return subprocess.run(
            list(map(str, words)),
            capture_output=True,
            text=True,
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if "VISIBLE" not in name},
            timeout=1800,
            check=False,
        )

    def judge(self, source, *flags, mode="sample", problem=None, device="hip", **machine):
        path = source
        if not isinstance(source, Path):
            path = self.folder / "solution.hip"
            path.write_text(source)
        flags = ("--json", "--mode", mode, "--device", device, *flags)
        done = self.with_card(JUDGE, "run", problem or self.problem, path, *flags, **machine)
        self.assertTrue(done.stdout, done.stderr)
        self.assertNotIn("unknown ", self.journal.replace("unknown ioctl 0x26", ""))
        return json.loads(done.stdout)

    def doctor(self, *flags, **machine):
        return self.with_card(JUDGE, "doctor", "--quick", *flags, **machine)

    @property
    def journal(self):
        """What the virtual card has done for the last command."""
        return (self.folder / "journal").read_text()
