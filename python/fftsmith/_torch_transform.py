"""The transforms as torch's operators, with their derivatives.

Each is linear, and its adjoint is the opposite transform between weights, so that derivatives of
any order are made of the same operator.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from fftsmith import _transforms
from fftsmith._layouts import Direction, Form, Shape, precision_of
from fftsmith._tensors import CUDA_TENSORS, DTYPES, HOST_TENSORS, View, is_plain, tensor_family
from fftsmith._transforms import FFT, HFFT, IFFT, IHFFT, IRFFT, RFFT, Operation, Request

# What torch hands to the methods of a Function, for which it has no types.
Given = Any

_PREFIXES: dict[str, Direction] = {"": "forward", "i": "inverse"}
OPERATIONS = {"fft": FFT, "ifft": IFFT, "rfft": RFFT, "irfft": IRFFT, "hfft": HFFT, "ihfft": IHFFT}
OPERATIONS |= {
    f"{prefix}{name}{number}": Operation(f"{name}{number}", direction)
    for prefix, direction in _PREFIXES.items()
    for name in ("dct", "dst")
    for number in (1, 2, 3, 4)
}
OPPOSITE_NORMS = {"backward": "forward", "ortho": "ortho", "forward": "backward"}

# A DCT or DST that is not orthonormal counts the values at some ends half as much as the rest.
# These are such ends of its input. Those of its output are the opposite transform's.
_LIGHT_ENDS = {
    "dct1": (0, -1),
    "idct1": (0, -1),
    "dct3": (0,),
    "idct2": (0,),
    "dst3": (-1,),
    "idst2": (-1,),
}

_REALS = {
    torch.complex32: torch.float16,
    torch.complex64: torch.float32,
    torch.complex128: torch.float64,
}
_COMPLEXES = {real: both for both, real in _REALS.items()} | {torch.bfloat16: torch.complex64}


def floating(dtype: torch.dtype) -> torch.dtype:
    return dtype if dtype.is_floating_point or dtype.is_complex else torch.get_default_dtype()


def result_dtype(name: str, dtype: torch.dtype) -> torch.dtype:
    """For an input of `dtype`."""
    dtype, kind = floating(dtype), OPERATIONS[name].kind
    if kind == "complex_to_real":
        return _REALS.get(dtype, dtype)
    return _COMPLEXES.get(dtype, dtype) if kind in ("complex", "real_to_complex") else dtype


def result_shape(x: Tensor, name: str, dims: Sequence[int], lengths: Sequence[int]) -> Shape:
    return _transforms.shapes(OPERATIONS[name], x.shape, tuple(dims), tuple(lengths))[2]


@functools.lru_cache(maxsize=_transforms.MEMO_SIZE)
def _request(
    name: str,
    shape: Shape,
    source: torch.dtype,
    dims: Shape,
    lengths: Shape,
    norm: str,
    dtype: torch.dtype,
) -> Request:
    result = DTYPES[dtype]
    return _transforms.request(
        OPERATIONS[name],
        (shape, DTYPES[source]),
        dims,
        lengths,
        norm,
        precision_of(result),
        result=result,
    )


def shortcut(
    x: Form,
    source: torch.dtype,
    name: str,
    dims: Shape,
    lengths: Sequence[int],
    norm: str,
    dtype: torch.dtype,
) -> Callable[[Tensor], Tensor] | None:
    """`transform` for tensors of this form that are plain, if it is a single job."""
    wanted = _request(name, x.shape, source, dims, tuple(lengths), norm, dtype)
    job, shape = _transforms.direct_job(wanted, x), wanted.output.shape
    if job is None:
        return None

    is_alike = wanted.output == x

    def call(tensor: Tensor) -> Tensor:
        # Of torch's ways to allocate, these take the least time.
        if is_alike:
            result = torch.empty_like(tensor)
        else:
            result = torch.empty(*shape, dtype=dtype, device=tensor.device)
        (CUDA_TENSORS if tensor.is_cuda else HOST_TENSORS).run_plainly(job, tensor, result)
        return result

    return call


def _compute(
    x: Tensor, name: str, dims: Sequence[int], lengths: Sequence[int], norm: str, dtype: torch.dtype
) -> Tensor:
    family, source = tensor_family(x), View(x)
    wanted = _request(name, source.shape, x.dtype, tuple(dims), tuple(lengths), norm, dtype)
    result: View = _transforms.compute(family, wanted, source)
    return result.tensor


_operator = torch.library.custom_op("fftsmith::transform", _compute, mutates_args=())


@_operator.register_fake
def _fake(
    x: Tensor, name: str, dims: Sequence[int], lengths: Sequence[int], norm: str, dtype: torch.dtype
) -> Tensor:
    return x.new_empty(result_shape(x, name, dims, lengths), dtype=dtype)


@torch.library.custom_op("fftsmith::transform_into", mutates_args=("out",))
def transform_into(
    out: Tensor,
    x: Tensor,
    name: str,
    dims: Sequence[int],
    lengths: Sequence[int],
    norm: str,
    dtype: torch.dtype,
) -> None:
    """Without derivatives. `out` has the result's shape, and is no conjugated or negated view."""
    family, source, target = tensor_family(x, out), View(x), View(out)
    wanted = _request(name, source.shape, x.dtype, tuple(dims), tuple(lengths), norm, dtype)
    _transforms.compute_into(family, wanted, source, target)


