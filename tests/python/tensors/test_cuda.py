"""Tensors, CuPy's arrays and JAX's on a card."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal
import support
import torch
from tensor_support import MEMORIES, assert_close, check_derivatives, exact, input_of, random

import fftsmith
from fftsmith import torch_fft

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no CUDA card")


@pytest.fixture(autouse=True)
def own_kernels():
    with fftsmith.defaults(effort="estimate"):
        yield


@pytest.mark.parametrize("name", ["fft", "irfft", "rfftn", "hfft", "ihfft", "dctn"])
@pytest.mark.parametrize("memory", MEMORIES)
def test_tensors_in_any_memory(name, memory):
    x = MEMORIES[memory](input_of(name, (6, 20), torch.float32).cuda())
    found = getattr(torch_fft, name)(x)
    assert found.device == x.device
    assert_close(found, getattr(scipy.fft, name)(exact(x)), [6, 38], doubled=True)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_at_any_length(dtype):
    x = random((3, 1001), dtype).cuda()
    assert_close(torch_fft.rfft(x), scipy.fft.rfft(exact(x)), [1001])


@pytest.mark.parametrize("name", ["fft2", "rfft", "irfft", "dct"])
def test_gradients(name):
    check_derivatives(getattr(torch_fft, name), input_of(name, (3, 6)).cuda())


def test_gradients_of_a_convolution():
    inputs = random((2, 3, 6)).cuda(), random((1, 3, 4), seed=1).cuda()
    check_derivatives(lambda x, taps: torch_fft.fftconvolve(x, taps, dim=-1), *inputs)


def test_the_compiler_keeps_one_graph():
    def layer(x):
        return torch_fft.irfft(torch_fft.rfft(x) * 2).sum()

    x = random((4, 50), torch.float32).cuda().requires_grad_()
    torch.compile(layer, fullgraph=True, backend="aot_eager")(x).backward()
    torch.testing.assert_close(x.grad, torch.full_like(x, 2))


def test_each_call_follows_the_work_on_its_own_stream():
    x = random((8, 1 << 19), torch.complex64).cuda()
    expected = torch_fft.fft(x)
    torch.cuda.synchronize()
    results = []
    for stream in [torch.cuda.Stream() for _ in range(6)] * 3:
        with torch.cuda.stream(stream):
            late = torch.zeros_like(x)
            torch.cuda._sleep(2_000_000)
            results.append(torch_fft.fft(late.copy_(x)).clone())
    torch.cuda.synchronize()
    assert all(torch.equal(result, expected) for result in results)


@pytest.mark.parametrize("shape", [(256, 256), (999983,), (18, 22)])
def test_a_graph_is_replayed_after_the_cache_is_cleared(shape):
    x, graph = torch.zeros(shape, dtype=torch.complex64, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = torch_fft.fftn(x)
    fftsmith.cache_clear()
    for seed in range(3):
        x.copy_(random(shape, torch.complex64, seed))
        graph.replay()
        assert_close(result, scipy.fft.fftn(exact(x)), shape)


def test_only_the_result_is_allocated():
    x = random((64, 1024), torch.complex64).cuda().T
    torch_fft.fft(x)
    before = torch.cuda.memory_stats()["allocation.all.allocated"]
    torch_fft.fft(x)
    assert torch.cuda.memory_stats()["allocation.all.allocated"] == before + 1


def test_two_devices_are_refused():
    x = random((8,))
    with pytest.raises(fftsmith.ArgumentError, match="two devices"):
        torch_fft.fftconvolve(x, x.cuda())
    with pytest.raises(TypeError, match="on one device"):
        fftsmith.signal.fftconvolve(x.cuda(), x)


@pytest.fixture(params=["cupy", "jax.numpy", "torch"])
def moves(request, monkeypatch):
    """To the card, and back."""
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    library = pytest.importorskip(request.param)
    if library is torch:
        return lambda x: torch.tensor(x).cuda(), lambda x: x.cpu().numpy()
    return library.asarray, lambda x: np.from_dlpack(x, device="cpu")


def test_every_interface_returns_the_callers_kind(moves, rng):
    there, back = moves
    x, taps = support.noise(rng, (6, 40), "f4"), support.noise(rng, (3, 5), "f4")
    wide = support.widened(x)
    plan = fftsmith.Plan(fftsmith.Transform([40], batch=9, kind="real_to_complex"))
    for found, expected in [
        (fftsmith.scipy_fft.rfft2(there(x)[1:, ::2]), scipy.fft.rfft2(wide[1:, ::2])),
        (fftsmith.numpy_fft.fft(there(x), 32), scipy.fft.fft(wide, 32)),
        (fftsmith.scipy_fft.ihfft(there(x)), scipy.fft.ihfft(wide)),
        (fftsmith.scipy_fft.fftshift(there(x)), scipy.fft.fftshift(wide)),
        (fftsmith.signal.fftconvolve(there(x), there(taps)), scipy.signal.convolve(wide, taps)),
        (fftsmith.signal.resample(there(x), 60, axis=1), scipy.signal.resample(wide, 60, axis=1)),
        (plan.forward(there(x)), scipy.fft.rfft(wide)),
    ]:
        assert type(found) is type(there(x))
        support.assert_close(back(found), expected, [6, 60], times=3)
    window = there(np.hanning(17)[:-1].astype("f4"))
    frames = fftsmith.signal.stft(there(x), 16, 4, window=window, return_complex=True)
    again = fftsmith.signal.istft(frames, 16, 4, window=window)
    support.assert_close(back(again), wide, [16], times=3)


def test_cupys_current_stream_and_pool_are_used(rng):
    cupy = pytest.importorskip("cupy")
    x = cupy.asarray(support.noise(rng, (1 << 22,), "c8"))
    expected = fftsmith.scipy_fft.ifft(x)
    cupy.cuda.Device().synchronize()
    pool = cupy.cuda.MemoryPool()
    with cupy.cuda.Stream(non_blocking=True), cupy.cuda.using_allocator(pool.malloc):
        late = x
        for _ in range(200):
            late = -late
        found = fftsmith.scipy_fft.ifft(late)
        assert pool.used_bytes() == 2 * x.nbytes
        assert bool((found == expected).all())
