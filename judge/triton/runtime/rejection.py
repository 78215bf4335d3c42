"""Verdicts that the host program gives, and the submission's lines that they belong to."""

import inspect
from types import FrameType

SOURCE_PATH = "/submission/solution.py"


class Rejection(Exception):
    """The message follows "Line N: ". Line 0 stands for wherever the submission was."""

    def __init__(self, verdict: str, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.verdict = verdict
        self.line = line


class MissingAttribute(Rejection, AttributeError):
    """A rejection that `hasattr` understands."""


def computing(what: str, kind: type[Rejection] = Rejection) -> Rejection:
    return kind(
        "rule_violation",
        f"{what} is not available, because PyTorch may not compute here. Tensors only name device "
        "memory: do the work in a @triton.jit kernel.",
    )


def reading(what: str) -> Rejection:
    return Rejection(
        "rule_violation",
        f"{what} reads device memory on the host, and solve runs before any kernel does. Keep the "
        "value in a tensor, and tl.load it in the next kernel.",
    )


def current_line() -> int:
    """The line of the submission that is running, or 0."""
    frame: FrameType | None = inspect.currentframe()
    while frame and frame.f_code.co_filename != SOURCE_PATH:
        frame = frame.f_back
    return (frame.f_lineno or 0) if frame else 0
