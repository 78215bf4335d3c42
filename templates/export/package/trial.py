"""What the test and the benchmark share: inputs, and the same function in plain PyTorch."""

# mypy: disable-error-code="import"

import importlib
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from .references import REFERENCES
from .registration import FORWARD
from .signature import DTYPES, Values, evaluate, shape_of


def find_reference() -> Callable[[Any], Any] | None:
    if (Path(__file__).parent / "reference.py").exists():
        own: Callable[[Any], Any] = importlib.import_module(f"{__package__}.reference").reference
        return own
    return REFERENCES.get(FORWARD.problem["slug"])


REFERENCE = find_reference()


def random_values(scalars: Values) -> Values:
    """The scalars, and inputs on the GPU from the ranges that the problem draws them from."""
    values = dict(scalars)
    for each in FORWARD.inputs:
        shape, dtype = shape_of(each, scalars), DTYPES[each["type"]]
        low, high = (evaluate(each.get(end, 0), scalars) for end in ("low", "high"))
        if dtype.is_floating_point:
            drawn = torch.empty(shape, device="cuda").uniform_(low, high)
        else:
            drawn = torch.randint(int(low), int(high) + 1, shape, device="cuda")
        values[each["name"]] = drawn.to(dtype)
    return values


def parameters_of(values: Values) -> list[Any]:
    return [values[each["name"]] for each in FORWARD.parameters]


def as_list(result: Any) -> list[torch.Tensor]:
    return [] if result is None else list(result) if isinstance(result, tuple) else [result]


def reference_for(values: Values) -> Callable[[], list[torch.Tensor]]:
    """A call that gives the outputs, and what is changed in place, in the order of the arguments.

    The shapes are worked out here, since torch.compile cannot trace their formulas."""
    assert REFERENCE
    reference, arguments = REFERENCE, SimpleNamespace(**values)
    checked = FORWARD.having("output", "zeroed_output", "in_place")
    shapes = [shape_of(each, values) for each in checked]

    def call() -> list[torch.Tensor]:
        pairs = zip(as_list(reference(arguments)), shapes, strict=True)
        return [result.reshape(shape).contiguous() for result, shape in pairs]

    return call
