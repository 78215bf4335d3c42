"""A tiled 512^3 matmul on the emulator, with every check on, against the plain C triple loop."""

import random
import sys
import time

from device import KERNELS, Device, build, library

SIZE = 512
MOST_RATIO = 5


def fastest(action):
    """The least wall time and the least processor time of five calls, in seconds."""
    times = []
    for _ in range(5):
        wall, processor = time.perf_counter(), time.process_time()
        action()
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    return tuple(map(min, zip(*times, strict=True)))


def main():
    device, generator = Device(build(KERNELS / "model.hip"), threads=0), random.Random(1)
    a, b = (device.filled("f", [generator.randrange(-8, 9) for _ in range(SIZE**2)]) for _ in "ab")
    emulated, native = device.empty("f", SIZE**2), device.empty("f", SIZE**2)

    def emulate():
        device.begin_run()
        device.launch("tiled_matmul", (SIZE // 16, SIZE // 16), (16, 16), a, b, emulated, SIZE)

    loop = fastest(lambda: library().bridge_multiply(a.memory, b.memory, native.memory, SIZE))
    emulator = fastest(emulate)
    if emulated.read() != native.read():
        sys.exit("emulator: the two products differ")
    ratio, instructions = emulator[0] / loop[0], device.report()["instructions"]
    print(
        f"emulator: {emulator[0]:.3f} s against the loop's {loop[0]:.3f} s, a ratio of {ratio:.2f}"
        f" (at most {MOST_RATIO}); in processor time {emulator[1] / loop[1]:.2f},"
        f" or {1e9 * emulator[1] / instructions:.1f} ns a wave instruction"
    )
    return 0 if ratio <= MOST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
