import inspect
import os

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st
from support import MEMORIES, NORMS, arguments, arrays, assert_close, assert_mirrors, noise, widened

import fftsmith
from fftsmith import _defaults, scipy_fft

NAMES = [name for name in scipy_fft.__all__ if not name.endswith(("freq", "shift", "len", "fht"))]
FOURIER = [name for name in NAMES if "fft" in name]
TRIGONOMETRIC = [name for name in NAMES if "fft" not in name]


def check(name, x, **keywords):
    assert_mirrors(getattr(scipy.fft, name), getattr(scipy_fft, name), x, keywords)


@given(st.data())
def test_random_fourier_calls(data):
    name = data.draw(st.sampled_from(FOURIER))
    x = data.draw(arrays())
    check(name, x, **data.draw(arguments(name, x.ndim, (-1, -1, None))))


@given(st.data())
def test_random_cosine_and_sine_calls(data):
    name = data.draw(st.sampled_from(TRIGONOMETRIC))
    x = data.draw(arrays())
    keywords = data.draw(arguments(name, x.ndim))
    # SciPy ignores `orthogonalize` for complex values.
    if x.dtype.kind != "c":
        keywords["orthogonalize"] = data.draw(st.sampled_from([None, False, True]))
    check(name, x, type=data.draw(st.integers(1, 4)), **keywords)


def test_it_has_every_name_and_argument():
    for name in scipy.fft.__all__:
        assert callable(getattr(scipy_fft, name))
    for name in NAMES:
        ours, theirs = (
            [(it.name, it.default) for it in inspect.signature(function).parameters.values()]
            for function in (getattr(scipy_fft, name), getattr(scipy.fft, name))
        )
        assert ours == theirs


@pytest.mark.parametrize("norm", NORMS)
def test_a_norm_counts_the_transformed_axes_alone(rng, norm):
    for name in ("fftn", "hfftn", "ihfftn", "dctn"):
        check(name, noise(rng, (4, 5, 6), "f8"), axes=(0, 2), norm=norm)


def test_hermitian_input_that_is_cut_or_padded(rng):
    check("hfft", noise(rng, 10, "c16"), n=1)
    check("irfftn", noise(rng, (3, 1), "c16"))
    for n in (None, 0, 1, 2, 7):
        check("irfft", noise(rng, 1, "c16"), n=n)


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("name", ["ifftn", "rfft2", "hfft2", "dctn"])
def test_unusual_memory(rng, name, memory):
    check(name, MEMORIES[memory](noise(rng, (6, 10), "f4" if name == "rfft2" else "c8")))


@pytest.mark.parametrize("dtype", ["?", "i1", "i8", "f2"])
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "dst"])
def test_types(rng, name, dtype):
    check(name, noise(rng, (3, 8), dtype))
    check(name, noise(rng, (0, 8), dtype))
    check(name, noise(rng, 8, dtype).tolist())


def test_a_dct_of_type_1_needs_two_values():
    for x in (np.ones(1), np.ones(0), np.ones((0, 1))):
        check("dct", x, type=1, n=1)


def test_where_it_differs_from_numpy(rng):
    x = noise(rng, (4, 6), "f8")
    check("fftn", x, axes=(1, 0, 1))
    check("fftn", x, s=(None, 5))
    check("irfftn", x, s=(-1, -1))
    check("rfftn", x, axes=())
    check("irfft", x.astype("f2"))


@pytest.mark.parametrize("number", [2, 3])
def test_the_orthonormal_dst_is_orthonormal(number):
    """SciPy 1.10 gets this wrong, so here is a check that needs no SciPy."""
    matrix = scipy_fft.dst(np.eye(9), number, norm="ortho")
    assert_close(matrix @ matrix.T, np.eye(9), [9], doubled=True, times=2)
    check("dst", np.eye(9), type=number, norm="ortho")


def test_complex_values_are_orthogonalized_as_their_parts_are(rng):
    x = noise(rng, 9, "c16")
    real, imaginary = (
        scipy.fft.dct(widened(part), orthogonalize=True) for part in (x.real, x.imag)
    )
    assert_close(scipy_fft.dct(x, orthogonalize=True), real + 1j * imaginary, [9], doubled=True)


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("name", ["fft2", "dctn", "irfft"])
def test_overwrite_x(rng, name, memory):
    x = MEMORIES[memory](noise(rng, (6, 10), "c16"))
    exact = getattr(scipy.fft, name)(widened(x))
    found = getattr(scipy_fft, name)(x, overwrite_x=True)
    assert_close(found, exact, (6, 10), doubled=name == "dctn")
    if memory == "packed" and name != "irfft":
        assert found is x


