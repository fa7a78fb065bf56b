"""The calls of a Plan for pyopencl's arrays."""

from collections.abc import Sequence

import pyopencl as cl

from fftsmith import _native
from fftsmith._arrays import family_of
from fftsmith._errors import ArgumentError
from fftsmith._family import Array, Event, Queue
from fftsmith._layouts import Direction, Form
from fftsmith._opencl import OPENCL, UNSET, allocate, event_at, new_spectrum, supersede, view_of
from fftsmith._side import Extras, Side, Sides, named


class QueuePlan:
    def __init__(
        self, queue: Queue, transform: _native.Transform, options: _native.Options
    ) -> None:
        if not isinstance(queue, cl.CommandQueue):
            raise TypeError(f"`queue` must be a pyopencl.CommandQueue, not {type(queue).__name__}")
        self.sides = Sides(transform)
        self.baked = _native.QueuePlan(queue.int_ptr, transform, options)
        self._queue = queue
        self._may_overwrite = transform.may_overwrite_input

    def call(
        self,
        direction: Direction,
        x: Array,
        out: Array | None,
        spectrum: Array | None,
        extras: Extras,
    ) -> Array:
        wait_for, scratch, load_data, store_data, arguments = extras
        source, target = self.sides.input, self.sides.output
        read, written, members, out = self.sides.settle(OPENCL, x, out, self._allocate)
        queue = read[0].queue or self._queue
        if members == 0:
            return out

        buffers = _native.Buffers(
            _view(source, read[0], self.sides.loads),
            output=_view(target, written[0], self.sides.stores),
            input_imag=_view(source, read[1], self.sides.loads) if source.is_planar else UNSET,
            output_imag=_view(target, written[1], self.sides.stores) if target.is_planar else UNSET,
            scratch=UNSET if scratch is None else _bytes("scratch", scratch),
            load_data=0 if load_data is None else _data("load_data", load_data),
            store_data=0 if store_data is None else _data("store_data", store_data),
            spectrum=UNSET if spectrum is None else view_of(spectrum, 1),
            batch=members or 1,
            arguments=named(arguments, _data),
        )
        changed = [array for array in (*written, scratch, store_data) if array is not None]
        # A callback may write any of its buffers.
        changed += [value for value in arguments.values() if family_of(value) is OPENCL]
        if self._may_overwrite:
            changed += read
        awaited = _events(wait_for, *read, spectrum, load_data, *changed)
        waits = [event.int_ptr for event in awaited]
        event = event_at(self.baked.enqueue(queue.int_ptr, direction, buffers, waits))
        for array in changed:
            supersede(array, awaited, event)
        return out

    def spectrum(self, taps: Array, wait_for: Sequence[Event], scratch: Array | None) -> Array:
        side = self.sides.filter
        planes = side.planes(OPENCL, taps)
        for plane in planes:
            side.members(plane)
        awaited = _events(wait_for, *planes, scratch)
        spectrum = new_spectrum(
            self.baked,
            planes[0].queue or self._queue,
            view_of(planes[0], side.unit),
            awaited,
            input_imag=view_of(planes[1], side.unit) if side.is_planar else UNSET,
            scratch=UNSET if scratch is None else _bytes("scratch", scratch),
        )
        if scratch is not None:
            supersede(scratch, awaited, spectrum.events[0])
        return spectrum

    def _allocate(self, like: Array, form: Form) -> Array:
        return allocate(like.queue or self._queue, like.allocator, form)


def _view(side: Side, array: Array, has_callback: bool) -> tuple[int, int]:
    """A callback's index counts the elements of whatever array it is given."""
    return view_of(array, array.dtype.itemsize if has_callback else side.unit)


def _bytes(name: str, array: Array) -> tuple[int, int]:
    if family_of(array) is not OPENCL:
        raise TypeError(f"`{name}` must be a pyopencl array, not {type(array).__name__}")
    if not array.flags.forc:
        raise ArgumentError(f"`{name}` has gaps; give a contiguous array")
    return view_of(array, 1) if array.size else UNSET


def _data(name: str, array: Array) -> int:
    memory, offset = _bytes(name, array)
    if offset:
        raise ArgumentError(f"a callback sees its whole buffer, so `{name}` must have no offset")
    return memory


def _events(given: Sequence[Event], *arrays: Array | None) -> list[Event]:
    events = [*given]
    for array in arrays:
        if array is not None:
            events += array.events
    return events
