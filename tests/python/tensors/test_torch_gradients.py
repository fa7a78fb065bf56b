"""The derivatives of fftsmith.torch_fft, against finite differences."""

import functools

import pytest
import torch
from tensor_support import (
    FOURIER,
    TRIGONOMETRIC,
    assert_close,
    check_derivatives,
    exact,
    input_of,
    random,
)

from fftsmith import torch_fft

NORMS = ["backward", "ortho", "forward"]


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("s", [None, (2, 5), (4, 2), (3, 8), (1, 1)])
@pytest.mark.parametrize("name", FOURIER)
def test_fourier(name, s, norm):
    function = functools.partial(getattr(torch_fft, name + "n"), s=s, dim=(1, 0), norm=norm)
    check_derivatives(function, input_of(name, (4, 3)))


@pytest.mark.parametrize("name", FOURIER)
def test_real_input_along_one_dimension(name):
    check_derivatives(functools.partial(getattr(torch_fft, name), n=5, dim=1), random((2, 4, 2)))


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize("name", TRIGONOMETRIC)
def test_cosines_and_sines(name, number, norm):
    function = functools.partial(getattr(torch_fft, name + "n"), type=number, s=(3, 4), norm=norm)
    check_derivatives(function, random((4, 3)))


def test_cosines_of_complex_values():
    check_derivatives(torch_fft.dct, random((2, 3), torch.complex128))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    ("shape", "taps_shape", "dim", "types"),
    [
        ((5,), (4,), None, "rr"),
        ((2,), (5,), None, "cc"),
        ((3, 4), (2, 3), None, "rc"),
        ((2, 4), (1, 2), -1, "cr"),
        ((2, 1, 3), (1, 3, 2), 2, "cc"),
        ((1, 3), (4, 1), None, "cc"),
    ],
)
def test_convolution(mode, shape, taps_shape, dim, types):
    one, other = (torch.complex128 if kind == "c" else torch.float64 for kind in types)
    function = functools.partial(torch_fft.fftconvolve, mode=mode, dim=dim)
    check_derivatives(function, random(shape, one), random(taps_shape, other, seed=1))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize(
    "function",
    [
        lambda x, _: torch_fft.rfft(x, 50),
        lambda x, _: torch_fft.fft(x),
        lambda x, _: torch_fft.irfft(x),
        lambda x, _: torch_fft.dct(x),
        lambda x, taps: torch_fft.fftconvolve(x, taps, "same", -1),
    ],
)
def test_half_precision_is_rounded_once(function, dtype):
    narrow = [random(shape, dtype, 1).requires_grad_() for shape in ((40, 45), (1, 8))]
    wide = [x.detach().double().requires_grad_() for x in narrow]
    result, reference = function(*narrow), function(*wide)
    seed = random(result.shape, result.dtype, 2)
    result.backward(seed)
    reference.backward(seed.to(reference.dtype))
    assert narrow[0].grad.dtype == dtype
    for found, expected in zip(narrow, wide, strict=True):
        if expected.grad is not None:
            assert_close(found.grad, exact(expected.grad), [88], doubled=True)


def test_empty_tensors_have_gradients():
    x, taps = torch.ones(0, 5, requires_grad=True), torch.ones(1, 3, requires_grad=True)
    torch_fft.rfft(torch_fft.fftconvolve(x, taps, dim=1)).abs().sum().backward()
    assert x.grad.shape == x.shape
    assert torch.equal(taps.grad, torch.zeros(1, 3))


def test_torch_func():
    def energy(fft, x):
        return fft.rfft(x, 7).abs().pow(3).sum()

    x, taps = random((3, 5)), random((4, 3), seed=1)
    ours, theirs = (
        torch.vmap(torch.func.hessian(functools.partial(energy, fft)), in_dims=1)(x)
        for fft in (torch_fft, torch.fft)
    )
    torch.testing.assert_close(ours, theirs)
    mapped = torch.vmap(torch_fft.fftconvolve, in_dims=(None, 1))(x[0], taps)
    torch.testing.assert_close(mapped, torch_fft.fftconvolve(x[:1], taps.T, dim=1))
