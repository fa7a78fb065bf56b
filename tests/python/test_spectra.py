"""Kinds by axis, shifts, modes, spectral filters, windows and quantities, against SciPy."""

import functools
import itertools

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import QUICK, assert_close, l2, noise, widened

import fftsmith
from fftsmith import Filter, Layout, Plan, Transform

TRIGONOMETRIC = [f"{name}{number}" for name in ("dct", "dst") for number in (1, 2, 3, 4)]
SHAPES = [(6, 8), (5, 7), (4, 9), (7, 2)]


def halved_axis(kinds):
    return max((axis for axis, kind in enumerate(kinds) if kind == "complex"), default=None)


def forward(x, kinds, norm=None):
    """SciPy's transform along each axis, with half a spectrum if `x` is real."""
    x = widened(x)
    halved = halved_axis(kinds) if np.isrealobj(x) else None
    if halved is not None:
        x = scipy.fft.rfft(x, axis=halved, norm=norm)
    for axis, kind in enumerate(kinds):
        x = x if axis == halved else along(x, axis, kind, "", norm)
    return x


def inverse(x, kinds, real_shape=None):
    halved = halved_axis(kinds) if real_shape else None
    for axis, kind in enumerate(kinds):
        x = x if axis == halved else along(x, axis, kind, "i", None)
    return x if halved is None else scipy.fft.irfft(x, real_shape[halved], axis=halved)


def along(x, axis, kind, prefix, norm):
    if kind == "complex":
        return getattr(scipy.fft, prefix + "fft")(x, axis=axis, norm=norm)
    function = functools.partial(getattr(scipy.fft, prefix + kind[:3]), axis=axis, norm=norm)
    parts = [function(part, int(kind[3])) for part in (x.real, x.imag)]
    return parts[0] if np.isrealobj(x) else parts[0] + 1j * parts[1]


def resampled(x, shape):
    for axis, length in enumerate(shape):
        x = scipy.signal.resample(widened(x), length, axis=axis)
    return x


@pytest.mark.parametrize("norm", ["backward", "ortho"])
@pytest.mark.parametrize("kind", TRIGONOMETRIC)
def test_fourier_with_each_dct_and_dst(rng, kind, norm):
    for shape, position in itertools.product([(4, 6, 8), (5, 3, 7)], range(3)):
        kinds = [kind if axis == position else "complex" for axis in range(3)]

        def plan(kind, shape=shape, kinds=kinds):
            transform = Transform(shape, kind=kind, axis_kinds=kinds, norm=norm)
            return Plan(transform, QUICK)

        for dtype, there, back in [
            ("f4", "real_to_complex", "complex_to_real"),
            ("c8", "complex", "complex"),
        ]:
            x = noise(rng, shape, dtype)
            exact = forward(x, kinds, norm)
            assert_close(plan(there).forward(x), exact, shape, doubled=True)
            found = plan(back).inverse(np.ascontiguousarray(exact, "c8"))
            assert found.dtype == dtype
            assert_close(found, widened(x), shape, doubled=True)


def test_mixed_boundary_conditions(rng, place):
    for kinds in zip(TRIGONOMETRIC, TRIGONOMETRIC[3:] + TRIGONOMETRIC[:3], strict=True):
        x = noise(rng, (3, 6, 7), "f8")
        plan = place.plan(6, 7, batch=4, kind="real", axis_kinds=kinds, precision="float64")
        exact = np.stack([forward(member, kinds) for member in x])
        assert_close(place.get(plan.forward(place.put(x))), exact, (6, 7), doubled=True)


