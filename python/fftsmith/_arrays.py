"""Finds the family of an argument."""

import functools
import sys
from collections.abc import Callable

from fftsmith._family import Array, Family
from fftsmith._host import HOST


@functools.lru_cache(maxsize=64)
def _finder(kind: type) -> Callable[[Array], Family]:
    # Whoever has such an array has imported its module.
    opencl = sys.modules.get("pyopencl.array")
    if opencl is not None and issubclass(kind, opencl.Array):
        from fftsmith._opencl import OPENCL

        return lambda _: OPENCL
    torch = sys.modules.get("torch")
    if torch is not None and issubclass(kind, torch.Tensor):
        from fftsmith._tensors import tensor_family

        return tensor_family
    return lambda _: HOST


def family_of(values: Array) -> Family:
    """Whatever is neither a device array nor a tensor is left to NumPy to convert."""
    return _finder(values.__class__)(values)


def is_tensor(values: Array) -> bool:
    """Unlike `family_of`, this can be traced by torch's compiler."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(values, torch.Tensor)


def adopt(values: Array) -> tuple[Family, Array]:
    family = _finder(values.__class__)(values)
    return family, family.adopt(values)
