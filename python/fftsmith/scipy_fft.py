"""`scipy.fft` on an OpenCL device, for NumPy's arrays, pyopencl's and tensors.

The module is also a backend: `scipy.fft.set_backend(fftsmith.scipy_fft)`. `workers` is checked and
has no effect, since the driver decides on threads.
"""

import functools
import importlib
import operator
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, Literal, SupportsIndex

import numpy as np

from fftsmith import _transforms
from fftsmith._arrays import adopt, family_of
from fftsmith._axes import Indices, distinct_axes, integers
from fftsmith._errors import UnsupportedError
from fftsmith._family import Array, Family
from fftsmith._host import HOST
from fftsmith._layouts import FLOAT64, Direction, DType, Shape, precision_of
from fftsmith._lengths import next_fast_len, prev_fast_len
from fftsmith._shifts import fftshift, ifftshift
from fftsmith._transforms import FFT, HFFT, IFFT, IHFFT, IRFFT, RFFT, Operation, Request

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "fht",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ifht",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "prev_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm = Literal["backward", "ortho", "forward"] | None


def fft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The complex FFT along one axis, as `scipy.fft.fft`."""
    return _along_axis(FFT, x, n, axis, norm, overwrite_x, workers, plan)


def fft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The complex FFT over two axes, as `scipy.fft.fft2`."""
    return _along_axes(FFT, x, s, axes, norm, overwrite_x, workers, plan)


def fftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The complex FFT over any axes, as `scipy.fft.fftn`."""
    return _along_axes(FFT, x, s, axes, norm, overwrite_x, workers, plan)


def ifft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The inverse complex FFT along one axis, as `scipy.fft.ifft`."""
    return _along_axis(IFFT, x, n, axis, norm, overwrite_x, workers, plan)


def ifft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The inverse complex FFT over two axes, as `scipy.fft.ifft2`."""
    return _along_axes(IFFT, x, s, axes, norm, overwrite_x, workers, plan)


def ifftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The inverse complex FFT over any axes, as `scipy.fft.ifftn`."""
    return _along_axes(IFFT, x, s, axes, norm, overwrite_x, workers, plan)


def rfft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The half spectrum of real values along one axis, as `scipy.fft.rfft`."""
    return _along_axis(RFFT, x, n, axis, norm, overwrite_x, workers, plan)


def rfft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The half spectrum of real values over two axes, as `scipy.fft.rfft2`."""
    return _along_axes(RFFT, x, s, axes, norm, overwrite_x, workers, plan)


def rfftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The half spectrum of real values over any axes, as `scipy.fft.rfftn`."""
    return _along_axes(RFFT, x, s, axes, norm, overwrite_x, workers, plan)


def irfft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real values of a half spectrum along one axis, as `scipy.fft.irfft`."""
    return _along_axis(IRFFT, x, n, axis, norm, overwrite_x, workers, plan)


def irfft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real values of a half spectrum over two axes, as `scipy.fft.irfft2`."""
    return _along_axes(IRFFT, x, s, axes, norm, overwrite_x, workers, plan)


def irfftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real values of a half spectrum over any axes, as `scipy.fft.irfftn`."""
    return _along_axes(IRFFT, x, s, axes, norm, overwrite_x, workers, plan)


def hfft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real spectrum of half a Hermitian signal along one axis, as `scipy.fft.hfft`."""
    return _along_axis(HFFT, x, n, axis, norm, overwrite_x, workers, plan)


def hfft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real spectrum of half a Hermitian signal over two axes, as `scipy.fft.hfft2`."""
    return _along_axes(HFFT, x, s, axes, norm, overwrite_x, workers, plan)


def hfftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """The real spectrum of half a Hermitian signal over any axes, as `scipy.fft.hfftn`."""
    return _along_axes(HFFT, x, s, axes, norm, overwrite_x, workers, plan)


