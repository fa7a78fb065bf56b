"""fftsmith.torch_fft and the STFT under torch.compile."""

import pytest
import torch
from tensor_support import FOURIER, MEMORIES, TRIGONOMETRIC, input_of, random
from torch._dynamo.testing import CompileCounterWithBackend

from fftsmith import signal, torch_fft


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch, tmp_path):
    # torch's cache does not notice that an operator's Python has changed.
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    torch.compiler.reset()


def assert_same(compiled, function, *inputs):
    """The results and the gradients."""
    outcomes = []
    for each in (compiled, function):
        leaves = [x.detach().requires_grad_() for x in inputs]
        results = each(*leaves)
        seeds = [random(result.shape, result.dtype) for result in results]
        outcomes.append((results, torch.autograd.grad(results, leaves, seeds)))
    torch.testing.assert_close(*outcomes)


def layer(x, taps):
    y = torch_fft.fftconvolve(x, taps, "same", dim=-1)
    n = x.shape[-1]
    return [torch_fft.idct(torch_fft.irfft(torch_fft.rfft(y, 2 * n).conj(), n))]


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("rfft", torch.complex128), ("hfft", torch.float64), ("dct2", torch.float64)],
)
def test_the_transforms_operators(name, dtype):
    x, arguments = input_of(name, (5, 3)).T, (name, [1, 0], [4, 6], "backward", dtype)
    out = torch.ops.fftsmith.transform(x, *arguments)
    torch.library.opcheck(torch.ops.fftsmith.transform_into, (out, x, *arguments))
    torch.library.opcheck(torch.ops.fftsmith.transform, (x.requires_grad_(), *arguments))


@pytest.mark.parametrize(("mode", "correlates"), [("same", False), ("valid", True)])
def test_the_convolutions_operator(mode, correlates):
    x, taps = random((2, 1, 4)).requires_grad_(), random((1, 3, 6)).requires_grad_()
    torch.library.opcheck(torch.ops.fftsmith.convolve, (x, taps, [2], mode, correlates, x.dtype))


def test_the_short_time_operators():
    x, window = random((2, 20)).requires_grad_(), (random((8,)).abs() + 1).requires_grad_()
    arguments = window, 3, "reflect", True, "ortho"
    signal.stft(x, 8, return_complex=True)  # The first call registers them.
    torch.library.opcheck(torch.ops.fftsmith.stft, (x, *arguments))
    spectrum = torch.ops.fftsmith.stft(x, *arguments).detach().requires_grad_()
    torch.library.opcheck(torch.ops.fftsmith.istft, (spectrum, *arguments, 20, True))


def test_every_function_is_one_graph():
    def everything(x):
        names = [name + suffix for name in FOURIER for suffix in ("", "2", "n")]
        names += [name + suffix for name in TRIGONOMETRIC for suffix in ("", "n")]
        results = [getattr(torch_fft, name)(x) for name in names]
        return [*results, torch_fft.fftconvolve(x[:1], x, "same"), torch_fft.fftshift(x)]

    compiled = torch.compile(everything, fullgraph=True, backend="aot_eager")
    assert_same(compiled, everything, random((3, 4)))


def test_other_lengths_need_no_other_graph():
    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(layer, fullgraph=True, dynamic=True, backend=counter)
    for batch, length in [(3, 20), (4, 23), (5, 30)]:
        assert_same(compiled, layer, random((batch, length)), random((1, 7), seed=1))
    assert counter.frame_count == 1


def test_the_stft_is_one_graph_for_all_lengths():
    def masked(x, window):
        spectrum = signal.stft(x, 8, 2, 6, window, return_complex=True)
        return [signal.istft(spectrum * spectrum.abs(), 8, 2, 6, window, length=x.shape[-1])]

    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(masked, fullgraph=True, dynamic=True, backend=counter)
    for batch, length in [(3, 20), (4, 23)]:
        assert_same(compiled, masked, random((batch, length)), random((6,), seed=1).abs() + 1)
    assert counter.frame_count == 1


@pytest.mark.parametrize("memory", ["conjugated", "negated", "expanded"])
def test_views_and_out(memory):
    def both(x, out):
        return torch_fft.fft(x), torch_fft.ifft(x.conj(), out=out)

    x = MEMORIES[memory](random((3, 4), torch.float64 if memory == "negated" else torch.complex128))
    out = torch.zeros(3, 4, dtype=torch.complex128)
    found, _ = torch.compile(both, fullgraph=True, backend="aot_eager")(x, out)
    torch.testing.assert_close((found, out), (torch.fft.fft(x), torch.fft.ifft(x.conj())))


def test_forward_derivatives():
    def derivative(x, tangent):
        return torch.func.jvp(torch_fft.dct, (x,), (tangent,))[1]

    x, tangent = random((5,)), random((5,), seed=1)
    found = torch.compile(derivative, fullgraph=True, backend="aot_eager")(x, tangent)
    torch.testing.assert_close(found, torch_fft.dct(tangent))


def test_inductor():
    compiled = torch.compile(layer, fullgraph=True)
    assert_same(compiled, layer, random((3, 20)), random((1, 7), seed=1))
