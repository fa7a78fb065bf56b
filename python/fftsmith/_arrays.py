"""Finds the family of an argument."""

import functools
import sys
from collections.abc import Callable

import numpy as np

from fftsmith._dlpack import DLPACK
from fftsmith._family import Array, Family
from fftsmith._host import HOST

# DLPack's numbers for CUDA's own memory, and its managed memory.
_CUDA_DEVICES = (2, 13)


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
    cupy = sys.modules.get("cupy")
    if cupy is not None and issubclass(kind, cupy.ndarray):
        from fftsmith._cupy import CUPY

        return lambda _: CUPY
    if hasattr(kind, "__dlpack_device__") and not issubclass(kind, np.ndarray):
        return lambda values: DLPACK if values.__dlpack_device__()[0] in _CUDA_DEVICES else HOST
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
