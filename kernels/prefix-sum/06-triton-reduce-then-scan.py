# In Triton, tl.cumsum scans a block.
#
# Between blocks it is reduce, then scan: add up each block, scan those totals by the same method,
# and scan each block from the total before it. torch.empty gives the scratch memory. The input is
# read twice; the last HIP step shows how to read it once.
import torch
import triton
import triton.language as tl

BLOCK = 2048


@triton.jit
def sum_blocks(input, totals, N, BLOCK: tl.constexpr):
    block = tl.program_id(0)
    offsets = block * BLOCK + tl.arange(0, BLOCK)
    tl.store(totals + block, tl.sum(tl.load(input + offsets, offsets < N, other=0.0)))


@triton.jit
def scan_blocks(input, scanned_totals, output, N, BLOCK: tl.constexpr):
    block = tl.program_id(0)
    offsets = block * BLOCK + tl.arange(0, BLOCK)
    before = tl.load(scanned_totals + block - 1, block > 0, other=0.0)
    sums = tl.cumsum(tl.load(input + offsets, offsets < N, other=0.0))
    tl.store(output + offsets, before + sums, offsets < N)


def solve(input: torch.Tensor, output: torch.Tensor, N: int):
    blocks = triton.cdiv(N, BLOCK)
    totals, scanned_totals = (torch.empty(blocks, device=input.device) for _ in range(2))
    if blocks > 1:
        sum_blocks[(blocks,)](input, totals, N, BLOCK)
        solve(totals, scanned_totals, blocks)
    scan_blocks[(blocks,)](input, scanned_totals, output, N, BLOCK)
