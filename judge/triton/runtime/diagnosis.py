"""Turns an exception into a verdict, a line of the submission and a sentence."""

# mypy: disable-error-code="import"

import linecache
import re
import traceback
import unicodedata
from collections.abc import Iterator
from typing import Any

from rejection import SOURCE_PATH, Message, Rejection
from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure
from triton.runtime.errors import OutOfResources


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """From the outermost to the first."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__


def own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.filename == SOURCE_PATH]


def line_in_kernel(error: Any) -> int:
    """Triton counts from the function's `def`, and the function may be one of Triton's own."""
    function = [line.strip() for line in (error.src or "").splitlines()]
    source = [line.strip() for line in linecache.getlines(SOURCE_PATH)]
    for start in range(len(source) if function else 0):
        if source[start : start + len(function)] == function:
            return start + int(getattr(error.node, "lineno", 1))
    return 0


def line_of(error: BaseException) -> int:
    line = 0
    for cause in causes(error):
        frames = own_frames(cause)
        line = (frames[-1].lineno or line) if frames else line
        if isinstance(cause, CompilationError):
            line = line_in_kernel(cause) or line
        elif isinstance(cause, SyntaxError) and cause.filename == SOURCE_PATH:
            line = cause.lineno or line
        elif isinstance(cause, Rejection):
            line = cause.line or line
    return line


def quote(words: str) -> Message:
    """What Python or Triton's compiler says, as one sentence."""
    words = " ".join(words.split())
    return Message("verbatim", text=words if words.endswith((".", "?")) else words + ".")


def describe_mishap(error: SyntaxError) -> Message | None:
    """What befell the whole file, as judge/compile/mishap.c finds it for C++."""
    source = "".join(linecache.getlines(SOURCE_PATH))
    if re.search(r'^\s*(#include\s*[<"]|__global__|extern "C"|void solve)', source, re.MULTILINE):
        return Message("hip_as_python")
    if (error.text or "").lstrip().startswith("```"):
        return Message("markdown_fence")
    found = re.match(r"invalid character '(.)' \((U\+\w+)\)", error.msg)
    if not found:
        return None
    character, code_point = found.groups()
    plain = unicodedata.normalize("NFKC", character)
    if character == "\ufffd":
        return Message("foreign_bytes_in_code")
    if not plain.isascii():
        return Message("stray_character", character=character, code_point=code_point)
    return Message("look_alike_character", character=character, code_point=code_point, plain=plain)


def describe(error: Any) -> Message:
    if isinstance(error, OutOfResources):
        return Message(
            "triton_out_of_resources",
            needed=int(error.required),
            limit=int(error.limit),
            name=error.name,
            resource=error.name.replace(" ", "_"),
        )
    if isinstance(error, CompileTimeAssertionFailure):
        return Message("triton_static_assert", words=str(error.error_message or ""))
    if isinstance(error, CompilationError):
        return quote(str(error.error_message))
    if isinstance(error, SyntaxError) and (mishap := describe_mishap(error)):
        return mishap
    if isinstance(error, SystemExit):
        return Message("python_exited")
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return quote(f"{type(error).__name__}: {text}" if text else type(error).__name__)


def diagnose(error: BaseException, usual_verdict: str) -> Rejection:
    *_, first = causes(error)
    if isinstance(first, Rejection):
        return Rejection(first.verdict, first.message, line_of(error))
    if isinstance(first, MemoryError):
        return Rejection("memory_limit", Message("host_out_of_memory"), line_of(error))
    return Rejection(usual_verdict, describe(first), line_of(error))


def report(error: BaseException) -> str:
    """Python's traceback, without the frames of the judge and of Triton."""
    parts = traceback.format_list(own_frames(error))
    for cause in causes(error):
        if not isinstance(cause, Rejection):
            parts += traceback.format_exception_only(type(cause), cause)
    return "".join(parts)
