"""AMD's device math library, run on the emulator, against the host's libm in long double."""

import ctypes
import ctypes.util
import math
import random
import struct
import unittest

from emulator import Emulator, build

COUNT = 512
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, math.inf, -math.inf, math.nan, 1e-40, -1e-40, 3e38]

# The error that OpenCL allows, in units of the last place, which is what the library is written
# to; and the range of each argument. Half of the draws are uniform and half logarithmic.
WIDE, UNIT, POSITIVE = (-1e30, 1e30), (-1, 1), (0, 1e30)
FUNCTIONS = {
    "sqrt": (0, POSITIVE), "cbrt": (2, WIDE),
    "exp": (3, (-100, 88)), "exp2": (3, (-149, 127)), "exp10": (3, (-44, 38)),
    "expm1": (3, (-20, 88)),
    "log": (3, POSITIVE), "log2": (3, POSITIVE), "log10": (3, POSITIVE), "log1p": (2, (-1, 1e9)),
    "sin": (4, WIDE), "cos": (4, WIDE), "tan": (5, (-1e6, 1e6)),
    "asin": (4, UNIT), "acos": (4, UNIT), "atan": (5, WIDE),
    "sinh": (4, (-88, 88)), "cosh": (4, (-88, 88)), "tanh": (5, (-20, 20)),
    "asinh": (4, WIDE), "acosh": (4, (1, 1e30)), "atanh": (5, UNIT),
    "erf": (16, (-6, 6)), "erfc": (16, (-6, 9)), "tgamma": (16, (0, 30)),
    "floor": (0, (-1e9, 1e9)), "ceil": (0, (-1e9, 1e9)), "trunc": (0, (-1e9, 1e9)),
    "rint": (0, (-1e9, 1e9)), "round": (0, (-1e9, 1e9)), "logb": (0, WIDE),
    "pow": (16, (0, 100), (-18, 18)), "atan2": (6, WIDE, WIDE), "hypot": (4, WIDE, WIDE),
    "fmod": (0, WIDE, (-1e9, 1e9)), "remainder": (0, (-1e9, 1e9), (-100, 100)),
    "fdim": (0, (-100, 100), (-100, 100)),
}  # fmt: skip

# The C type, its struct code, the suffix of its functions, its digits and its least exponent.
FLOAT, DOUBLE = ("float", "f", "f", 24, -149), ("double", "d", "", 53, -1074)

libm = ctypes.CDLL(ctypes.util.find_library("m"))


def kernel_source(name, arity, kind):
    c_type, _, suffix, _, _ = kind
    arguments = ", ".join(f"data[{n} * {COUNT} + i]" for n in range(arity))
    return f"""extern "C" __global__ void {name}_{c_type}({c_type} *data) {{
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        data[i] = {name}{suffix}({arguments});
    }}\n"""


def draw(generator, low, high, code):
    values = generator.sample(SPECIAL, len(SPECIAL))
    while len(values) < COUNT:
        value = generator.uniform(low, high)
        if len(values) % 2:
            value *= 2.0 ** -generator.uniform(0, math.log2(max(high, 1)) + 20)
        values.append(max(value, low))
    return struct.unpack(f"{COUNT}{code}", struct.pack(f"{COUNT}{code}", *values))


def rounded(value, code):
    return ctypes.c_float(value).value if code == "f" else value


def ulps(got, exact, kind):
    """How far `got` is from the nearest value of its type to `exact`."""
    _, code, _, digits, least_exponent = kind
    nearest = rounded(exact, code)
    if not (math.isfinite(got) and math.isfinite(nearest)):
        return 0 if got == nearest or (math.isnan(got) and math.isnan(nearest)) else math.inf
    exponent = math.frexp(nearest)[1] - digits if nearest else least_exponent
    return abs(got - nearest) / math.ldexp(1, max(exponent, least_exponent))


class MathLibrary(unittest.TestCase):
    def check(self, kind):
        c_type, code = kind[:2]
        kernels = (kernel_source(name, len(row) - 1, kind) for name, row in FUNCTIONS.items())
        emulator = Emulator(build("#include <hip/hip_runtime.h>\n" + "".join(kernels)))
        for name, (allowed, *ranges) in FUNCTIONS.items():
            with self.subTest(name):
                generator = random.Random(name)
                columns = [draw(generator, *bounds, code) for bounds in ranges]
                data = b"".join(struct.pack(f"{COUNT}{code}", *column) for column in columns)
                [result] = emulator.run(f"{name}_{c_type}", COUNT, data)
                exact = getattr(libm, name + "l")
                exact.restype = ctypes.c_longdouble
                for got, *inputs in zip(struct.unpack_from(f"{COUNT}{code}", result), *columns):
                    expected = exact(*map(ctypes.c_longdouble, inputs))
                    complaint = f"{name}{tuple(inputs)} is {got}, not {expected}"
                    self.assertLessEqual(ulps(got, expected, kind), allowed, complaint)

    def test_float_functions_are_within_their_stated_error(self):
        self.check(FLOAT)

    def test_double_functions_are_within_their_stated_error(self):
        self.check(DOUBLE)
