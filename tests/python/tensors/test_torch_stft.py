"""fftsmith.signal's stft and istft against torch's, with their derivatives."""

import functools
import itertools

import numpy as np
import pytest
import scipy.signal
import torch
from tensor_support import MEMORIES, assert_close, check_derivatives, exact, random

import fftsmith
from fftsmith import signal

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

REAL, COMPLEX = torch.float64, torch.complex128


def taper(length, dtype=REAL):
    """It is uneven, and nowhere near 0."""
    return (1 + random((length,), seed=3).tanh() / 2).to(dtype)


def doubled(value):
    if not isinstance(value, torch.Tensor):
        return value
    return value.to(torch.promote_types(value.dtype, REAL))


def assert_mirrors(name, x, n_fft, **keywords):
    """For tensors and for NumPy's arrays, torch's result or its refusal."""
    theirs, ours = getattr(torch, name), getattr(signal, name)
    arrays = {
        key: value.numpy(force=True) if isinstance(value, torch.Tensor) else value
        for key, value in {"input": x, **keywords}.items()
    }
    calls = [lambda: ours(x, n_fft, **keywords), lambda: torch.tensor(ours(n_fft=n_fft, **arrays))]
    try:
        expected = theirs(x, n_fft, **keywords)
    except RuntimeError as error:
        for call in calls:
            with pytest.raises(type(error)) as raised:
                call()
            assert isinstance(raised.value, fftsmith.Error)
        return False
    precise = theirs(doubled(x), n_fft, **{key: doubled(value) for key, value in keywords.items()})
    for call in calls:
        found = call()
        assert found.dtype == expected.dtype
        # In double precision, torch's own error is as large as ours.
        is_double = found.dtype in (REAL, COMPLEX)
        assert_close(found, exact(precise), [n_fft], doubled=is_double)
    return True


@pytest.mark.parametrize("dtype", [torch.float32, torch.complex64])
@pytest.mark.parametrize("pad_mode", [None, "reflect", "constant", "replicate", "circular"])
def test_stft(pad_mode, dtype):
    padding = {"pad_mode": pad_mode} if pad_mode else {"center": False}
    lengths = [(16, None, None), (9, 4, 6), (8, 13, 3), (60, 7, 60), (61, 7, 9), (62, 7, 9)]
    served = 0
    for (n_fft, hop, win), onesided in itertools.product(lengths, [None, False, True]):
        served += assert_mirrors(
            "stft",
            random((2, 30) if n_fft % 2 else (30,), dtype),
            n_fft,
            hop_length=hop,
            win_length=win,
            window=None if hop == 13 else taper(win or n_fft, torch.float32),
            normalized=n_fft < 10,
            onesided=onesided,
            return_complex=n_fft != 8,
            **padding,
        )
    assert served >= 6