def test_workers_and_plan_are_checked():
    x = np.ones(4)
    for workers in (1, 64, -1, -os.cpu_count(), 0, -os.cpu_count() - 1):
        check("fft", x, workers=workers)
    with pytest.raises(NotImplementedError, match="plan"):
        scipy_fft.fft(x, plan=object())
    with pytest.raises(ValueError, match="1, 2, 3 or 4"):
        scipy_fft.dct(x, 5)


@pytest.mark.parametrize("name", ["next_fast_len", "prev_fast_len"])
def test_fast_lengths(name):
    for target in [*range(600), 10**9 + 7, 3**30, 2**50 + 1]:
        for real in (False, True):
            assert getattr(scipy_fft, name)(target, real) == getattr(scipy.fft, name)(target, real)
    with pytest.raises(ValueError, match="-1"):
        getattr(scipy_fft, name)(-1)


def on_backend(call):
    fftsmith.cache_clear()
    with scipy.fft.set_backend(scipy_fft, only=True):
        result = call()
    assert fftsmith.cache_info().plans
    return result


def test_scipy_signal_on_the_backend(rng):
    x, taps = noise(rng, 5000, "f8"), noise(rng, 101, "f8")
    for call, length, transforms in [
        (lambda x: scipy.signal.welch(x)[1], 256, 2),
        (lambda x: scipy.signal.stft(x)[2], 256, 1),
        (lambda x: scipy.signal.fftconvolve(x, taps.astype(x.dtype)), 5120, 3),
    ]:
        # SciPy's own arithmetic around the transforms counts as one more.
        found = on_backend(lambda call=call: call(x))
        assert_close(found, call(widened(x)), [length], times=transforms + 1)


def test_the_hankel_transform(rng):
    x = noise(rng, 64, "f8")
    for name in ("fht", "ifht"):
        fftsmith.cache_clear()
        found = getattr(scipy_fft, name)(x, 0.1, 0.5)
        assert len(fftsmith.cache_info().plans) == 2
        assert_close(found, getattr(scipy.fft, name)(widened(x), 0.1, 0.5), [64], times=3)


@pytest.mark.skipif(np.dtype("g").itemsize == 8, reason="long double is double here")
def test_long_double_is_refused_or_left_to_scipy(rng):
    x = noise(rng, 12, np.longdouble)
    with pytest.raises(fftsmith.UnsupportedError, match="long double"):
        scipy_fft.rfft(x)
    with scipy.fft.set_backend(scipy_fft):
        found = scipy.fft.rfft(x=x)
    assert found.dtype == np.clongdouble
    np.testing.assert_array_equal(found, scipy.fft.rfft(x))


def test_too_many_axes_are_left_to_scipy():
    x = np.ones((1,) * 32 + (4,))
    with pytest.raises(fftsmith.UnsupportedError, match="33 axes"):
        scipy_fft.fft(x)
    with scipy.fft.set_backend(scipy_fft):
        assert scipy.fft.fft(x).ravel().tolist() == [4, 0, 0, 0]


def test_double_is_refused_or_left_to_scipy_where_the_device_lacks_it(rng, monkeypatch):
    mali = fftsmith.Options(profile="mali")
    host = fftsmith._native.HostOptions(bake=mali)
    monkeypatch.setattr(
        _defaults, "_of_process", _defaults._of_process._replace(host=host, options=mali)
    )
    x = noise(rng, 12, "f8")
    with pytest.raises(fftsmith.UnsupportedError, match="double") as caught:
        scipy_fft.rfft(x)
    assert caught.value.code == "no_double"
    with scipy.fft.set_backend(scipy_fft):
        found = scipy.fft.rfft(x)
    np.testing.assert_array_equal(found, scipy.fft.rfft(x), strict=True)


def test_the_helpers():
    x = np.arange(15).reshape(3, 5)
    for name, keywords in [
        ("fftfreq", {"n": 5, "d": 0.5}),
        ("rfftfreq", {"n": 6, "xp": np}),
        ("fftshift", {"x": x}),
        ("ifftshift", {"x": x, "axes": 1}),
    ]:
        found, expected = (getattr(module, name)(**keywords) for module in (scipy_fft, scipy.fft))
        np.testing.assert_array_equal(found, expected, strict=True)