@pytest.mark.parametrize("shape", SHAPES)
def test_centred_sides(rng, place, shape):
    x = noise(rng, shape, "c8")
    for before, after in itertools.product([(), (1,), (0, 1)], [(), (0,), (0, 1)]):
        plan = place.plan(*shape, input=Layout(shifted=before), output=Layout(shifted=after))
        uncentred = np.fft.ifftshift(widened(x), before) if before else widened(x)
        for ours, theirs in [(plan.forward, scipy.fft.fft2), (plan.inverse, scipy.fft.ifft2)]:
            exact = np.fft.fftshift(theirs(uncentred), after) if after else theirs(uncentred)
            assert_close(place.get(ours(place.put(x))), exact, shape)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_centred_image_and_its_half_spectrum(rng, shape):
    x, signal, spectrum = noise(rng, shape, "f4"), Layout(shifted=[0, 1]), Layout(shifted=[0])
    exact = np.fft.fftshift(scipy.fft.rfft2(np.fft.ifftshift(widened(x))), 0)
    there = Transform(shape, kind="real_to_complex", input=signal, output=spectrum)
    back = Transform(shape, kind="complex_to_real", input=spectrum, output=signal)
    assert_close(Plan(there, QUICK).forward(x), exact, shape)
    found = Plan(back, QUICK).inverse(np.ascontiguousarray(exact, "c8"))
    assert_close(found, widened(x), shape)


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("modes", [(6, 8), (5, 7), (2, 9), (4, 6, 4)])
def test_modes_of_the_input(rng, place, modes, dtype):
    x = noise(rng, modes, dtype)
    spectrum = np.ascontiguousarray(forward(x, ["complex"] * x.ndim, "forward"), "c8")
    kind = "complex" if dtype == "c8" else "complex_to_real"
    changes = [(0, 0, 0), (3, 4, 3), (4, 3, 2), (-1, -2, -2), (-1, -3, 1), (2, -4, 0), (0, 1, -1)]
    for change in changes:
        shape = [n + more for n, more in zip(modes, change, strict=False)]
        plan = place.plan(*shape, kind=kind, norm="forward", input=Layout(modes=modes))
        assert_close(place.get(plan.inverse(place.put(spectrum))), resampled(x, shape), shape)


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("shape", [(8, 12), (9, 7), (6, 9, 6)])
def test_modes_of_the_output(rng, place, shape, dtype):
    x = noise(rng, shape, dtype)
    kind = "complex" if dtype == "c8" else "real_to_complex"
    size = l2(x) / np.sqrt(x.size)
    for modes in itertools.product(*[(n, 4, 3) for n in shape]):
        plan = place.plan(*shape, kind=kind, norm="forward", output=Layout(modes=modes))
        exact = forward(resampled(x, modes), ["complex"] * x.ndim, "forward")
        assert_close(place.get(plan.forward(place.put(x))), exact, shape, size=size)


def test_the_three_halves_rule(rng):
    modes, shape, common = (7, 9), (11, 14), {"norm": "forward", "precision": "float64"}
    u, v = noise(rng, (2, *modes), "c16")
    centred = Layout(modes=modes, shifted=[0, 1])
    spread = Plan(Transform(shape, input=centred, **common), QUICK)
    gather = Plan(Transform(shape, output=centred, **common), QUICK)
    found = gather.forward(spread.inverse(u) * spread.inverse(v))
    whole = scipy.signal.convolve2d(widened(u), widened(v))
    assert_close(found, whole[3:-3, 4:-4], shape, times=3, size=l2(whole))


def check_filter(rng, place, shape, kinds, dtype, is_real):
    x = noise(rng, shape, dtype)
    spectrum = forward(x, kinds)
    weights = noise(rng, spectrum.shape, "f4" if is_real else "c8")
    plan = place.plan(
        *shape,
        kind="complex" if dtype == "c8" else "real",
        axis_kinds=kinds,
        filter=Filter(mode="spectral", real_spectrum=is_real),
    )
    found = place.get(plan.convolve(place.put(x), place.put(weights)))
    assert found.dtype == dtype
    exact = inverse(spectrum * weights, kinds, None if dtype == "c8" else shape)
    assert_close(found, exact, shape, doubled=set(kinds) != {"complex"}, times=2)


@pytest.mark.parametrize("is_real", [False, True])
@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("shape", [(16,), (15,), (6, 8), (5, 7), (4, 3, 10)])
def test_a_filter_given_as_a_spectrum(rng, place, shape, dtype, is_real):
    check_filter(rng, place, shape, ["complex"] * len(shape), dtype, is_real)


