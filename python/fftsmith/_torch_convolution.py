"""Convolution as an operator of torch, with its derivatives.

Those of a convolution are correlations, and those of a correlation are one of each, so the operator
does both.
"""

from collections.abc import Callable, Sequence
from typing import cast

import torch
from torch import Tensor

from fftsmith import _convolutions
from fftsmith._layouts import Shape
from fftsmith._tensors import DTYPES, View, is_plain, tensor_family
from fftsmith._torch_transform import Given, as_gradient_of, padded


def _result_shape(x: Tensor, taps: Tensor, dims: Sequence[int], mode: str) -> Shape:
    shape = []
    for dim, (n, m) in enumerate(zip(x.shape, taps.shape, strict=True)):
        if dim not in dims:
            shape.append(m if n == 1 else n)
        elif mode == "valid":
            shape.append((n - m if n >= m else m - n) + 1)
        else:
            shape.append(n if mode == "same" else n + m - 1)
    return tuple(shape)


def _compute(
    x: Tensor, taps: Tensor, dims: Sequence[int], mode: str, correlates: bool, dtype: torch.dtype
) -> Tensor:
    family = tensor_family(x, taps)
    if x.numel() == 0 or taps.numel() == 0:
        return _fake(x, taps, dims, mode, correlates, dtype)
    known = cast(_convolutions.Mode, mode)
    result: View = _convolutions.compute(
        family, View(x), View(taps), tuple(dims), known, correlates, DTYPES[dtype]
    )
    return result.tensor


_operator = torch.library.custom_op("fftsmith::convolve", _compute, mutates_args=())


def _fake(
    x: Tensor, taps: Tensor, dims: Sequence[int], mode: str, correlates: bool, dtype: torch.dtype
) -> Tensor:
    return x.new_empty(_result_shape(x, taps, dims, mode), dtype=dtype)


class _Convolution(torch.autograd.Function):
    """An operator alone cannot have forward derivatives, or serve torch.func."""

    @staticmethod
    def forward(x: Tensor, taps: Tensor, *arguments: Given) -> Tensor:
        compute = _compute if is_plain(x) and is_plain(taps) else _operator
        result: Tensor = compute(x, taps, *arguments)
        return result

    @staticmethod
    def setup_context(ctx: Given, inputs: tuple[Given, ...], output: Tensor) -> None:
        x, taps, *ctx.arguments = inputs
        ctx.save_for_backward(x, taps)
        ctx.save_for_forward(x, taps)

    @staticmethod
    def backward(ctx: Given, *grads: Tensor) -> tuple[Tensor | None, ...]:
        (grad,) = grads
        x, taps = ctx.saved_tensors
        dims, _, correlates, _ = ctx.arguments
        # Each mode keeps the middle of the full result.
        cuts = [
            n - m for n, m in zip(_result_shape(x, taps, dims, "full"), grad.shape, strict=True)
        ]
        grad = padded(grad, [(cut // 2, cut - cut // 2) for cut in cuts])
        of_x = of_taps = None
        if ctx.needs_input_grad[0]:
            of_x = _gradient(x, grad, taps, dims, not correlates)
        if ctx.needs_input_grad[1]:
            one, other = (x, grad) if correlates else (grad, x)
            of_taps = _gradient(taps, one, other, dims, True)
        return of_x, of_taps, None, None, None, None

    @staticmethod
    def jvp(ctx: Given, *tangents: Tensor | None) -> Tensor:
        x, taps = ctx.saved_tensors
        pairs = (tangents[0], taps), (x, tangents[1])
        terms = [
            convolve(one, other, *ctx.arguments)
            for one, other in pairs
            if one is not None and other is not None
        ]
        return sum(terms[1:], terms[0])

    @staticmethod
    def vmap(info: Given, in_dims: Given, *inputs: Given) -> tuple[Tensor, int]:
        x, taps = (
            tensor.unsqueeze(0) if dim is None else tensor.movedim(dim, 0)
            for tensor, dim in zip(inputs[:2], in_dims[:2], strict=True)
        )
        return convolve(x, taps, [dim + 1 for dim in inputs[2]], *inputs[3:]), 0


_operator.register_fake(_fake)
_operator.register_autograd(_Convolution.backward, setup_context=_Convolution.setup_context)


def convolve(
    x: Tensor, taps: Tensor, dims: Sequence[int], mode: str, correlates: bool, dtype: torch.dtype
) -> Tensor:
    """Both are longer than 1 along `dims`. The precision is that of `dtype`, the result's."""
    apply: Callable[..., Tensor] = (
        _compute if is_plain(x) and is_plain(taps) else _Convolution.apply
    )
    return apply(x, taps, dims, mode, correlates, dtype)


# Dynamo would break the graph at a Function with `jvp`. The stages after it trace through.
torch.compiler.allow_in_graph(convolve)  # type: ignore[no-untyped-call]


def _gradient(
    operand: Tensor, one: Tensor, other: Tensor, dims: Sequence[int], correlates: bool
) -> Tensor:
    dtype = torch.promote_types(one.dtype, other.dtype)
    if _result_shape(one, other, dims, "valid") != tuple(operand.shape):
        # The terms of a sum are not rounded to half precision.
        dtype = torch.promote_types(dtype, torch.float32)
    terms = convolve(one, other, dims, "valid", correlates, dtype)
    return as_gradient_of(operand.dtype, terms.sum_to_size(operand.shape))
