"""The values, types and exceptions of fftsmith.torch_fft."""

import pytest
import scipy.fft
import scipy.signal
import support
import torch
from hypothesis import given
from hypothesis import strategies as st
from tensor_support import (
    FOURIER,
    MEMORIES,
    TRIGONOMETRIC,
    allocations,
    assert_close,
    exact,
    input_of,
    random,
)

import fftsmith
from fftsmith import torch_fft

NAMES = [name + suffix for name in FOURIER for suffix in ("", "2", "n")]
MODES = ["full", "same", "valid"]


@st.composite
def tensors(draw, dtypes=("f4", "f8", "c8", "c16", "?", "i1", "i8"), shapes=None):
    values = torch.tensor(draw(support.arrays(dtypes, shapes, ["packed"])))
    return MEMORIES[draw(st.sampled_from(list(MEMORIES)))](values)


def in_torchs_words(arguments):
    return {"dim" if key.startswith("ax") else key: value for key, value in arguments.items()}


def test_has_all_of_torch_fft():
    assert set(torch.fft.__all__) - {"Tensor"} <= set(torch_fft.__all__)


@given(st.sampled_from(NAMES), tensors(), st.data())
def test_mirrors_torch(name, x, data):
    arguments = data.draw(support.arguments(name, x.ndim))
    keywords, ours, before = in_torchs_words(arguments), getattr(torch_fft, name), x.clone()
    try:
        # On "meta", torch checks all the same, but has no trouble with empty tensors.
        expected = getattr(torch.fft, name)(x if x.numel() else x.to("meta"), **keywords)
    except (RuntimeError, IndexError) as error:
        may_be_two = arguments["norm"] not in support.NORMS or "real" in str(error)
        with pytest.raises((RuntimeError, IndexError) if may_be_two else type(error)):
            ours(x, **keywords)
        return
    found = ours(x, **keywords)
    assert torch.equal(x, before)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    if not x.numel() or arguments.get("axes") == []:
        assert torch.equal(found, expected if x.numel() else torch.zeros_like(found))
        return
    torch.testing.assert_close(found, expected, rtol=0, atol=1e-5 * expected.norm().item())
    lengths = support.transformed_lengths(name, x, found, arguments)
    if "s" in arguments:
        arguments["s"] = lengths
    assert_close(found, getattr(scipy.fft, name)(exact(x), **arguments), lengths)


@given(st.sampled_from(TRIGONOMETRIC), st.sampled_from(["", "n"]), st.integers(1, 4), st.data())
def test_cosines_and_sines_are_scipys(name, suffix, number, data):
    name += suffix
    x = data.draw(tensors(("f4", "f8", "c8")).filter(torch.numel))
    arguments = data.draw(support.arguments(name, x.ndim).filter(lambda it: it.get("axes") != []))
    theirs, values = getattr(scipy.fft, name), exact(x)
    try:
        # Part by part, since SciPy leaves out the orthonormal weights for complex values.
        expected = theirs(values.real, number, **arguments)
        expected = expected + 1j * theirs(values.imag, number, **arguments)
    except (ValueError, IndexError, RuntimeError):
        with pytest.raises((fftsmith.ArgumentError, IndexError)):
            getattr(torch_fft, name)(x, number, **in_torchs_words(arguments))
        return
    found = getattr(torch_fft, name)(x, number, **in_torchs_words(arguments))
    assert found.dtype == x.dtype
    lengths = support.transformed_lengths(name, x, found, arguments)
    assert_close(found, expected, lengths, doubled=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda fft, x: fft.fft(x.tolist()),
        lambda fft, x: fft.fft(x, n=2.0),
        lambda fft, x: fft.fft(x, n=-1),
        lambda fft, x: fft.fft(x, dim=None),
        lambda fft, x: fft.fft(x, norm=1),
        lambda fft, x: fft.fft(x[0, 0]),
        lambda fft, x: fft.fft(x.to(torch.float8_e5m2)),
        lambda fft, x: fft.fftn(x, s=(2, None)),
        lambda fft, x: fft.fftn(x, s=(2, 2, 2)),
        lambda fft, x: fft.irfft(x[:, :1]),
        lambda fft, x: fft.fft(x, out=[]),
        lambda fft, x: fft.fft(x, out=torch.empty(3, 4)),
        lambda fft, x: fft.irfft(x, out=torch.empty(0, dtype=torch.complex64)),
        lambda fft, x: fft.fft(x.requires_grad_(), out=torch.empty(0, dtype=torch.complex64)),
    ],
)
def test_refuses_what_torch_refuses(call):
    with pytest.raises((TypeError, RuntimeError, IndexError)) as theirs:
        call(torch.fft, torch.ones(3, 4))
    with pytest.raises(theirs.type):
        call(torch_fft, torch.ones(3, 4))


@pytest.mark.parametrize("name", [*FOURIER, "fftn", "ihfft2", "dct"])
@pytest.mark.parametrize("memory", ["packed", "transposed", "gapped", "conjugated", "negated"])
def test_out_is_filled_and_returned(name, memory):
    function, x = getattr(torch_fft, name), input_of(name, (3, 6))
    expected = function(x)
    out = MEMORIES[memory](torch.zeros_like(expected))
    assert function(x, out=out) is out
    torch.testing.assert_close(out, expected, rtol=0, atol=1e-14)


