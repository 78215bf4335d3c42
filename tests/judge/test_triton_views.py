"""The views of Triton's tensor handles, against nested lists. This needs no Triton."""

import itertools
import math
import random
import sys
import unittest

from support import ROOT

sys.path.append(str(ROOT / "judge/triton/runtime"))

from dtypes import DTYPES  # noqa: E402
from layout import Layout  # noqa: E402
from rejection import Rejection  # noqa: E402
from tensor import Storage, Tensor  # noqa: E402


def numbered(shape):
    """A tensor whose bytes are at the addresses 0, 1, 2, ..."""
    return Tensor(Storage(0, math.prod(shape)), DTYPES["uint8"], Layout.dense(shape))


def addresses(tensor):
    return [
        tensor.data_ptr()
        + sum(i * stride for i, stride in zip(index, tensor.stride(), strict=True))
        for index in itertools.product(*map(range, tensor.shape))
    ]


def random_view(rng):
    shape = [rng.choice([1, 2, 3, 4, 6]) for _ in range(rng.randint(1, 4))]
    order = rng.sample(range(len(shape)), len(shape)) if rng.random() < 0.5 else range(len(shape))
    parts = [
        rng.choice([slice(None), slice(None), slice(None, None, 2), slice(-2, 9)]) for _ in shape
    ]
    return numbered(shape).permute(*order)[tuple(parts)]


def random_factors(rng, count):
    factors = []
    while count > 1 or not factors:
        factors.append(rng.choice([n for n in range(1, count + 1) if count % n == 0]))
        count //= factors[-1]
    return factors


def strides_exist(wanted, shape):
    steps = [
        wanted[math.prod(shape[i + 1 :])] - wanted[0] if n > 1 else 0 for i, n in enumerate(shape)
    ]
    return addresses(numbered([1]).as_strided(shape, steps, wanted[0])) == wanted


class Views(unittest.TestCase):
    def test_a_reshape_keeps_the_order_and_fails_only_when_no_strides_can(self):
        rng = random.Random(1)
        refused = 0
        for _ in range(1000):
            tensor = random_view(rng)
            shape = random_factors(rng, tensor.numel())
            if strides_exist(addresses(tensor), shape):
                self.assertEqual(addresses(tensor.reshape(-1, *shape[1:])), addresses(tensor))
            else:
                refused += 1
                self.assertRaises(Rejection, tensor.reshape, shape)
        self.assertTrue(100 < refused < 900)

    def test_contiguous_means_consecutive(self):
        rng = random.Random(2)
        for _ in range(1000):
            tensor = random_view(rng)
            consecutive = list(range(tensor.data_ptr(), tensor.data_ptr() + tensor.numel()))
            self.assertEqual(tensor.is_contiguous(), addresses(tensor) == consecutive)

    def test_each_spelling_picks_pytorchs_elements(self):
        x = numbered([2, 3])
        for view, shape, expected in (
            (x[-1], (3,), [3, 4, 5]),
            (x[..., 1], (2,), [1, 4]),
            (x[None, :, 1:], (1, 2, 2), [1, 2, 4, 5]),
            (x.T, (3, 2), [0, 3, 1, 4, 2, 5]),
            (x.narrow(1, -2, 1).squeeze(), (2,), [1, 4]),
            (x.chunk(2, dim=-1)[1], (2, 1), [2, 5]),
            (x.split([1, 2], 1)[1], (2, 2), [1, 2, 4, 5]),
            (x[0].unsqueeze(-1).expand(-1, 2), (3, 2), [0, 0, 1, 1, 2, 2]),
            (x[1, 2].flatten(), (1,), [5]),
        ):
            self.assertEqual((view.shape, addresses(view)), (shape, expected))
        self.assertRaises(IndexError, x.select, 0, 2)
        self.assertRaises(ValueError, x.view, 4, -1)
