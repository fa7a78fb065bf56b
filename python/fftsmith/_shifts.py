"""`fftshift` and its inverse, which NumPy and SciPy define alike."""

import itertools
from collections.abc import Sequence

from numpy.fft import fftshift as host_fftshift
from numpy.fft import ifftshift as host_ifftshift

from fftsmith._arrays import adopt
from fftsmith._axes import integers
from fftsmith._family import Array, Family
from fftsmith._host import HOST
from fftsmith._layouts import Form

Axes = int | Sequence[int] | None


def fftshift(x: Array, axes: Axes = None) -> Array:
    """A copy with the zero frequency in the middle of each axis, as `numpy.fft.fftshift`."""
    return _shifted(x, axes, 1)


def ifftshift(x: Array, axes: Axes = None) -> Array:
    """The inverse of `fftshift`, as `numpy.fft.ifftshift`."""
    return _shifted(x, axes, -1)


def _shifted(values: Array, axes: Axes, sign: int) -> Array:
    family, x = adopt(values)
    if family is HOST:
        return (host_fftshift if sign > 0 else host_ifftshift)(values, axes)
    named = integers(axes, "axes")
    shifts = [0] * len(x.shape)
    for axis in range(len(x.shape)) if named is None else named:
        shifts[axis] += sign * (x.shape[axis] // 2)
    return family.release(_rolled(family, x, shifts))


def _rolled(family: Family, x: Array, shifts: list[int]) -> Array:
    out = family.empty(x, *Form.packed(x.shape, x.dtype))
    for block in itertools.product(*map(_parts, x.shape, shifts)):
        family.assign(out[tuple(to for to, _ in block)], x[tuple(source for _, source in block)])
    return out


def _parts(length: int, shift: int) -> list[tuple[slice, slice]]:
    """Where each part of an axis goes, and where it comes from."""
    if length == 0:
        return []
    cut = -shift % length
    parts = [(slice(0, length - cut), slice(cut, length))]
    return [*parts, (slice(length - cut, length), slice(0, cut))] if cut else parts
