"""Compares every problem's reference.c with PyTorch in float64: `make test-references`.

Each problem is run on random inputs with `wavejudge run --inputs`, whose result holds the
reference's values, whatever the solution wrote.
"""

import json
import math
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import torch
from torch.nn import functional

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "judge"))
from support import judge, wavejudge

# Of the largest value of an output. The references' own exponential keeps 11 digits.
TOLERANCE = 1e-9
EPS = 2**-10
attend = functional.scaled_dot_product_attention


def gradients(function, inputs, upstream):
    inputs = [tensor.clone().requires_grad_() for tensor in inputs]
    return torch.autograd.grad(function(*inputs), inputs, upstream)


def int4_matmul(a):
    codes = torch.stack([a.w_q // 16, a.w_q % 16], dim=2).reshape(a.N, a.K)
    return a.x @ ((codes - 8) * a.scales.repeat_interleave(a.group_size, dim=1)).T


def rope(a):
    first, second = a.Q.chunk(2, dim=1)
    return a.Q * a.cos + torch.cat([-second, first], dim=1) * a.sin


def moe_gating(a):
    values, indices = a.logits.topk(a.k)
    return values.softmax(dim=1), indices


def multi_head_attention(a):
    heads = [tensor.reshape(a.N, a.h, -1).transpose(0, 1) for tensor in (a.Q, a.K, a.V)]
    return attend(*heads).transpose(0, 1)


def decode_attention(a):
    mask = torch.arange(a.S) < a.lengths.reshape(-1, 1, 1, 1)
    return attend(a.Q.unsqueeze(2), a.K, a.V, attn_mask=mask)


def flash_attention_backward(a):
    """The judge rounds O and L, so this takes them as given, through the chain rule's own terms."""

    def loss(queries, keys, values):
        weights = (queries @ keys.mT / math.sqrt(a.D) - a.L.unsqueeze(-1)).exp()
        weights = weights.tril() if a.causal else weights
        return weights @ values - weights.sum(dim=-1, keepdim=True) * a.O

    return gradients(loss, [a.Q, a.K, a.V], a.dO)


def check_backward_formula():
    """Given the true O and L, the formula above is the gradient of PyTorch's own attention."""
    q, k, v, upstream = torch.randn(4, 1, 2, 9, 64, dtype=torch.float64)
    hidden = torch.ones(9, 9).triu(1).bool()
    logs = (q @ k.mT / 8).masked_fill(hidden, -math.inf).logsumexp(dim=-1)
    output = attend(q, k, v, is_causal=True)
    given = SimpleNamespace(Q=q, K=k, V=v, O=output, dO=upstream, L=logs, D=64, causal=1)
    expected = gradients(lambda *qkv: attend(*qkv, is_causal=True), [q, k, v], upstream)
    torch.testing.assert_close(flash_attention_backward(given), expected)


def jacobi(a):
    cross = torch.tensor([[0, 1, 0], [1, 0, 1], [0, 1, 0]], dtype=torch.float64) / 4
    output = a.input.clone()
    output[1:-1, 1:-1] = functional.conv2d(a.input[None, None], cross[None, None])[0, 0]
    return output


def gelu(z):
    return functional.gelu(z, approximate="tanh")


LINE, SQUARE, PRODUCT = {"N": 1021}, {"N": 33}, {"M": 13, "N": 37, "K": 21}
GRID, NORM = {"rows": 19, "cols": 45}, {"N": 9, "C": 70, "eps": EPS}
IMAGE, HEADS = {"width": 17, "height": 9}, {"B": 2, "H": 2, "S": 13, "D": 64}
FLASH = [{**HEADS, "causal": 0}, {**HEADS, "B": 1, "D": 128, "causal": 1}]

# slug: (the scalars of one call or of several, the outputs in order)
PROBLEMS = {
    "vector-add": (LINE, lambda a: a.A + a.B),
    "relu": (LINE, lambda a: a.input.relu()),
    "leaky-relu": (LINE, lambda a: functional.leaky_relu(a.input, 0.01)),
    "silu": (LINE, lambda a: functional.silu(a.input)),
    "matrix-copy": (SQUARE, lambda a: a.A),
    "matrix-add": (SQUARE, lambda a: a.A + a.B),
    "reverse-array": (LINE, lambda a: a.input.flip(0)),
    "color-inversion": (IMAGE, lambda a: torch.cat([255 - a.image[..., :3], a.image[..., 3:]], 2)),
    "grayscale": (IMAGE, lambda a: a.input @ a.input.new_tensor([0.299, 0.587, 0.114])),
    "transpose": (GRID, lambda a: a.input.T),
    "reduce-sum": ({"N": 4001}, lambda a: a.input.sum()),
    "dot-product": ({"N": 4001}, lambda a: a.A.dot(a.B)),
    "count-equal": ({"N": 4001, "K": 3}, lambda a: (a.input == a.K).sum()),
    "mean-squared-error": ({"N": 4001}, lambda a: functional.mse_loss(a.predictions, a.targets)),
    "histogram": ({"N": 4001, "num_bins": 9}, lambda a: a.input.long().bincount(minlength=9)),
    "prefix-sum": ({"N": 4001}, lambda a: a.input.cumsum(0)),
    "top-k": ({"N": 4001, "k": 50}, lambda a: a.input.topk(a.k).values),
    "radix-sort": ({"N": 4001}, lambda a: a.input.sort().values),
    "jacobi-2d": (GRID, jacobi),
    "max-pool": (
        {"N": 2, "C": 3, "H": 17, "W": 12, "kernel_size": 3, "stride": 2, "padding": 1},
        lambda a: functional.max_pool2d(a.input, a.kernel_size, a.stride, a.padding),
    ),
    "conv1d": (
        {"input_size": 300, "kernel_size": 41},
        lambda a: functional.conv1d(a.input[None, None], a.kernel[None, None]),
    ),
    "conv2d": (
        {"input_rows": 30, "input_cols": 21, "kernel_rows": 4, "kernel_cols": 7},
        lambda a: functional.conv2d(a.input[None, None], a.kernel[None, None]),
    ),
    "gemv": ({"M": 33, "K": 70}, lambda a: a.A @ a.x),
    "matmul": (PRODUCT, lambda a: a.A @ a.B),
    "batched-matmul": ({"BATCH": 3, **PRODUCT}, lambda a: a.A.bmm(a.B)),
    "split-k-matmul": ([PRODUCT, {"M": 5, "N": 7, "K": 500}], lambda a: a.A @ a.B),
    "gemm-f16": (
        {**PRODUCT, "alpha": 1.5, "beta": -0.25},
        lambda a: a.C.addmm(a.A, a.B, alpha=a.alpha, beta=a.beta),
    ),
    "int4-matmul": ({**PRODUCT, "K": 48, "group_size": 16}, int4_matmul),
    "softmax": ({"N": 4001}, lambda a: a.input.softmax(0)),
    "row-softmax": (GRID, lambda a: a.input.softmax(1)),
    "cross-entropy": (
        {"N": 50, "C": 33},
        lambda a: functional.cross_entropy(a.logits, a.true_labels.long()),
    ),
    "rms-norm": (
        {"N": 4001, "gamma": 1.5, "beta": 0.25, "eps": EPS},
        lambda a: a.gamma * functional.rms_norm(a.input, [a.N], eps=a.eps) + a.beta,
    ),
    "add-rms-norm": (NORM, lambda a: functional.rms_norm(a.x + a.residual, [a.C], a.weight, a.eps)),
    "layer-norm": (NORM, lambda a: functional.layer_norm(a.input, [a.C], a.weight, a.bias, a.eps)),
    "rms-norm-backward": (
        NORM,
        lambda a: gradients(
            lambda x, weight: functional.rms_norm(x, [a.C], weight, a.eps),
            [a.input, a.weight],
            a.grad_output,
        ),
    ),
    "layer-norm-backward": (
        NORM,
        lambda a: gradients(
            lambda x, weight, bias: functional.layer_norm(x, [a.C], weight, bias, a.eps),
            [a.input, a.weight, torch.zeros_like(a.weight)],
            a.grad_output,
        ),
    ),
    "swiglu": ({"N": 1022}, lambda a: functional.silu(a.input[:511]) * a.input[511:]),
    "rope": ({"M": 9, "D": 34}, rope),
    "bias-gelu-dropout": ({**GRID, "p": 0.25}, lambda a: gelu(a.input + a.bias) * a.keep / 0.75),
    "moe-gating": ({"M": 20, "E": 33, "k": 4}, moe_gating),
    "gemm-bias-gelu": (PRODUCT, lambda a: gelu(functional.linear(a.x, a.weight, a.bias))),
    "attention": ({"M": 13, "N": 37, "d": 20}, lambda a: attend(a.Q, a.K, a.V)),
    "causal-attention": ({"M": 37, "d": 20}, lambda a: attend(a.Q, a.K, a.V, is_causal=True)),
    "multi-head-attention": ({"N": 19, "d_model": 24, "h": 3}, multi_head_attention),
    "grouped-query-attention": (
        {"num_q_heads": 6, "num_kv_heads": 2, "seq_len": 19, "head_dim": 16},
        lambda a: attend(a.Q, a.K, a.V, enable_gqa=True),
    ),
    "decode-attention": (HEADS, decode_attention),
    "flash-attention": (FLASH, lambda a: attend(a.Q, a.K, a.V, is_causal=bool(a.causal))),
    "flash-attention-backward": (FLASH, flash_attention_backward),
}

# The integer inputs: from, and up to but not including.
INTEGERS = {"int": (1, 9), "unsigned": (0, 2**32), "byte": (0, 256), "keep": (0, 2)}


def random_input(argument, scalars):
    shape = eval(f"[{argument['shape']}]", {}, dict(scalars))
    shape = [int(size) for size in shape]
    if argument["type"] in INTEGERS:
        low, high = INTEGERS.get(argument["name"], INTEGERS[argument["type"]])
        return torch.randint(low, high, shape).double()
    return torch.randn(shape).to(getattr(torch, argument["type"])).double()


def reference_outputs(problem, inputs):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(inputs, file)
        file.flush()
        starter = problem["starters"]["hip"]
        result = judge(problem["slug"], starter, "--inputs", file.name, mode="sample", device="emu")
    outputs = result["cases"][0]["outputs"]
    return [outputs[a["name"]]["expected"] for a in problem["arguments"] if a["name"] in outputs]


def largest_difference(problem, scalars, function):
    tensors = {
        argument["name"]: random_input(argument, scalars)
        for argument in problem["arguments"]
        if argument["role"] in ("input", "in_place")
    }
    ours = reference_outputs(problem, scalars | {n: t.tolist() for n, t in tensors.items()})
    theirs = function(SimpleNamespace(**scalars, **tensors))
    differences = []
    for our, their in zip(ours, theirs if isinstance(theirs, tuple) else [theirs], strict=True):
        our, their = torch.tensor(our, dtype=torch.float64), their.double().flatten()
        assert our.shape == their.shape, f"{our.shape} elements against {their.shape}"
        differences.append((our - their).abs().max() / their.abs().max())
    return torch.stack(differences).max()


def main():
    torch.manual_seed(1)
    check_backward_formula()
    bundled = [problem["slug"] for problem in json.loads(wavejudge("problems", "--json").stdout)]
    slugs, failed = sys.argv[1:] or bundled, 0
    for slug in slugs:
        problem = json.loads(wavejudge("problems", slug, "--json").stdout)
        calls, function = PROBLEMS[slug]
        calls = calls if isinstance(calls, list) else [calls]
        worst = torch.stack([largest_difference(problem, call, function) for call in calls]).max()
        agrees = bool(worst <= TOLERANCE)
        failed += not agrees
        print(f"{slug:26} {worst:.1e} {'' if agrees else 'FAILED'}")
    print(f"against PyTorch {torch.__version__}: {len(slugs) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
