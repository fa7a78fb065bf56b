#!/usr/bin/env python3
"""Times the Python package: the CPU table, single lines, a call on a device array, new lengths.

It needs fftsmith, SciPy, pyFFTW and pyopencl. The contestants of a row take turns.
"""

import argparse
import functools
import importlib
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import scipy.fft

import fftsmith

Call = Callable[[], object]
SUITE = Path(__file__).resolve().parents[1] / "suites" / "cpu.txt"

NEW_LENGTHS = """
import numpy as np
from fftsmith import numpy_fft
for index, n in enumerate(np.geomspace(1000, 200_000, 30).astype(int)):
    x = np.ones(n)
    spectrum = numpy_fft.rfft(x) if index % 3 == 0 else numpy_fft.fft(x)
    assert abs(spectrum[0] - n) < 1e-6
"""


def rows() -> Iterator[tuple[list[int], bool, bool]]:
    """The shape of each, and whether it is real and of double precision."""
    for line in SUITE.read_text().splitlines():
        shapes, _, flags = line.partition("#")[0].partition("--")
        for shape in shapes.split():
            powers = [[*map(int, length.split("^")), 1] for length in shape.split("x")]
            yield [base**power for base, power, *_ in powers], "real" in flags, "double" in flags


def seconds(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def medians_of(calls: Sequence[Call], turns: int) -> list[float]:
    samples = [[seconds(call) for call in calls] for _ in range(turns)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def table(input_bytes: int, turns: int) -> None:
    interfaces = importlib.import_module("pyfftw.interfaces")  # The other parts do without it.
    interfaces.cache.enable()
    interfaces.cache.set_keepalive_time(600)
    fftw = {"workers": os.cpu_count(), "planner_effort": "FFTW_MEASURE"}
    modules: list[tuple[Any, dict[str, Any]]] = [
        (fftsmith.scipy_fft, {}),
        (scipy.fft, {"workers": -1}),
        (interfaces.scipy_fft, fftw),
    ]
    print("| shape | kind | fftsmith | SciPy | pyFFTW | fftsmith, quick kernels |")
    print("|---|---|--:|--:|--:|--:|")
    rng = np.random.default_rng(0)
    ratios = []
    for shape, is_real, is_double in rows():
        dtype = np.dtype(f"{'f' if is_real else 'c'}{4 * (2 - is_real) * (1 + is_double)}")
        batch = max(input_bytes // (math.prod(shape) * dtype.itemsize), 1)
        parts = rng.standard_normal((2, batch, *shape))
        x = (parts[0] if is_real else parts[0] + 1j * parts[1]).astype(dtype)
        name, axes = "rfftn" if is_real else "fftn", tuple(range(1, x.ndim))
        calls: list[Call] = [
            functools.partial(getattr(module, name), x, axes=axes, **keywords)
            for module, keywords in modules
        ]
        calls.append(fftsmith.defaults(effort="quick")(calls[0]))
        warm_up(calls)
        ours, theirs = (np.asarray(call()) for call in calls[:2])
        assert np.linalg.norm(ours - theirs) < 10 * np.finfo(dtype).eps * np.linalg.norm(theirs)
        times = medians_of(calls, turns)
        ratios.append([other / times[0] for other in times])
        figures = " | ".join(f"{1e3 * median:.1f}" for median in times)
        print(f"| {'x'.join(map(str, shape))} | {dtype} | {figures} |", flush=True)
    for label, summary in (("geometric mean", statistics.geometric_mean), ("least", min)):
        figures = " | ".join(f"{summary(column):.2f}" for column in zip(*ratios, strict=True))
        print(f"| Time over fftsmith's | {label} | {figures} |")


def warm_up(calls: list[Call]) -> None:
    """FFTW plans in its first call, and an adaptive plan changes its kernels within seconds."""
    for call in calls:
        call()
    end = time.perf_counter() + 10
    while time.perf_counter() < end:
        calls[0]()


def single_lines() -> None:
    fftsmith.set_defaults(effort="estimate")
    print("| length | fftsmith, microseconds | SciPy |\n|--:|--:|--:|")
    for length in (64, 1024, 16384, 262144):
        x = np.ones(length, np.complex128)
        calls = [functools.partial(fft, x) for fft in (fftsmith.scipy_fft.fft, scipy.fft.fft)]
        figures = " | ".join(f"{1e6 * median:.0f}" for median in medians_of(calls, 500))
        print(f"| {length} | {figures} |")


def overhead() -> None:
    name = fftsmith.default_device().name
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    queue = cl.CommandQueue(cl.Context([next(it for it in devices if it.name.strip() == name)]))
    x = pyopencl.array.to_device(queue, np.ones((4, 1024), np.complex64))
    out: Any = pyopencl.array.empty_like(x)
    fftsmith.set_defaults(effort="estimate")
    transform = fftsmith.Transform(x.shape, axes=[1])
    plan = fftsmith.Plan(transform, queue=queue)
    # Plan::enqueue() behind one call of the binding, with its arguments at hand.
    source: Any = x.data
    buffers = fftsmith._native.Buffers((source.int_ptr, 0), output=(out.data.int_ptr, 0))
    bare = fftsmith._native.QueuePlan(queue.int_ptr, transform, fftsmith.Options())
    events: list[int] = []
    address = queue.int_ptr
    calls: dict[str, Call] = {
        "The C++ enqueue": lambda: events.append(bare.enqueue(address, "forward", buffers, ())),
        "`plan.forward(x, out)`": lambda: plan.forward(x, out),
        "`numpy_fft.fft(x, out=out)`": lambda: fftsmith.numpy_fft.fft(x, out=out),
        "`scipy_fft.fft(x)`, which allocates": lambda: fftsmith.scipy_fft.fft(x),
    }
    samples: dict[str, list[float]] = {label: [] for label in calls}
    for _ in range(300):
        for label, call in calls.items():
            # Behind a closed gate the driver's threads sleep, and take no time from the caller's.
            gate = cl.UserEvent(queue.context)
            cl.enqueue_barrier(queue, wait_for=[gate])
            samples[label] += [seconds(call) for _ in range(20)]
            gate.set_status(cl.command_execution_status.COMPLETE)
            queue.finish()
        while events:
            cl.Event.from_int_ptr(events.pop(), False)
    medians = {label: 1e6 * statistics.median(found) for label, found in samples.items()}
    print("| call | microseconds | added |\n|---|--:|--:|")
    for label, median in medians.items():
        print(f"| {label} | {median:.1f} | {median - medians['The C++ enqueue']:.1f} |")


def new_lengths() -> None:
    with tempfile.TemporaryDirectory() as folder:
        variables = {**os.environ, "POCL_CACHE_DIR": folder, "FFTSMITH_CACHE": ""}
        command = [sys.executable, "-c", NEW_LENGTHS]
        taken = seconds(lambda: subprocess.run(command, env=variables, check=True))
    print(f"A script of 30 new lengths, with empty caches: {taken:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["table", "lines", "overhead", "lengths"])
    parser.add_argument("--mebibytes", type=int, default=64, help="what a row's batch fills")
    parser.add_argument("--turns", type=int, default=15, help="of which a row takes the median")
    given = parser.parse_args()
    if given.part == "table":
        table(given.mebibytes << 20, given.turns)
    else:
        {"lines": single_lines, "overhead": overhead, "lengths": new_lengths}[given.part]()


if __name__ == "__main__":
    main()
