import json
import pickle

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
import scipy.fft
import scipy.signal
from support import QUICK, Place, assert_close, noise, queue, to_device, widened

import fftsmith
from fftsmith import Callback, Filter, Layout, Options, Plan, Stft, Transform


def test_descriptions_are_values():
    def made():
        return Transform([4, 6], axes=[1], kind="dct2", input=Layout([12, 2], type="int16"))

    assert made() == made() != Transform([4, 6])
    assert len({made(), made()}) == 1
    assert eval(repr(made()), vars(fftsmith)) == made()
    assert (made().shape, made().input.type, made().filter) == ((4, 6), "int16", None)
    assert (Transform([4]).axes, Transform([4], axes=[]).axes) == (None, ())
    with pytest.raises(AttributeError):
        made().batch = 2
    assert pickle.loads(pickle.dumps(made())) == made()


def test_axes_and_types_may_be_given_as_in_numpy():
    assert Transform([4, 5, 6], axes=[-3, -1]) == Transform([4, 5, 6], axes=[0, 2])
    assert Transform([4], precision=np.complex128).precision == "float64"
    for name in ("bool", "uint8", "int16", "int64", "uint64", "float16", "float32"):
        assert Layout(type=np.dtype(name)).type == Layout(type=np.dtype(name).type).type == name


def test_the_fields_for_spectra_are_values():
    def made(weights):
        return Transform(
            [4, 3],
            input=Layout(shifted=[0], modes=[2, 3]),
            filter=Filter(mode="spectral", real_spectrum=True),
            axis_kinds=["complex", "dst4"],
            windows=[None, weights],
            quantity="power",
            stft=Stft(4, hop=2, center="zeros", inverse=True, frames=3, normalize=False),
        )

    transform = made([0, 1 / 3, 2])
    assert (transform.axis_kinds, transform.windows) == (("complex", "dst4"), ((), (0, 1 / 3, 2)))
    assert transform != made([0, 1 / 3, 3])
    assert {transform} == {made(np.array([2, 1 / 3, -0.0], ">f8")[::-1])}
    assert eval(repr(transform), vars(fftsmith)) == transform
    assert pickle.loads(pickle.dumps(transform)) == transform


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Transform([4], kind="r2c"), "`kind` cannot be 'r2c'; choose from 'complex', "),
        (lambda: Transform(4), "`shape` cannot be 4; give a sequence"),
        (lambda: Transform([4], axes=[-2]), "`axes` cannot hold -2, since the rank is 1"),
        (lambda: Transform([4], axes=0), "`axes` cannot be 0; give a sequence of integers"),
        (lambda: Transform([4], batch=1.5), "`batch` cannot be 1.5; give an integer"),
        (lambda: Transform([4], input=[2]), "`input` cannot be"),
        (lambda: Transform([4], axis_kinds=["dct"]), "`axis_kinds` cannot be .* 'dct2'"),
        (lambda: Transform([2], windows=np.ones(2)), "`windows` cannot be .* for each"),
        (lambda: Transform([2], windows=[np.ones(2, complex)]), "`windows` cannot be .* real"),
        (lambda: Stft(4, center=True), "`center` cannot be True; choose from 'none', "),
        (lambda: fftsmith.window("han", 4), "`kind` cannot be 'han'; choose from .* 'hann'"),
        (lambda: fftsmith.window("hann", -1), "`length` cannot be -1"),
        (lambda: Layout(type=np.dtype("c8").newbyteorder()), "`type` cannot be .* 'int16'"),
        (lambda: Layout(type=np.dtype(("f4", 3))), "`type` cannot be .* 'int16'"),
        (lambda: Layout(type=np.str_), "`type` cannot be .* 'int16'"),
        (lambda: Transform([4], precision=np.float16), "`precision` cannot be .* 'float32'"),
        (lambda: Options(progress=3), "`progress` cannot be 3"),
    ],
)
def test_a_wrong_field_is_named(make, words):
    with pytest.raises(fftsmith.ArgumentError, match=words):
        make()


