"""The module that `import torch` finds. PyTorch itself is never loaded.

It makes tensors and describes the device. Every other name can be imported and passed around, and
is refused when it is called, so that an unused `import torch.nn.functional as F` does no harm.
"""

import math
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from dtypes import ALIASES, DTYPES, DType, dtype_of_number, finfo, iinfo
from layout import sizes_of
from plan import plan
from rejection import Message, Rejection, computing, named
from tensor import Device, Size, Tensor

# torch.NAME(tensor, ...) is tensor.NAME(...).
METHODS = (
    "as_strided broadcast_to chunk clone flatten is_floating_point narrow numel permute ravel "
    "reshape select split squeeze t transpose unbind unsqueeze"
)


class StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"module '{self.__name__}' has no attribute '{name}'")
        return module(f"{self.__name__}.{name}")

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        if self.__name__.startswith("numpy"):
            raise Rejection("rule_violation", Message("no_numpy", name=self.__name__))
        raise computing(named(self.__name__))


class Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in ("torch", "numpy"):
            return None
        return ModuleSpec(name, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def module(name: str, **members: Any) -> ModuleType:
    __import__(name)
    vars(sys.modules[name]).update(members)
    return sys.modules[name]


def empty(*shape: Any, size: Any = (), dtype: DType | None = None, **_: Any) -> Tensor:
    return Tensor.allocate(sizes_of(shape or size), dtype or DTYPES["float32"])


def full(size: Any, fill_value: float, dtype: DType | None = None, **_: Any) -> Tensor:
    return empty(size, dtype=dtype or dtype_of_number(fill_value)).fill_(fill_value)


def empty_like(input: Tensor, **options: Any) -> Tensor:
    return input.new_empty(input.shape, **options)


def empty_strided(size: Any, stride: Any, **options: Any) -> Tensor:
    last = sum((count - 1) * step for count, step in zip(size, stride, strict=True))
    return empty(last + 1 if all(size) else 0, **options).as_strided(size, stride)


def flatten_numbers(data: Any) -> tuple[tuple[int, ...], list[float]]:
    if isinstance(data, int | float):
        return (), [data]
    if not isinstance(data, list | tuple | range):
        raise computing(Message("torch_tensor_of_objects"))
    rows = [flatten_numbers(row) for row in data]
    if len({shape for shape, _ in rows}) > 1:
        raise ValueError("the rows of a tensor must have one length")
    inner = rows[0][0] if rows else ()
    return (len(rows), *inner), [number for _, numbers in rows for number in numbers]


def tensor(data: Any, dtype: DType | None = None, **_: Any) -> Tensor:
    """Uploads constants of the host's own."""
    if isinstance(data, Tensor):
        return data.to(dtype).clone()
    shape, numbers = flatten_numbers(data)
    widest = max(numbers, key=lambda n: (isinstance(n, float), type(n) is int), default=0.0)
    result = empty(shape, dtype=dtype or dtype_of_number(widest))
    if numbers:
        plan.add("upload", b"".join(map(result.dtype.encode, numbers)), target=result.data_ptr())
    return result


class NoEffect:
    """A stream, an event or a mode. The plan runs in program order, with no gradients."""

    cuda_stream = 0

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass

    def __call__(self, decorated: Any) -> Any:
        return decorated

    synchronize = wait_stream = wait_event = wait = record = __exit__


class Function:
    @classmethod
    def apply(cls: Any, *arguments: Any) -> Any:
        return cls.forward(SimpleNamespace(save_for_backward=NoEffect), *arguments)


class Module:
    def __call__(self: Any, *arguments: Any, **options: Any) -> Any:
        return self.forward(*arguments, **options)


def capability(*_: Any) -> Sequence[int]:
    name = plan.request["target"]["architecture"]
    if name.startswith("gfx"):
        return int(name[3:-2]), int(name[-2], 16)
    return divmod(int(name.removeprefix("sm_")), 10)


def properties(*_: Any) -> SimpleNamespace:
    target = plan.request["target"]
    major, minor = capability()
    return SimpleNamespace(
        name=target["name"],
        gcnArchName=target["architecture"],
        major=major,
        minor=minor,
        warp_size=target["wave_size"],
        multi_processor_count=target["multiprocessors"],
        max_threads_per_multi_processor=target["threads_per_multiprocessor"],
        regs_per_multiprocessor=target["registers_per_multiprocessor"],
        shared_memory_per_block_optin=target["lds_per_block"],
        L2_cache_size=target["l2_bytes"],
        total_memory=target["memory_bytes"],
    )


def install() -> None:
    sys.meta_path.insert(0, Finder())
    module(
        "torch",
        __version__="2.0.0+wavejudge",
        Tensor=Tensor,
        Size=Size,
        device=Device,
        dtype=DType,
        finfo=finfo,
        iinfo=iinfo,
        inf=math.inf,
        nan=math.nan,
        pi=math.pi,
        is_tensor=lambda value: isinstance(value, Tensor),
        tensor=tensor,
        empty=empty,
        zeros=lambda *shape, **options: empty(*shape, **options).zero_(),
        ones=lambda *shape, **options: empty(*shape, **options).fill_(1),
        full=full,
        empty_like=empty_like,
        empty_strided=empty_strided,
        zeros_like=lambda input, **options: empty_like(input, **options).zero_(),
        ones_like=lambda input, **options: empty_like(input, **options).fill_(1),
        full_like=lambda input, fill_value, **more: empty_like(input, **more).fill_(fill_value),
        **dict.fromkeys(["no_grad", "inference_mode", "manual_seed"], NoEffect),
        **{name: getattr(Tensor, name) for name in METHODS.split()},
        **{alias: DTYPES[name] for alias, name in ALIASES.items()},
        **DTYPES,
    )
    module(
        "torch.cuda",
        device=Device,
        is_available=lambda: True,
        device_count=lambda: 1,
        current_device=lambda: 0,
        get_device_name=lambda *_: properties().name,
        get_device_capability=capability,
        get_device_properties=properties,
        **dict.fromkeys(["synchronize", "set_device", "empty_cache"], NoEffect),
        **dict.fromkeys(["Stream", "Event", "stream", "current_stream"], NoEffect),
    )
    module("torch.autograd", Function=Function)
    module("torch.nn", Module=Module)
