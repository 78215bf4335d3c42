# In Triton, tl.sum is the shuffles and the trip through LDS.
#
# The rest is as in HIP: a limited number of programs walk through the input, each keeps a block of
# running sums, and only at the end does it reduce them and add one number to the output. A relaxed
# atomic is enough, because nothing else is ordered by it.
import torch
import triton
import triton.language as tl

BLOCK = 4096
MOST_PROGRAMS = 8192


@triton.jit
def sum_blocks(input, output, N, BLOCK: tl.constexpr):
    sums = tl.zeros([BLOCK], tl.float32)
    for start in range(tl.program_id(0) * BLOCK, N, tl.num_programs(0) * BLOCK):
        offsets = start + tl.arange(0, BLOCK)
        sums += tl.load(input + offsets, offsets < N, other=0.0)
    tl.atomic_add(output, tl.sum(sums), sem="relaxed")


def solve(input: torch.Tensor, output: torch.Tensor, N: int):
    programs = min(triton.cdiv(N, BLOCK), MOST_PROGRAMS)
    sum_blocks[(programs,)](input, output, N, BLOCK, num_warps=8)
