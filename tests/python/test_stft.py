"""The STFT without torch, against NumPy's frames and SciPy. tensors/ compares it with torch's."""

import itertools

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from numpy.lib.stride_tricks import sliding_window_view
from support import MEMORIES, QUICK, assert_close, noise, widened

import fftsmith
from fftsmith import Plan, Stft, Transform, signal


def spectra(x, window, hop, padding):
    """As (..., frames, bins)."""
    lead = 0 if padding is None else len(window) // 2
    x = np.pad(widened(x), [(0, 0)] * (x.ndim - 1) + [(lead, lead)], padding or "constant")
    frames = sliding_window_view(x, len(window), -1)[..., ::hop, :] * window
    return scipy.fft.fft(frames) if np.iscomplexobj(x) else scipy.fft.rfft(frames)


def overlapped(frames, hop):
    *channels, count, length = frames.shape
    total = np.zeros((*channels, length + hop * (count - 1)), frames.dtype)
    for index in range(count):
        total[..., index * hop : index * hop + length] += frames[..., index, :]
    return total


@pytest.mark.parametrize("dtype", ["f4", "c16"])
@pytest.mark.parametrize("pad_mode", [None, "reflect", "constant"])
def test_stft(rng, place, pad_mode, dtype):
    x = noise(rng, (2, 3, 41), dtype)
    for length, hop in [(16, 4), (9, 2), (8, 11), (40, 50), (1, 1)]:
        window = rng.uniform(0.5, 1, length).astype("f4")
        found = signal.stft(
            place.put(x), length, hop, None, window, bool(pad_mode), pad_mode, return_complex=True
        )
        assert found.dtype == np.promote_types(dtype, "c8")
        exact = spectra(x, window, hop, pad_mode)
        assert_close(place.get(found), exact.swapaxes(-1, -2), [length])


@pytest.mark.parametrize(("pad_mode", "numpys"), [("replicate", "edge"), ("circular", "wrap")])
def test_the_paddings_that_are_copied(rng, place, pad_mode, numpys):
    x = noise(rng, (2, 21), "f4")
    found = signal.stft(place.put(x), 9, pad_mode=pad_mode, return_complex=True)
    assert_close(place.get(found), spectra(x, np.ones(9), 2, numpys).swapaxes(-1, -2), [9])


@pytest.mark.parametrize("memory", MEMORIES)
def test_arrays_in_any_memory(rng, memory):
    x, window = (MEMORIES[memory](noise(rng, shape, "f8")) for shape in ((3, 30), (8,)))
    exact = spectra(x, widened(window), 2, "reflect").swapaxes(-1, -2)
    assert_close(signal.stft(x, 8, window=window, return_complex=True), exact, [8])
    spectrum = MEMORIES[memory](exact.astype("c16"))
    assert_close(signal.istft(spectrum, 8, window=window), widened(x), [8], times=2)


def test_pairs_and_a_window_where_the_signal_is(rng, place):
    x, window = noise(rng, 30, "f4"), noise(rng, 5, "f4")
    found = signal.stft(place.put(x), 8, 3, 5, place.put(window), return_complex=False)
    exact = spectra(x, np.pad(window, (1, 2)), 3, "reflect").T
    assert_close(place.get(found), np.stack([exact.real, exact.imag], -1), [8])


def test_a_window_that_changes_in_place(rng):
    x, window = noise(rng, 30, "f8"), np.ones(8)
    for _ in range(2):
        found = signal.stft(x, 8, window=window, return_complex=True)
        assert_close(found, spectra(x, window, 2, "reflect").T, [8])
        window[3] = 2


