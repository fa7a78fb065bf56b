"""`numpy.fft` on an OpenCL device, for NumPy's arrays, pyopencl's and tensors.

Results have the types that the installed NumPy gives them.
"""

import functools
import operator
import warnings
from collections.abc import Iterable
from typing import Literal, SupportsIndex

import numpy as np
from numpy.fft import fftfreq, rfftfreq

from fftsmith import _transforms
from fftsmith._arrays import adopt, family_of
from fftsmith._family import Array, Family
from fftsmith._host import HOST
from fftsmith._layouts import FLOAT64, DType, Shape, precision_of
from fftsmith._shifts import fftshift, ifftshift
from fftsmith._transforms import FFT, HFFT, IFFT, IHFFT, IRFFT, RFFT, Operation, Request

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm = Literal["backward", "ortho", "forward"] | None
Lengths = Iterable[SupportsIndex | None] | None
Axes = Iterable[SupportsIndex] | None

# NumPy 1 computes everything in double precision, and returns it in any order.
_IS_NUMPY_2 = not np.__version__.startswith("1.")
_AxisError: type[Exception] = getattr(np, "exceptions", np).AxisError


def fft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """The complex FFT along one axis, as `numpy.fft.fft`."""
    return _along_axis(FFT, a, n, axis, norm, out)


def fft2(
    a: Array, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Array = None
) -> Array:
    """The complex FFT over two axes, as `numpy.fft.fft2`."""
    return _along_axes(FFT, a, s, axes, norm, out)


def fftn(
    a: Array, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array = None
) -> Array:
    """The complex FFT over any axes, as `numpy.fft.fftn`."""
    return _along_axes(FFT, a, s, axes, norm, out)


def ifft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """The inverse complex FFT along one axis, as `numpy.fft.ifft`."""
    return _along_axis(IFFT, a, n, axis, norm, out)


def ifft2(
    a: Array, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Array = None
) -> Array:
    """The inverse complex FFT over two axes, as `numpy.fft.ifft2`."""
    return _along_axes(IFFT, a, s, axes, norm, out)


def ifftn(
    a: Array, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array = None
) -> Array:
    """The inverse complex FFT over any axes, as `numpy.fft.ifftn`."""
    return _along_axes(IFFT, a, s, axes, norm, out)


def rfft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """The half spectrum of real values along one axis, as `numpy.fft.rfft`."""
    return _along_axis(RFFT, a, n, axis, norm, out)


def rfft2(
    a: Array, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Array = None
) -> Array:
    """The half spectrum of real values over two axes, as `numpy.fft.rfft2`."""
    return _along_axes(RFFT, a, s, axes, norm, out)


def rfftn(
    a: Array, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array = None
) -> Array:
    """The half spectrum of real values over any axes, as `numpy.fft.rfftn`."""
    return _along_axes(RFFT, a, s, axes, norm, out)


def irfft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """The real values of a half spectrum along one axis, as `numpy.fft.irfft`."""
    return _along_axis(IRFFT, a, n, axis, norm, out)


def irfft2(
    a: Array, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Array = None
) -> Array:
    """The real values of a half spectrum over two axes, as `numpy.fft.irfft2`."""
    return _along_axes(IRFFT, a, s, axes, norm, out)


def irfftn(
    a: Array, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array = None
) -> Array:
    """The real values of a half spectrum over any axes, as `numpy.fft.irfftn`."""
    return _along_axes(IRFFT, a, s, axes, norm, out)


def hfft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """The real spectrum of half a Hermitian signal along one axis, as `numpy.fft.hfft`."""
    return _along_axis(HFFT, a, n, axis, norm, out)


