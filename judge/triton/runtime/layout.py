"""Shapes and strides, and the views that PyTorch's rules make of them. All count elements."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rejection import Message, computing


def sizes_of(arguments: Sequence[Any]) -> tuple[int, ...]:
    """PyTorch takes both f(2, 3) and f((2, 3))."""
    if len(arguments) == 1 and isinstance(arguments[0], Sequence):
        arguments = arguments[0]
    return tuple(map(operator.index, arguments))


def dimension(index: int, rank: int) -> int:
    if not -max(rank, 1) <= index < max(rank, 1):
        raise IndexError(f"dimension {index} is out of range for {rank} dimensions")
    return index % max(rank, 1)


@dataclass(frozen=True)
class Layout:
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @staticmethod
    def dense(shape: Sequence[int]) -> Layout:
        if any(size < 0 for size in shape):
            raise ValueError(f"the shape {list(shape)} has a negative size")
        steps = [max(size, 1) for size in shape]
        return Layout(tuple(shape), tuple(math.prod(steps[i + 1 :]) for i in range(len(shape))))

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    def runs(self) -> list[tuple[int, int]]:
        """(size, stride) of the dimensions, with those merged that follow on in memory."""
        runs: list[tuple[int, int]] = []
        for size, stride in zip(self.shape, self.strides, strict=True):
            if size != 1 and runs and runs[-1][1] == size * stride:
                runs[-1] = (runs[-1][0] * size, stride)
            elif size != 1:
                runs.append((size, stride))
        return runs

    def is_contiguous(self) -> bool:
        return self.count <= 1 or self.runs() == [(self.count, 1)]

    def has_no_gaps(self) -> bool:
        order = sorted(range(len(self.shape)), key=lambda index: -self.strides[index])
        return self.permute(order).is_contiguous()

    def reshape(self, wanted: Sequence[int]) -> Layout | None:
        """None if no strides can give that shape."""
        known = math.prod(size for size in wanted if size != -1)
        shape = tuple(self.count // max(known, 1) if size == -1 else size for size in wanted)
        if math.prod(shape) != self.count or list(wanted).count(-1) > 1:
            raise ValueError(f"the shape {list(wanted)} is invalid for {self.count} elements")
        if self.is_contiguous():
            return replace(Layout.dense(shape), offset=self.offset)
        runs, left, stride = self.runs(), 1, 1
        strides: list[int] = []
        for size in reversed(shape):
            if left == 1 and size != 1:
                left, stride = runs.pop()
            if left % size:
                return None
            strides.insert(0, stride)
            left, stride = left // size, stride * size
        return Layout(shape, tuple(strides), self.offset)

    def permute(self, order: Sequence[int]) -> Layout:
        rank = len(self.shape)
        order = [dimension(index, rank) for index in order]
        if sorted(order) != list(range(rank)):
            raise ValueError(f"{order} is not an order of {rank} dimensions")
        shape, strides = (tuple(each[i] for i in order) for each in (self.shape, self.strides))
        return Layout(shape, strides, self.offset)

    def expand(self, wanted: Sequence[int]) -> Layout:
        source = self.index((None,) * (len(wanted) - len(self.shape)))
        shape, strides = [], []
        for new, size, stride in zip(wanted, source.shape, source.strides, strict=True):
            if new not in (-1, size) and size != 1:
                raise ValueError(f"cannot expand {list(self.shape)} to {list(wanted)}")
            shape.append(size if new == -1 else new)
            strides.append(stride if new in (-1, size) else 0)
        return Layout(tuple(shape), tuple(strides), self.offset)

    def index(self, key: Any) -> Layout:
        parts = list(key) if isinstance(key, tuple) else [key]
        if not all(part is None or part is ... or type(part) in (int, slice) for part in parts):
            raise computing(Message("torch_indexing"))
        spare = len(self.shape) - sum(isinstance(part, int | slice) for part in parts)
        if spare < 0:
            raise IndexError(f"too many indices for {len(self.shape)} dimensions")
        gap = parts.index(...) if ... in parts else len(parts)
        parts[gap : gap + 1] = [slice(None)] * spare

        remaining = list(zip(self.shape, self.strides, strict=True))
        kept, offset = [], self.offset
        for part in parts:
            if part is None:
                kept.append((1, math.prod(remaining[0]) if remaining else 1))
                continue
            size, stride = remaining.pop(0)
            if isinstance(part, slice):
                chosen = range(size)[part]
                if chosen.step < 0:
                    raise ValueError("a slice's step must be positive")
                kept.append((len(chosen), stride * chosen.step))
                offset += chosen.start * stride
            elif -size <= part < size:
                offset += part % size * stride
            else:
                raise IndexError(f"index {part} is out of range for a size of {size}")
        return Layout(tuple(size for size, _ in kept), tuple(step for _, step in kept), offset)