@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize(("onesided", "return_complex"), [(1, False), (0, False), (0, True)])
def test_istft(onesided, return_complex, center):
    lengths = [(16, None, None), (9, 4, 9), (9, 3, 6), (8, 8, 8), (8, 2, 3)]
    served = 0
    for (n_fft, hop, win), length in itertools.product(lengths, [None, 11, 70]):
        served += assert_mirrors(
            "istft",
            random((2, n_fft // 2 + 1 if onesided else n_fft, 6), torch.complex64),
            n_fft,
            hop_length=hop,
            win_length=win,
            window=None if hop == 8 else taper(win or n_fft, torch.float32),
            center=center,
            normalized=n_fft == 9,
            length=length,
            return_complex=return_complex,
        )
    assert served >= 9


def test_types_and_layout():
    for one, other in itertools.product([torch.float32, REAL], repeat=2):
        x, window = random((2, 30), one), taper(8, other)
        assert assert_mirrors("stft", x, 8, window=window, return_complex=True)
        ours, theirs = (of.stft(x, 8, window=window, return_complex=True) for of in (signal, torch))
        assert ours.stride() == theirs.stride()
        assert signal.istft(ours, 8, window=window.numpy()).dtype == ours.real.dtype
    x = random((30,), torch.bfloat16)
    found = signal.stft(x, 8, return_complex=True)
    assert found.dtype == torch.complex64
    assert_close(found, exact(torch.stft(x.double(), 8, return_complex=True)), [8])


@pytest.mark.parametrize("memory", MEMORIES)
def test_views(memory):
    x, spectrum = (MEMORIES[memory](random(*of)) for of in [((3, 30), REAL), ((3, 5, 6), COMPLEX)])
    window = MEMORIES[memory](taper(8))
    assert assert_mirrors("stft", x, 8, window=window, return_complex=True)
    assert assert_mirrors("istft", spectrum, 8, window=window)


@pytest.mark.parametrize(
    "keywords",
    [
        {"return_complex": None},
        {"x": torch.ones(30, dtype=torch.int64)},
        {"x": torch.ones(())},
        {"n_fft": 0},
        {"n_fft": 3},
        {"hop_length": 0},
        {"win_length": 9},
        {"window": torch.ones(7)},
        {"window": torch.ones(1, 8)},
        {"pad_mode": "zeros"},
    ],
)
def test_what_stft_refuses(keywords):
    usual = {"x": torch.ones(30), "n_fft": 8, "return_complex": True}
    assert not assert_mirrors("stft", **usual | keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {"x": torch.ones(5, 6)},
        {"x": random((5, 0), COMPLEX)},
        {"n_fft": 10},
        {"onesided": False},
        {"return_complex": True},
        {"hop_length": 5, "win_length": 4},
        {"length": 0},
        {"window": torch.hann_window(8), "hop_length": 8},
        {"window": torch.hann_window(8), "center": False},
    ],
)
def test_what_istft_refuses(keywords):
    assert not assert_mirrors("istft", **{"x": random((5, 6), COMPLEX), "n_fft": 8} | keywords)


def test_what_has_no_gradient_raises():
    window = taper(8).requires_grad_()
    with pytest.raises(fftsmith.ArgumentError, match="requires a gradient"):
        signal.stft(np.ones(30), 8, window=window, return_complex=True)
    with pytest.raises(fftsmith.ArgumentError, match="requires a gradient"):
        signal.resample(torch.ones(8), 12, window=window)
    with pytest.raises(fftsmith.UnsupportedError, match="complex"):
        signal.stft(torch.ones(30), 8, window=window + 1j, return_complex=True)


def assert_torchs_derivatives(name, x, n_fft, window, **keywords):
    def call(module, x, window):
        return getattr(module, name)(x, n_fft, window=window, win_length=len(window), **keywords)

    inputs, gradients = (x.requires_grad_(), window.requires_grad_()), []
    for module in (signal, torch):
        result = call(module, *inputs)
        gradients.append(torch.autograd.grad(result, inputs, random(result.shape, result.dtype, 5)))
    torch.testing.assert_close(*gradients, rtol=1e-12, atol=1e-12)
    check_derivatives(functools.partial(call, signal), *inputs)


@pytest.mark.parametrize(
    ("dtype", "n_fft", "keywords"),
    [
        (REAL, 4, {"hop_length": 2}),
        (REAL, 5, {"hop_length": 3, "normalized": True, "return_complex": False}),
        (REAL, 12, {"hop_length": 4}),
        (REAL, 4, {"hop_length": 5, "pad_mode": "constant"}),
        (REAL, 4, {"hop_length": 2, "center": False, "onesided": False}),
        (REAL, 5, {"hop_length": 2, "pad_mode": "circular"}),
        (COMPLEX, 4, {"hop_length": 3, "pad_mode": "replicate"}),
        (COMPLEX, 5, {"hop_length": 2, "normalized": True}),
    ],
)
def test_derivatives_of_stft(dtype, n_fft, keywords):
    keywords = {"return_complex": True} | keywords
    assert_torchs_derivatives("stft", random((2, 7), dtype), n_fft, taper(4), **keywords)


@pytest.mark.parametrize(
    ("bins", "n_fft", "keywords"),
    [
        (3, 4, {}),
        (3, 5, {"normalized": True, "length": 3}),
        (3, 4, {"center": False, "length": 11}),
        (4, 4, {"length": 9}),
        (4, 4, {"return_complex": True, "center": False}),
        (5, 5, {"return_complex": True, "normalized": True}),
    ],
)
def test_derivatives_of_istft(bins, n_fft, keywords):
    spectrum = random((2, bins, 3), COMPLEX)
    assert_torchs_derivatives("istft", spectrum, n_fft, taper(4), hop_length=2, **keywords)


def denoised(module, x, window):
    spectrum = module.stft(x, 8, window=window, return_complex=True)
    return module.istft(spectrum * spectrum.abs().tanh(), 8, window=window, length=x.shape[-1])


def test_torch_func():
    def energy(module, x, window):
        return denoised(module, x, window).pow(2).sum()

    x, windows = random((3, 20)), torch.stack([taper(8), taper(8).flip(0), taper(8) ** 2])
    gradients = torch.func.grad(functools.partial(energy, signal), argnums=(0, 1))
    for dims in [(0, None), (None, 0), (0, 0)]:
        given = [
            each if dim == 0 else each[0] for each, dim in zip((x, windows), dims, strict=True)
        ]
        found = torch.vmap(gradients, in_dims=dims)(*given)
        for index in range(3):
            leaves = [
                (each if dim is None else each[index]).detach().requires_grad_()
                for each, dim in zip(given, dims, strict=True)
            ]
            expected = torch.autograd.grad(energy(torch, *leaves), leaves)
            torch.testing.assert_close([each[index] for each in found], expected)


def test_plans_and_resampling_take_tensors():
    x, window = random((2, 30), torch.float32), torch.hann_window(8)
    transform = fftsmith.Transform(
        [30],
        batch=2,
        kind="real_to_complex",
        windows=[window],
        quantity="magnitude",
        stft=fftsmith.Stft(8, hop=2),
    )
    found = fftsmith.Plan(transform, fftsmith.Options(effort="quick")).forward(x)
    expected = torch.stft(x.double(), 8, window=window.double(), return_complex=True).abs().mT
    assert found.dtype == torch.float32
    assert_close(found, exact(expected), [8])
    expected = scipy.signal.resample(exact(x), 45, axis=1)
    assert_close(signal.resample(x, 45, axis=1), expected, [45], doubled=True)
