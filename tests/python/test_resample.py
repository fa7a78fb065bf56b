import itertools

import numpy as np
import pytest
import scipy.signal
from hypothesis import given, settings
from hypothesis import strategies as st
from support import arrays, assert_close, l2, noise, widened

import fftsmith
from fftsmith import signal


def check(x, num, place=None, **keywords):
    expected = scipy.signal.resample(x.astype(x.dtype.newbyteorder("=")), num, **keywords)
    before = x.copy()
    if place is None:
        found = signal.resample(x, num, **keywords)
    else:
        found = place.get(signal.resample(place.put(x), num, **keywords))
    np.testing.assert_array_equal(x, before)
    assert found.dtype == expected.dtype
    length = x.shape[keywords.get("axis", 0)]
    # Two transforms, whose errors are relative to the signal with all of its frequencies.
    size = l2(x) * np.sqrt(num / length / (length if keywords.get("domain") == "freq" else 1))
    exact = scipy.signal.resample(widened(x), num, **keywords)
    assert_close(found, exact, [max(length, num)], times=2, size=size)


@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_each_pair_of_short_lengths(rng, dtype):
    for length, num in itertools.product(range(1, 9), repeat=2):
        check(noise(rng, (length, 3), dtype), num)


@settings(max_examples=100)
@given(arrays(shapes=st.lists(st.integers(1, 12), min_size=1, max_size=3)), st.data())
def test_random_arrays(x, data):
    check(x, data.draw(st.integers(1, 30)), axis=data.draw(st.integers(-x.ndim, x.ndim - 1)))


@pytest.mark.parametrize("domain", ["time", "freq"])
@pytest.mark.parametrize("dtype", ["f4", "f8", "c8"])
@pytest.mark.parametrize("length", [10, 9])
def test_windows_and_domains(rng, place, length, dtype, domain):
    # SciPy averages pairs of weights in their own precision, which is exact for these.
    x, uneven = noise(rng, (2, length), dtype), rng.integers(0, 64, length).astype("f4") / 64
    windows = [None, uneven, "hann", ("kaiser", 4.0), lambda frequency: np.exp(frequency - 0.5)]
    for window, num in itertools.product(windows, [6, 7, length, 15, 16]):
        check(x, num, place, axis=1, window=window, domain=domain)


def test_a_window_and_times_where_the_signal_is(rng, place):
    x, window, times = noise(rng, 8, "f8"), rng.uniform(0, 1, 8), np.arange(3.0, 7, 0.5)
    found = signal.resample(place.put(x), 12, place.put(times), window=place.put(window[::-1]))
    exact = scipy.signal.resample(widened(x), 12, times, window=window[::-1])
    assert_close(place.get(found[0]), exact[0], [12], times=2)
    np.testing.assert_array_equal(found[1], exact[1])


@pytest.mark.parametrize(("length", "num"), [(48_000, 44_100), (44_100, 48_000)])
@pytest.mark.parametrize("dtype", ["f4", "c8"])
def test_a_long_signal(rng, dtype, length, num):
    check(noise(rng, length, dtype), num)


def test_kernels_of_its_own(rng):
    with fftsmith.defaults(effort="estimate"):
        check(noise(rng, (4, 16), "f4"), 24, axis=-1, window="hamming")


def test_no_channels():
    assert signal.resample(np.ones((4, 0)), 6).shape == (6, 0)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"num": 0}, ValueError, "at least 1"),
        ({"num": 2.5}, TypeError, "integer"),
        ({"x": []}, ValueError, "0 samples"),
        ({"x": ["a"]}, TypeError, "numbers"),
        ({"axis": 1}, ValueError, "no axis 1"),
        ({"domain": "space"}, ValueError, "domain"),
        ({"t": [0]}, ValueError, "two samples"),
        ({"window": np.ones(3)}, ValueError, "4 frequencies"),
        ({"window": np.ones(4, complex)}, fftsmith.UnsupportedError, "complex"),
    ],
)
def test_bad_arguments(keywords, error, words):
    with pytest.raises(error, match=words):
        signal.resample(**{"x": np.ones(4), "num": 6} | keywords)