def ihfft(
    x: Array,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum along one axis, as `scipy.fft.ihfft`."""
    return _along_axis(IHFFT, x, n, axis, norm, overwrite_x, workers, plan)


def ihfft2(
    x: Array,
    s: Indices = None,
    axes: Indices = (-2, -1),
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum over two axes, as `scipy.fft.ihfft2`."""
    return _along_axes(IHFFT, x, s, axes, norm, overwrite_x, workers, plan)


def ihfftn(
    x: Array,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: None = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum over any axes, as `scipy.fft.ihfftn`."""
    return _along_axes(IHFFT, x, s, axes, norm, overwrite_x, workers, plan)


def dct(
    x: Array,
    type: int = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform along one axis, as `scipy.fft.dct`."""
    operation = _trigonometric("dct", type, "forward")
    return _along_axis(operation, x, n, axis, norm, overwrite_x, workers, None, orthogonalize)


def dctn(
    x: Array,
    type: int = 2,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The cosine transform over any axes, as `scipy.fft.dctn`."""
    operation = _trigonometric("dct", type, "forward")
    return _along_axes(operation, x, s, axes, norm, overwrite_x, workers, None, orthogonalize)


def idct(
    x: Array,
    type: int = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse cosine transform along one axis, as `scipy.fft.idct`."""
    operation = _trigonometric("dct", type, "inverse")
    return _along_axis(operation, x, n, axis, norm, overwrite_x, workers, None, orthogonalize)


def idctn(
    x: Array,
    type: int = 2,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse cosine transform over any axes, as `scipy.fft.idctn`."""
    operation = _trigonometric("dct", type, "inverse")
    return _along_axes(operation, x, s, axes, norm, overwrite_x, workers, None, orthogonalize)


def dst(
    x: Array,
    type: int = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform along one axis, as `scipy.fft.dst`."""
    operation = _trigonometric("dst", type, "forward")
    return _along_axis(operation, x, n, axis, norm, overwrite_x, workers, None, orthogonalize)


def dstn(
    x: Array,
    type: int = 2,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The sine transform over any axes, as `scipy.fft.dstn`."""
    operation = _trigonometric("dst", type, "forward")
    return _along_axes(operation, x, s, axes, norm, overwrite_x, workers, None, orthogonalize)


def idst(
    x: Array,
    type: int = 2,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse sine transform along one axis, as `scipy.fft.idst`."""
    operation = _trigonometric("dst", type, "inverse")
    return _along_axis(operation, x, n, axis, norm, overwrite_x, workers, None, orthogonalize)


def idstn(
    x: Array,
    type: int = 2,
    s: Indices = None,
    axes: Indices = None,
    norm: Norm = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """The inverse sine transform over any axes, as `scipy.fft.idstn`."""
    operation = _trigonometric("dst", type, "inverse")
    return _along_axes(operation, x, s, axes, norm, overwrite_x, workers, None, orthogonalize)


def fftfreq(
    n: int, d: float = 1.0, *, xp: ModuleType | None = None, device: object = None
) -> Array:
    """The frequencies of `fft`, as `scipy.fft.fftfreq`: in an array of `xp`, by default NumPy."""
    return _frequencies("fftfreq", n, d, xp, device)


def rfftfreq(
    n: int, d: float = 1.0, *, xp: ModuleType | None = None, device: object = None
) -> Array:
    """As `fftfreq`, for `rfft`."""
    return _frequencies("rfftfreq", n, d, xp, device)


def _frequencies(name: str, n: int, d: float, xp: ModuleType | None, device: object) -> Array:
    function = getattr((xp or np).fft, name)
    # NumPy 1 has no `device`.
    return function(n, d=d) if device is None else function(n, d=d, device=device)


def fht(a: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """SciPy's fast Hankel transform, with its FFTs on the device."""
    return _on_backend("fht", a, dln, mu, offset, bias)


def ifht(A: Array, dln: float, mu: float, offset: float = 0.0, bias: float = 0.0) -> Array:
    """SciPy's inverse of `fht`, with its FFTs on the device."""
    return _on_backend("ifht", A, dln, mu, offset, bias)


def _on_backend(name: str, values: Array, *others: float) -> Array:
    if family_of(values) is not HOST:
        raise UnsupportedError(f"{name} takes NumPy's arrays only")
    scipy_fft = importlib.import_module("scipy.fft")
    with scipy_fft.set_backend(sys.modules[__name__]):
        return getattr(scipy_fft, name)(values, *others)


# These transform nothing and act on SciPy's own state, or need its special functions.
_SCIPYS_OWN = (
    "fhtoffset",
    "get_workers",
    "register_backend",
    "set_backend",
    "set_global_backend",
    "set_workers",
    "skip_backend",
)


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in _SCIPYS_OWN:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    function: Callable[..., Any] = getattr(importlib.import_module("scipy.fft"), name)
    return function


__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(
    method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Array:
    """Serves a call of `scipy.fft`, or leaves it to the next backend."""
    name = method.__name__
    if name not in __all__ or name in ("fht", "ifht"):
        return NotImplemented
    x: Array = args[0] if args else kwargs.get("x")
    # SciPy has its own rules for the arrays of other libraries, tensors among them.
    if hasattr(x, "__dlpack__") and not isinstance(x, np.ndarray):
        return NotImplemented
    try:
        return globals()[name](*args, **kwargs)
    except UnsupportedError:
        if family_of(x) is not HOST:
            raise
        return NotImplemented


def _trigonometric(name: str, number: int, direction: Direction) -> Operation:
    if operator.index(number) not in (1, 2, 3, 4):
        raise ValueError(f"the type of a {name.upper()} is 1, 2, 3 or 4, not {number}")
    return Operation(f"{name}{int(number)}", direction)


def _adopted(values: Array, workers: int | None, plan: None) -> tuple[Family, Array]:
    if plan is not None:
        raise UnsupportedError("`plan` must be None; to hold a plan, use fftsmith.Plan")
    if workers is not None:
        least = -(os.cpu_count() or 1)
        if operator.index(workers) == 0 or workers < least:
            raise ValueError(f"`workers` is {workers}; it must be from -1 to {least}, or positive")
    family, x = adopt(values)
    return family, x if x.dtype.kind in "biufc" or family is not HOST else x.astype(FLOAT64)


def _along_axis(
    operation: Operation,
    values: Array,
    n: SupportsIndex | None,
    axis: SupportsIndex,
    norm: Norm,
    overwrite: bool,
    workers: int | None,
    plan: None,
    orthogonalize: bool | None = None,
) -> Array:
    family, x = _adopted(values, workers, plan)
    length = None if n is None else operator.index(n)
    wanted = _axis_request(
        operation, x.shape, x.dtype, length, operator.index(axis), norm, orthogonalize
    )
    return family.release(_transforms.compute(family, wanted, x, overwrite))


def _along_axes(
    operation: Operation,
    values: Array,
    s: Indices,
    axes: Indices,
    norm: Norm,
    overwrite: bool,
    workers: int | None,
    plan: None,
    orthogonalize: bool | None = None,
) -> Array:
    family, x = _adopted(values, workers, plan)
    _check_real(operation, x.dtype)
    wanted = _axes_request(
        operation, x.shape, x.dtype, integers(s, "s"), integers(axes, "axes"), norm, orthogonalize
    )
    return family.release(
        x if wanted is None else _transforms.compute(family, wanted, x, overwrite)
    )


@functools.lru_cache(maxsize=_transforms.MEMO_SIZE)
def _axis_request(
    operation: Operation,
    shape: Shape,
    dtype: DType,
    n: int | None,
    axis: int,
    norm: Norm,
    orthogonalize: bool | None,
) -> Request:
    _check_real(operation, dtype)
    if not -len(shape) <= axis < len(shape):
        raise IndexError(f"there is no axis {axis} in an array of {len(shape)} axes")
    if n is None:
        n = 2 * (shape[axis] - 1) if operation.kind == "complex_to_real" else shape[axis]
    elif n == 0 and operation.kind == "complex_to_real":
        n = 1  # SciPy takes 0 for the odd length that goes with its one value.
    return _request(operation, shape, dtype, (n,), (axis % len(shape),), norm, orthogonalize)


@functools.lru_cache(maxsize=_transforms.MEMO_SIZE)
def _axes_request(
    operation: Operation,
    shape: Shape,
    dtype: DType,
    given: Shape | None,
    axes: Shape | None,
    norm: Norm,
    orthogonalize: bool | None,
) -> Request | None:
    """None if there is nothing to do."""
    rank = len(shape)
    if axes is None:
        if given is not None and len(given) > rank:
            raise ValueError(f"`s` has {len(given)} lengths, for an array of {rank} axes")
        axes = tuple(range(0 if given is None else rank - len(given), rank))
    axes = distinct_axes(axes, rank)
    if not axes:
        if operation.kind in ("real_to_complex", "complex_to_real"):
            raise ValueError("a real transform needs at least one axis")
        return None
    if given is not None and len(given) != len(axes):
        raise ValueError(f"`s` has {len(given)} lengths, for {len(axes)} axes")
    lengths = [
        shape[axis] if given is None or given[place] == -1 else given[place]
        for place, axis in enumerate(axes)
    ]
    if given is None and operation.kind == "complex_to_real" and lengths[-1] > 0:
        lengths[-1] = max(2 * (lengths[-1] - 1), 1)
    return _request(operation, shape, dtype, tuple(lengths), axes, norm, orthogonalize)


def _check_real(operation: Operation, dtype: DType) -> None:
    if dtype.kind == "c" and operation.kind == "real_to_complex":
        raise TypeError(f"this transform takes real values, not {dtype}")


def _request(
    operation: Operation,
    shape: Shape,
    dtype: DType,
    lengths: Shape,
    axes: Shape,
    norm: Norm,
    orthogonalize: bool | None,
) -> Request:
    for length, axis in zip(lengths, axes, strict=True):
        if length < 1:
            raise ValueError(
                f"the transform's length along axis {axis} is {length}; the least is 1"
            )
    precision = precision_of(dtype)
    return _transforms.request(
        operation,
        (shape, dtype),
        axes,
        lengths,
        norm,
        precision,
        orthogonalize=None if orthogonalize is None else bool(orthogonalize),
    )