def ihfft(
    a: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    out: Array = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum along one axis, as `numpy.fft.ihfft`."""
    return _along_axis(IHFFT, a, n, axis, norm, out)


def _along_axis(
    operation: Operation,
    a: Array,
    n: SupportsIndex | None,
    axis: SupportsIndex,
    norm: Norm,
    out: Array,
) -> Array:
    family, x = adopt(a)
    length = None if n is None else operator.index(n)
    wanted = _request(operation, x.shape, x.dtype, (length,), (operator.index(axis),), norm)
    return family.release(_deliver(family, wanted, x, out))


def _along_axes(
    operation: Operation, a: Array, s: Lengths, axes: Axes, norm: Norm, out: Array
) -> Array:
    family, x = adopt(a)
    lengths = None if s is None else tuple(n if n is None else operator.index(n) for n in s)
    if lengths is not None and _IS_NUMPY_2 and (axes is None or None in lengths):
        message = "NumPy 2 deprecates `s` without `axes`, and None in `s`; spell both out"
        warnings.warn(message, DeprecationWarning, stacklevel=3)
    named = None if axes is None else tuple(map(operator.index, axes))
    passes = _passes(operation, x.shape, lengths, named)
    for number, (step, along, over) in enumerate(passes, 1):
        wanted = _request(step, x.shape, x.dtype, along, over, norm)
        x = _deliver(family, wanted, x, out if number == len(passes) else None)
    return family.release(x)


_Pass = tuple[Operation, tuple[int | None, ...], Shape]


@functools.lru_cache(maxsize=_transforms.MEMO_SIZE)
def _passes(
    operation: Operation, shape: Shape, lengths: tuple[int | None, ...] | None, axes: Shape | None
) -> list[_Pass]:
    """One transform, unless an axis is named twice: then one for each axis, in NumPy's order."""
    if axes is None:
        axes = tuple(range(-len(shape if lengths is None else lengths), 0))
    if lengths is not None and len(lengths) != len(axes):
        raise ValueError(f"`s` has {len(lengths)} lengths, for {len(axes)} axes")
    axes = tuple(_checked_axis(axis, len(shape)) for axis in axes)
    if not axes:
        if operation.kind != "complex":
            raise IndexError("a real transform needs at least one axis")
        return []
    if lengths is None:
        last = _default_length(operation, shape[axes[-1]])
        lengths = (*(shape[axis] for axis in axes[:-1]), last)
    else:
        lengths = tuple(shape[a] if n == -1 else n for n, a in zip(lengths, axes, strict=True))
    if len(set(axes)) == len(axes):
        return [(operation, lengths, axes)]
    steps = [FFT if operation.direction == "forward" else IFFT] * (len(axes) - 1) + [operation]
    passes = [(step, (n,), (axis,)) for step, n, axis in zip(steps, lengths, axes, strict=True)]
    return [*(passes if operation is IRFFT else reversed(passes))]


def _checked_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise _AxisError(axis, rank)
    return axis % rank


def _default_length(operation: Operation, stored: int) -> int:
    return 2 * (stored - 1) if operation.kind == "complex_to_real" else stored


@functools.lru_cache(maxsize=_transforms.MEMO_SIZE)
def _request(
    operation: Operation,
    shape: Shape,
    dtype: DType,
    given: tuple[int | None, ...],
    axes: Shape,
    norm: Norm,
) -> Request:
    axes = tuple(_checked_axis(axis, len(shape)) for axis in axes)
    usual = (*(shape[axis] for axis in axes[:-1]), _default_length(operation, shape[axes[-1]]))
    lengths = tuple(default if n is None else n for n, default in zip(given, usual, strict=True))
    for length, axis in zip(lengths, axes, strict=True):
        if length < 1:
            raise ValueError(
                f"the transform's length along axis {axis} is {length}; the least is 1"
            )
    if dtype.kind not in "biufc":
        raise TypeError(f"an FFT takes numbers, not values of {dtype}")
    if dtype.kind == "c" and operation.kind == "real_to_complex":
        raise TypeError(f"this transform takes real values, not {dtype}")
    precision = precision_of(dtype)
    stays_half = _IS_NUMPY_2 and dtype.name == "float16" and len(axes) == 1
    return _transforms.request(
        operation,
        (shape, dtype),
        axes,
        lengths,
        norm,
        precision if _IS_NUMPY_2 else FLOAT64,
        result=np.dtype(np.float16) if stays_half and operation.kind == "complex_to_real" else None,
    )


def _deliver(family: Family, wanted: Request, x: Array, out: Array) -> Array:
    if out is None:
        fortran = family is HOST and x.flags.fnc
        return _transforms.compute(family, wanted, x, False, fortran)
    if family_of(out) is not family or (family is HOST and not isinstance(out, np.ndarray)):
        raise TypeError(f"`out` must be an array of the input's kind, not {type(out).__name__}")
    out = family.adopt(out, is_written=True)
    shape = wanted.output.shape
    # As with any ufunc, a result may be broadcast along the axes that are only looped over.
    if out.shape != shape and (
        len(out.shape) != len(shape) or any(out.shape[axis] != shape[axis] for axis in wanted.axes)
    ):
        raise ValueError(f"`out` has the shape {out.shape}, and the result {shape}")
    _transforms.compute_into(family, wanted, x, out)
    return out
