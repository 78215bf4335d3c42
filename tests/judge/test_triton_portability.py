"""Triton that NVIDIA's back end takes as it is, and AMD's does not."""

import math
import textwrap
import unittest

from support import DEVICE
from test_triton import ADD, LAUNCH, TritonTest, needs_triton, run, vector_add

# Each leaves `x` and `y` pointing at A and B, in either order, and `x` at this block's part.
POINTER_CHOICES = {
    "a branch": """
        if block % 2 == 1:
            x, y = A + start.to(tl.int64), B
        else:
            x, y = B + start, A
        x += lanes""",
    "a branch between tensors of pointers": """
        if N > 100:
            x, y = A + start + lanes, B
        else:
            x, y = B + (start + lanes).to(tl.int64), A""",
    "a loop that swaps": """
        x, y = A + start.to(tl.int64), B + start
        for _ in range(N % 3):
            x, y = y, x
        x, y = x + lanes, y - start""",
    "tl.where": """
        x = tl.where(block % 2 == 0, A + start.to(tl.int64), B + start) + lanes
        y = tl.where(block % 2 == 0, B, A)""",
    "tl.where for each lane": """
        x = tl.where(lanes % 2 == 0, A + start + lanes, B + start + lanes)
        y = tl.where(lanes % 2 == 0, B, A)""",
}
CHOOSING = """
@triton.jit
def add(A, B, C, N, BLOCK: tl.constexpr):
    block, lanes = tl.program_id(0), tl.arange(0, BLOCK)
    start = block * BLOCK
{choice}
    inside = start + lanes < N
    tl.store(C + start + lanes, tl.load(x, inside) + tl.load(y + start + lanes, inside), inside)
"""

# `f` is 1.0 and `i` is 1, where the compiler cannot see it.
VALUES = {
    "cbrt(f * 27)": 3,
    "rcbrt(f * 8)": 0.5,
    "cospi(f)": -1,
    "sinpi(f / 2)": 1,
    "erfcinv(f * 0.4795001222)": 0.5,
    "exp10(f * 2)": 100,
    "fdim(f * 5, f)": 4,
    "logb(f * 9)": 3,
    "remainder(f * 7, f * 4)": -1,
    "rhypot(f * 3, f * 4)": 0.2,
    "rint(f * 2.5)": 2,
    "tgamma(f * 5)": 24,
    "norm3d(f, f * 2, f * 2)": 3,
    "rnorm4d(f, f, f, f)": 0.5,
    "normcdf(f)": 0.8413447,
    "normcdfinv(f * 0.8413447)": 1,
    "fast_sinf(f)": math.sin(1),
    "fast_logf(f * 3)": math.log(3),
    "fast_powf(f * 2, 3.0)": 8,
    "add_rn(f, 2.0)": 3,
    "sub_rn(f, 3.0)": -2,
    "mul_rn(f * 2, 3.0)": 6,
    "div_rn(f, 4.0)": 0.25,
    "rcp_rn(f.to(tl.float64) * 4)": 0.25,
    "sqrt_rn(f * 9)": 3,
    "fma_rn(f * 2, f * 3, f)": 7,
    "scalbn(f, i * 3)": 8,
    "llround(f * -2.5)": -3,
    "saturatef(f * 3)": 1,
    "finitef(f)": 1,
    "finitef(f / (f - 1))": 0,
    "brev(i << 30)": 2,
    "clz(i * 8)": 28,
    "clz(i.to(tl.int64) - 1)": 64,
    "popc(i * 11)": 3,
    "ffs(i * 12)": 3,
    "ffs(i - 1)": 0,
    "byte_perm(i * 0x0201, i * 0x0300, i * 0x2205)": 0x0103,
    "hadd(i * 0x7FFFFFFF, i * 0x7FFFFFFE) - 0x7FFFFFF0": 14,
    "rhadd(i, i * 2)": 2,
    "mulhi(i * -0x40000000, i * 12)": -3,
    "mul24(i * 0x1FFFFFF, i * 5)": -5,
    "sad(i, i * 4, (i * 2).to(tl.uint32))": 5,
    "float_as_int(f) >> 23": 127,
    "int_as_float(i << 30)": 2,
    "double2hiint(f.to(tl.float64)) >> 20": 1023,
    "hiloint2double(i << 30, i - 1)": 2,
    "float2int_rn(f * 3.5)": 4,
    "float2int_rd(f * -1.5)": -2,
    "float2uint_ru(f * 1.25)": 2,
    "float2uint_rz(f * -7)": 0,
    "float2int_rz(f * 1e20) - 0x7FFFFFF0": 15,
    "int2float_rn(i * 7)": 7,
}
SPELLINGS = {
    "tl.extra.cuda.libdevice.rint(f * 1.5)": 2,
    "tl.extra.libdevice.rint(f * 1.5)": 2,
    "tl.extra.hip.libdevice.fast_tanhf(f)": math.tanh(1),
    "tl.math.tanh(f)": math.tanh(1),
    "tl.libdevice.pow(f * 2, 3.0)": 8,
    "cbrt(f * 8)": 2,
    "popc(i * 3)": 2,
}
LIBRARY_IMPORTS = """
from triton.language.extra import libdevice
from triton.language.extra.cuda.libdevice import cbrt
from triton.language.extra.libdevice import popc
"""


