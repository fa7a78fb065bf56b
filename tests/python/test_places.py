"""Callbacks that are told a value's place, and their named arguments."""

import os

import numpy as np
import pytest
import scipy.fft
from support import QUICK, assert_close, noise, queue, to_device, to_host, widened

import fftsmith
from fftsmith import Callback, Filter, Layout, Options, Plan, Stft, Transform


def weighing(name, value, rank):
    """Multiplies by a number that tells the member, every coordinate and every length."""
    terms = "".join(f" + {a + 2} * at.index[{a}] % at.length[{a}]" for a in range(rank))
    return Callback(
        name,
        source=f"""{value} {name}(
            {value} value, fftsmith_place at, __global const float* gains, int shift) {{
          return value * gains[(at.member + shift{terms}) % 7];
        }}""",
    )


GAINS = np.linspace(1, 2, 7, dtype="f4")


def weights(shape, lengths, shift):
    member, *index = np.indices(shape)
    terms = sum((a + 2) * i % n for a, (i, n) in enumerate(zip(index, lengths, strict=True)))
    return GAINS[(member + shift + terms) % 7]


def given(shift):
    return {"gains": to_device(GAINS), "shift": shift}


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ([60], Options()),
        ([6, 20], Options(profile="gpu")),
        ([167], Options(profile="gpu")),
        ([600], Options(profile="gpu", split_threshold=64, max_scratch_bytes=9600)),
    ],
)
def test_both_sides_know_their_places(shape, options, rng):
    rank = len(shape)
    transform = Transform(
        shape,
        batch=5,
        kind="real_to_complex",
        input=Layout(type="int16"),
        on_load=weighing("load", "float", rank),
        on_store=weighing("store", "float2", rank),
    )
    plan = Plan(transform, options, queue=queue())
    x = noise(rng, (5, *shape), "i2")
    for shift, members in [(0, 5), (3, 4)]:
        found = plan.forward(to_device(x[:members]), arguments=given(shift)).get()
        weighted = widened(x * weights(x.shape, shape, shift))
        exact = scipy.fft.rfftn(weighted, axes=range(1, rank + 1))
        exact *= weights(exact.shape, exact.shape[1:], shift)
        assert_close(found, exact[:members], shape, times=2)


@pytest.mark.parametrize("profile", ["", "gpu"])
def test_overlapping_frames_have_places_of_their_own(profile, rng):
    transform = Transform(
        [32], batch=9, input=Layout(batch_stride=8), on_load=weighing("load", "float2", 1)
    )
    frames = np.ndarray((9, 32), "c8", noise(rng, [96], "c8"), strides=(64, 8))
    plan = Plan(transform, Options(profile=profile), queue=queue())
    found = to_host(plan.forward(to_device(frames), arguments=given(1)))
    assert_close(found, scipy.fft.fft(widened(frames) * weights((9, 32), [32], 1)), [32], times=2)


@pytest.mark.parametrize(
    ("shape", "kind", "options", "has_filter"),
    [
        ([64], "complex", Options(), False),
        ([64], "complex", Options(profile="gpu"), True),
        ([34], "complex", Options(profile="gpu"), False),
        ([50], "real", Options(profile="gpu"), True),
        ([12, 10], "real", Options(profile="gpu"), False),
        ([600], "complex", Options(profile="gpu", split_threshold=64), False),
    ],
)
def test_a_callback_sees_the_spectrum_in_natural_order(shape, kind, options, has_filter, rng):
    is_real = kind != "complex"
    # Even in each frequency, as a real result needs.
    terms = " + ".join(
        f"min(at.index[{a}], at.length[{a}] - at.index[{a}])" for a in range(len(shape))
    )
    source = f"""float2 damp(float2 value, fftsmith_place at, float by) {{
      return value / (by + at.member + {terms});
    }}"""
    transform = Transform(
        shape,
        batch=3,
        kind=kind,
        filter=Filter(shape, mode="circular") if has_filter else None,
        on_spectrum=Callback("damp", source=source),
    )
    plan = Plan(transform, options, queue=queue())
    x, taps = (noise(rng, size, "f4" if is_real else "c8") for size in [(3, *shape), shape])
    axes = range(1, len(shape) + 1)
    member, *index = np.indices(x.shape)
    divisor = 2.5 + member + sum(np.minimum(i, n - i) for i, n in zip(index, shape, strict=True))
    spectrum = scipy.fft.fftn(widened(x), axes=axes) / divisor
    if has_filter:
        found = plan.convolve(to_device(x), to_device(taps), arguments={"by": 2.5})
        spectrum *= scipy.fft.fftn(widened(taps))
    else:
        found = plan.forward(to_device(x), arguments={"by": 2.5})
    exact = scipy.fft.ifftn(spectrum, axes=axes)
    assert_close(found.get(), exact.real if is_real else exact, shape, times=4)


