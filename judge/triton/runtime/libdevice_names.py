"""Gives AMD's `libdevice` the names that only NVIDIA's has, and `tl.math` those it once had."""

# mypy: disable-error-code="import"

import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

import triton.language as tl
from rejection import Message, Rejection
from triton.language import core
from triton.language.extra.cuda import libdevice as nvidia
from triton.language.extra.hip import libdevice as amd

Formula = Callable[..., Any]  # of Triton's semantic object, and then of tensors

# NVIDIA's name, and that of the same function in AMD's device library.
IN_OCML = {
    **{name: name for name in ("cbrt", "cospi", "erfcinv", "exp10", "fdim", "logb", "rcbrt")},
    **{name: name for name in ("remainder", "rhypot", "rint", "sinpi", "tgamma")},
    **{f"fast_{name}f": name for name in ("cos", "exp10", "log", "log10", "log2", "pow")},
    **{f"fast_{name}f": name for name in ("sin", "tan")},
    "norm3d": "len3",
    "norm4d": "len4",
    "rnorm3d": "rlen3",
    "rnorm4d": "rlen4",
    "normcdf": "ncdf",
    "normcdfinv": "ncdfinv",
    "rsqrt_rn": "rsqrt",
    "fma_rn": "fma",
}
TYPES = {
    "float": tl.float32,
    "double": tl.float64,
    "int": tl.int32,
    "uint": tl.uint32,
    "ll": tl.int64,
    "longlong": tl.int64,
    "ull": tl.uint64,
}
TO_WHOLE = {"rn": "rint", "rz": "trunc", "rd": "floor", "ru": "ceil"}


def ocml(name: str) -> Formula:
    def call(s: Any, *values: Any) -> Any:
        symbols = {
            (kind,) * len(values): (f"__ocml_{name}_f{kind.primitive_bitwidth}", kind)
            for kind in (tl.float32, tl.float64)
        }
        return core.extern_elementwise("", "", list(values), symbols, is_pure=True, _semantic=s)

    return call


def intrinsic(s: Any, name: str, x: Any, *flags: bool) -> Any:
    """One of LLVM's, from an integer to another of its width."""
    symbols = {
        (kind, *[tl.int1] * len(flags)): (f"llvm.{name}.i{kind.primitive_bitwidth}", kind)
        for kind in (tl.int32, tl.uint32, tl.int64, tl.uint64)
    }
    return core.extern_elementwise("", "", [x, *flags], symbols, is_pure=True, _semantic=s)


def widened(s: Any, x: Any) -> Any:
    return s.cast(x, tl.int64)


def plus(s: Any, x: Any, y: Any) -> Any:
    return s.add(x, y, False)


def shifted(s: Any, x: Any, bits: Any) -> Any:
    return s.ashr(x, s.cast(s.to_tensor(bits), x.dtype))


def masked(s: Any, x: Any, mask: int) -> Any:
    return s.and_(x, s.to_tensor(mask))


def joined(s: Any, high: Any, low: Any) -> Any:
    high, low = (widened(s, s.cast(half, tl.uint32)) for half in (high, low))
    return s.or_(s.shl(high, widened(s, s.to_tensor(32))), low)


def byte_perm(s: Any, x: Any, y: Any, selector: Any) -> Any:
    both, result = joined(s, y, x), s.to_tensor(0)
    for place in range(4):
        bit = s.mul(masked(s, shifted(s, selector, 4 * place), 7), 8, False)
        byte = s.cast(masked(s, shifted(s, both, bit), 255), tl.int32)
        result = s.or_(result, s.shl(byte, s.to_tensor(8 * place)))
    return result


def first_set(s: Any, x: Any) -> Any:
    place = plus(s, s.cast(intrinsic(s, "cttz", x, False), tl.int32), 1)
    return s.where(s.equal(x, s.to_tensor(0)), s.to_tensor(0), place)


def half_sum(rounding: int) -> Formula:
    return lambda s, x, y: s.cast(
        shifted(s, plus(s, plus(s, widened(s, x), y), rounding), 1), x.dtype
    )


def high_product(s: Any, x: Any, y: Any) -> Any:
    high = tl.umulhi(x, y, _semantic=s)
    for one, other in ((x, y), (y, x)) if x.dtype.is_int_signed() else ():
        high = s.sub(high, s.and_(shifted(s, one, x.dtype.primitive_bitwidth - 1), other), False)
    return high


def low_24_bits(s: Any, x: Any) -> Any:
    if x.dtype.is_int_signed():
        return shifted(s, s.shl(x, s.to_tensor(8)), 8)
    return masked(s, x, 0xFFFFFF)


def distance_plus(s: Any, x: Any, y: Any, z: Any) -> Any:
    distance = s.where(s.less_than(x, y), s.sub(y, x, False), s.sub(x, y, False))
    return s.cast(plus(s, distance, z), x.dtype)