class _Transform(torch.autograd.Function):
    """An operator alone cannot have forward derivatives, or serve torch.func."""

    @staticmethod
    def forward(x: Tensor, *arguments: Given) -> Tensor:
        result: Tensor = (_compute if is_plain(x) else _operator)(x, *arguments)
        return result

    @staticmethod
    def setup_context(ctx: Given, inputs: tuple[Given, ...], output: Tensor) -> None:
        x, *ctx.arguments = inputs
        ctx.shape, ctx.dtype = x.shape, x.dtype

    @staticmethod
    def backward(ctx: Given, *grads: Tensor) -> tuple[Tensor | None, ...]:
        (grad,) = grads
        name, dims, lengths, norm, _ = ctx.arguments
        opposite = name[1:] if name.startswith("i") else f"i{name}"
        grad = weighted(grad, opposite, dims, lengths, norm, -1)
        # The real part is taken afterwards, where a real input was taken for complex.
        is_complex = OPERATIONS[opposite].kind in ("complex", "real_to_complex")
        dtype = _COMPLEXES.get(ctx.dtype, ctx.dtype) if is_complex else ctx.dtype
        grad = transform(grad, opposite, dims, lengths, OPPOSITE_NORMS[norm], dtype)
        grad = weighted(grad, name, dims, lengths, norm, 1)
        grad = padded(grad, [(0, n - m) for n, m in zip(ctx.shape, grad.shape, strict=True)])
        return as_gradient_of(ctx.dtype, grad), None, None, None, None, None

    @staticmethod
    def jvp(ctx: Given, *tangents: Tensor) -> Tensor:
        return transform(tangents[0], *ctx.arguments)

    @staticmethod
    def vmap(info: Given, in_dims: Given, *inputs: Given) -> tuple[Tensor, int]:
        x, name, dims, *others = inputs
        return transform(x.movedim(in_dims[0], 0), name, [dim + 1 for dim in dims], *others), 0


_operator.register_autograd(_Transform.backward, setup_context=_Transform.setup_context)


def transform(
    x: Tensor, name: str, dims: Sequence[int], lengths: Sequence[int], norm: str, dtype: torch.dtype
) -> Tensor:
    """`dims` are distinct and not negative. The precision is that of `dtype`, the result's."""
    apply: Callable[..., Tensor] = _compute if is_plain(x) else _Transform.apply
    return apply(x, name, dims, lengths, norm, dtype)


# Dynamo would break the graph at a Function with `jvp`. The stages after it trace through.
torch.compiler.allow_in_graph(transform)  # type: ignore[no-untyped-call]


def weighted(
    values: Tensor, name: str, dims: Sequence[int], lengths: Sequence[int], norm: str, power: int
) -> Tensor:
    """Values in the place of that transform's input, times a power of how much it counts each."""
    if OPERATIONS[name].kind == "complex_to_real":
        # These stand for their mirror images as well.
        return _scaled(values, dims[-1], [slice(1, (lengths[-1] + 1) // 2)], 2.0**power)
    if norm != "ortho" and name in _LIGHT_ENDS:
        for dim in dims:
            values = _scaled(values, dim, _LIGHT_ENDS[name], 0.5**power)
    return values


def _scaled(values: Tensor, dim: int, places: Sequence[int | slice], factor: float) -> Tensor:
    real = _REALS.get(values.dtype, values.dtype)
    weights = torch.ones(values.shape[dim], dtype=real, device=values.device)
    for place in places:
        weights[place] = factor
    return values * weights.reshape(-1, *[1] * (values.ndim - dim - 1))


def padded(values: Tensor, margins: Sequence[tuple[int, int]]) -> Tensor:
    """With so many zeros before and after, along the last dimensions. A negative margin crops."""
    flat = [margin for pair in reversed(margins) for margin in pair]
    return torch.constant_pad_nd(values, flat) if any(margin != 0 for margin in flat) else values


def as_gradient_of(dtype: torch.dtype, grad: Tensor) -> Tensor:
    return (grad if dtype.is_complex else torch.real(grad)).to(dtype)
