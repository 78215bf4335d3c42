"""Instructions that work across lanes, against their definitions in AMD's documents."""

import functools
import operator
import random
import re
import struct
import unittest

from device import KERNELS, Device, build

FILE = KERNELS / "lanes.hip"
WIDTHS = {"f32": 32, "i32": 32, "f16": 16, "bf16": 16, "fp8": 8, "bf8": 8, "iu8": 8, "iu4": 4}


def bits_of(value, kind):
    """The bits of a small whole number."""
    if kind.startswith("i"):
        return value % 2 ** WIDTHS[kind]
    single, half = struct.unpack("<IH", struct.pack("<fe", value, value))
    fp8 = half >> 8 & 0x80 | ((half & 0x7FFF) >> 7) - 64 if value else 0
    return {"f32": single, "bf16": single >> 16, "f16": half, "bf8": half >> 8, "fp8": fp8}[kind]


def registers(lanes, kind):
    """The bytes of 32 lanes, from the list of each one's elements."""
    width = WIDTHS[kind] if kind else 2
    encode = functools.partial(bits_of, kind=kind) if kind else int
    size = max(4, len(lanes[0]) * width // 8)
    words = [sum(encode(value) << width * i for i, value in enumerate(lane)) for lane in lanes]
    return b"".join(word.to_bytes(size, "little") for word in words)


def factor_lanes(rows, run):
    """The two halves of a wave take turns along the inner dimension, `run` elements at a time."""
    return [
        [value for k, value in enumerate(rows[lane % 16]) if k // run % 2 == lane // 16]
        for lane in range(32)
    ]


def result_lanes(matrix):
    return [[matrix[lane // 16 * 8 + i][lane % 16] for i in range(8)] for lane in range(32)]


class Lanes(unittest.TestCase):
    def setUp(self):
        self.device, self.random = Device(build(FILE)), random.Random(1)

    def matrix(self, columns, least):
        return [[self.random.randint(least, 3) for _ in range(columns)] for _ in range(16)]

    def check_product(self, form, name):
        result, shape, *kinds = name.split("_")
        depth, sparse = int(shape.split("x")[2]), form == "swmmac"
        kept = depth // 2 if sparse else depth
        a, b_columns, c = self.matrix(kept, -3), self.matrix(depth, 0), self.matrix(16, -3)
        places = [
            [place for _ in range(kept // 2) for place in sorted(self.random.sample(range(4), 2))]
            for _ in range(16)
        ]
        expected = [list(row) for row in c]
        for i in range(16):
            for k in range(kept):
                inner = k // 2 * 4 + places[i][k] if sparse else k
                for j in range(16):
                    expected[i][j] += a[i][k] * b_columns[j][inner]

        run = 4 if WIDTHS[kinds[0]] == 16 else kept // 2
        buffers = [
            self.device.filled("B", data, read_only=False)
            for data in (
                registers(factor_lanes(a, run), kinds[0]),
                registers(factor_lanes(b_columns, run * depth // kept), kinds[-1]),
                registers(result_lanes(c), result),
                registers(factor_lanes(places, run), None),
            )
        ]
        self.device.launch(f"{form}_{name}", 1, 32, *buffers[: 3 + sparse])
        self.assertEqual(buffers[2].bytes(), registers(result_lanes(expected), result))

    def test_every_matrix_instruction_multiplies_in_its_documented_layout(self):
        kernels = re.findall(r"^(DENSE|SPARSE)\((\w+)", FILE.read_text(), re.MULTILINE)
        self.assertEqual(len(kernels), 22)
        for form, name in kernels:
            with self.subTest(f"{form} {name}"):
                self.check_product("wmma" if form == "DENSE" else "swmmac", name)

    def test_shuffles_and_dpp_read_the_lanes_that_they_name(self):
        kept, zero = -101, -100
        sources = [
            lambda i: 31 - i,
            lambda i: i ^ 5,
            lambda i: i - 3 if i >= 3 else i,
            lambda i: i + 2 if i % 8 < 6 else i,
            lambda i: i ^ 3,
            lambda i: i + 2 if i % 16 < 14 else kept,
            lambda i: i - 3 if i % 16 >= 3 else zero,
            lambda i: i // 16 * 16 + (i - 5) % 16,
            lambda i: i ^ 15 if i >= 16 and i // 4 % 2 == 0 else kept,
            lambda i: i ^ 7,
            lambda i: i // 16 * 16 + 6,
            lambda i: i ^ 9,
            lambda i: i // 8 * 8 + (i + 1) % 8,
            lambda i: i ^ 15,
            lambda i: i ^ 16,
            lambda i: (i // 16 ^ 1) * 16 + i * 3 % 16,
            lambda i: i ^ 4,
            lambda i: (i - 1) % 32,
            lambda i: 7,
            lambda i: 0x49249249 - 100,
        ]
        out = self.device.empty("i", 32 * len(sources))
        self.device.launch("move_between_lanes", 1, 32, out)
        for index, source in enumerate(sources):
            got = out.read()[32 * index : 32 * index + 32]
            self.assertEqual(got, [100 + source(lane) for lane in range(32)], f"move {index}")

    def test_a_buffer_descriptor_masks_each_word_that_is_out_of_its_range(self):
        source, out = self.device.filled("i", list(range(1, 11))), self.device.empty("i", 16)
        self.device.launch("copy_through_buffers", 1, 32, source, out, 40, 52)
        self.assertEqual(out.read(), [1, 2, 3, 4, 0, 0, 0, 0, 9, 10, 0, 0, 0, -1, -1, -1])
        self.assertEqual(self.device.findings("out_of_bounds"), [])

    def test_atomics_of_each_type_combine_all_lanes_in_both_memories(self):
        operations = [
            operator.add,
            operator.sub,
            min,
            max,
            operator.and_,
            operator.or_,
            operator.xor,
        ]
        for code in "iIqQfd":
            scale = 2**33 + 1 if code in "qQ" else 1
            least, start = 0 if code.isupper() else -500, 70001 * scale
            values = [(self.random.randint(least, 500) | 0x41) * scale for _ in range(96)]
            expected = [
                functools.reduce(operation, values[parity::2], start) if operation else start
                for parity in (0, 1)
                for operation in [*operations[: 4 if code in "fd" else 7], *[None] * 4][:8]
            ]
            out = self.device.filled(code, [start] * 32, read_only=False)
            self.device.launch(f"atomics_{code}", 1, 96, self.device.filled(code, values), out)
            self.assertEqual(out.read(), expected * 2, code)