def quotient(s: Any, x: Any, y: Any) -> Any:
    return tl.div_rn(x, y, _semantic=s) if y.dtype.is_fp32() else s.truediv(x, y)


def is_finite(s: Any, x: Any) -> Any:
    return s.less_than(tl.abs(x, _semantic=s), s.to_tensor(float("inf")))


def saturate(s: Any, x: Any) -> Any:
    zero, one = s.to_tensor(0.0), s.to_tensor(1.0)
    return s.where(s.greater_than(x, zero), s.where(s.less_than(x, one), x, one), zero)


def to_integer(s: Any, whole: Any, kind: Any) -> Any:
    """As NVIDIA's conversions do, this saturates."""
    least, most = kind.get_int_min_value(), kind.get_int_max_value()
    result = s.cast(whole, kind)
    for beyond, edge, limit in ((s.less_than, least, least), (s.greater_equal, most + 1, most)):
        is_beyond = beyond(whole, s.to_tensor(float(edge)))
        result = s.where(is_beyond, s.scalar_constant(limit, kind), result)
    return s.where(s.equal(whole, whole), result, s.scalar_constant(0, kind))


FORMULAS: dict[str, Formula] = {
    **{name: ocml(twin) for name, twin in IN_OCML.items()},
    "add_rn": plus,
    "sub_rn": lambda s, x, y: s.sub(x, y, False),
    "mul_rn": lambda s, x, y: s.mul(x, y, False),
    "div_rn": quotient,
    "rcp_rn": lambda s, x: quotient(s, s.to_tensor(1.0), x),
    "rcp64h": lambda s, x: quotient(s, s.to_tensor(1.0), x),
    "sqrt_rn": lambda s, x: (tl.sqrt_rn if x.dtype.is_fp32() else tl.sqrt)(x, _semantic=s),
    "scalbn": lambda s, x, n: amd.ldexp(x, n, _semantic=s),
    "llround": lambda s, x: to_integer(s, ocml("round")(s, x), tl.int64),
    "saturatef": saturate,
    "finitef": is_finite,
    "isfinited": is_finite,
    "brev": lambda s, x: intrinsic(s, "bitreverse", x),
    "clz": lambda s, x: s.cast(intrinsic(s, "ctlz", x, False), tl.int32),
    "popc": lambda s, x: s.cast(intrinsic(s, "ctpop", x), tl.int32),
    "ffs": first_set,
    "byte_perm": byte_perm,
    "hadd": half_sum(0),
    "rhadd": half_sum(1),
    "mulhi": high_product,
    "mul24": lambda s, x, y: s.mul(low_24_bits(s, x), low_24_bits(s, y), False),
    "sad": distance_plus,
    "double2hiint": lambda s, x: s.cast(shifted(s, s.bitcast(x, tl.int64), 32), tl.int32),
    "double2loint": lambda s, x: s.cast(s.bitcast(x, tl.int64), tl.int32),
    "hiloint2double": lambda s, high, low: s.bitcast(joined(s, high, low), tl.float64),
}


def formula_for(name: str) -> Formula:
    if name in FORMULAS:
        return FORMULAS[name]
    if same_bits := re.fullmatch(r"\w+_as_(\w+)", name):
        kind = TYPES[same_bits[1]]
        return lambda s, x: s.bitcast(x, kind)
    if conversion := re.fullmatch(r"[a-z]+2([a-z]+)_(r.)", name):
        kind, mode = TYPES[conversion[1]], conversion[2]
        if kind.is_int():
            return lambda s, x: to_integer(s, ocml(TO_WHOLE[mode])(s, x), kind)
        if mode == "rn":
            return lambda s, x: s.cast(x, kind)

    def refuse(*_: Any) -> None:
        kind = "bessel" if name in ("jn", "yn") else "rounding"
        raise Rejection("compile_error", Message("triton_no_amd_twin", name=name, kind=kind))

    return refuse


def as_builtin(name: str, formula: Formula) -> Any:
    def function(*values: Any, _semantic: Any = None) -> Any:
        return formula(_semantic, *map(_semantic.to_tensor, values))

    function.__name__, function.__module__ = name, amd.__name__
    return core.builtin(function)


def names_in(library: ModuleType) -> set[str]:
    return {name for name, value in vars(library).items() if core.is_builtin(value)}


def install(library: ModuleType) -> None:
    """`library` is the judging device's own."""
    for name in names_in(nvidia) - names_in(amd):
        setattr(amd, name, as_builtin(name, formula_for(name)))
    nvidia.fast_tanhf = nvidia.tanh
    for name in names_in(library) - set(vars(tl.math)):
        setattr(tl.math, name, getattr(library, name))
    tl.libdevice = library