@pytest.mark.parametrize(("length", "hop"), [(16, 4), (15, 4), (12, 5)])
def test_istft_of_any_spectrum_is_scipys(rng, place, length, hop):
    spectrum, window = noise(rng, (2, length // 2 + 1, 9), "c8"), fftsmith.window("hann", length)
    window = window.astype("f4")
    # SciPy's spectra are divided by the window's sum.
    scaled = widened(spectrum) / widened(window).sum()
    _, exact = scipy.signal.istft(scaled, 1, widened(window), length, length - hop)
    found = place.get(signal.istft(place.put(spectrum), length, hop, window=window))
    assert found.dtype == np.float32
    assert_close(found, exact, [length], times=2)


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("center", ["none", "zeros", "reflect"])
def test_plans(rng, place, center, dtype):
    x, window = noise(rng, (3, 2, 50), dtype), fftsmith.window("hamming", 10)
    exact = spectra(x, window, 4, {"none": None, "zeros": "constant"}.get(center, center))
    there, back = ("real_to_complex", "complex_to_real") if dtype == "f4" else ("complex",) * 2

    def plan(kind, quantity="value", **fields):
        stft = Stft(10, hop=4, center=center, **fields)
        return place.plan(
            2, 50, axes=[1], batch=4, kind=kind, windows=[window], quantity=quantity, stft=stft
        )

    assert_close(place.get(plan(there).forward(place.put(x))), exact, [10])
    assert_close(place.get(plan(there).forward(place.put(x[1]))), exact[1], [10])
    assert_close(place.get(plan(there, "magnitude").forward(place.put(x))), abs(exact), [10])
    spectrum, out = place.put(np.ascontiguousarray(exact, "c8")), place.put(np.empty_like(x))
    assert plan(back, inverse=True).inverse(spectrum, out) is out
    assert_close(place.get(out), widened(x), [10], times=2)


def test_the_plain_overlap_add(rng, place):
    for hop, frames in itertools.product([3, 8, 11], [1, 4]):
        spectrum, window = noise(rng, (frames, 8), "c8"), fftsmith.window("hann", 8)
        stft = Stft(8, hop=hop, center="none", inverse=True, frames=frames, normalize=False)
        found = place.plan(45, windows=[window], stft=stft).inverse(place.put(spectrum))
        exact = overlapped(scipy.fft.ifft(widened(spectrum)) * window, hop)
        assert_close(place.get(found), np.pad(exact, (0, 45 - exact.size)), [8])


@pytest.mark.parametrize("effort", ["quick", "estimate"])
def test_a_round_trip_has_the_same_bits_on_every_run(rng, effort):
    x, window = noise(rng, (2, 20_000), "f4"), fftsmith.window("hann", 64, dtype="f4")
    with fftsmith.defaults(effort=effort):
        spectrum = signal.stft(x, 64, 8, window=window, return_complex=True)
        runs = [signal.istft(spectrum, 64, 8, window=window) for _ in range(10)]
    assert_close(spectrum, spectra(x, window, 8, "reflect").swapaxes(-1, -2), [64])
    assert_close(runs[0], widened(x), [64], times=2)
    assert len({run.tobytes() for run in runs}) == 1


def test_a_window_and_hop_that_cannot_be_inverted():
    spectrum, hann = np.ones((5, 6), "c8"), fftsmith.window("hann", 8)
    assert not scipy.signal.check_NOLA(hann, 8, 0)
    for keywords in [{"hop_length": 8}, {"center": False}, {"hop_length": 9}]:
        with pytest.raises(fftsmith.ArgumentError, match="cannot be inverted"):
            signal.istft(spectrum, 8, window=hann, **keywords)
    transform = Transform([40], kind="complex_to_real", windows=[hann], stft=Stft(8, hop=8))
    with pytest.raises(fftsmith.ArgumentError, match="cannot be inverted"):
        Plan(transform, QUICK)


def test_no_channels(place):
    x = place.put(np.ones((0, 20), "f4"))
    assert signal.stft(x, 8, pad_mode="circular", return_complex=True).shape == (0, 5, 11)


def test_a_windows_name_is_refused_with_what_to_give():
    with pytest.raises(TypeError, match=r"fftsmith.window\('hann', n\)"):
        fftsmith.signal.stft(np.ones(64), 16, window="hann", return_complex=True)
