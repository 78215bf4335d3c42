# In Triton, each program keeps its counts in a block of its own.
#
# Triton has no atomics in LDS, but tl.histogram counts a block of values. The number of bins must
# be a power of two that is known when compiling; a heuristic derives it from an argument. As in
# HIP, a limited number of programs walk through the input, and each adds to the output once.
import torch
import triton
import triton.language as tl

BLOCK = 1024
LEAST_PER_PROGRAM = 16 * BLOCK
MOST_PROGRAMS = 4096


@triton.heuristics({"BINS": lambda args: max(32, triton.next_power_of_2(args["num_bins"]))})
@triton.jit(do_not_specialize=["num_bins"])
def count(input, histogram, N, num_bins, BLOCK: tl.constexpr, BINS: tl.constexpr):
    counts = tl.zeros([BINS], tl.int32)
    for start in range(tl.program_id(0) * BLOCK, N, tl.num_programs(0) * BLOCK):
        offsets = start + tl.arange(0, BLOCK)
        inside = offsets < N
        counts += tl.histogram(tl.load(input + offsets, inside, other=0), BINS, mask=inside)
    bins = tl.arange(0, BINS)
    tl.atomic_add(histogram + bins, counts, bins < num_bins, sem="relaxed")


def solve(input: torch.Tensor, histogram: torch.Tensor, N: int, num_bins: int):
    programs = min(triton.cdiv(N, LEAST_PER_PROGRAM), MOST_PROGRAMS)
    count[(programs,)](input, histogram, N, num_bins, BLOCK)
