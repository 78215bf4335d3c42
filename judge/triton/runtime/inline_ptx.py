"""Refuses inline PTX on AMD at its line, before the assembler ends the process over it."""

# mypy: disable-error-code="import"

import functools
import re
from typing import Any

import triton.language as tl
from rejection import Message, Rejection
from triton.language import core

# PTX's mnemonics have dots, and AMD's have underscores.
PTX = re.compile(r"(?:^|[;{])\s*(?:@\S+\s+)?([a-z][a-z0-9]*)\.[a-z]", re.MULTILINE)
AMD = re.compile(r"^\s*(v|s|ds|global|buffer|flat)_\w+", re.MULTILINE)
TWINS = {
    "ex2": "tl.exp2",
    "lg2": "tl.log2",
    "rcp": "tl.fdiv",
    "div": "tl.fdiv",
    "cvt": "tl.cast",
    "max": "tl.maximum",
    "min": "tl.minimum",
    "ld": "tl.load",
    "st": "tl.store",
    "atom": "tl.atomic_add",
    "red": "tl.atomic_add",
    "bar": "tl.debug_barrier",
    "prmt": "libdevice.byte_perm",
    **{name: f"tl.{name}" for name in ("sqrt", "rsqrt", "sin", "cos", "fma", "abs")},
    **{name: f"libdevice.{name}" for name in ("tanh", "popc", "clz", "brev")},
}


def refuse() -> None:
    original = core.inline_asm_elementwise

    @functools.wraps(original)
    def checked(asm: Any, *arguments: Any, **options: Any) -> Any:
        text = str(getattr(asm, "value", asm))
        names = [] if AMD.search(text) else PTX.findall(text)
        if names:
            twin = next((TWINS[name] for name in names if name in TWINS), None)
            way = Message("instead_use", names=twin) if twin else Message("instead_tl_operations")
            raise Rejection("compile_error", Message("triton_inline_ptx", way_phrase=way))
        return original(asm, *arguments, **options)

    tl.inline_asm_elementwise = core.inline_asm_elementwise = checked
