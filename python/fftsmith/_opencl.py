"""pyopencl's arrays. All handles come from them, since pyopencl may have a loader of its own."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array

from fftsmith import _defaults, _native
from fftsmith._converting import Converting
from fftsmith._errors import ArgumentError, UnsupportedError
from fftsmith._family import Allocator, Array, Event, Queue
from fftsmith._layouts import DType, Form, Job, Shape, packed_strides

_Array: Any = pyopencl.array.Array
_Event: Any = cl.Event
_NannyEvent: Any = cl.NannyEvent
_BYTE = np.dtype(np.uint8)
# The BufferView of no buffer.
UNSET = (0, 0)


def view_of(array: Array, unit: int) -> tuple[int, int]:
    """The library's BufferView, whose offset counts elements of `unit` bytes."""
    offset, rest = divmod(array.offset, unit)
    if rest:
        raise ArgumentError(f"an array begins at byte {array.offset}, no multiple of {unit}")
    try:
        return array.base_data.int_ptr, offset
    except AttributeError:
        raise UnsupportedError("the array must lie in a pyopencl Buffer, not in SVM") from None


def queue_of(array: Array) -> Queue:
    if array.queue is None:
        raise ArgumentError("the array has no queue; give it one by array.with_queue(queue)")
    return array.queue


def event_at(address: int) -> Event:
    """Takes over the reference that an enqueue returned."""
    return _Event.from_int_ptr(address, False)


def supersede(array: Array, awaited: Sequence[Event], event: Event) -> None:
    """Gives the array an event in place of those that it waited for.

    Array.add_event() would keep them all, and block once there are a dozen.
    """
    events = array.events
    events.append(event)
    for earlier in awaited:
        # The event of a transfer guards host memory, and waits when it is dropped.
        if earlier.__class__ is _NannyEvent:
            continue
        # Views share the list, and another thread may have taken it out.
        try:  # noqa: SIM105 (contextlib.suppress takes half a microsecond)
            events.remove(earlier)
        except ValueError:
            pass


def allocate(queue: Queue, allocator: Allocator, form: Form) -> Array:
    """An array with any strides."""
    if form.strides == packed_strides(form.shape, form.dtype.itemsize) or 0 in form.shape:
        return _new_array(queue.context, queue, allocator, *form)
    below, size = form.reach()
    return _seen_as(_Array(queue, size, _BYTE, allocator=allocator), form, below)


def _new_array(
    context: cl.Context,
    queue: Queue,
    allocator: Allocator,
    shape: Shape,
    strides: Shape,
    dtype: DType,
) -> Array:
    # The constructor that checks its arguments takes several times as long as an enqueue.
    return _Array(
        None,
        shape,
        dtype,
        allocator=allocator,
        strides=strides,
        _fast=True,
        _size=math.prod(shape),
        _context=context,
        _queue=queue,
    )


def new_spectrum(
    plan: _native.QueuePlan,
    queue: Queue,
    taps: tuple[int, int],
    awaited: Sequence[Event],
    input_imag: tuple[int, int] = UNSET,
    scratch: tuple[int, int] = UNSET,
) -> Array:
    """Queues the transform of a convolution's filter."""
    spectrum = _Array(queue, plan.spectrum_bytes, _BYTE)
    buffers = _native.Buffers(
        taps, spectrum=view_of(spectrum, 1), input_imag=input_imag, scratch=scratch
    )
    waits = [event.int_ptr for event in awaited]
    spectrum.add_event(event_at(plan.enqueue_filter(queue.int_ptr, buffers, waits)))
    return spectrum


def _seen_as(array: Array, form: Form, further: int = 0) -> Array:
    return _Array(
        array.queue or array.context,
        form.shape,
        form.dtype,
        data=array.base_data,
        offset=array.offset + further,
        strides=form.strides,
        events=array.events,
        allocator=array.allocator,
    )


class OpenCL(Converting):
    def seen_as(self, array: Array, form: Form, further: int = 0) -> Array:
        return _seen_as(array, form, further)

    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        return _new_array(like.context, like.queue, like.allocator, shape, strides, dtype)

    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array:
        array = self.empty(like, *Form.packed(shape, dtype))
        if array.size:
            zero = np.zeros(1, _BYTE)
            array.add_event(
                cl.enqueue_fill_buffer(queue_of(like), array.base_data, zero, 0, array.nbytes)
            )
        return array

    def fetch(self, array: Array) -> Array:
        packed = array if array.flags.c_contiguous else self.converted(array, array.dtype)
        return packed.get(queue_of(packed))

    def is_aligned(self, array: Array) -> bool:
        return not array.offset % array.dtype.itemsize

    def is_writable(self, array: Array) -> bool:
        return bool(array.base_data.flags & (cl.mem_flags.READ_ONLY | cl.mem_flags.WRITE_ONLY) == 0)

    def may_overlap(self, one: Array, other: Array) -> bool:
        # The library refuses sub-buffers that overlap.
        return bool(one.base_data == other.base_data)

    def begin_together(self, one: Array, other: Array) -> bool:
        return bool(one.base_data == other.base_data and one.offset == other.offset)

    def run(self, job: Job, source: Array, target: Array, taps: Array | None = None) -> None:
        transform, direction, input_unit, output_unit = job
        queue = queue_of(source).int_ptr
        plan = _native.recent_plan(queue, transform, direction, _defaults.current().options)
        awaited = target.events[:]
        waits = [event.int_ptr for event in source.events + awaited]
        spectrum = UNSET
        if taps is not None:
            view = view_of(taps, taps.dtype.itemsize)
            filled = new_spectrum(plan, source.queue, view, taps.events)
            spectrum = view_of(filled, 1)
            waits.append(filled.events[0].int_ptr)
        buffers = _native.Buffers(
            view_of(source, input_unit), output=view_of(target, output_unit), spectrum=spectrum
        )
        supersede(target, awaited, event_at(plan.enqueue(queue, direction, buffers, waits)))


OPENCL = OpenCL()
