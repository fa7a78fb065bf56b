"""The cache of plans, the defaults, and threads."""

import concurrent.futures
import sys
import threading

import numpy as np
import pytest
import scipy.fft
from support import assert_close, noise, run_python, to_device, widened

import fftsmith
from fftsmith import scipy_fft


@pytest.fixture(autouse=True)
def _empty_cache():
    before = fftsmith.cache_info()
    fftsmith.cache_clear()
    yield
    fftsmith.cache_limit(max_plans=before.max_plans, max_bytes=before.max_bytes)


def cached_shapes():
    return [plan.transform.shape for plan in fftsmith.cache_info().plans]


@pytest.mark.parametrize("put", [np.asarray, to_device])
def test_the_cache_keeps_the_latest_plans(put):
    fftsmith.cache_limit(max_plans=3)
    for n in (4, 5, 6, 4, 7):
        scipy_fft.rfft(put(np.ones(n)))
    assert cached_shapes() == [(7,), (4,), (6,)]
    fftsmith.cache_limit(max_plans=1)
    assert cached_shapes() == [(7,)]
    fftsmith.cache_clear()
    assert cached_shapes() == []


@pytest.mark.parametrize("put", [np.asarray, to_device])
def test_the_cache_is_bounded_in_bytes(put):
    scipy_fft.rfft(put(np.ones(10007)))
    (first,) = fftsmith.cache_info().plans
    fftsmith.cache_limit(max_bytes=first.bytes * 3 // 2)
    for n in (10009, 100_003):
        scipy_fft.rfft(put(np.ones(n)))
    assert cached_shapes() == [(10009,)]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ten_thousand_shapes_take_bounded_memory():
    grown = run_python("""
        import resource
        import numpy as np, fftsmith

        def resident_after(batches):
            for batch in batches:
                for n in range(2, 102):
                    assert fftsmith.numpy_fft.rfft(np.ones((batch, n), "f4"))[-1, 0].real > n - 1
            with open("/proc/self/statm") as file:
                return int(file.read().split()[1]) * resource.getpagesize()

        before = resident_after(range(1, 21))
        print(resident_after(range(21, 101)) - before)
        info = fftsmith.cache_info()
        assert len(info.plans) == info.max_plans
    """)
    assert int(grown) < 8 << 20


def test_devices_and_their_choice():
    first = fftsmith.devices()[0]
    for choice in (first, 0, first.name):
        with fftsmith.defaults(device=choice):
            assert fftsmith.default_device() == first
    with fftsmith.defaults(device="no such"), pytest.raises(ValueError, match="choose from 0"):
        scipy_fft.fft([1, 2])
    assert fftsmith.default_device() in fftsmith.devices()
    with pytest.raises(ValueError, match="effort"):
        fftsmith.set_defaults(effort="best")


def test_a_block_s_defaults_stay_in_its_thread():
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with fftsmith.defaults(device="no such"):
            assert pool.submit(scipy_fft.fft, [1, 1]).result().tolist() == [2, 0]


@pytest.mark.parametrize("effort", ["quick", "estimate"])
def test_these_efforts_give_the_same_bits_on_every_call(rng, effort):
    x = noise(rng, (1024, 1024), "c8")
    with fftsmith.defaults(effort=effort):
        first = scipy_fft.fft(x)
        # Enough for an adaptive plan to start on other kernels.
        for _ in range(100):
            scipy_fft.fft(x)
        fftsmith.cache_clear()
        np.testing.assert_array_equal(scipy_fft.fft(x), first)


def test_an_adaptive_plan_changes_its_kernels_and_stays_right(rng):
    x = noise(rng, (1024, 1024), "c8")
    with fftsmith.defaults(effort="adaptive"):
        first = scipy_fft.fft(x)
        (before,) = fftsmith.cache_info().plans
        for _ in range(20_000):
            last = scipy_fft.fft(x)
            if fftsmith.cache_info().plans[0].bytes > before.bytes:
                break
        else:
            pytest.fail("the cache never counted the tables of the new kernels")
        last = scipy_fft.fft(x)
    for found in (first, last):
        assert_close(found, scipy.fft.fft(widened(x)), [1024])


def test_threads_share_the_cache(rng):
    fftsmith.cache_limit(max_plans=3)
    inputs = [noise(rng, (4, n), "c16") for n in (30, 64, 97, 5000, 64)] * 40

    def transform(index):
        if index % 16 == 0:
            fftsmith.cache_clear()
        x = inputs[index]
        return scipy_fft.fft(x) if index % 3 else scipy_fft.fft(to_device(x)).get()

    transform(0)
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        for x, found in zip(inputs, pool.map(transform, range(len(inputs))), strict=True):
            assert_close(found, scipy.fft.fft(widened(x)), x.shape[1:])


def test_the_gil_is_released(rng):
    x = noise(rng, (256, 1024), "c8")
    plan = fftsmith.Plan(fftsmith.Transform([1024], batch=256), fftsmith.Options(effort="quick"))
    out = np.empty_like(x)
    for call in (lambda: plan.forward(x, out), lambda: scipy_fft.fft(x)):
        call()
        go, seen = threading.Event(), []
        other = threading.Thread(target=lambda go=go, seen=seen: seen.append(go.wait()))
        interval = sys.getswitchinterval()
        # From here on, the other thread runs only if this one lets go of the GIL.
        sys.setswitchinterval(1000)
        try:
            other.start()
            go.set()
            assert any(call() is not None and seen for _ in range(1000))
        finally:
            sys.setswitchinterval(interval)
            other.join()
