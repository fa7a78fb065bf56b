"""`torch.fft` by fftsmith, with DCTs, DSTs and convolution.

Everything has derivatives of any order, and works under `torch.compile`.
"""

import functools
import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal

import torch
from torch import Tensor
from torch.fft import fftfreq, fftshift, ifftshift, rfftfreq

from fftsmith import _convolutions
from fftsmith._convolutions import Mode
from fftsmith._errors import ArgumentError
from fftsmith._layouts import Form, Shape
from fftsmith._tensors import DTYPES, is_differentiated, is_plain, tensor_family
from fftsmith._torch_convolution import convolve
from fftsmith._torch_transform import (
    OPERATIONS,
    floating,
    result_dtype,
    result_shape,
    shortcut,
    transform,
    transform_into,
)
from fftsmith._transforms import MEMO_SIZE

__all__ = [
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftconvolve",
    "fftfreq",
    "fftn",
    "fftshift",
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
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm = Literal["backward", "ortho", "forward"] | None
Integers = int | Sequence[int] | None
# The lengths that are given, and the dimensions; and what finds them in a function's arguments.
_Along = tuple[list[int | None], Shape]
_Parser = Callable[..., _Along]


def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The complex FFT along one dimension, as `torch.fft.fft`."""
    return _along_dim("fft", input, n, dim, norm, out)


def fft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The complex FFT over two dimensions, as `torch.fft.fft2`."""
    return _along_dims("fft", input, s, dim, norm, out)


def fftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The complex FFT over any dimensions, as `torch.fft.fftn`."""
    return _along_dims("fft", input, s, dim, norm, out)


def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse complex FFT along one dimension, as `torch.fft.ifft`."""
    return _along_dim("ifft", input, n, dim, norm, out)


def ifft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse complex FFT over two dimensions, as `torch.fft.ifft2`."""
    return _along_dims("ifft", input, s, dim, norm, out)


def ifftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse complex FFT over any dimensions, as `torch.fft.ifftn`."""
    return _along_dims("ifft", input, s, dim, norm, out)


def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The half spectrum of real values along one dimension, as `torch.fft.rfft`."""
    return _along_dim("rfft", input, n, dim, norm, out)


def rfft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The half spectrum of real values over two dimensions, as `torch.fft.rfft2`."""
    return _along_dims("rfft", input, s, dim, norm, out)


def rfftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The half spectrum of real values over any dimensions, as `torch.fft.rfftn`."""
    return _along_dims("rfft", input, s, dim, norm, out)


def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real values of a half spectrum along one dimension, as `torch.fft.irfft`."""
    return _along_dim("irfft", input, n, dim, norm, out)


def irfft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real values of a half spectrum over two dimensions, as `torch.fft.irfft2`."""
    return _along_dims("irfft", input, s, dim, norm, out)


def irfftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real values of a half spectrum over any dimensions, as `torch.fft.irfftn`."""
    return _along_dims("irfft", input, s, dim, norm, out)


def hfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real spectrum of half a Hermitian signal along one dimension, as `torch.fft.hfft`."""
    return _along_dim("hfft", input, n, dim, norm, out)


def hfft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real spectrum of half a Hermitian signal over two dimensions, as `torch.fft.hfft2`."""
    return _along_dims("hfft", input, s, dim, norm, out)


def hfftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The real spectrum of half a Hermitian signal over any dimensions, as `torch.fft.hfftn`."""
    return _along_dims("hfft", input, s, dim, norm, out)


def ihfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Half the Hermitian signal of a real spectrum along one dimension, as `torch.fft.ihfft`."""
    return _along_dim("ihfft", input, n, dim, norm, out)


def ihfft2(
    input: Tensor,
    s: Integers = None,
    dim: Integers = (-2, -1),
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Half the Hermitian signal of a real spectrum over two dimensions, as `torch.fft.ihfft2`."""
    return _along_dims("ihfft", input, s, dim, norm, out)


def ihfftn(
    input: Tensor,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Half the Hermitian signal of a real spectrum over any dimensions, as `torch.fft.ihfftn`."""
    return _along_dims("ihfft", input, s, dim, norm, out)


def dct(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The cosine transform along one dimension, as `scipy.fft.dct`."""
    return _along_dim(_of_type("dct", type), input, n, dim, norm, out)


def dctn(
    input: Tensor,
    type: int = 2,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The cosine transform over any dimensions, as `scipy.fft.dctn`."""
    return _along_dims(_of_type("dct", type), input, s, dim, norm, out)


def idct(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse cosine transform along one dimension, as `scipy.fft.idct`."""
    return _along_dim(_of_type("idct", type), input, n, dim, norm, out)


def idctn(
    input: Tensor,
    type: int = 2,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse cosine transform over any dimensions, as `scipy.fft.idctn`."""
    return _along_dims(_of_type("idct", type), input, s, dim, norm, out)


def dst(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The sine transform along one dimension, as `scipy.fft.dst`."""
    return _along_dim(_of_type("dst", type), input, n, dim, norm, out)


def dstn(
    input: Tensor,
    type: int = 2,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The sine transform over any dimensions, as `scipy.fft.dstn`."""
    return _along_dims(_of_type("dst", type), input, s, dim, norm, out)


def idst(
    input: Tensor,
    type: int = 2,
    n: int | None = None,
    dim: int = -1,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse sine transform along one dimension, as `scipy.fft.idst`."""
    return _along_dim(_of_type("idst", type), input, n, dim, norm, out)


def idstn(
    input: Tensor,
    type: int = 2,
    s: Integers = None,
    dim: Integers = None,
    norm: Norm = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse sine transform over any dimensions, as `scipy.fft.idstn`."""
    return _along_dims(_of_type("idst", type), input, s, dim, norm, out)


def fftconvolve(input: Tensor, other: Tensor, mode: Mode = "full", dim: Integers = None) -> Tensor:
    """The linear convolution along `dim`, by default all, as `scipy.signal.fftconvolve`.

    The tensors are broadcast along the other dimensions. In the mode "same", the result has the
    shape of `input` along those too.
    """
    _check_tensors(input, other)
    _convolutions.check(input.shape, other.shape, mode)
    named = tuple(range(input.ndim)) if dim is None else _dims(dim, input.ndim)
    if not named and input.ndim:
        raise ArgumentError("`dim` is empty; a convolution needs at least one")
    for each in named:
        if input.shape[each] == 0 or other.shape[each] == 0:
            raise ArgumentError(f"there are no values to convolve along dimension {each}")
    taps, dims = _convolutions.settle(input, other, mode, named)
    dtype = floating(torch.promote_types(input.dtype, other.dtype))
    return convolve(input, taps, dims, mode, False, dtype)


def _of_type(name: str, number: int) -> str:
    number = operator.index(number)
    if number not in (1, 2, 3, 4):
        raise ArgumentError(f"the type of a DCT or DST is 1, 2, 3 or 4, not {number}")
    return f"{name}{number}"


def _check_tensors(*tensors: Tensor) -> None:
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise TypeError(f"fftsmith.torch_fft takes tensors, not {type(tensor).__name__}")
    tensor_family(*tensors)


def _length(given: int) -> int:
    # operator.index would pin a symbolic length to one value, and each other would compile anew.
    return given if isinstance(given, (int, torch.SymInt)) else operator.index(given)


def _listed(given: Integers) -> Sequence[Any]:
    return given if isinstance(given, Sequence) else (given,)


def _dims(given: Integers, rank: int) -> Shape:
    """Counted from the front."""
    named = [operator.index(dim) for dim in _listed(given)]
    for dim in named:
        if not -rank <= dim < rank:
            raise IndexError(f"there is no dimension {dim} in a tensor of {rank} dimensions")
    dims = tuple(dim % rank for dim in named)
    if len(set(dims)) < len(dims):
        raise ArgumentError(f"the dimensions {given} name one twice")
    return dims


def _along_dim(
    name: str, x: Tensor, n: int | None, dim: int, norm: Norm, out: Tensor | None
) -> Tensor:
    return _deliver(_one_dim, name, x, n, dim, norm, out)


def _along_dims(
    name: str, x: Tensor, s: Integers, dim: Integers, norm: Norm, out: Tensor | None
) -> Tensor:
    s, dim = (tuple(s) if type(s) is list else s), (tuple(dim) if type(dim) is list else dim)
    return _deliver(_some_dims, name, x, s, dim, norm, out)


def _one_dim(name: str, rank: int, n: int | None, dim: int) -> _Along:
    return [n if n is None else _length(n)], _dims((dim,), rank)


def _some_dims(name: str, rank: int, s: Integers, dim: Integers) -> _Along:
    given = None if s is None else [_length(n) for n in _listed(s)]
    if dim is not None:
        dims = _dims(dim, rank)
    elif given is not None and len(given) > rank:
        raise ArgumentError(f"`s` has {len(given)} lengths, for a tensor of {rank} dimensions")
    else:
        dims = tuple(range(0 if given is None else rank - len(given), rank))
    if given is None:
        given = [-1] * len(dims)
    if len(given) != len(dims):
        raise ArgumentError(f"`s` has {len(given)} lengths, for {len(dims)} dimensions")
    if not dims and OPERATIONS[name].kind in ("real_to_complex", "complex_to_real"):
        raise ArgumentError("a real transform needs at least one dimension")
    return [None if n == -1 else n for n in given], dims


def _arguments(
    along: _Parser,
    name: str,
    shape: Shape,
    dtype: torch.dtype,
    n: Integers,
    dim: Integers,
    norm: Norm,
) -> tuple[str, Shape, list[int], str, torch.dtype]:
    """As `transform` takes them."""
    if dtype.is_complex and OPERATIONS[name].kind == "real_to_complex":
        raise ArgumentError(f"this transform takes real values, not {dtype}")
    given, dims = along(name, len(shape), n, dim)
    lengths = [shape[each] if m is None else m for m, each in zip(given, dims, strict=True)]
    if OPERATIONS[name].kind == "complex_to_real" and given[-1] is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    for length, each in zip(lengths, dims, strict=True):
        if length < 1:
            raise ArgumentError(
                f"the transform's length along dimension {each} is {length}; the least is 1"
            )
    if norm not in (None, "backward", "ortho", "forward"):
        raise (ArgumentError if isinstance(norm, str) else TypeError)(
            f"the norm is {norm!r}; choose from 'backward', 'ortho' and 'forward'"
        )
    return name, dims, lengths, norm or "backward", result_dtype(name, dtype)


@functools.lru_cache(maxsize=MEMO_SIZE, typed=True)
def _shortcut(
    along: _Parser,
    name: str,
    shape: Shape,
    steps: Shape,
    dtype: torch.dtype,
    n: Integers,
    dim: Integers,
    norm: Norm,
) -> Callable[[Tensor], Tensor] | None:
    if dtype not in DTYPES:
        return None
    form = Form(tuple(shape), tuple(step * dtype.itemsize for step in steps), DTYPES[dtype])
    arguments = _arguments(along, name, form.shape, dtype, n, dim, norm)
    return shortcut(form, dtype, *arguments) if arguments[1] else None


def _deliver(
    along: _Parser, name: str, x: Tensor, n: Integers, dim: Integers, norm: Norm, out: Tensor | None
) -> Tensor:
    if out is None and is_plain(x):
        try:
            call = _shortcut(along, name, x.shape, x.stride(), x.dtype, n, dim, norm)
        except TypeError:  # An argument that cannot be hashed, or a wrong one.
            call = None
        if call is not None:
            return call(x)
    _check_tensors(x, x if out is None else out)
    arguments = _arguments(along, name, x.shape, x.dtype, n, dim, norm)
    _, dims, lengths, _, dtype = arguments
    if out is None:
        return transform(x, *arguments) if dims else x.to(dtype, copy=True)
    if is_differentiated(x) or is_differentiated(out):
        raise ArgumentError("a call with `out` has no gradient, but a tensor requires one")
    x = x.detach()  # It keeps its shape, even if it is `out`.
    _prepare(out, result_shape(x, name, dims, lengths) if dims else x.shape, dtype)
    if not dims:
        return out.copy_(x)
    # torch cannot hand such a view to our operator, and the compiler cannot tell whether it is one.
    if torch.compiler.is_compiling() or out.is_conj() or out.is_neg():
        return out.copy_(transform(x, *arguments))
    transform_into(out, x, *arguments)
    return out


def _prepare(out: Tensor, shape: Shape, dtype: torch.dtype) -> None:
    """By torch's rules for `out`."""
    if not (out.is_complex() if dtype.is_complex else out.is_floating_point()):
        raise ArgumentError(f"`out` holds {out.dtype}, and the result is of {dtype}")
    if out.shape != shape:
        if out.numel():
            message = f"`out` is resized from {tuple(out.shape)} to {shape}; give an empty one"
            warnings.warn(message, UserWarning, stacklevel=5)
        out.resize_(shape)
