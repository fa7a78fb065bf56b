"""The short-time transform and its inverse as operators of torch, with their derivatives.

Each one's adjoint is the other, if the inverse only overlaps and adds.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fftsmith import _short_time
from fftsmith._family import Array
from fftsmith._framing import COPIED_PADDINGS, Call, Framing
from fftsmith._layouts import precision_of
from fftsmith._tensors import DTYPES, View, tensor_family
from fftsmith._torch_transform import (
    OPPOSITE_NORMS,
    Given,
    as_gradient_of,
    padded,
    result_dtype,
    transform,
    weighted,
)


class TensorCall(Call):
    def __init__(self, x: Tensor, window: Array | None) -> None:
        if window is not None and not isinstance(window, Tensor):
            window = torch.from_numpy(np.array(window))
        tensor_family(x, x if window is None else window)
        self._x, self._window = x, window
        self.shape, self.kind = tuple(x.shape), _kind(x)
        if window is not None:
            self.window_shape, self.window_kind = tuple(window.shape), _kind(window)

    def analyze(self, framing: Framing, window_length: int, as_pairs: bool) -> Tensor:
        x, center = self._x, framing.center
        if center in COPIED_PADDINGS:
            lead, samples = framing.lead(), x.shape[-1]
            places = torch.arange(-lead, samples + lead, device=x.device)
            places = places % samples if center == "circular" else places.clamp(0, samples - 1)
            x, center = x.index_select(-1, places), "none"
        window = self._weights(framing.length, window_length)
        spectrum = stft(x, window, framing.hop, center, framing.onesided, framing.norm)
        return torch.view_as_real(spectrum) if as_pairs else spectrum

    def synthesize(self, framing: Framing, window_length: int, samples: int) -> Tensor:
        spectrum = self._x[..., : framing.bins(), :]
        window = self._weights(framing.length, window_length)
        return istft(spectrum, window, *framing[1:], samples, True)

    def _weights(self, length: int, window_length: int) -> Tensor:
        """The operators take the length of a frame and the precision from these."""
        x, window = self._x, self._window
        if window is None:
            window = torch.ones(window_length, dtype=torch.float32, device=x.device)
        is_double = x.dtype in (torch.float64, torch.complex128) or window.dtype == torch.float64
        window = window.to(torch.float64 if is_double else torch.float32)
        spare = length - window_length
        return padded(window, [(spare // 2, spare - spare // 2)])


def _kind(tensor: Tensor) -> str:
    return "c" if tensor.is_complex() else "f" if tensor.is_floating_point() else "i"


@torch.library.custom_op("fftsmith::stft", mutates_args=())
def _stft(x: Tensor, window: Tensor, hop: int, center: str, onesided: bool, norm: str) -> Tensor:
    family, precision = tensor_family(x, window), precision_of(DTYPES[window.dtype])
    framing = Framing(len(window), hop, center, onesided, norm)
    weights = family.fetch(View(window))
    result: View = _short_time.analyze(family, View(x), weights, precision, framing)
    return result.tensor


@_stft.register_fake
def _fake_stft(x: Tensor, window: Tensor, *arguments: Given) -> Tensor:
    framing = Framing(window.shape[0], *arguments)
    shape = (*x.shape[:-1], framing.frames(x.shape[-1]), framing.bins())
    return x.new_empty(shape, dtype=result_dtype("fft", window.dtype)).mT


@torch.library.custom_op("fftsmith::istft", mutates_args=())
def _istft(
    spectrum: Tensor,
    window: Tensor,
    hop: int,
    center: str,
    onesided: bool,
    norm: str,
    samples: int,
    normalizes: bool,
) -> Tensor:
    family, precision = tensor_family(spectrum, window), precision_of(DTYPES[window.dtype])
    framing = Framing(len(window), hop, center, onesided, norm)
    weights = family.fetch(View(window))
    result: View = _short_time.synthesize(
        family, View(spectrum), weights, precision, framing, samples, normalizes
    )
    return result.tensor


@_istft.register_fake
def _fake_istft(spectrum: Tensor, window: Tensor, *arguments: Given) -> Tensor:
    _, _, onesided, _, samples, _ = arguments
    dtype = window.dtype if onesided else result_dtype("fft", window.dtype)
    return spectrum.new_empty((*spectrum.shape[:-2], samples), dtype=dtype)


class _Stft(torch.autograd.Function):
    """An operator alone cannot have forward derivatives, or serve torch.func."""

    @staticmethod
    def forward(x: Tensor, window: Tensor, *arguments: Given) -> Tensor:
        result: Tensor = _stft(x, window, *arguments)
        return result

    @staticmethod
    def setup_context(ctx: Given, inputs: tuple[Given, ...], output: Tensor) -> None:
        x, window, *ctx.arguments = inputs
        ctx.samples, ctx.dtype = x.shape[-1], x.dtype
        _save(ctx, x, window)

    @staticmethod
    def backward(ctx: Given, *grads: Tensor) -> tuple[Tensor | None, ...]:
        x, window = ctx.saved_tensors
        framing = Framing(window.shape[0], *ctx.arguments)
        adjoint = _adjoint(framing)
        grad = _counted(grads[0], framing, -1)
        of_x = of_window = None
        if ctx.needs_input_grad[0]:
            whole = istft(grad, window, *adjoint[1:], ctx.samples + 2 * framing.lead(), False)
            of_x = as_gradient_of(ctx.dtype, _without_margins(whole, framing))
        if ctx.needs_input_grad[1]:
            frames = _with_margins(x, framing).unfold(-1, framing.length, framing.hop)
            of_window = _sum_of_products(frames, _inverted(grad, adjoint, window.dtype))
        return of_x, of_window, None, None, None, None

    @staticmethod
    def jvp(ctx: Given, *tangents: Tensor) -> Tensor:
        x, window = ctx.saved_tensors
        return stft(tangents[0], window, *ctx.arguments) + stft(x, tangents[1], *ctx.arguments)

    @staticmethod
    def vmap(info: Given, in_dims: Given, *inputs: Given) -> tuple[Tensor, int]:
        return _mapped(stft, in_dims, *inputs), 0


class _Istft(torch.autograd.Function):
    @staticmethod
    def forward(spectrum: Tensor, window: Tensor, *arguments: Given) -> Tensor:
        result: Tensor = _istft(spectrum, window, *arguments)
        return result

    @staticmethod
    def setup_context(ctx: Given, inputs: tuple[Given, ...], output: Tensor) -> None:
        spectrum, window, *ctx.arguments, ctx.samples, ctx.normalizes = inputs
        ctx.frames, ctx.dtype = spectrum.shape[-1], spectrum.dtype
        _save(ctx, spectrum, window)

    @staticmethod
    def backward(ctx: Given, *grads: Tensor) -> tuple[Tensor | None, ...]:
        (grad,) = grads
        spectrum, window = ctx.saved_tensors
        framing = Framing(window.shape[0], *ctx.arguments)
        if ctx.normalizes:
            grad = grad / _overlapped(window * window, framing, ctx.frames, ctx.samples, 1)
        lead = framing.lead()
        margins = [(lead, framing.span(ctx.frames) - lead - ctx.samples)]
        whole = padded(grad, margins)
        of_spectrum = of_window = None
        if ctx.needs_input_grad[0]:
            spectra = stft(whole, window, *_adjoint(framing)[1:])
            of_spectrum = as_gradient_of(ctx.dtype, _counted(spectra, framing, 1))
        if ctx.needs_input_grad[1]:
            terms = _inverted(spectrum, framing, window.dtype)
            if ctx.normalizes:
                # The divisor depends on the window too.
                signal = padded(istft(spectrum, window, *ctx.arguments, ctx.samples, True), margins)
                terms = terms - 2 * window * signal.unfold(-1, framing.length, framing.hop)
            of_window = _sum_of_products(whole.unfold(-1, framing.length, framing.hop), terms)
        return of_spectrum, of_window, None, None, None, None, None, None

    @staticmethod
    def jvp(ctx: Given, *tangents: Tensor) -> Tensor:
        spectrum, window = ctx.saved_tensors
        arguments = *ctx.arguments, ctx.samples
        by_window = istft(spectrum, tangents[1], *arguments, False)
        if ctx.normalizes:
            extent = Framing(window.shape[0], *ctx.arguments), ctx.frames, ctx.samples
            growth = _overlapped(2 * window * tangents[1], *extent, 0)
            by_window = by_window - growth * istft(spectrum, window, *arguments, True)
            by_window = by_window / _overlapped(window * window, *extent, 1)
        return istft(tangents[0], window, *arguments, ctx.normalizes) + by_window

    @staticmethod
    def vmap(info: Given, in_dims: Given, *inputs: Given) -> tuple[Tensor, int]:
        return _mapped(istft, in_dims, *inputs), 0


_stft.register_autograd(_Stft.backward, setup_context=_Stft.setup_context)
_istft.register_autograd(_Istft.backward, setup_context=_Istft.setup_context)


def stft(x: Tensor, window: Tensor, *arguments: Given) -> Tensor:
    apply: Callable[..., Tensor] = _Stft.apply
    return apply(x, window, *arguments)


def istft(spectrum: Tensor, window: Tensor, *arguments: Given) -> Tensor:
    apply: Callable[..., Tensor] = _Istft.apply
    return apply(spectrum, window, *arguments)


# Dynamo would break the graph at a Function with `jvp`. The stages after it trace through.
torch.compiler.allow_in_graph([stft, istft])  # type: ignore[no-untyped-call]


def _save(ctx: Given, values: Tensor, window: Tensor) -> None:
    # Only the window's gradient needs the values, which may be large or be changed in place.
    ctx.save_for_backward(values if ctx.needs_input_grad[1] else None, window)
    ctx.save_for_forward(values, window)


def _mapped(
    function: Callable[..., Tensor], dims: Given, values: Tensor, window: Tensor, *arguments: Given
) -> Tensor:
    if dims[1] is None:
        return function(values.movedim(dims[0], 0), window, *arguments)
    # A plan has one window.
    windows = window.unbind(dims[1])
    members = [values] * len(windows) if dims[0] is None else values.unbind(dims[0])
    return torch.stack([function(*pair, *arguments) for pair in zip(members, windows, strict=True)])


def _adjoint(framing: Framing) -> Framing:
    """It is of the signal with its margins."""
    return framing._replace(center="none", norm=OPPOSITE_NORMS[framing.norm])


def _counted(spectrum: Tensor, framing: Framing, power: int) -> Tensor:
    """Times a power of the number of bins that each stands for."""
    name = "irfft" if framing.onesided else "ifft"
    return weighted(spectrum, name, [spectrum.ndim - 2], [framing.length], framing.norm, power)


def _inverted(spectrum: Tensor, framing: Framing, precision: torch.dtype) -> Tensor:
    """The samples of each frame, as (..., frames, length)."""
    name = "irfft" if framing.onesided else "ifft"
    dtype = result_dtype(name, precision)
    return transform(spectrum.mT, name, [spectrum.ndim - 1], [framing.length], framing.norm, dtype)


def _sum_of_products(one: Tensor, other: Tensor) -> Tensor:
    """Over the channels and the frames."""
    return torch.real(one.conj() * other).sum(list(range(one.ndim - 1)))


def _overlapped(
    weights: Tensor, framing: Framing, frames: int, samples: int, beyond: float
) -> Tensor:
    """For each sample, the sum of its frames' weights, or `beyond` if it is past the last frame."""
    lead, span = framing.lead(), framing.span(frames)
    columns = weights[:, None].expand(-1, frames)
    sums = functional.fold(columns, (1, span), (1, framing.length), stride=(1, framing.hop))
    return torch.constant_pad_nd(sums[0, 0], [-lead, lead + samples - span], beyond)


def _with_margins(x: Tensor, framing: Framing) -> Tensor:
    lead = framing.lead()
    if framing.center != "reflect":
        return padded(x, [(lead, lead)])
    return torch.cat([x[..., 1 : lead + 1].flip(-1), x, x[..., -lead - 1 : -1].flip(-1)], -1)


def _without_margins(whole: Tensor, framing: Framing) -> Tensor:
    """The adjoint of `_with_margins`."""
    lead = framing.lead()
    samples = whole.shape[-1] - 2 * lead
    x = whole[..., lead : lead + samples]
    if framing.center != "reflect" or lead == 0:
        return x
    before, after, rest = whole[..., :lead], whole[..., -lead:], samples - lead - 1
    return padded(before.flip(-1), [(1, rest)]) + x + padded(after.flip(-1), [(rest, 1)])
