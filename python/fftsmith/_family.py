"""What the functions ask of a kind of array. A new kind is a subclass, and a line in `_arrays`."""

from abc import ABC, abstractmethod
from typing import Any

from fftsmith._layouts import DType, Form, Job, Shape

# Of any family. It has NumPy's shape, strides, dtype and size, and its basic slicing.
Array = Any
# pyopencl's, which need not be installed.
Queue = Any
Event = Any
Allocator = Any


class Family(ABC):
    def adopt(self, values: Array, is_written: bool = False) -> Array:
        """A caller's argument as the other methods take it."""
        return values

    def release(self, array: Array) -> Array:
        """A result as the caller gets it."""
        return array

    @abstractmethod
    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        """A new array without gaps, where `like` is."""

    @abstractmethod
    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array: ...

    @abstractmethod
    def assign(self, target: Array, source: Array) -> None:
        """Copies and converts, or raises TypeError if the target's is a lesser kind of number."""

    @abstractmethod
    def fetch(self, array: Array) -> Array:
        """Its values in a NumPy array, which is not to be written. It waits for them."""

    @abstractmethod
    def conjugate(self, array: Array) -> None:
        """In place."""

    @abstractmethod
    def is_aligned(self, array: Array) -> bool:
        """Whether `run` can find its first element."""

    @abstractmethod
    def is_writable(self, array: Array) -> bool: ...

    @abstractmethod
    def may_overlap(self, one: Array, other: Array) -> bool: ...

    @abstractmethod
    def begin_together(self, one: Array, other: Array) -> bool: ...

    @abstractmethod
    def run(self, job: Job, source: Array, target: Array, taps: Array | None = None) -> None:
        """With a plan from the cache."""

    def converted(self, source: Array, dtype: DType) -> Array:
        """A packed copy."""
        target = self.empty(source, *Form.packed(source.shape, dtype))
        self.assign(target, source)
        return target

    def readable(self, array: Array, dtype: DType) -> Array:
        """Itself if kernels can load it for values of `dtype`, or else a copy of that type."""
        is_of_kind = (array.dtype.kind == "c") == (dtype.kind == "c")
        if is_of_kind and Form.of(array).is_addressable() and self.is_aligned(array):
            return array
        return self.converted(array, dtype)

    def spread(self, target: Array, source: Array) -> None:
        """As `assign`, and repeats the source along its lengths of 1."""
        self.assign(target, source)
