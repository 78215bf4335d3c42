"""Random kernels give the same bits on the emulator as the same source built for the host.

WAVEJUDGE_TEST_SEEDS=FIRST:END tries other seeds.
"""

import ctypes
import os
import random
import struct
import subprocess
import tempfile
import unittest

from emulator import Emulator, build
from random_kernels import INPUT_WORDS, OUTPUT_WORDS, PRELUDE, function_source
from support import hip_compiler

SEEDS = range(*map(int, os.environ.get("WAVEJUDGE_TEST_SEEDS", "0:24").split(":")))
STATEMENTS = 20
THREADS = 80  # two whole waves and a half
EXACT = ["-ffp-contract=off", "-w"]
EDGES = [0, 1, 2**7, 2**15, 2**31, 2**31 - 1, 2**32 - 1, 2**63, 2**64 - 1]


def build_for_host(source, folder):
    flags = ["-x", "c++", "-O0", "-shared", "-fPIC", "-fexcess-precision=16", *EXACT]
    path = f"{folder}/host.so"
    command = [hip_compiler()[0], *flags, "-", "-lm", "-o", path]
    subprocess.run(command, input=source.encode(), check=True)
    return ctypes.CDLL(path)


def inputs_for(seed):
    generator = random.Random(seed)
    words = [
        generator.choice(EDGES) if generator.random() < 0.15 else generator.getrandbits(64)
        for _ in range(THREADS * INPUT_WORDS)
    ]
    return struct.pack(f"{len(words)}Q", *words)


class RandomKernels(unittest.TestCase):
    def test_the_emulator_and_the_host_agree_in_every_bit(self):
        source = PRELUDE + "".join(function_source(seed, STATEMENTS) for seed in SEEDS)
        emulator = Emulator(build(source, "-nogpuinc", *EXACT))
        host = build_for_host(source, self.enterContext(tempfile.TemporaryDirectory()))
        for seed in SEEDS:
            with self.subTest(seed=seed):
                inputs = inputs_for(seed)
                expected = (ctypes.c_uint64 * (THREADS * OUTPUT_WORDS))()
                getattr(host, f"run_{seed}")(inputs, expected, THREADS)
                _, output = emulator.run(
                    f"run_{seed}", THREADS, inputs, bytes(len(bytes(expected)))
                )
                got = struct.unpack(f"{len(expected)}Q", output)
                differences = [
                    f"thread {at // OUTPUT_WORDS}, word {at % OUTPUT_WORDS}: {ours:x}, not {theirs:x}"
                    for at, (ours, theirs) in enumerate(zip(got, expected))
                    if ours != theirs
                ]
                self.assertEqual(differences[:3], [])
