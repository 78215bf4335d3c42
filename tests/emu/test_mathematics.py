"""The device math library, run on the emulator, against the host's libm at a higher precision."""

import ctypes
import ctypes.util
import math
import random
import struct
import unittest

from device import Device, build

COUNT = 1024

# The error that OpenCL allows, in units of the last place. ROCm's library is built to meet it.
ALLOWED = {
    **dict.fromkeys(["sqrt", "floor", "ceil", "trunc", "rint", "round", "logb", "fabs"], 0),
    **dict.fromkeys(["cbrt", "log1p"], 2),
    **dict.fromkeys(["exp", "exp2", "exp10", "expm1", "log", "log2", "log10"], 3),
    **dict.fromkeys(["sin", "cos", "asin", "acos", "sinh", "cosh", "asinh", "acosh"], 4),
    **dict.fromkeys(["tan", "atan", "tanh", "atanh"], 5),
    **dict.fromkeys(["erf", "erfc", "tgamma"], 16),
}
ALLOWED_OF_TWO = {
    **dict.fromkeys(["divide", "fmod", "remainder", "fdim", "copysign"], 0),
    "hypot": 4,
    "atan2": 6,
    "pow": 16,
}
TYPES = {"f": ("float", "f", "i", 127), "d": ("double", "", "q", 1023)}


def source():
    lines = ["#include <hip/hip_runtime.h>", "#define divide(a, b) a / b", "#define dividef divide"]
    for code, (name, suffix, _, _) in TYPES.items():
        for function in [*ALLOWED, *ALLOWED_OF_TWO]:
            arguments = "a[i], b[i]" if function in ALLOWED_OF_TWO else "a[i]"
            lines.append(
                f'extern "C" __global__ void {code}_{function}({name} *a, {name} *b, {name} *out)'
                f" {{ int i = threadIdx.x; out[i] = {function}{suffix}({arguments}); }}"
            )
    return "\n".join(lines)


def rounded(value, code):
    return ctypes.c_float(value).value if code == "f" else value


def samples(generator, code):
    """Special values, ordinary ones, and ones from all over the range, denormals too."""
    bias = TYPES[code][3]
    values = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, math.inf, -math.inf, math.nan] * 8
    while len(values) < COUNT:
        least, most = generator.choice([(-3, 1), (-3, 7), (-bias - 23, bias), (bias - 4, bias)])
        values.append(math.ldexp(generator.uniform(-1, 1), generator.randint(least, most + 1)))
    generator.shuffle(values)
    return [rounded(value, code) for value in values]


def reference(function, code):
    if function == "divide":
        return lambda a, b: a / b if b else a * math.copysign(math.inf, b)
    wide, suffix = (ctypes.c_longdouble, "l") if code == "d" else (ctypes.c_double, "")
    if function in ("sqrt", "fdim"):  # exact in their own precision, so they must not round twice
        wide, suffix = ctypes.c_double, ""
    host = getattr(ctypes.CDLL(ctypes.util.find_library("m")), function + suffix)
    host.restype, host.argtypes = wide, [wide, wide]
    return host


def distance(got, expected, code):
    if math.isnan(got) or math.isnan(expected):
        return 0 if math.isnan(got) == math.isnan(expected) else math.inf

    def rank(value):
        [size] = struct.unpack(TYPES[code][2], struct.pack(code, abs(value)))
        return -size if value < 0 else size

    return abs(rank(got) - rank(expected))


class Mathematics(unittest.TestCase):
    def check(self, code):
        device, generator = Device(build(source())), random.Random(1)
        for function, allowed in {**ALLOWED, **ALLOWED_OF_TWO}.items():
            a, b, out = (
                samples(generator, code),
                samples(generator, code),
                device.empty(code, COUNT),
            )
            inputs = device.filled(code, a), device.filled(code, b)
            device.launch(f"{code}_{function}", 1, COUNT, *inputs, out)
            exact = [rounded(value, code) for value in map(reference(function, code), a, b)]
            errors = [distance(*pair, code) for pair in zip(out.read(), exact, strict=True)]
            at = errors.index(max(errors))
            with self.subTest(function):
                shown = f"{function}({a[at]}, {b[at]}) gave {out.read()[at]}, not {exact[at]}"
                self.assertLessEqual(errors[at], allowed, shown)

    def test_float32_functions_are_within_their_stated_error(self):
        self.check("f")

    def test_float64_functions_are_within_their_stated_error(self):
        self.check("d")
