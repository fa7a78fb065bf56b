"""Convolution and correlation as in `scipy.signal`, on the library's fused kernels."""

import functools
import math
from typing import Literal

import numpy as np

from fftsmith import _native
from fftsmith._arrays import adopt
from fftsmith._axes import Indices, distinct_axes, integers
from fftsmith._errors import UnsupportedError
from fftsmith._family import Array, Family
from fftsmith._host import HOST
from fftsmith._layouts import DType, Form, Job, Shape, complex_of, precision_of, scalar_of
from fftsmith._transforms import MEMO_SIZE

__all__ = ["correlate", "fftconvolve"]

Mode = Literal["full", "same", "valid"]


def fftconvolve(in1: Array, in2: Array, mode: Mode = "full", axes: Indices = None) -> Array:
    """The linear convolution along `axes`, as `scipy.signal.fftconvolve`.

    The arrays are broadcast along the other axes.
    """
    family, x, taps = _adopted(in1, in2, mode)
    if x.size == 0 or taps.size == 0:
        return family.zeros(x, (0,), np.dtype(float))
    named = integers(axes, "axes")
    if named == () and x.shape:
        raise ValueError("`axes` is empty; a convolution needs at least one")
    return _convolve(family, x, taps, mode, named, correlates=False)


def correlate(
    in1: Array, in2: Array, mode: Mode = "full", method: Literal["auto", "fft"] = "auto"
) -> Array:
    """The cross-correlation over all axes, as `scipy.signal.correlate` by its method "fft".

    Integers give exact integers, or an error if they are too large for that.
    """
    family, x, taps = _adopted(in1, in2, mode)
    if str(method) == "direct":
        raise UnsupportedError("fftsmith correlates by FFTs alone; the direct method is SciPy's")
    if method not in ("auto", "fft"):
        raise ValueError(f"the method is {method!r}; choose from 'auto' and 'fft'")
    if x.size == 0 or taps.size == 0:
        raise ValueError("an empty array has no correlation")
    if mode == "valid":
        _check_nested(x.shape, taps.shape, tuple(range(len(x.shape))))
    dtype = np.promote_types(x.dtype, taps.dtype)
    is_integral = dtype.kind in "biu"
    if is_integral:
        _check_exact(family, x, taps)
    result = _convolve(family, x, taps, mode, None, correlates=True)
    if result.dtype == dtype:
        return result
    if is_integral:
        # By way of int64, a sum that is too large for its type wraps round as NumPy's would.
        return np.rint(result).astype(np.int64).astype(dtype)
    return family.converted(result, dtype)


def _adopted(in1: Array, in2: Array, mode: Mode) -> tuple[Family, Array, Array]:
    family, x = adopt(in1)
    other, taps = adopt(in2)
    if other is not family:
        raise TypeError("one array is on a device and the other is not; move one of them")
    if len(x.shape) != len(taps.shape):
        raise ValueError(
            f"the arrays have {len(x.shape)} and {len(taps.shape)} axes; give both the same"
        )
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"the mode is {mode!r}; choose from 'full', 'same' and 'valid'")
    for array in (x, taps):
        if array.dtype.kind not in "biufc":
            raise TypeError(f"a convolution takes numbers, not values of {array.dtype}")
    return family, x, taps


def _check_nested(one: Shape, other: Shape, axes: Shape) -> None:
    if any(one[a] < other[a] for a in axes) and any(one[a] > other[a] for a in axes):
        raise ValueError(f"in the mode 'valid', one of {one} and {other} must hold the other")


def _check_exact(family: Family, x: Array, taps: Array) -> None:
    if family is not HOST:
        raise UnsupportedError("on a device, correlate takes floats; convert the integers")
    # The worst error of a value is this product times a few eps for each halving of the length.
    norms = math.prod(float(np.linalg.norm(array.astype(float))) for array in (x, taps))
    if norms * 8 * math.log2(2 * x.size * taps.size) * math.ulp(1.0) >= 0.5:
        raise UnsupportedError(
            "these integers are too large for an exact correlation by FFTs; convert them to "
            "float64 if a rounded one will do"
        )


def _convolve(
    family: Family, x: Array, taps: Array, mode: Mode, named: Shape | None, correlates: bool
) -> Array:
    rank = len(x.shape)
    named = tuple(range(rank)) if named is None or rank == 0 else distinct_axes(named, rank)
    # Against a length of 1, a convolution is a product.
    axes = tuple(sorted(a for a in named if x.shape[a] > 1 and taps.shape[a] > 1))
    for axis, (n, m) in enumerate(zip(x.shape, taps.shape, strict=True)):
        if axis not in axes and n != m and 1 not in (n, m):
            raise ValueError(f"{x.shape} and {taps.shape} cannot be broadcast along axis {axis}")
    if mode == "valid":
        _check_nested(x.shape, taps.shape, axes)
    if rank > 0 and (correlates or mode == "same"):
        pairs = zip(x.shape, taps.shape, strict=True)
        taps = taps[
            tuple(_facing_one(m, mode, correlates) if n == 1 else slice(None) for n, m in pairs)
        ]
    if not axes and family is HOST:
        return x * (taps.conj() if correlates else taps)
    if mode != "same" and not correlates and taps.size > x.size:
        x, taps = taps, x

    precision = np.promote_types(precision_of(x.dtype), precision_of(taps.dtype))
    dtype = complex_of(precision) if "c" in (x.dtype.kind, taps.dtype.kind) else precision
    x, taps = (_readable(family, array, dtype) for array in (x, taps))
    job, output = _job(Form.of(x), Form.of(taps), axes, mode, correlates, dtype)
    out = family.empty(x, *output)
    family.run(job, x, out, taps)
    return out


def _facing_one(length: int, mode: Mode, correlates: bool) -> slice:
    """The filter's values that a signal of one value is multiplied by, in the result's order."""
    if mode != "same":
        return slice(None, None, -1)
    middle = length // 2 if correlates else (length - 1) // 2
    return slice(middle, middle + 1)


def _readable(family: Family, array: Array, dtype: DType) -> Array:
    is_of_kind = (array.dtype.kind == "c") == (dtype.kind == "c")
    if is_of_kind and Form.of(array).is_addressable() and family.is_aligned(array):
        return array
    return family.converted(array, dtype)


@functools.lru_cache(maxsize=MEMO_SIZE)
def _job(
    x: Form, taps: Form, axes: Shape, mode: Mode, correlates: bool, dtype: DType
) -> tuple[Job, Form]:
    rank = len(x.shape)
    # The library broadcasts the filter, and a stride of 0 does so for the signal.
    shape = tuple(m if n == 1 else n for n, m in zip(x.shape, taps.shape, strict=True))
    x = Form(shape, x.steps(), x.dtype)
    if not axes:
        x, taps = (Form((*f.shape, 1), (*f.strides, 0), f.dtype) for f in (x, taps))
    transform = _native.Transform(
        x.shape,
        axes=axes or (rank,),
        kind="complex" if dtype.kind == "c" else "real",
        precision=scalar_of(dtype),
        input=x.layout(),
        filter=_native.Filter(taps.shape, mode=mode, correlate=correlates, layout=taps.layout()),
    )
    output = Form.packed(_native.operands(transform).output.shape[:rank], dtype)
    return Job(transform, "forward", x.dtype.itemsize, dtype.itemsize), output