def test_each_field_of_the_options_keeps_its_value():
    fields = {
        "schedule": "lanes",
        "max_scratch_bytes": 1,
        "caller_scratch": True,
        "only_direction": "inverse",
        "profile": "a",
        "split_threshold": 2,
        "max_local_bytes": 3,
        "max_group_size": 4,
        "effort": "adaptive",
        "budget_seconds": 5,
        "progress": print,
        "tuning": fftsmith.Tuning(),
        "default_tuning": False,
        "cache_directory": "b",
        "max_cache_bytes": 6,
        "fold_pieces": True,
        "share_launches": False,
    }
    for name, value in fields.items():
        assert getattr(Options(**{name: value}), name) == value


@pytest.mark.parametrize("batch", [(), (0,), (1,), (3,), (5,)])
def test_any_batch_up_to_the_plan_s(place, rng, batch):
    plan = place.plan(6, 10, batch=5, norm="ortho")
    x = noise(rng, (*batch, 6, 10), "c8")
    found = plan.forward(place.put(x))
    assert_close(place.get(found), scipy.fft.fft2(widened(x), norm="ortho"), [60])
    out = place.put(np.zeros_like(x))
    assert plan.inverse(found, out=out) is out
    assert_close(place.get(out), x, [60], times=2)


def test_strides_types_and_padding(place, rng):
    samples = noise(rng, (3, 20), "u1")[:, ::-2]
    plan = place.plan(
        16,
        batch=3,
        kind="real_to_complex",
        input=Layout([-2], batch_stride=20, shape=[10], type="uint8", scale=0.5, bias=50),
        output=Layout([-3], batch_stride=1),
    )
    found = plan.forward(place.put(samples))
    assert found.strides == (8, -24)
    assert_close(place.get(found), scipy.fft.rfft((widened(samples) - 50) / 2, 16), [16])


def test_complex_integers_have_an_axis_for_their_parts(place, rng):
    x = noise(rng, (8, 2), "i2")
    found = place.plan(8, input=Layout(type="int16")).forward(place.put(x))
    assert_close(place.get(found), scipy.fft.fft(widened(x) @ [1, 1j]), [8])


def test_in_place(place, rng):
    x = noise(rng, 12, "c8")
    given = place.put(x.copy())
    assert place.plan(12, placement="in_place").forward(given) is given
    assert_close(place.get(given), scipy.fft.fft(widened(x)), [12])

    padded = noise(rng, (4, 8), "f4")
    memory = place.put(padded.copy())
    plan = place.plan(4, 6, kind="real_to_complex", placement="in_place")
    with pytest.raises(ValueError, match="needs `out`"):
        plan.forward(memory[:, :6])
    found = plan.forward(memory[:, :6], memory.view(np.complex64))
    assert_close(place.get(found), scipy.fft.rfft2(widened(padded[:, :6])), [24])


def test_convolution(place, rng):
    x, taps = noise(rng, (2, 50), "f4"), noise(rng, 7, "f4")
    plan = place.plan(50, batch=2, kind="real", filter=Filter([7]))
    exact = scipy.signal.fftconvolve(widened(x), widened(taps)[None])
    assert_close(place.get(plan.convolve(place.put(x), place.put(taps))), exact, [64], times=3)
    with pytest.raises(ValueError, match="convolve"):
        plan.forward(place.put(x))
    with pytest.raises(ValueError, match="no filter"):
        place.plan(50).convolve(place.put(x[0] + 0j), place.put(taps))
    if place.queue:
        spectrum = plan.spectrum(to_device(taps))
        assert_close(plan.convolve(to_device(x), spectrum).get(), exact, [64], times=3)
        with pytest.raises(ValueError, match="another plan"):
            place.plan(50, kind="real", filter=Filter([7])).convolve(to_device(x[0]), spectrum)


