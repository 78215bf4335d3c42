"""Times the operator beside PyTorch, on this machine's GPU: python -m PACKAGE.benchmark"""

# mypy: disable-error-code="import"

import statistics
from collections.abc import Callable

import torch

from .registration import FORWARD, OPERATOR
from .signature import Values
from .trial import REFERENCE, parameters_of, random_values, reference_for

RUNS = 20
FLUSH_BYTES = 1 << 30  # reading these empties the caches, and lets the host run ahead


def microseconds(function: Callable[[], object]) -> float:
    flush = torch.zeros(FLUSH_BYTES // 4, device="cuda")
    function()
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(RUNS)]
    for start, end in events:
        flush.sum()
        start.record()
        function()
        end.record()
    torch.cuda.synchronize()
    return float(1000 * statistics.median(start.elapsed_time(end) for start, end in events))


def compare(scalars: Values) -> None:
    values = random_values(scalars)
    own = microseconds(lambda: OPERATOR(*parameters_of(values)))
    print(f"{FORWARD.name} {scalars}\n  this operator {own:12.1f} us")
    if not REFERENCE:
        return
    # PyTorch has few kernels for uint32.
    plain = {
        name: value.long() if getattr(value, "dtype", None) == torch.uint32 else value
        for name, value in values.items()
    }
    eager = reference_for(plain)
    for name, function in (
        ("PyTorch", eager),
        ("torch.compile", torch.compile(eager, dynamic=False)),
    ):
        other = microseconds(function)
        print(f"  {name:13} {other:12.1f} us, {other / own:.2f} times as long")


if __name__ == "__main__":
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, median of {RUNS} runs")
    for shape in FORWARD.problem["timed_shapes"]:
        compare(shape)
