"""Judging vector-add on the emulator, against one plain compile of the same file."""

import statistics
import subprocess
import sys
import time

from support import JUDGE, KERNELS, ROOT

ROUNDS = 11
TOOLCHAIN = ROOT / "build/lib/wavejudge/toolchain"


def plain_compile(source):
    lines = (TOOLCHAIN / "toolchain.conf").read_text().splitlines()
    found = dict(line.split("=", 1) for line in lines)
    return [
        *(found["clang"], "--driver-mode=g++", "-x", "hip", "--offload-arch=gfx1201", "-O3"),
        f"--rocm-path={TOOLCHAIN / found['root']}",
        f"--rocm-device-lib-path={TOOLCHAIN / found['bitcode']}",
        f"--hip-version={found['hip']}",
        *("-D__AMDGCN_WAVEFRONT_SIZE=32", "-c", source, "-o", ROOT / "build/plain-compile.o"),
    ]


def seconds(command):
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


[solution] = (KERNELS / "vector-add").glob("01-*.hip")
judging = [JUDGE, "run", "vector-add", solution, "--device", "emu", "--mode", "test"]
pairs = [(seconds(judging), seconds(plain_compile(solution))) for _ in range(ROUNDS)]
judged, compiled = map(statistics.median, zip(*pairs))
print(
    f"a verdict on vector-add: {judged:.2f} s, {judged / compiled:.2f} times a plain compile's "
    f"{compiled:.2f} s (at most 1)"
)
sys.exit(0 if judged <= compiled else 1)
