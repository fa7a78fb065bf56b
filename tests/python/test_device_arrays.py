"""The functions on pyopencl's arrays."""

from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from support import (
    MEMORIES,
    arguments,
    arrays,
    assert_close,
    assert_mirrors,
    noise,
    queue,
    run_python,
    to_device,
    to_host,
    widened,
)

import fftsmith
from fftsmith import numpy_fft, scipy_fft

ADDRESSABLE = ["packed", "broadcast", "reversed", "fortran", "rotated", "gapped"]


def check(name, x, **keywords):
    def ours(x, **keywords):
        on_device = to_device(x)
        found = getattr(scipy_fft, name)(on_device, **keywords)
        assert found.queue is on_device.queue
        np.testing.assert_array_equal(to_host(on_device), x)
        return to_host(found)

    assert_mirrors(getattr(scipy.fft, name), ours, x, keywords)


@given(st.data())
def test_random_calls(data):
    # The calls that convert nothing first, since each conversion is a kernel to compile.
    name = data.draw(st.sampled_from(["fft", "ifftn", "rfft", "rfftn", "irfftn", "dct", "idstn"]))
    dtypes = ["f4", "f8", "i2"] if name[0] == "r" else ["c8", "c16"]
    x = data.draw(arrays(dtypes=dtypes, memories=ADDRESSABLE))
    check(name, x, **data.draw(arguments(name, x.ndim)))


@pytest.mark.parametrize(
    ("name", "dtype", "memory"),
    [
        ("fft2", "f4", "packed"),
        ("fft2", "?", "reversed"),
        ("fft2", "c8", "odd scalar"),
        ("hfft2", "c8", "gapped"),
        ("ihfft2", "f4", "packed"),
    ],
)
def test_what_is_converted_first(rng, name, dtype, memory):
    check(name, MEMORIES[memory](noise(rng, (6, 12), dtype)), s=(6, 14))


def test_memory_that_kernels_cannot_read(rng):
    for memory in ("big-endian", "odd byte", "field"):
        with pytest.raises(fftsmith.Error, match="byte"):
            scipy_fft.rfft(to_device(MEMORIES[memory](noise(rng, 8, "f4"))))
    values = noise(rng, 8, "c8")
    swapped = to_device(MEMORIES["big-endian"](values))
    for call in (
        lambda: scipy_fft.fft(swapped),
        lambda: scipy_fft.dct(swapped),
        lambda: fftsmith.signal.correlate(to_device(values), swapped),
        lambda: fftsmith.numpy_fft.fft(to_device(values), out=swapped),
    ):
        with pytest.raises(fftsmith.UnsupportedError, match="byte order"):
            call()
    with pytest.raises(ValueError, match="no queue"):
        scipy_fft.rfft(to_device(np.ones(8)).with_queue(None))


def test_out_at_an_offset_and_in_place(rng):
    x = noise(rng, (2, 16), "c8")
    both = pyopencl.array.to_device(queue(), np.zeros((4, 16), "c8"))
    half = both[2:]
    assert numpy_fft.fft(to_device(x), out=half) is half
    assert not both.get()[:2].any()
    assert_close(both.get()[2:], scipy.fft.fft(widened(x)), [16])
    numpy_fft.ifft(half, out=half)
    assert_close(both.get()[2:], x, [16], times=2)
    numpy_fft.fft(half, out=both[1:3])
    assert_close(both.get()[1:3], scipy.fft.fft(widened(x)), [16], times=3)
    with pytest.raises(TypeError, match="out"):
        numpy_fft.fft(half, out=np.empty((2, 16), "c8"))


def test_calls_follow_events_and_never_wait(rng):
    unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    own = cl.CommandQueue(queue().context, properties=unordered)
    values = noise(rng, 64, "c8")
    x, out = (pyopencl.array.to_device(own, np.zeros(64, "c8")) for _ in range(2))
    numpy_fft.fft(x, out=out).finish()

    gate = cl.UserEvent(own.context)
    x.add_event(cl.enqueue_copy(own, x.data, values, wait_for=[gate], is_blocking=False))
    try:
        for _ in range(30):
            numpy_fft.fft(x, out=out)
        (event,) = out.events
        assert event.command_execution_status > cl.command_execution_status.RUNNING
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_close(out.get(), scipy.fft.fft(widened(values)), [64])


def test_a_call_does_not_wait_for_an_upload_to_its_output():
    # In a process of its own, since that wait would hold the GIL for ever.
    run_python(f"""
        import sys
        sys.path.append({str(Path(__file__).parent)!r})
        import numpy as np, pyopencl as cl, fftsmith
        from support import queue, to_device

        x, gate = to_device(np.zeros(4, "c8")), cl.UserEvent(queue().context)
        ones = np.ones(4, "c8")
        x.add_event(cl.enqueue_copy(queue(), x.data, ones, wait_for=[gate], is_blocking=False))
        assert fftsmith.scipy_fft.fft(x, overwrite_x=True) is x
        gate.set_status(cl.command_execution_status.COMPLETE)
        assert x.get().tolist() == [4, 0, 0, 0]
    """)


@pytest.mark.parametrize(("name", "axes"), [("fftshift", None), ("ifftshift", -1)])
def test_shifts(rng, name, axes):
    for x in (noise(rng, (1, 4, 5), "c8"), np.empty((0, 3), "c8")):
        found = getattr(scipy_fft, name)(to_device(x), axes)
        np.testing.assert_array_equal(to_host(found), getattr(np.fft, name)(x, axes), strict=True)


def test_each_context_gets_its_own_plan(rng):
    """The handles come from pyopencl's wheel, which brings an ICD loader of its own."""
    x = noise(rng, 20, "f4")
    other = cl.CommandQueue(cl.Context([queue().device]))
    fftsmith.cache_clear()
    for on in (queue(), other, cl.CommandQueue(other.context)):
        found = scipy_fft.rfft(to_device(x, on))
        assert found.context == on.context
        assert_close(found.get(), scipy.fft.rfft(widened(x)), [20])
    assert len(fftsmith.cache_info().plans) == 2


def test_the_result_comes_from_the_input_s_allocator():
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue()))
    x = pyopencl.array.to_device(queue(), np.ones(8, "f4"), allocator=pool)
    found = scipy_fft.rfft(x)
    assert pool.active_blocks == 2
    assert found.get().tolist() == [8, 0, 0, 0, 0]


def test_the_backend_takes_them_too():
    with scipy.fft.set_backend(scipy_fft):
        assert scipy.fft.rfft(to_device(np.ones(4))).get().tolist() == [4, 0, 0]
