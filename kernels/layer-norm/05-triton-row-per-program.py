# In Triton, a row in registers is just a block.
#
# A program loads its row once, and takes the mean and then the variance from it. A block's size is
# a power of two that is fixed when compiling, so the places past the row's end must be kept out of
# both sums. The rest of a longer row is read three times.
import torch
import triton
import triton.language as tl


@triton.jit
def store_normalized(output, weight, bias, col, C, normalized):
    inside = col < C
    result = normalized * tl.load(weight + col, inside) + tl.load(bias + col, inside)
    tl.store(output + col, result, inside)


@triton.jit
def normalize(input, weight, bias, output, C, eps, BLOCK: tl.constexpr):
    input += tl.program_id(0) * C
    output += tl.program_id(0) * C
    col = tl.arange(0, BLOCK)
    held = tl.load(input + col, col < C, other=0.0)

    sums = held
    for start in range(BLOCK, C, BLOCK):
        sums += tl.load(input + start + col, start + col < C, other=0.0)
    mean = tl.sum(sums) / C

    held = tl.where(col < C, held - mean, 0.0)
    squares = held * held
    for start in range(BLOCK, C, BLOCK):
        centred = tl.load(input + start + col, start + col < C, other=mean) - mean
        squares += centred * centred
    scale = tl.rsqrt(tl.sum(squares) / C + eps)

    store_normalized(output, weight, bias, col, C, held * scale)
    for start in range(BLOCK, C, BLOCK):
        centred = tl.load(input + start + col, start + col < C) - mean
        store_normalized(output, weight, bias, start + col, C, centred * scale)


def solve(
    input: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor,
    output: torch.Tensor,
    N: int,
    C: int,
    eps: float,
):
    block = 512 if C <= 512 else 4096
    normalize[(N,)](input, weight, bias, output, C, eps, BLOCK=block, num_warps=8)
