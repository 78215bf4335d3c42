# In Triton, a row in registers is just a block.
#
# A program loads its row once, and tl.max and tl.sum reduce it. A block's size is a power of two
# that is fixed when compiling; the places past the row's end hold -inf, whose exponential is 0.
# The rest of a longer row goes through the online softmax, and is read twice.
import torch
import triton
import triton.language as tl


@triton.jit
def load_logits(row, start, cols, BLOCK: tl.constexpr):
    col = start + tl.arange(0, BLOCK)
    return tl.load(row + col, col < cols, other=-float("inf"))


@triton.jit
def softmax(input, output, cols, BLOCK: tl.constexpr):
    input += tl.program_id(0) * cols
    output += tl.program_id(0) * cols
    held = load_logits(input, 0, cols, BLOCK)
    maximum = tl.max(held)
    total = tl.sum(tl.exp(held - maximum))
    for start in range(BLOCK, cols, BLOCK):
        logits = load_logits(input, start, cols, BLOCK)
        raised = tl.maximum(maximum, tl.max(logits))
        total = total * tl.exp(maximum - raised) + tl.sum(tl.exp(logits - raised))
        maximum = raised

    col = tl.arange(0, BLOCK)
    scale = 1 / total
    tl.store(output + col, tl.exp(held - maximum) * scale, col < cols)
    for start in range(BLOCK, cols, BLOCK):
        logits = load_logits(input, start, cols, BLOCK)
        tl.store(output + start + col, tl.exp(logits - maximum) * scale, start + col < cols)


def solve(input: torch.Tensor, output: torch.Tensor, rows: int, cols: int):
    softmax[(rows,)](input, output, cols, BLOCK=512 if cols <= 512 else 4096, num_warps=8)
