"""Runs with NumPy 1 and with NumPy 2."""

import inspect
import warnings

import numpy as np
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from support import MEMORIES, NORMS, arguments, arrays, assert_close, assert_mirrors, noise, widened

import fftsmith
from fftsmith import numpy_fft

IS_NUMPY_2 = not np.__version__.startswith("1.")
NAMES = [name for name in numpy_fft.__all__ if not name.endswith(("freq", "shift"))]


def precise(name):
    """NumPy's function in long double, which NumPy 1 lacks: there, from SciPy's along each axis."""
    if IS_NUMPY_2:
        return getattr(np.fft, name)
    if name[-1] not in "2n":
        return getattr(scipy.fft, name)

    def by_axes(x, s=None, axes=(-2, -1) if name[-1] == "2" else None, norm=None):
        axes = range(-len(x.shape if s is None else s), 0) if axes is None else axes
        if s is None:
            s = [x.shape[axis] for axis in axes]
            s[-1:] = [2 * (n - 1) if name.startswith("ir") else n for n in s[-1:]]
        s = [x.shape[axis] if n == -1 else n for n, axis in zip(s, axes, strict=True)]
        steps = [name[:-1].replace("r", "")] * (len(axes) - 1) + [name[:-1]]
        steps = list(zip(steps, s, axes, strict=False))
        for step, n, axis in steps if name.startswith("ir") else reversed(steps):
            x = getattr(scipy.fft, step)(x, n, axis, norm)
        return x

    return by_axes


def check(name, x, **keywords):
    assert_mirrors(getattr(np.fft, name), getattr(numpy_fft, name), x, keywords, precise(name))


@given(st.data())
def test_random_calls(data):
    name = data.draw(st.sampled_from(NAMES))
    x = data.draw(arrays())
    # NumPy 1 drops imaginary parts with a warning, and has none of the other forms of `s`.
    if not IS_NUMPY_2 and name.startswith(("r", "ih")):
        x = x.real
    keywords = data.draw(arguments(name, x.ndim, (-1, None) if IS_NUMPY_2 else (1, None)))
    # NumPy reads memory that it never set when it pads a half spectrum of no values.
    if x.size or not name.startswith(("ir", "h")):
        check(name, x, **keywords)


def test_it_has_every_name_and_argument():
    assert set(numpy_fft.__all__) == set(np.fft.__all__)
    for name in NAMES:
        ours = inspect.signature(getattr(numpy_fft, name)).parameters
        theirs = inspect.signature(getattr(np.fft, name)).parameters
        shared = [(it.name, it.default) for it in ours.values() if IS_NUMPY_2 or it.name != "out"]
        assert shared == [(it.name, it.default) for it in theirs.values()]


@pytest.mark.parametrize("norm", NORMS)
def test_a_norm_counts_the_transformed_axes_alone(rng, norm):
    check("fftn", noise(rng, (4, 5, 6), "c16"), axes=(0, 2), norm=norm)


def test_hermitian_input_that_is_cut_or_padded(rng):
    check("hfft", noise(rng, 10, "c16"), n=1)
    for n in (None, 1, 2, 7):
        check("irfft", noise(rng, 1, "c16"), n=n)


@pytest.mark.parametrize("memory", MEMORIES)
@pytest.mark.parametrize("name", ["fftn", "rfft", "irfft2", "hfft"])
def test_unusual_memory(rng, name, memory):
    check(name, MEMORIES[memory](noise(rng, (6, 10), "f8" if name == "rfft" else "c16")))


@pytest.mark.parametrize("dtype", ["?", "i1", "i8", "u8", "f2", "f4"])
@pytest.mark.parametrize("name", NAMES)
def test_types(rng, name, dtype):
    check(name, noise(rng, (3, 8), dtype))


def test_a_list_and_an_empty_batch():
    check("fft", [1, 2, 3])
    check("rfft", np.empty((0, 8), "f4"))
    check("fft", np.empty((3, 0), "c8"), n=4)


def test_where_it_differs_from_scipy(rng):
    x = noise(rng, (4, 6), "f8")
    for name in ("fftn", "rfftn", "irfftn"):
        check(name, x, axes=(1, 0, 1))
        check(name, x, s=(None, 5), axes=(0, 1))
    check("rfftn", x, axes=())
    check("fftn", x, axes=())
    check("irfft", x.astype("f2"))


def test_it_warns_where_numpy_does():
    for keywords in ({"s": (2, 2)}, {"s": (2, None), "axes": (0, 1)}):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            numpy_fft.fftn(np.ones((2, 2)), **keywords)
        assert [it.filename for it in caught] == ([__file__] if IS_NUMPY_2 else [])


@pytest.mark.skipif(np.dtype("g").itemsize == 8, reason="long double is double here")
def test_long_double_is_refused():
    for dtype in "gG":
        with pytest.raises(fftsmith.UnsupportedError, match="long double"):
            numpy_fft.fft(np.ones(4, dtype))


def test_what_is_no_number_is_refused():
    with pytest.raises(TypeError, match="numbers"):
        numpy_fft.fft(["a", "b"])
    with pytest.raises(TypeError):
        numpy_fft.fft(np.ones(4), 4.0)


@pytest.mark.parametrize("module", [numpy_fft, fftsmith.scipy_fft])
@pytest.mark.parametrize("name", ["rfft", "rfftn", "ihfft"])
def test_a_real_transform_refuses_complex_values(module, name):
    with pytest.raises(TypeError, match="real values"):
        getattr(module, name)(np.ones(4, complex))


@pytest.mark.parametrize("memory", sorted(set(MEMORIES) - {"broadcast", "read-only"}))
@pytest.mark.parametrize("name", ["fft", "rfft2", "irfftn", "hfft", "ihfft"])
def test_out(rng, name, memory):
    x = noise(rng, (6, 10), "f8")
    exact = precise(name)(widened(x))
    out = MEMORIES[memory](np.zeros(exact.shape, "c16" if exact.dtype.kind == "c" else "f8"))
    assert getattr(numpy_fft, name)(x, out=out) is out
    assert_close(out, exact, (6, 18))


@pytest.mark.parametrize("overlap", [lambda a: a[:8], lambda a: a[2:], lambda a: a[:8].T])
def test_out_may_overlap_the_input(rng, overlap):
    memory = noise(rng, (10, 8), "c16")
    exact = scipy.fft.fft(widened(memory[:8]))
    assert_close(numpy_fft.fft(memory[:8], out=overlap(memory)), exact, [8])


def test_a_wrong_out_is_left_alone():
    x = np.ones((2, 8), complex)
    for out, error in [
        (np.zeros((2, 7), complex), ValueError),
        (np.zeros((3, 8), complex), ValueError),
        (np.zeros((2, 8), float), TypeError),
        (MEMORIES["read-only"](np.zeros((2, 8), complex)), ValueError),
        ([0] * 16, TypeError),
    ]:
        with pytest.raises(error):
            numpy_fft.fft(x, out=out)
        assert not np.any(out)


def test_fortran_order_is_kept():
    assert numpy_fft.rfft2(np.ones((4, 6), order="F")).flags.f_contiguous


def test_more_than_2_to_the_31_elements():
    # Pages that are never touched take no memory.
    x = np.zeros((2**11 + 1, 2**20), np.int8)
    x[-1, :16] = range(16)
    found = numpy_fft.rfft(x, n=16)
    assert not found[:-1].any()
    assert_close(found[-1], scipy.fft.rfft(widened(range(16))), [16])