def checking(values):
    """A vector add that gives the place of any expression that lacks its value."""
    lines = ["i = tl.where(total == total, 1, 2)", "f = i.to(tl.float32)"]
    for place, (expression, value) in enumerate(values.items()):
        near = f"tl.abs(({expression}).to(tl.float32) - {float(value)}) < 1e-4"
        lines.append(f"total = tl.where({near}, total, {1000.0 + place})")
    checks = "".join(f"    {line}\n" for line in lines)
    return vector_add(
        kernels=LIBRARY_IMPORTS + ADD.replace("    tl.store", checks + "    tl.store")
    )


@needs_triton
class Portability(TritonTest):
    def test_pointers_may_be_chosen_at_run_time(self):
        launch = LAUNCH.replace("256", "2")  # so that the example has two blocks
        for name, choice in POINTER_CHOICES.items():
            with self.subTest(name):
                choice = textwrap.indent(textwrap.dedent(choice), "    ")
                result = run(vector_add(launch, CHOOSING.format(choice=choice)))
                self.assert_verdict(result, "accepted")
                self.assertEqual(result["compiler_log"], "")

    def test_libdevice_has_nvidias_names_under_every_spelling(self):
        values = {f"libdevice.{call}": value for call, value in VALUES.items()} | SPELLINGS
        self.assert_verdict(run(checking(values)), "accepted")

    def test_a_wrong_value_would_be_noticed(self):
        self.assert_verdict(run(checking({"cbrt(f * 8)": 3})), "wrong_answer")

    @unittest.skipIf(DEVICE.startswith("cuda"), "NVIDIA's cards have it")
    def test_directed_rounding_is_told_the_way_round(self):
        source = checking({"libdevice.add_rz(f, f)": 2})
        self.assert_rejected(source, "compile_error", "add_rz", "add_rz", "_rn form")

    @unittest.skipIf(DEVICE.startswith("cuda"), "PTX is at home on NVIDIA's cards")
    def test_inline_ptx_is_told_its_twin_and_amds_assembly_runs(self):
        call = 'tl.inline_asm_elementwise("{}", "{}", [f * 8], tl.float32, True, 1)'
        source = checking({call.format("lg2.approx.f32 $0, $1;", "=f,f"): 3})
        self.assert_rejected(source, "compile_error", "lg2", "Inline PTX", "tl.log2")
        source = checking({call.format("v_add_f32 $0, 1.0, $1", "=v,v"): 9})
        self.assert_verdict(run(source), "accepted")
