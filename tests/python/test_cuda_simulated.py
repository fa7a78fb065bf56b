"""The way of CUDA's arrays through the package, on the simulator and with arrays of our own."""

import numpy as np
import pytest
import scipy.fft
from simulated import Foreign, made, on_card
from support import assert_close, noise, widened

import fftsmith


@pytest.fixture(autouse=True)
def own_kernels():
    with fftsmith.defaults(effort="estimate"):
        yield


def test_a_view_is_read_where_it_lies_and_the_result_is_of_its_library(rng):
    x = noise(rng, (4, 9), "f4")
    result = fftsmith.scipy_fft.rfft(Foreign(on_card(x).values[::-1, 1:]))
    assert isinstance(result, Foreign)
    assert made == [4 * 5 * 8]
    assert_close(result.values, scipy.fft.rfft(widened(x[::-1, 1:])), [8])


def test_a_real_input_to_a_complex_transform_is_cropped_and_converted(rng):
    x = noise(rng, (9,), "f4")
    assert_close(fftsmith.scipy_fft.fft(on_card(x), 8).values, scipy.fft.fft(widened(x), 8), [8])


def test_a_result_may_have_its_axes_in_another_order(rng):
    x = noise(rng, (2, 24), "f4")
    frames = fftsmith.signal.stft(on_card(x), 8, 8, center=False, return_complex=True)
    assert_close(frames.values, scipy.fft.rfft(widened(x).reshape(2, 3, 8)).swapaxes(1, 2), [8])


def test_a_plan_bakes_for_them_and_takes_scratch_and_spectra_from_their_library(rng):
    x, taps = noise(rng, (16,), "c8"), noise(rng, (16,), "c8")
    transform = fftsmith.Transform([16], filter=fftsmith.Filter([16], mode="circular"))
    plan = fftsmith.Plan(transform, cuda=0)
    spectrum = plan.spectrum(on_card(taps))
    assert made == [plan.outline().spectrum_bytes]
    exact = scipy.fft.ifft(scipy.fft.fft(widened(x)) * scipy.fft.fft(widened(taps)))
    for given in (spectrum, on_card(taps)):
        assert_close(plan.convolve(on_card(x), given).values, exact, [16], times=3)
    with pytest.raises(TypeError, match="outside CUDA's memory"):
        plan.convolve(x, spectrum)

    split = fftsmith.Transform([256], batch=3, placement="in_place")
    plan, x = (
        fftsmith.Plan(split, fftsmith.Options(split_threshold=16), cuda=0),
        noise(rng, (3, 256), "c8"),
    )
    data = on_card(x)
    assert plan.forward(data) is data
    assert made == [plan.outline().scratch_bytes]
    assert_close(data.values, scipy.fft.fft(widened(x)), [256])
    with pytest.raises(fftsmith.ArgumentError, match="`scratch` holds 4 bytes"):
        plan.forward(data, scratch=on_card(np.zeros(4, "u1")))


def test_what_cannot_be_served_is_named(rng):
    x = noise(rng, (4, 8), "f4")
    with pytest.raises(TypeError, match="two of one library, on one device"):
        fftsmith.signal.fftconvolve(on_card(x), x)
    with pytest.raises(fftsmith.ArgumentError, match="does not point to CUDA's memory"):
        fftsmith.scipy_fft.rfft(Foreign(np.zeros((4, 9), "f4")[::-1, 1:]))
    bare = type("Bare", (), {"__dlpack_device__": Foreign.__dlpack_device__})
    with pytest.raises(fftsmith.UnsupportedError, match="Bare has no __array_namespace__"):
        fftsmith.scipy_fft.fft(bare())
    with pytest.raises(fftsmith.ArgumentError, match="no CUDA device 7"):
        fftsmith.Plan(fftsmith.Transform([8]), cuda=7)
