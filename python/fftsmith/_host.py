"""NumPy's arrays, and the way of any in the host's memory through the library's host interface."""

import math
from abc import abstractmethod

import numpy as np

from fftsmith import _defaults, _native
from fftsmith._family import Array, Family
from fftsmith._layouts import DType, Form, Job, Shape

# NumPy aligns to 16 bytes, and vector stores that straddle cache lines cost up to a third of the
# speed. Smaller arrays gain less than it takes to align them.
_CACHE_LINE = 64
_LEAST_ALIGNED_BYTES = 1 << 20


class OnHost(Family):
    @abstractmethod
    def memory(self, array: Array, is_written: bool = False) -> Array:
        """Its elements where they lie, in an object with Python's buffer protocol."""

    @abstractmethod
    def allocate(self, like: Array, form: Form) -> Array:
        """An array with any strides."""

    def is_aligned(self, array: Array) -> bool:
        # The library stages what is not.
        return True

    def run(self, job: Job, source: Array, target: Array, taps: Array | None = None) -> None:
        _native.run_recent(
            job.transform,
            job.direction,
            _defaults.current().host,
            self.memory(source),
            self.memory(target, is_written=True),
            None if taps is None else self.memory(taps),
        )


class Host(OnHost):
    def adopt(self, values: Array, is_written: bool = False) -> Array:
        return values if is_written else np.asarray(values)

    def memory(self, array: Array, is_written: bool = False) -> Array:
        return array

    def allocate(self, like: Array, form: Form) -> Array:
        packed = Form.packed(form.shape, form.dtype)
        if 0 in form.shape or form == packed:
            return self.empty(like, *packed)
        return _aligned(form, *form.reach())

    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        size = math.prod(shape) * dtype.itemsize
        if size < _LEAST_ALIGNED_BYTES:
            return np.ndarray(shape, dtype, strides=strides)
        return _aligned(Form(shape, strides, dtype), 0, size)

    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array:
        return np.zeros(shape, dtype)

    def assign(self, target: Array, source: Array) -> None:
        np.copyto(target, source, casting="same_kind")

    def fetch(self, array: Array) -> Array:
        return array

    def conjugate(self, array: Array) -> None:
        np.conjugate(array, out=array)

    def is_writable(self, array: Array) -> bool:
        return bool(array.flags.writeable)

    def may_overlap(self, one: Array, other: Array) -> bool:
        return np.may_share_memory(one, other)

    def begin_together(self, one: Array, other: Array) -> bool:
        return one is other or bool(one.ctypes.data == other.ctypes.data)


HOST = Host()


def _aligned(form: Form, below: int, size: int) -> Array:
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    offset = -memory.ctypes.data % _CACHE_LINE + below
    return np.ndarray(form.shape, form.dtype, memory, offset, form.strides)
