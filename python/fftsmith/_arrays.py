"""Finds the family of an argument."""

import functools
import sys

import numpy as np

from fftsmith._family import Array, Family
from fftsmith._host import HOST


@functools.lru_cache(maxsize=64)
def family_of(kind: type) -> Family:
    """Whatever is no device array is left to NumPy to convert."""
    # Whoever has such an array has imported its module.
    opencl = sys.modules.get("pyopencl.array")
    if opencl is not None and issubclass(kind, opencl.Array):
        from fftsmith._opencl import OPENCL

        return OPENCL
    return HOST


def adopt(values: Array) -> tuple[Family, Array]:
    family = family_of(values.__class__)
    return family, np.asarray(values) if family is HOST else values
