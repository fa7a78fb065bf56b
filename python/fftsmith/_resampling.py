"""Resampling: a forward transform, and an inverse one that pads or crops as it loads."""

import functools
from typing import Any

import numpy as np

from fftsmith import _native, _transforms
from fftsmith._arrays import adopt
from fftsmith._family import Array, Family
from fftsmith._framing import check_real
from fftsmith._layouts import DType, Form, Job, Shape, complex_of, precision_of, promoted, scalar_of
from fftsmith._transforms import FFT, MEMO_SIZE, RFFT

# Whatever scipy.signal.resample takes for one.
Window = Any


def resample(
    family: Family, x: Array, num: int, axis: int, window: Window, is_spectrum: bool
) -> Array:
    shape = x.shape
    is_real = not is_spectrum and x.dtype.kind != "c"
    precision = precision_of(x.dtype)
    weights = None if window is None else _weights(window, shape[axis], is_real)
    if weights is not None and not is_real:
        # As in SciPy, a window raises the precision of a two-sided spectrum alone.
        precision = precision_of(promoted(x.dtype, weights.dtype))
    dtype = precision if is_real else complex_of(precision)
    result = Form.packed((*shape[:axis], num, *shape[axis + 1 :]), dtype)
    if x.size == 0:
        return family.zeros(x, result.shape, dtype)
    if is_spectrum:
        spectrum = family.readable(x, dtype)
    else:
        spectrum = _transforms.compute(family, _forward(shape, x.dtype, axis, precision), x)
    arguments = Form.of(spectrum), shape, axis, result, spectrum is not x
    # A window is as long as the signal, and so is not kept in a memo.
    job = _plain_inverse(*arguments) if weights is None else _inverse(*arguments, weights)
    out = family.empty(x, *result)
    family.run(job, spectrum, out)
    return out


def _weights(window: Window, length: int, is_halved: bool) -> Array:
    """One for each value of the spectrum, in a NumPy array."""
    if callable(window):
        window = window(np.fft.fftfreq(length))
        window = np.broadcast_to(window, length) if np.isscalar(window) else window
    elif not hasattr(window, "shape"):
        from scipy.signal import get_window

        window = np.fft.fftshift(get_window(window, length))
    family, adopted = adopt(window)
    weights = family.fetch(adopted)
    if weights.shape != (length,):
        raise ValueError(f"the window has the shape {weights.shape}, for {length} frequencies")
    check_real(weights.dtype.kind)
    if not is_halved:
        return weights
    # Each value stands for its mirror image too.
    frequencies = np.arange(length // 2 + 1)
    return np.add(weights[frequencies], weights[-frequencies], dtype=np.float64) / 2


@functools.lru_cache(maxsize=MEMO_SIZE)
def _forward(shape: Shape, dtype: DType, axis: int, precision: DType) -> _transforms.Request:
    operation = FFT if dtype.kind == "c" else RFFT
    return _transforms.request(operation, (shape, dtype), (axis,), (shape[axis],), None, precision)


def _inverse(
    spectrum: Form, modes: Shape, axis: int, result: Form, is_ours: bool, weights: Array = None
) -> Job:
    transform = _native.Transform(
        result.shape,
        axes=[axis],
        kind="complex" if result.dtype.kind == "c" else "complex_to_real",
        precision=scalar_of(result.dtype),
        norm="none",
        inverse_scale=1 / modes[axis],
        input=spectrum.layout(modes=modes),
        may_overwrite_input=is_ours,
        windows=[weights],
    )
    return Job(transform, "inverse", spectrum.dtype.itemsize, result.dtype.itemsize)


_plain_inverse = functools.lru_cache(maxsize=MEMO_SIZE)(_inverse)