def test_wrong_arrays_are_named_and_nothing_is_written(place):
    plan = place.plan(8, batch=2)
    x = np.ones((2, 8), "c8")
    for given, out, words in [
        (np.ones((2, 7), "c8"), x, r"input has the shape \(2, 7\)"),
        (np.ones((3, 8), "c8"), x, "up to 2"),
        (np.ones((2, 8), "c16"), x, "input holds complex128"),
        (np.ones((2, 16), "c8")[:, ::2], x, "input has the strides"),
        (x, np.ones((1, 8), "c8"), r"this call needs \(2, 8\)"),
        (x, np.ones((2, 8), "f8"), "output holds float64"),
    ]:
        out = place.put(out.copy())
        with pytest.raises(fftsmith.ArgumentError, match=words):
            plan.forward(place.put(given), out)
        assert (place.get(out) == 1).all()
    same = place.put(x)
    with pytest.raises(ValueError, match="overlap"):
        plan.forward(same, same)
    for stranger in (x.tolist(), x if place.queue else to_device(x)):
        with pytest.raises(TypeError, match="a plan with a `queue`"):
            plan.forward(stranger)


def test_a_direction_that_the_plan_lacks_is_named_ahead_of_the_shape(place):
    plan = place.plan(8, kind="real_to_complex")
    with pytest.raises(fftsmith.ArgumentError, match="forward direction only"):
        plan.inverse(place.put(np.ones(5, "c8")))


def test_the_library_s_errors_keep_their_code(place):
    with pytest.raises(ValueError, match="length of 0") as caught:
        place.plan(0)
    assert caught.value.code == "invalid_transform"
    with pytest.raises(ValueError, match="forward direction only"):
        place.plan(8, kind="real_to_complex").inverse(place.put(np.ones(8, "f4")))


def test_what_needs_a_queue():
    with pytest.raises(ValueError, match="queue"):
        Plan(Transform([8], input=Layout(planar=True)))
    with pytest.raises(ValueError, match="queue"):
        Plan(Transform([8]), QUICK).forward(np.ones(8, "c8"), scratch=np.ones(8))
    with pytest.raises(TypeError, match="CommandQueue"):
        Plan(Transform([8]), queue=queue().context)


def test_a_cap_on_the_device_s_memory():
    with pytest.raises(fftsmith.UnsupportedError, match="max_device_bytes"):
        Plan(Transform([4093]), QUICK, max_device_bytes=1024)


