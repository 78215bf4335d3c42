"""Makes instructions of every opcode number in every encoding, with seeded random operands.

As a program, it writes some of each to a folder, as seeds for a fuzzer: assorted.py FOLDER.
"""

import random
import struct
import sys
from pathlib import Path

LITERAL = 0x12345678
NULL = 124
SEED_WORDS = 48
DPP_CONTROLS = [0x1B, 0xE4, 0x101, 0x10F, 0x112, 0x124, 0x140, 0x141, 0x153, 0x169]


class Fields:
    """Random fields. LLVM refuses one that an opcode does not use, so each is often left at 0."""

    def __init__(self, seed, plain):
        self.random, self.plain = random.Random(seed), plain

    def bits(self, width, chance=0.75):
        used = not self.plain and self.random.random() < chance
        return self.random.getrandbits(width) if used else 0

    def rare(self, width):
        return self.bits(width, 0.25)

    def register(self):
        return self.bits(8) % 220

    def scalar(self):
        return 0 if self.plain else self.random.choice([0, 16, 32, 48, 64, 80, 112])

    def scalar_source(self):
        if self.plain:
            return 0
        return self.random.choice([0, 16, 80, 106, 124, 126, 128, 135, 200, 240, 245, 255])

    def source(self, used=True):
        if not used:
            return 0
        return 256 + self.register() if self.plain or self.bits(1, 1) else self.scalar_source()

    def first_source(self):
        """Its code, and the word that follows the instruction."""
        form = 0 if self.plain else self.random.randrange(8)
        if form == 1:
            control = self.random.choice(DPP_CONTROLS) << 8 | self.bits(2) << 18
            return 250, self.register() | control | self.rare(4) << 20 | self.bits(8) << 24
        if form == 2:
            return 233 + self.bits(1), self.register() | self.bits(24) << 8
        return self.source(), LITERAL


def short_vector(top):
    def encode(number, fields):
        source, after = fields.first_source()
        return [top(number, fields) | source, after]

    return encode


def long_vector(top, modifiers):
    def encode(number, fields):
        source, after = fields.first_source()
        count = fields.random.choice([1, 2, 2, 3, 3])
        second = source | fields.source(count > 1) << 9 | fields.source(count > 2) << 18
        low, high = modifiers(fields, count)
        result = fields.random.choice([fields.register(), fields.scalar(), 126])
        return [top | number << 16 | low | result, second | high, after]

    return encode


def plain_modifiers(fields, count):
    low = fields.rare(count) << 8 | fields.rare(count) << 11 | fields.rare(1) << 14
    return low | fields.rare(1) << 15, fields.rare(2) << 27 | fields.rare(count) << 29


def packed_modifiers(fields, count):
    low, high = plain_modifiers(fields, count)
    return low ^ 1 << 14, high ^ 3 << 27


def dual(number, fields):
    def half():
        return fields.source() | fields.register() << 9

    first, second = number % 16, number // 16
    results = fields.register() << 24 | fields.register() // 2 << 17
    return [0xC8000000 | first << 22 | second << 17 | half(), half() | results, LITERAL]


def lds(number, fields):
    registers = sum(fields.register() << 8 * i for i in range(4))
    return [0xD8000000 | number << 18 | fields.bits(16), registers]


def flat(top):
    def encode(number, fields):
        base = fields.random.choice([NULL, fields.scalar()])
        policy = fields.rare(1) << 17 | fields.rare(2) << 18 | fields.rare(2) << 20
        second = fields.register() | policy | fields.register() << 23
        return [top | number << 14 | base, second, fields.register() | fields.bits(24) << 8]

    return encode


def buffer(number, fields):
    base = fields.random.choice([NULL, fields.scalar()])
    second = fields.register() | fields.scalar() << 9 | fields.rare(4) << 18 | 1 << 23
    third = fields.register() | fields.bits(23) << 8
    return [0xC4000000 | number << 14 | base, second | fields.bits(2) << 30, third]


def scalar_memory(number, fields):
    offset = fields.random.choice([NULL, fields.scalar()]) << 25 | fields.bits(20)
    return [0xF4000000 | number << 13 | fields.scalar() << 6 | fields.scalar() // 2, offset]


def one_scalar(number, fields):
    # llvm-objdump crashes on a barrier whose number is a literal.
    source = 193 if number in range(78, 83) else fields.scalar_source()
    return [0xBE800000 | fields.scalar() << 16 | number << 8 | source, LITERAL]


def two_scalars(f):
    return f.scalar_source() << 8 | f.scalar_source()


# For each encoding: its opcode numbers, and what makes an instruction of one.
ENCODINGS = [
    (range(96), lambda n, f: [0x80000000 | n << 23 | f.scalar() << 16 | two_scalars(f), LITERAL]),
    (range(29), lambda n, f: [0xB0000000 | n << 23 | f.scalar() << 16 | f.bits(16), LITERAL]),
    (range(256), one_scalar),
    (range(128), lambda n, f: [0xBF000000 | n << 16 | two_scalars(f), LITERAL]),
    (range(128), lambda n, f: [0xBF800000 | n << 16 | f.bits(16)]),
    (range(64), scalar_memory),
    (range(62), short_vector(lambda n, f: n << 25 | f.register() << 17 | f.register() << 9)),
    (range(128), short_vector(lambda n, f: 0x7E000000 | f.register() % 100 << 17 | n << 9)),
    (range(128), lambda n, f: [0x7E000000 | n << 9]),
    (range(256), short_vector(lambda n, f: 0x7C000000 | n << 17 | f.register() << 9)),
    (range(1024), long_vector(0xD4000000, plain_modifiers)),
    (range(128), long_vector(0xCC000000, packed_modifiers)),
    (range(512), dual),
    (range(256), lds),
    (range(256), buffer),
    (range(256), flat(0xEC000000)),
    (range(256), flat(0xED000000)),
    (range(256), flat(0xEE000000)),
    (range(256), lambda n, f: [0xD0000000 | n << 14 | 1 << 22, 0, 0]),
    (range(256), lambda n, f: [0xE4000000 | n << 14 | 1 << 22, 0, 0]),
    (range(8), lambda n, f: [0xCD000000 | n << 16, 256 | 256 << 9 | 256 << 18]),
    (range(4), lambda n, f: [0xCE000000 | n << 20]),
    (range(1), lambda n, f: [0xF8000000, 0]),
]


def instructions(plain, varied):
    """For each opcode number, `plain` instructions with empty fields, and `varied` others."""
    for index, (numbers, encode) in enumerate(ENCODINGS):
        simple, full = Fields(index, True), Fields(index, False)
        for number in numbers:
            for fields in [simple] * plain + [full] * varied:
                yield encode(number, fields)


if __name__ == "__main__":
    words = [word for instruction in instructions(1, 1) for word in instruction]
    for start in range(0, len(words), SEED_WORDS):
        part = words[start : start + SEED_WORDS]
        Path(sys.argv[1], str(start)).write_bytes(struct.pack(f"<{len(part)}I", *part))
