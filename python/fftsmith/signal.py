"""Convolution and resampling as in `scipy.signal`, and the STFT as in torch, on fused kernels."""

import math
import operator
from typing import Literal

import numpy as np

from fftsmith import _convolutions, _resampling
from fftsmith._arrays import adopt, is_tensor
from fftsmith._axes import Indices, distinct_axes, integers
from fftsmith._convolutions import Mode
from fftsmith._errors import UnsupportedError
from fftsmith._family import Array, Family
from fftsmith._framing import Call
from fftsmith._host import HOST
from fftsmith._layouts import Shape, complex_of, precision_of, promoted
from fftsmith._short_time import ArrayCall

__all__ = ["correlate", "fftconvolve", "istft", "resample", "stft"]


def fftconvolve(in1: Array, in2: Array, mode: Mode = "full", axes: Indices = None) -> Array:
    """The linear convolution along `axes`, as `scipy.signal.fftconvolve`.

    The arrays are broadcast along the other axes.
    """
    family, x, taps = _adopted(in1, in2, mode)
    if x.size == 0 or taps.size == 0:
        return family.release(family.zeros(x, (0,), np.dtype(float)))
    named = integers(axes, "axes")
    if named == () and x.shape:
        raise ValueError("`axes` is empty; a convolution needs at least one")
    return family.release(_convolve(family, x, taps, mode, named, correlates=False))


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
        _convolutions.check_nested(x.shape, taps.shape, tuple(range(len(x.shape))))
    dtype = promoted(x.dtype, taps.dtype)
    is_integral = dtype.kind in "biu"
    if is_integral:
        _check_exact(family, x, taps)
    result = _convolve(family, x, taps, mode, None, correlates=True)
    if result.dtype == dtype:
        return family.release(result)
    if is_integral:
        # By way of int64, a sum that is too large for its type wraps round as NumPy's would.
        return np.rint(result).astype(np.int64).astype(dtype)
    return family.release(family.converted(result, dtype))


def resample(
    x: Array,
    num: int,
    t: Array | None = None,
    axis: int = 0,
    window: _resampling.Window = None,
    domain: Literal["time", "freq"] = "time",
) -> Array:
    """A periodic signal at `num` points along `axis`, as `scipy.signal.resample`.

    With `t`, the result is a pair, and its second part the new times in a NumPy array. A window
    must be real, and one that is given by its name needs SciPy.
    """
    if domain not in ("time", "freq"):
        raise ValueError(f"the domain is {domain!r}; choose from 'time' and 'freq'")
    family, values = adopt(x)
    if values.dtype.kind not in "biufc":
        raise TypeError(f"resample takes numbers, not values of {values.dtype}")
    (axis,) = distinct_axes((operator.index(axis),), len(values.shape))
    length, num = values.shape[axis], operator.index(num)
    if length < 1 or num < 1:
        raise ValueError(f"{length} samples cannot be resampled to {num}; both must be at least 1")
    result = _resampling.resample(family, values, num, axis, window, domain == "freq")
    if t is None:
        return family.release(result)
    other, times = adopt(t)
    if not times.shape or times.shape[0] < 2:
        raise ValueError("`t` needs the times of at least the first two samples")
    start, following = other.fetch(times[(slice(2),)])
    return family.release(result), start + (following - start) * (length / num) * np.arange(num)


def stft(
    input: Array,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array | None = None,
    center: bool = True,
    pad_mode: Literal["reflect", "constant", "replicate", "circular"] = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
) -> Array:
    """The spectra of frames along the last axis, as (..., bins, frames). It follows `torch.stft`.

    The window must be real. Tensors have derivatives, by the input and by the window.
    """
    lengths = n_fft, hop_length, win_length
    padding = str(pad_mode) if center else None
    return _call(input, window).stft(lengths, padding, normalized, onesided, return_complex)


def istft(
    input: Array,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Array:
    """The inverse of `stft`, as `torch.istft`.

    It raises ArgumentError if the window and the hop leave a sample without weight.
    """
    lengths = n_fft, hop_length, win_length
    return _call(input, window).istft(lengths, center, normalized, onesided, length, return_complex)


def _call(values: Array, window: Array | None) -> Call:
    if isinstance(window, str):
        raise TypeError(f"as in torch, give weights, such as fftsmith.window({window!r}, n)")
    if not is_tensor(values):
        return ArrayCall(values, window)
    from fftsmith._torch_short_time import TensorCall

    return TensorCall(values, window)


def _adopted(in1: Array, in2: Array, mode: Mode) -> tuple[Family, Array, Array]:
    family, x = adopt(in1)
    other, taps = adopt(in2)
    if other is not family:
        raise TypeError(
            f"the arrays are a {type(in1).__name__} and a {type(in2).__name__}; give two of one "
            "library, on one device"
        )
    _convolutions.check(x.shape, taps.shape, mode)
    for array in (x, taps):
        if array.dtype.kind not in "biufc":
            raise TypeError(f"a convolution takes numbers, not values of {array.dtype}")
    return family, x, taps


def _check_exact(family: Family, x: Array, taps: Array) -> None:
    if family is not HOST:
        raise UnsupportedError(
            "correlate takes integers in NumPy's arrays only; convert them to floats"
        )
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
    taps, axes = _convolutions.settle(x, taps, mode, named, correlates)
    if not axes and family is HOST:
        return x * (taps.conj() if correlates else taps)
    precision = np.promote_types(precision_of(x.dtype), precision_of(taps.dtype))
    dtype = complex_of(precision) if "c" in (x.dtype.kind, taps.dtype.kind) else precision
    return _convolutions.compute(family, x, taps, axes, mode, correlates, dtype)
