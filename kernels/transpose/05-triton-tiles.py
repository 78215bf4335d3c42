# In Triton, the tile is a value.
#
# Load a tile through one grid of addresses, and store it through another. The compiler sees that
# the load is contiguous along one axis and the store along the other, and passes the tile through
# LDS between them, as the HIP steps do by hand.
import torch
import triton
import triton.language as tl

TILE = 64


@triton.jit
def transpose(input, output, rows, cols, TILE: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    col = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    inside = (row < rows) & (col < cols)
    tl.store(output + col * rows + row, tl.load(input + row * cols + col, inside), inside)


def solve(input: torch.Tensor, output: torch.Tensor, rows: int, cols: int):
    grid = (triton.cdiv(rows, TILE), triton.cdiv(cols, TILE))
    transpose[grid](input, output, rows, cols, TILE, num_warps=8)
