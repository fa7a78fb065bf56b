"""From NumPy's words for an array, which pyopencl shares, to the library's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, Self, cast

import numpy as np

from fftsmith import _native
from fftsmith._errors import UnsupportedError

Shape = tuple[int, ...]
DType = np.dtype[Any]
Direction = Literal["forward", "inverse"]
# One of the strings that stand for an enumerator, which the native module checks.
Word = Any

FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)
MAX_RANK = 32


@dataclass(frozen=True, eq=False)
class _Foreign:
    """A type that tensors have and NumPy lacks, with as much of a dtype as the package reads."""

    name: str
    kind: str
    itemsize: int
    isnative: bool = True

    def __str__(self) -> str:
        return self.name


BFLOAT16 = cast(DType, _Foreign("bfloat16", "f", 2))
COMPLEX32 = cast(DType, _Foreign("complex32", "c", 4))
_WIDENED: dict[DType, DType] = {BFLOAT16: FLOAT32, COMPLEX32: np.dtype(np.complex64)}


def widened(dtype: DType) -> DType:
    """Itself, or else the least of NumPy's types that holds it."""
    return _WIDENED.get(dtype, dtype)


def promoted(one: DType, other: DType) -> DType:
    if one is other and one in _WIDENED:
        return one
    return np.promote_types(widened(one), widened(other))


def real_of(dtype: DType) -> DType:
    if dtype.kind != "c":
        return dtype
    real = np.dtype(f"f{dtype.itemsize // 2}")
    return real if dtype.isnative else real.newbyteorder()


def complex_of(dtype: DType) -> DType:
    return np.promote_types(dtype, np.complex64)


def scalar_of(dtype: DType) -> Word:
    """The library's name for the type, or for that of its parts."""
    return real_of(dtype).name


def precision_of(dtype: DType) -> DType:
    """The real type in which values are computed: single for half and single, or else double."""
    if dtype.kind not in "fc":
        return FLOAT64
    real = real_of(dtype)
    if real.itemsize > FLOAT64.itemsize:
        raise UnsupportedError(
            f"no OpenCL device computes in long double; convert the {dtype.name} array to "
            f"{'complex128' if dtype.kind == 'c' else 'float64'} if that is precise enough"
        )
    return FLOAT64 if real.itemsize == FLOAT64.itemsize else FLOAT32


def packed_strides(shape: Shape, itemsize: int) -> Shape:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class Shaped(Protocol):
    shape: Shape
    strides: Shape
    dtype: DType


class Form(NamedTuple):
    """An array without its memory. Its strides count bytes."""

    shape: Shape
    strides: Shape
    dtype: DType

    @classmethod
    def of(cls, array: Shaped) -> Self:
        return cls(array.shape, array.strides, array.dtype)

    @classmethod
    def packed(cls, shape: Shape, dtype: DType) -> Self:
        return cls(shape, packed_strides(shape, dtype.itemsize), dtype)

    def steps(self) -> Shape:
        """The strides, with 0 for those that are never taken."""
        return tuple(s if n > 1 else 0 for n, s in zip(self.shape, self.strides, strict=True))

    def is_addressable(self) -> bool:
        """Whether kernels can load its elements as they lie."""
        return (
            self.dtype.kind in "iufc"
            and self.dtype.isnative
            and all(step % self.dtype.itemsize == 0 for step in self.steps())
        )

    def parts(self) -> "Form":
        """Complex values as reals, along a further axis."""
        real = real_of(self.dtype)
        return Form((*self.shape, 2), (*self.strides, real.itemsize), real)

    def reach(self) -> tuple[int, int]:
        """The bytes from its lowest element to its first, and those of the whole."""
        spans = [(n - 1) * step for n, step in zip(self.shape, self.steps(), strict=True)]
        return -sum(span for span in spans if span < 0), sum(map(abs, spans)) + self.dtype.itemsize

    def may_overlap(self, other: "Form", distance: int) -> bool:
        """With an array whose first element lies so many bytes after this one's."""
        (below, size), (other_below, other_size) = self.reach(), other.reach()
        return -other_size < distance + below - other_below < size

    def layout(
        self, shape: Sequence[int] = (), scale: float = 1, modes: Sequence[int] = ()
    ) -> _native.Layout:
        """`shape` is its own where that is not the transform's."""
        if len(self.shape) > MAX_RANK:
            raise UnsupportedError(
                f"this takes {len(self.shape)} axes, and the limit is {MAX_RANK}; reshape the array"
            )
        steps = self.steps()
        is_packed = steps == Form.packed(self.shape, self.dtype).steps()
        return _native.Layout(
            () if is_packed else [step // self.dtype.itemsize for step in steps],
            shape=shape,
            type=scalar_of(self.dtype),
            scale=scale,
            modes=modes,
        )


class Job(NamedTuple):
    """A transform for arrays of given forms, and the bytes that each side's offset counts in."""

    transform: _native.Transform
    direction: Direction
    input_unit: int
    output_unit: int