@pytest.mark.parametrize("kind", TRIGONOMETRIC)
def test_a_spectral_filter_between_dcts_and_dsts(rng, place, kind):
    for shape in [(6, 8), (5, 7)]:
        for kinds in [(kind, kind), ("dct2", kind), (kind, "dst1")]:
            check_filter(rng, place, shape, kinds, "f4", is_real=True)
        for kinds in [("complex", kind), (kind, "complex")]:
            for dtype, is_real in itertools.product(["f4", "c8"], [False, True]):
                check_filter(rng, place, shape, kinds, dtype, is_real)


def test_a_spectrum_for_each_channel_and_a_batch(rng, place):
    x, weights = noise(rng, (2, 3, 10), "f4"), noise(rng, (3, 6), "c8")
    plan = place.plan(3, 10, axes=[1], batch=5, kind="real", filter=Filter([3, 6], mode="spectral"))
    out = place.put(np.empty_like(x))
    assert plan.convolve(place.put(x), place.put(weights), out) is out
    exact = scipy.fft.irfft(scipy.fft.rfft(widened(x)) * weights)
    assert_close(place.get(out), exact, [10], times=2)
    with pytest.raises(fftsmith.ArgumentError, match="filter holds float32"):
        plan.convolve(place.put(x), place.put(weights.real.copy()))


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("rectangular", "boxcar"),
        ("hann", "hann"),
        ("hamming", "hamming"),
        ("blackman", "blackman"),
        ("blackman_harris", "blackmanharris"),
        ("flat_top", "flattop"),
        ("bartlett", "bartlett"),
    ],
)
def test_the_windows(kind, name):
    for length, periodic in itertools.product([1, 2, 7, 16], [False, True]):
        found = fftsmith.window(kind, length, periodic)
        assert found.dtype == np.float64
        expected = scipy.signal.get_window(name, length, periodic)
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-15)
    assert fftsmith.window(kind, 4, dtype="f4").dtype == np.float32


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("shape", SHAPES)
def test_windows_and_quantities(rng, place, shape, dtype):
    x, rows, columns = noise(rng, (2, *shape), dtype), *(rng.uniform(0.5, 1, n) for n in shape)
    kind = "complex" if dtype == "c8" else "real_to_complex"
    transform = scipy.fft.fft2 if dtype == "c8" else scipy.fft.rfft2
    # A quantity is compared as the magnitude that it stands for.
    magnitudes = {"magnitude": abs, "power": np.sqrt, "decibels": lambda level: 10 ** (level / 20)}
    for windows, weights in [
        ([None, columns], columns),
        ([rows, columns], np.outer(rows, columns)),
    ]:
        exact = transform(widened(x) * weights, norm="ortho")
        plan = functools.partial(
            place.plan, *shape, batch=2, kind=kind, norm="ortho", windows=windows
        )
        assert_close(place.get(plan().forward(place.put(x))), exact, shape)
        for quantity, magnitude in magnitudes.items():
            found = place.get(plan(quantity=quantity).forward(place.put(x)))
            assert found.dtype == np.float32
            assert_close(magnitude(widened(found)).astype("f4"), abs(exact), shape)


def test_all_at_once_on_kernels_of_its_own(rng):
    shape, kinds, window = (12, 9, 5), ["complex", "complex", "dct1"], fftsmith.window("hann", 9)
    x = noise(rng, shape, "f4")
    transform = Transform(
        shape,
        kind="real_to_complex",
        axis_kinds=kinds,
        norm="forward",
        windows=[None, window, None],
        output=Layout(modes=[8, 6, 5], shifted=[0]),
        quantity="magnitude",
    )
    spectrum = forward(resampled(widened(x) * window[:, None], (8, 6)), kinds, "forward")
    assert_close(Plan(transform).forward(x), abs(np.fft.fftshift(spectrum, 0)), shape, doubled=True)