def test_out_may_be_resized_or_narrower_or_overlap():
    x = random((4, 6), torch.complex128)
    expected, out = torch_fft.fft(x), x.new_empty(0)
    assert torch.equal(torch_fft.fft(x, out=out), expected)
    with pytest.warns(UserWarning, match="resized"):
        assert torch_fft.fft(x, 20, out=out).shape == (4, 20)
    narrow = torch.empty(4, 6, dtype=torch.complex64)
    assert torch.equal(torch_fft.fft(x, out=narrow), expected.to(narrow.dtype))
    moved = x.clone()
    torch.testing.assert_close(torch_fft.fft(moved[:3], out=moved[1:]), expected[:3])
    same = x.clone()
    torch.testing.assert_close(torch_fft.fft(same, out=same), expected)
    with pytest.warns(UserWarning, match="resized"):
        torch.testing.assert_close(torch_fft.fft(same, 9, out=same), torch.fft.fft(expected, 9))


def test_integers_take_the_default_type():
    torch.set_default_dtype(torch.float64)
    try:
        assert torch_fft.rfft(torch.arange(5)).dtype == torch.complex128
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("length", [16, 45, 101])
@pytest.mark.parametrize(
    ("name", "dtype", "result"),
    [
        *((name, torch.float16, torch.complex32) for name in ("fft", "rfft", "ihfft")),
        *((name, torch.bfloat16, torch.complex64) for name in ("fft", "rfft", "ihfft")),
        *((name, torch.complex32, torch.float16) for name in ("irfft", "hfft")),
        ("ifft", torch.complex32, torch.complex32),
        ("irfft", torch.bfloat16, torch.bfloat16),
        ("dct", torch.float16, torch.float16),
        ("dct", torch.complex32, torch.complex32),
        ("idst", torch.bfloat16, torch.bfloat16),
    ],
)
def test_half_precision(name, dtype, result, length):
    x = random((3, length), dtype)
    found = getattr(torch_fft, name)(x, n=length)
    assert found.dtype == result
    assert_close(
        found, getattr(scipy.fft, name)(exact(x), n=length), [length], name in TRIGONOMETRIC
    )


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_only_the_result_is_allocated(dtype):
    x, taps = random((50, 8), dtype).T, random((1, 9), dtype)
    for call in (
        lambda: torch_fft.rfft(x, 64),
        lambda: torch_fft.dct(x[:1].expand(8, 50)),
        lambda: torch_fft.fftconvolve(x, taps),
    ):
        result, taken = allocations(call)
        assert taken == [result.nbytes]
    out = torch_fft.rfft(x)
    assert allocations(lambda: torch_fft.rfft(x, out=out))[1] == []


@given(st.sampled_from(MODES), st.integers(1, 3), st.data())
def test_convolution_is_scipys(mode, rank, data):
    shapes = st.lists(st.sampled_from([1, 4, 4, 7]), min_size=rank, max_size=rank)
    dtypes = data.draw(st.sampled_from([("f4", "c8"), ("f8", "c16")]))
    x, taps = (data.draw(tensors(dtypes, shapes)) for _ in range(2))
    dim = data.draw(st.none() | st.lists(st.integers(-rank, -1), min_size=1, unique=True))
    try:
        expected = scipy.signal.fftconvolve(exact(x), exact(taps), mode, dim)
    except ValueError:
        with pytest.raises(ValueError, match=r"broadcast|must hold"):
            torch_fft.fftconvolve(x, taps, mode, dim)
        return
    found = torch_fft.fftconvolve(x, taps, mode, dim)
    assert found.dtype == torch.result_type(x, taps)
    # As for `signal`: three transforms, whose errors are relative to the whole of the full result.
    whole = scipy.signal.fftconvolve(exact(x), exact(taps), "full", dim)
    support.assert_close(found.numpy(), expected, [whole.size], times=3, size=support.l2(whole))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.complex32])
def test_a_filter_for_each_channel(mode, dtype):
    x, taps = random((4, 3, 301), dtype), random((1, 3, 40), dtype, seed=1)
    found = torch_fft.fftconvolve(x, taps, mode, -1)
    assert found.dtype == dtype
    assert_close(found, scipy.signal.fftconvolve(exact(x), exact(taps), mode, -1), [340])


def test_convolution_of_little():
    assert torch_fft.fftconvolve(torch.ones(0, 5), torch.ones(1, 3), dim=1).shape == (0, 7)
    assert torch_fft.fftconvolve(torch.tensor(2), torch.tensor(3)).item() == pytest.approx(6)
    with pytest.raises(fftsmith.ArgumentError, match="no values"):
        torch_fft.fftconvolve(torch.ones(0), torch.ones(3))
    with pytest.raises(ValueError, match="the mode is"):
        torch_fft.fftconvolve(torch.ones(3), torch.ones(3), "circular")


def test_devices_that_cannot_be_served():
    here, there = torch.ones(4), torch.ones(4, device="meta")
    with pytest.raises(fftsmith.UnsupportedError, match="the device 'meta'"):
        torch_fft.fft(there)
    with pytest.raises(fftsmith.ArgumentError, match="two devices, cpu and meta"):
        torch_fft.fftconvolve(here, there)
    with pytest.raises(fftsmith.ArgumentError, match="two devices, cpu and meta"):
        torch_fft.dct(here, out=there)
    with pytest.raises(fftsmith.UnsupportedError, match="sparse"):
        torch_fft.fft(here.to_sparse())
