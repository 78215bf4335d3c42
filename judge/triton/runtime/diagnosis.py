"""Turns an exception into a verdict, a line of the submission and a sentence."""

# mypy: disable-error-code="import"

import linecache
import traceback
from collections.abc import Iterator
from typing import Any

from rejection import SOURCE_PATH, Rejection
from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure
from triton.runtime.errors import OutOfResources

ADVICE = {
    "shared memory": "Use smaller blocks or a lower num_stages.",
    "threads": "Use a lower num_warps.",
    "num_ctas": "Clusters of blocks are not supported.",
}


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


def describe(error: Any) -> str:
    if isinstance(error, OutOfResources):
        need = f"{error.required} for {error.name}, and the limit is {error.limit}"
        return f"the kernel needs {need}. {ADVICE.get(error.name, '')}"
    if isinstance(error, CompileTimeAssertionFailure):
        return f"a static_assert failed. {error.error_message or ''}"
    if isinstance(error, CompilationError):
        return str(error.error_message)
    if isinstance(error, SystemExit):
        return "the program exited before solve returned."
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def diagnose(error: BaseException, usual_verdict: str) -> Rejection:
    *_, first = causes(error)
    verdict, message = usual_verdict, describe(first)
    if isinstance(first, Rejection):
        verdict, message = first.verdict, str(first)
    elif isinstance(first, MemoryError):
        verdict, message = "memory_limit", "the host code ran out of memory."
    message = " ".join(message.split())
    return Rejection(
        verdict, message if message.endswith((".", "?")) else message + ".", line_of(error)
    )


def report(error: BaseException) -> str:
    """Python's traceback, without the frames of the judge and of Triton."""
    parts = traceback.format_list(own_frames(error))
    for cause in causes(error):
        if not isinstance(cause, Rejection):
            parts += traceback.format_exception_only(type(cause), cause)
    return "".join(parts)
