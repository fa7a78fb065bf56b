"""CPU tensors in the modules that mirror NumPy and SciPy, and in plans."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal
import torch
from support import QUICK, run_python
from tensor_support import FOURIER, MEMORIES, allocations, assert_close, exact, input_of, random
from torch.autograd import forward_ad

import fftsmith
from fftsmith import numpy_fft, scipy_fft, signal

PLAN = fftsmith.Transform([12], batch=4, kind="dct2")
CALLS = [
    scipy_fft.rfft,
    scipy_fft.dctn,
    numpy_fft.rfft,
    numpy_fft.rfftn,
    numpy_fft.fftshift,
    lambda x: signal.fftconvolve(x, x),
    lambda x: signal.correlate(x, x),
    lambda x: fftsmith.Plan(PLAN, QUICK).forward(x),
]


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("name", FOURIER)
@pytest.mark.parametrize("module", [numpy_fft, scipy_fft])
def test_transforms(module, name, memory):
    x = MEMORIES[memory](input_of(name, (9, 4), torch.float32))
    found = getattr(module, name)(x, 10, 0)
    assert found.dtype in (torch.float32, torch.complex64)
    assert_close(found, getattr(scipy.fft, name)(exact(x), 10, 0), [10])


@pytest.mark.parametrize("call", CALLS)
def test_only_the_result_is_allocated(call):
    x = random((4, 12), torch.float32)
    result, taken = allocations(lambda: call(x))
    assert taken == [result.nbytes]
    assert torch.equal(result, torch.tensor(call(x.numpy())))


@pytest.mark.parametrize("call", CALLS)
def test_gradients_and_other_devices_are_refused(call):
    x = torch.ones(4, 12)
    with pytest.raises(fftsmith.UnsupportedError, match="the device 'meta'"):
        call(x.to("meta"))
    with forward_ad.dual_level(), pytest.raises(fftsmith.ArgumentError, match="torch_fft"):
        call(forward_ad.make_dual(x, x))
    with pytest.raises(fftsmith.ArgumentError, match="torch_fft"):
        call(x.requires_grad_())


def test_tensors_and_arrays_do_not_mix():
    x = torch.ones(4, 12)
    with pytest.raises(TypeError, match="a Tensor and a ndarray"):
        signal.fftconvolve(x, np.ones((1, 3)))
    with pytest.raises(TypeError, match="`out`"):
        numpy_fft.fft(x, out=np.empty((4, 12), np.complex64))
    with pytest.raises(TypeError, match="the output is a ndarray"):
        fftsmith.Plan(PLAN, QUICK).forward(x, np.empty((4, 12), np.float32))


def test_writing_in_a_callers_tensor():
    x = random((3, 8), torch.complex64)
    expected, out = scipy.fft.fft(exact(x)), torch.empty_like(x)
    assert numpy_fft.fft(x, out=out) is out
    assert_close(out, expected, [8])
    with pytest.raises(fftsmith.ArgumentError, match="conjugated"):
        numpy_fft.fft(x, out=out.conj())
    product = (torch.ones(8, requires_grad=True) * x).abs().sum()
    assert scipy_fft.fft(x, overwrite_x=True) is x
    assert_close(x, expected, [8])
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.complex32])
def test_half_precision(dtype):
    x, taps = random((1, 90), dtype), random((4, 11), dtype, seed=1)
    for module in (numpy_fft, scipy_fft):
        assert module.fft(x).dtype == torch.complex64
        assert_close(module.fft(x), scipy.fft.fft(exact(x)), [90])
    found = signal.correlate(x, taps)
    assert found.dtype == dtype
    assert_close(found, scipy.signal.correlate(exact(x), exact(taps)), [100])


def test_plans_take_bfloat16_as_itself():
    side = fftsmith.Layout(type="bfloat16")
    taps = fftsmith.Filter([5], layout=side)
    transform = fftsmith.Transform([30], batch=4, kind="real", input=side, output=side, filter=taps)
    plan = fftsmith.Plan(transform, QUICK)
    x, h = random((3, 30), torch.bfloat16), random((5,), torch.bfloat16, seed=1)
    found = plan.convolve(x, h)
    assert found.dtype == torch.bfloat16
    assert_close(found, scipy.signal.fftconvolve(exact(x), exact(h)[None]), [34])
    assert plan.convolve(x[:0], h).shape == (0, 34)
    with pytest.raises(fftsmith.ArgumentError, match="holds float16, but the plan is for bfloat16"):
        plan.convolve(x.half(), h)


def test_a_plan_in_place():
    plan = fftsmith.Plan(fftsmith.Transform([12], placement="in_place"), QUICK)
    x = random((12,), torch.complex64)
    expected = scipy.fft.fft(exact(x))
    assert plan.forward(x) is x
    assert_close(x, expected, [12])


def test_scipys_backend_leaves_tensors_to_scipy():
    with scipy.fft.set_backend(scipy_fft):
        assert isinstance(scipy.fft.fft(torch.ones(4)), np.ndarray)


def test_torch_is_imported_only_by_torch_fft():
    script = """
        import sys, fftsmith
        fftsmith.numpy_fft.fftshift([1, 2])
        print("torch" in sys.modules)
        import fftsmith.torch_fft
        print("torch" in sys.modules)
    """
    assert run_python(script).split() == ["False", "True"]
