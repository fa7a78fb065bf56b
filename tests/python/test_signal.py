import numpy as np
import pytest
import scipy.signal
from hypothesis import assume, given
from hypothesis import strategies as st
from support import arrays, assert_close, l2, noise, to_device, to_host, widened

import fftsmith
from fftsmith import signal

modes = st.sampled_from(["full", "same", "valid"])


@st.composite
def pairs(draw, **how):
    rank = draw(st.integers(1, 3))
    length = st.integers(1, 9) | st.sampled_from([1, 5, 30])
    shapes = st.lists(length, min_size=rank, max_size=rank)
    return draw(arrays(shapes=shapes, **how)), draw(arrays(shapes=shapes, **how))


def check(name, x, taps, ours=None, **keywords):
    theirs, ours = getattr(scipy.signal, name), ours or getattr(signal, name)
    native = [array.astype(array.dtype.newbyteorder("=")) for array in (x, taps)]
    try:
        expected = theirs(*native, **keywords)
    except ValueError:
        with pytest.raises(ValueError):
            ours(x, taps, **keywords)
        return
    found = ours(x, taps, **keywords)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if found.dtype.kind in "biu":
        np.testing.assert_array_equal(found, expected)
        return
    # Three transforms, whose errors are relative to the whole of the full result.
    whole = theirs(widened(x), widened(taps), **keywords | {"mode": "full"})
    exact = theirs(widened(x), widened(taps), **keywords)
    assert_close(found, exact, [2 ** whole.size.bit_length()], times=3, size=l2(whole))


@given(pairs(), modes, st.data())
def test_random_convolutions(pair, mode, data):
    rank = pair[0].ndim
    axes = data.draw(st.none() | st.lists(st.integers(-rank, rank - 1), max_size=rank))
    check("fftconvolve", *pair, mode=mode, axes=axes)


@given(pairs(), modes)
def test_random_correlations(pair, mode):
    # SciPy takes its rounding errors for True, so two boolean arrays have a test of their own.
    assume(any(array.dtype != bool for array in pair))
    check("correlate", *pair, mode=mode, method="fft")


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("name", ["fftconvolve", "correlate"])
def test_device_arrays(rng, name, mode):
    def ours(x, taps, **keywords):
        return to_host(getattr(signal, name)(to_device(x), to_device(taps), **keywords))

    for shapes in [(300, 21), (6, 11), ((9, 8), (4, 1)), ((1, 8), (4, 3)), ((3, 1), (1, 4))]:
        for dtypes in [("f4", "f4"), ("c8", "f4")]:
            check(name, *map(noise, [rng] * 2, shapes, dtypes), ours, mode=mode)


def test_a_long_signal(rng):
    check("fftconvolve", noise(rng, 100_000, "f4"), noise(rng, 257, "f4"), mode="same")


def test_scalars_and_empty_arrays():
    assert signal.fftconvolve(3, 4) == 12
    assert signal.correlate(3, 4j) == -12j
    assert signal.fftconvolve([], [1, 2]).shape == (0,)


def test_integers_are_exact_or_refused():
    assert signal.correlate([1, 2, 3], [0, 1, 2]).tolist() == [2, 5, 8, 3, 0]
    assert signal.correlate([True] * 3, [False, True, True]).tolist() == [True] * 4 + [False]
    with pytest.raises(fftsmith.UnsupportedError, match="exact"):
        signal.correlate([2**40 + 1, 1], [2**20 + 1, 3])


def test_bad_arguments():
    x = np.ones(4)
    with pytest.raises(ValueError, match="axes"):
        signal.fftconvolve(x, np.ones((2, 2)))
    with pytest.raises(ValueError, match="mode"):
        signal.fftconvolve(x, x, "circular")
    with pytest.raises(fftsmith.UnsupportedError, match="direct"):
        signal.correlate(x, x, method="direct")
    with pytest.raises(TypeError, match="device"):
        signal.fftconvolve(x, to_device(x))
