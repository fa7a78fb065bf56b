"""What the library can say of a transform before it is baked."""

from collections.abc import Sequence
from typing import Literal

from fftsmith import _native
from fftsmith._defaults import DeviceChoice, choice_text
from fftsmith._native import (
    Advice,
    Device,
    DeviceFunction,
    Options,
    Outline,
    SizeSearch,
    Transform,
    VariantSearch,
)

_OPTIONS = Options()
_SIZES = SizeSearch()
_VARIANTS = VariantSearch()


def _chosen(device: DeviceChoice | None) -> Device:
    return _native.choose_device(choice_text(device))


def outline(
    transform: Transform, options: Options = _OPTIONS, *, device: DeviceChoice | None = None
) -> Outline:
    """The steps and kernel text of a bake, with nothing compiled.

    With a profile in `options` and no `device`, it needs no driver.
    """
    if options.profile and device is None:
        return _native.outline(transform, options)
    return _native.outline(_chosen(device), transform, options)


def device_function(
    transform: Transform,
    name: str = "fft",
    form: Literal["local", "held", "item"] = "local",
    options: Options = _OPTIONS,
    *,
    group_size: int | None = None,
    device: DeviceChoice | None = None,
) -> DeviceFunction:
    """The transform as OpenCL C for a kernel of your own to call.

    It is planned for `device`, or else for the profile in `options`, or else for any GPU.
    """
    chosen = None if device is None else _chosen(device)
    return _native.device_function(chosen, transform, name, form, group_size, options)


def recommend_sizes(
    transform: Transform,
    search: SizeSearch = _SIZES,
    options: Options = _OPTIONS,
    *,
    device: DeviceChoice | None = None,
) -> list[Advice]:
    """The best sizes near the transform's by the planner's estimate, best first.

    With a profile in `options` and no `device`, it needs no driver.
    """
    if options.profile and device is None:
        return _native.recommend_sizes(transform, search, options)
    return _native.recommend_sizes(_chosen(device), transform, search, options)


def find_sizes(
    transform: Transform,
    search: SizeSearch = _SIZES,
    options: Options = _OPTIONS,
    *,
    device: DeviceChoice | None = None,
) -> list[Advice]:
    """The recommended sizes, timed on the device and ranked again."""
    return _native.find_sizes(_chosen(device), transform, search, options)


def benchmark_variants(
    shape: Sequence[int],
    search: VariantSearch = _VARIANTS,
    options: Options = _OPTIONS,
    *,
    device: DeviceChoice | None = None,
) -> list[Advice]:
    """Times a shape's precisions, kinds, directions, placements and batches, fastest first."""
    return _native.benchmark_variants(_chosen(device), shape, search, options)
