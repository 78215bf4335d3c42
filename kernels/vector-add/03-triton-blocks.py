# In Triton, a program works on a whole block of elements.
#
# You say which elements; the compiler spreads them over the threads. It sees that the offsets are
# consecutive, and when N is a multiple of 16 it uses wide loads by itself. The mask does the job of
# `if (index < N)`.
import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def add(A, B, C, N, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < N
    total = tl.load(A + offsets, inside) + tl.load(B + offsets, inside)
    tl.store(C + offsets, total, inside)


def solve(A: torch.Tensor, B: torch.Tensor, C: torch.Tensor, N: int):
    add[(triton.cdiv(N, BLOCK),)](A, B, C, N, BLOCK)
