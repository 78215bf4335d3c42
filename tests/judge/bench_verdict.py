"""Judging vector-add on the emulator, against one plain compile of the same file."""

import statistics
import subprocess
import sys
import time

from device import hip_compiler
from support import JUDGE, KERNELS, ROOT

ROUNDS = 11


def seconds(command):
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


[solution] = (KERNELS / "vector-add").glob("01-*.hip")
judging = [JUDGE, "run", "vector-add", solution, "--device", "emu", "--mode", "test"]
plain = [*hip_compiler(), "--driver-mode=g++", "-c", solution, "-o", ROOT / "build/plain-compile.o"]
pairs = [(seconds(judging), seconds(plain)) for _ in range(ROUNDS)]
judged, compiled = map(statistics.median, zip(*pairs, strict=True))
print(
    f"a verdict on vector-add: {judged:.2f} s, {judged / compiled:.2f} times a plain compile's "
    f"{compiled:.2f} s (at most 1)"
)
sys.exit(0 if judged <= compiled else 1)
