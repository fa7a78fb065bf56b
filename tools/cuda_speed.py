#!/usr/bin/env python3
"""Times the Python package on CUDA: the application table, a call's host time, and a layer.

It needs fftsmith, torch and CuPy. The contestants of a row take turns.
"""

import argparse
import functools
import importlib
import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

from fftsmith import scipy_fft, torch_fft

cupy = importlib.import_module("cupy")

Call = Callable[[], object]
SUITE = Path(__file__).resolve().parents[1] / "suites" / "applications-gpu.txt"
GROUP_SECONDS = 0.005


def rows() -> Iterator[tuple[list[int], dict[str, str]]]:
    """The shape of each, and its flags."""
    for line in SUITE.read_text().splitlines():
        shapes, *flags = line.partition("#")[0].split("--")
        for shape in shapes.split():
            powers = [[*map(int, length.split("^")), 1] for length in shape.split("x")]
            named = {flag.split()[0]: "".join(flag.split()[1:]) for flag in flags}
            yield [base**power for base, power, *_ in powers], named


def seconds_each(call: Call, runs: int, waits: bool = True) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(runs):
        call()
    if waits:
        torch.cuda.synchronize()
    return (time.perf_counter() - start) / runs


def medians_of(calls: Sequence[Call], turns: int) -> list[float]:
    for call in calls:
        call()
    runs = [math.ceil(GROUP_SECONDS / seconds_each(call, 3)) for call in calls]
    samples = [list(map(seconds_each, calls, runs)) for _ in range(turns)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def calls_of(shape: list[int], flags: dict[str, str]) -> list[Call]:
    """Of ours and torch.fft on a tensor, and of ours and cupy.fft on CuPy's view of it."""
    axes = (int(flags["axes"]) + 1,) if "axes" in flags else tuple(range(1, len(shape) + 1))
    lengths = tuple(shape[axis - 1] for axis in axes)
    name = "fftn" if "real" not in flags else "irfftn" if "inverse" in flags else "rfftn"
    real = torch.float64 if flags.get("precision") == "double" else torch.float32
    dtype = real.to_complex() if name == "fftn" else real
    x = torch.randn([int(flags["batch"]), *shape], dtype=dtype, device="cuda")
    if name == "irfftn":
        x = torch.fft.rfftn(x, dim=axes).contiguous()
    arrays = [] if "input-type" in flags else [cupy.from_dlpack(x)]
    if not arrays:  # CuPy has no complex type of half precision.
        x = x.to(torch.complex32)
    pairs = [(torch_fft, x), (torch.fft, x)]
    pairs += [(module, array) for array in arrays for module in (scipy_fft, cupy.fft)]
    return [
        functools.partial(getattr(module, name), array, lengths, axes) for module, array in pairs
    ]


def table(turns: int) -> None:
    print(f"{'microseconds':44}{'torch_fft':>10}{'torch':>10}{'scipy_fft':>10}{'cupy':>10}")
    ratios: list[list[float]] = [[], []]
    for shape, flags in rows():
        calls = calls_of(shape, flags)
        for ours, theirs in zip(calls[::2], calls[1::2], strict=True):
            found, expected = (
                torch.as_tensor(call()).to(torch.complex128) for call in (ours, theirs)
            )
            assert (found - expected).norm() < 1e-2 * expected.norm()
            del found, expected
        times = medians_of(calls, turns)
        for column, ours_time, their_time in zip(ratios, times[::2], times[1::2], strict=False):
            column.append(their_time / ours_time)
        words = ["x".join(map(str, shape)), *itertools.chain(*flags.items())]
        print(f"{' '.join(filter(None, words)):44.44}" + "".join(f"{1e6 * t:10.1f}" for t in times))
        del calls
        torch.cuda.empty_cache()
        cupy.fft.config.get_plan_cache().clear()
        cupy.get_default_memory_pool().free_all_blocks()
    for peer, column in zip(("torch.fft", "cupy.fft"), ratios, strict=True):
        mean, least = statistics.geometric_mean(column), min(column)
        print(f"Speed over {peer}: {mean:.2f}, least {least:.2f}, {len(column)} rows")


def overhead(turns: int) -> None:
    x = torch.randn(4, 256, dtype=torch.complex64, device="cuda")
    array = cupy.from_dlpack(x)
    for module, given in (torch_fft, x), (torch.fft, x), (scipy_fft, array), (cupy.fft, array):
        call = functools.partial(module.fft, given)
        call()
        host = statistics.median(seconds_each(call, 200, waits=False) for _ in range(5 * turns))
        print(f"Host time of a call of {module.__name__}.fft: {1e6 * host:.1f} microseconds")


def layer(turns: int) -> None:
    batch, channels, length = 32, 256, 4096
    x = torch.randn(batch, channels, length, dtype=torch.bfloat16, device="cuda")
    taps, grad = torch.randn_like(x[:1]) / math.sqrt(length), torch.randn_like(x)

    def ours() -> torch.Tensor:
        return torch_fft.fftconvolve(x, taps, dim=-1)[..., :length]

    def theirs() -> torch.Tensor:
        spectrum = torch.fft.rfft(x.float(), 2 * length) * torch.fft.rfft(taps.float(), 2 * length)
        y: torch.Tensor = torch.fft.irfft(spectrum)[..., :length].to(x.dtype)
        return y

    def step(forward: Callable[[], torch.Tensor]) -> list[torch.Tensor]:
        y = forward()
        return [y, *torch.autograd.grad(y, (x, taps), grad)]

    x.requires_grad_()
    taps.requires_grad_()
    for found, expected in zip(step(ours), step(theirs), strict=True):
        assert (found.float() - expected.float()).norm() < 1e-2 * expected.float().norm()
    own, other = medians_of([functools.partial(step, each) for each in (ours, theirs)], turns)
    print(
        f"Long convolution, forward and backward: {1e3 * own:.2f} ms, with torch.fft "
        f"{1e3 * other:.2f} ms, ratio {other / own:.2f}"
    )


def main() -> None:
    parts = {part.__name__: part for part in (table, overhead, layer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--turns", type=int, default=5, help="whose median counts (default: 5)")
    arguments = parser.parse_args()
    print(f"{torch.cuda.get_device_name()}; torch {torch.__version__}, CuPy {cupy.__version__}")
    for name in arguments.parts:
        parts[name](arguments.turns)


if __name__ == "__main__":
    main()