def random_problem(rng):
    """A Transform's keywords, options, and the direction."""
    pick = lambda *choices: choices[rng.integers(len(choices))]  # noqa: E731
    shape = [pick(2, 5, 8, 12, 17, 30, 67, 128) for _ in range(pick(1, 1, 2, 2, 3))]
    while np.prod(shape) > 5000:
        shape.pop()
    kind = pick("complex", "complex", "real_to_complex", "complex_to_real", "dct2", "dst1", "dct4")
    keywords = {"shape": shape, "batch": 3, "kind": kind, "norm": pick("backward", "ortho")}
    side = pick("input", "output")
    keywords |= pick(
        {},
        {"axes": [0]},
        {side: Layout(scale=0.25)},
        {side: Layout(shifted=[0])},
        {side: Layout(shape=[max(n - 3, 1) for n in shape])},
        {side: Layout(modes=[max(n - 3, 1) for n in shape])},
        {"shape": [6, 10], "kind": "complex", "output": Layout(strides=[1, 6], batch_stride=60)},
        {"kind": "complex", "quantity": "power"},
        {"kind": "complex", "placement": "in_place"},
        {"kind": pick("real", "complex"), "norm": "backward", "filter": Filter([2] * len(shape))},
        {"shape": [200], "kind": "real_to_complex", "stft": Stft(16, hop=4)},
    )
    options = pick(Options(), Options(profile="gpu"), Options(profile="tiny-gpu"))
    return keywords, options, "inverse" if keywords["kind"] == "complex_to_real" else "forward"


@pytest.mark.parametrize("seed", range(int(os.environ.get("PLACES_PROBLEMS", "6"))))
def test_callbacks_do_what_weighing_the_arrays_does(seed):
    rng = np.random.default_rng(seed)
    while True:
        keywords, options, direction = random_problem(rng)
        try:
            plain = Plan(Transform(**keywords), QUICK)
            break
        except fftsmith.Error:
            continue
    kind = keywords["kind"]
    is_complex = kind in ("complex", "complex_to_real")
    x = noise(rng, (3, *plain.outline().input_shape), "c8" if is_complex else "f4")
    taps = noise(rng, [2] * (x.ndim - 1), x.dtype)

    def run(plan, values, move, **more):
        if "filter" in keywords:
            return plan.convolve(move(values), move(taps), **more)
        return getattr(plan, direction)(move(values), **more)

    exact = run(plain, x * weights(x.shape, x.shape[1:], 2), np.copy)
    exact = exact * weights(exact.shape, exact.shape[1:], 2)
    for role, array in [("load", x), ("store", exact)]:
        value = "float2" if array.dtype.kind == "c" else "float"
        keywords[f"on_{role}"] = weighing(role, value, array.ndim - 1)
    plan = Plan(Transform(**keywords), options, queue=queue())
    found = to_host(run(plan, x, to_device, arguments=given(2)))
    assert_close(found, exact, keywords["shape"], doubled=True, times=4)


def test_wrong_arguments_are_refused_by_name_and_nothing_runs():
    plan = Plan(Transform([4], on_load=weighing("load", "float2", 1)), queue=queue())
    x, out = (to_device(np.ones(4, "c8")) for _ in range(2))
    for arguments, message in [
        ({"shift": 1}, "gains"),
        (given(1) | {"dt": 1}, '"dt" is given'),
        (given(0.5), "shift is the real number 0.5"),
        (given(2**40), "shift is the integer .* cannot hold"),
        (given(x), "shift is a buffer"),
        (given(1) | {"gains": 2}, "gains is a number"),
    ]:
        with pytest.raises(fftsmith.Error, match=message):
            plan.forward(x, out, arguments=arguments)
    assert list(out.get()) == [1] * 4


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("float2 f(float2 value) { return value; }", "must spell out"),
        (
            """#ifdef FINE
            float2 f(float2 v, fftsmith_place at, double k) { return v; }
            #else
            float2 f(float2 v, fftsmith_place at, float k) { return v; }
            #endif""",
            "two definitions",
        ),
        ("float2 f(float2 v, fftsmith_place at, float4 k) { return v; }", "float4 k"),
    ],
)
def test_a_callback_of_another_form_is_refused(source, message):
    with pytest.raises(fftsmith.Error, match=message):
        fftsmith.outline(Transform([4], on_load=Callback("f", source=source)))


def test_a_circular_filter_that_might_be_padded_is_refused():
    same = Callback("f", source="float2 f(float2 v, fftsmith_place at) { return v; }")
    with pytest.raises(fftsmith.Error, match=r"length 34 .* mode spectral"):
        fftsmith.outline(Transform([34], filter=Filter([1], mode="circular"), on_spectrum=same))
