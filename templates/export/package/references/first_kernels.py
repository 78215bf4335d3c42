"""The ladder "First kernels"."""

# mypy: disable-error-code="import"

from typing import Any

import torch
from torch.nn import functional

from .shared import References


def rainbow_table(a: Any) -> Any:
    word = a.input.long() & 0xFFFFFFFF
    for _ in range(a.R):
        state = torch.full_like(word, 2166136261)
        for shift in range(0, 32, 8):
            state = (state ^ (word >> shift & 255)) * 16777619 & 0xFFFFFFFF
        word = state
    return word


REFERENCES: References = {
    "vector-add": lambda a: a.A + a.B,
    "relu": lambda a: a.input.relu(),
    "leaky-relu": lambda a: functional.leaky_relu(a.input, 0.01),
    "silu": lambda a: functional.silu(a.input),
    "matrix-copy": lambda a: a.A.clone(),
    "matrix-add": lambda a: a.A + a.B,
    "reverse-array": lambda a: a.input.flip(0),
    "color-inversion": lambda a: torch.cat([255 - a.image[..., :3], a.image[..., 3:]], 2),
    "grayscale": lambda a: a.input @ a.input.new_tensor([0.299, 0.587, 0.114]),
    "transpose": lambda a: a.input.T,
    "sigmoid": lambda a: a.X.sigmoid(),
    "value-clipping": lambda a: a.input.clamp(a.lo, a.hi),
    "interleave": lambda a: torch.stack([a.A, a.B], dim=1),
    "rainbow-table": rainbow_table,
    "geglu": lambda a: a.input[: a.N // 2] * functional.gelu(a.input[a.N // 2 :]),
    "gather-rows": lambda a: a.table[a.indices.long()],
}