def test_an_array_larger_than_the_cap_goes_in_sweeps(rng):
    x = noise(rng, (40, 50, 60), "f4")
    shares = []
    options = Options(effort="quick", progress=shares.append)
    plan = Plan(Transform(x.shape, kind="real_to_complex"), options, max_device_bytes=x.nbytes // 2)
    assert_close(plan.forward(x), np.fft.rfftn(widened(x)), x.shape)
    assert len(shares) > 4 and shares[-1] == 1


def test_planar_sides(rng):
    x = noise(rng, 12, "c8")
    plan = Place(True).plan(12, input=Layout(planar=True), output=Layout(planar=True))
    real, imaginary = plan.forward((to_device(x.real.copy()), to_device(x.imag.copy())))
    assert_close(real.get() + 1j * imaginary.get(), scipy.fft.fft(widened(x)), [12])
    with pytest.raises(TypeError, match="pair"):
        plan.forward(to_device(x))


def test_the_caller_s_scratch_and_events(rng):
    x = noise(rng, 10007, "c8")
    plan = Plan(Transform(x.shape), Options(effort="quick", caller_scratch=True), queue=queue())
    with pytest.raises(ValueError, match="scratch"):
        plan.forward(to_device(x))
    scratch = pyopencl.array.empty(queue(), plan.outline().scratch_bytes, np.uint8)
    given, gate = to_device(x), cl.UserEvent(queue().context)
    try:
        found = plan.forward(given, scratch=scratch, wait_for=[gate])
        assert scratch.events == found.events
        assert found.events[-1].command_execution_status > cl.command_execution_status.RUNNING
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_close(found.get(), scipy.fft.fft(widened(x)), x.shape)


def test_callbacks(rng):
    load = """float weigh(__global void* in, uint i, __global void* data) {
                return ((__global int*)in)[i] * ((__global float*)data)[i % 16]; }"""
    store = """void twice(__global void* out, uint i, __global void* data, float2 value) {
                 ((__global float2*)out)[i] = 2 * value; }"""
    callbacks = {
        "load_callback": Callback("weigh", source=load),
        "store_callback": Callback("twice", source=store),
    }
    plan = Plan(Transform([16], batch=2, kind="real_to_complex", **callbacks), queue=queue())
    x, window = noise(rng, (3, 16), "i4"), np.arange(16, dtype="f4")
    found = plan.forward(to_device(x[1:]), load_data=to_device(window))
    assert_close(found.get(), 2 * scipy.fft.rfft(widened(x[1:]) * window), [16])
    assert "weigh" in plan.outline().steps[0].source
    with pytest.raises(ValueError, match="no offset"):
        plan.forward(to_device(x[1:]), load_data=to_device(window[1:]))


def test_a_callback_that_does_not_compile():
    wrong = Callback("f", source="float2 f(__global void* a, uint i, __global void* b) { oops }")
    with pytest.raises(fftsmith.Error, match="oops") as caught:
        Plan(Transform([8], load_callback=wrong), queue=queue())
    assert caught.value.code == "build_failed"


def test_the_outline_and_kernel_text(place):
    (step,) = place.plan(64, batch=8).outline("inverse").steps
    assert step.kernel in step.source


def test_an_outline_and_advice_for_a_profile():
    assert "hopper" in fftsmith.profile_names()
    hopper = Options(profile="hopper")
    outline = fftsmith.outline(Transform([1024], batch=64), hopper)
    assert (outline.schedule, outline.steps[0].lengths) == ("cooperative", (1024,))
    assert json.loads(outline.to_json())["input_bytes"] == outline.input_bytes == 64 * 1024 * 8
    search = fftsmith.SizeSearch(3, max_growth_percent=10)
    advice = fftsmith.recommend_sizes(Transform([100_003], batch=100), search, hopper)
    assert [100_003 < it.transform.shape[0] <= 110_003 for it in advice] == [True] * 3


def test_the_advisor_on_a_device():
    assert fftsmith.next_fast_length(1009) == 1024
    transform = Transform([1009], batch=16)
    assert fftsmith.outline(transform).device == fftsmith.default_device().name
    assert fftsmith.recommend_sizes(transform)[0].timing is None
    sizes = fftsmith.find_sizes(transform, fftsmith.SizeSearch(2), QUICK)
    search = fftsmith.VariantSearch("float32", real=False, direction="forward", batch=4)
    variants = fftsmith.benchmark_variants([64], search, QUICK)
    assert sorted(it.transform.placement for it in variants) == ["in_place", "out_of_place"]
    assert [it.timing.seconds > 0 for it in sizes + variants] == [True] * 4


def test_the_tuner(rng, tmp_path):
    tuning, shares = fftsmith.Tuning(), []
    options = Options(effort="measure", budget_seconds=1, tuning=tuning, progress=shares.append)
    x = noise(rng, (64, 16), "c8")
    found = Plan(Transform([16], batch=64), options).forward(x)
    assert_close(found, scipy.fft.fft(widened(x)), [16])
    assert shares[-1] == 1
    tuning.save(tmp_path / "records.json")
    loaded = fftsmith.Tuning()
    loaded.load(tmp_path / "records.json")
    assert len(loaded) == len(tuning) > 0
    with pytest.raises(fftsmith.Error) as caught:
        loaded.merge_json("[")
    assert caught.value.code == "invalid_tuning"


@pytest.mark.long
def test_more_than_2_to_the_31_elements_on_each_side():
    rows = 2**27 + 1
    x = np.zeros((rows, 16), np.int8)
    x[-1] = x[0] = np.arange(16) % 3
    small = Layout(type="int8")
    found = Plan(Transform([16], batch=rows, kind="dct2", input=small, output=small)).forward(x)
    assert found[0].tolist() == found[-1].tolist() == np.rint(scipy.fft.dct(x[0])).tolist()
    assert not found[1:-1].any()
