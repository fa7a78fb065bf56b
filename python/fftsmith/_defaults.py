"""The device and the effort of calls that name none."""

import contextlib
import operator
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Literal, NamedTuple

from fftsmith import _native

Effort = Literal["adaptive", "quick", "estimate", "measure"]
DeviceChoice = _native.Device | int | str


class Defaults(NamedTuple):
    host: _native.HostOptions
    # The same as `host.bake`, which makes a copy each time.
    options: _native.Options
    cuda: _native.Options
    # If the user has chosen one.
    effort: Effort | None


def choice_text(device: DeviceChoice | None) -> str:
    """As the library's choose_device() takes it."""
    if device is None:
        return current().host.device
    if isinstance(device, str):
        return device
    return str(device.index if isinstance(device, _native.Device) else operator.index(device))


def _made(device: str, effort: Effort | None) -> Defaults:
    options = _native.Options(effort=effort or "adaptive")
    # On CUDA the general kernel takes longer to compile than a few others, and a graph that
    # captured it would keep it.
    cuda = _native.Options(effort=effort or "estimate")
    return Defaults(_native.HostOptions(device, bake=options), options, cuda, effort)


def _changed(base: Defaults, device: DeviceChoice | None, effort: Effort | None) -> Defaults:
    return _made(
        base.host.device if device is None else choice_text(device),
        base.effort if effort is None else effort,
    )


_of_process = _made("", None)
_of_block: ContextVar[Defaults] = ContextVar("fftsmith.defaults")


def current() -> Defaults:
    return _of_block.get(_of_process)


def set_defaults(*, device: DeviceChoice | None = None, effort: Effort | None = None) -> None:
    """Changes the defaults of the whole process. None leaves one as it is.

    `device` is for NumPy arrays and CPU tensors: a Device, an index, "gpu", "cpu", part of a name,
    or "" for the library's choice. `effort` is that of everything but a `Plan`. It starts as
    "adaptive", and as "estimate" for CUDA's arrays. With "estimate" or "quick", the same call
    always gives the same bits.
    """
    global _of_process
    _of_process = _changed(_of_process, device, effort)


@contextlib.contextmanager
def defaults(*, device: DeviceChoice | None = None, effort: Effort | None = None) -> Iterator[None]:
    """As `set_defaults`, for a `with` block in this thread or task alone."""
    token = _of_block.set(_changed(current(), device, effort))
    try:
        yield
    finally:
        _of_block.reset(token)


def default_device() -> _native.Device:
    """The device that a NumPy array would go to now."""
    return _native.choose_device(choice_text(None))
