"""A transform that is baked once and called many times."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from fftsmith._arrays import family_of
from fftsmith._cuda import OnCuda
from fftsmith._cuda_plan import CudaPlan
from fftsmith._defaults import DeviceChoice, choice_text
from fftsmith._errors import ArgumentError
from fftsmith._family import Array, Event, Queue
from fftsmith._host_plan import HostPlan
from fftsmith._layouts import Direction
from fftsmith._native import HostOptions, Options, Outline, Transform
from fftsmith._side import Extras, first_plane

if TYPE_CHECKING:
    from fftsmith._queue_plan import QueuePlan

_OPTIONS = Options()


class Spectrum:
    """A filter as `Plan.spectrum` transformed it, for that plan alone."""

    def __init__(self, calls: object, array: Array) -> None:
        self._calls = calls
        self._array = array


class Plan:
    """A Transform baked for NumPy's arrays and CPU tensors, or with a `queue` for pyopencl's.

    Without a `queue` it takes CUDA's arrays too, and bakes again for the first on each device. With
    `cuda`, a device's number, it is for those alone. A call goes on the current stream.

    An array has the shape, type and strides of its side of the transform, after an optional first
    axis for any batch up to the plan's. A planar side is a pair of real arrays. Any thread may
    call a plan.

    On a queue, a call returns at once, and its event is the last of the result's `events`. It
    follows the arrays' events and those in `wait_for`. `scratch`, `load_data` and `store_data` are
    device arrays, for Options.caller_scratch and for the callbacks. `arguments` has a number or a
    device array for each parameter of `on_load`, `on_store` and `on_spectrum`.
    """

    def __init__(
        self,
        transform: Transform,
        options: Options = _OPTIONS,
        *,
        queue: Queue = None,
        device: DeviceChoice | None = None,
        max_device_bytes: int | None = None,
        cuda: int | None = None,
    ) -> None:
        self._calls: HostPlan | CudaPlan | QueuePlan
        self._on_cuda: dict[int, CudaPlan] = {}
        if cuda is not None:
            if queue is not None or device is not None or max_device_bytes is not None:
                raise ArgumentError(
                    "a plan with `cuda` takes no `queue`, `device` or `max_device_bytes`"
                )
            self._calls = CudaPlan(cuda, transform, options)
        elif queue is None:
            host = HostOptions(choice_text(device), max_device_bytes=max_device_bytes, bake=options)
            self._calls = HostPlan(transform, host)
        elif device is not None or max_device_bytes is not None:
            raise ArgumentError("`device` and `max_device_bytes` are for plans without a `queue`")
        else:
            from fftsmith import _queue_plan

            self._calls = _queue_plan.QueuePlan(queue, transform, options)
        self._transform = transform
        self._options = options
        self._first_direction = options.only_direction or self._calls.sides.directions[0]

    @property
    def transform(self) -> Transform:
        return self._transform

    def outline(self, direction: Direction | None = None) -> Outline:
        """The steps, each with its kernel's `source`; by default, of the first direction."""
        return self._calls.baked.outline(direction or self._first_direction)

    def forward(
        self,
        x: Array,
        out: Array | None = None,
        *,
        wait_for: Sequence[Event] = (),
        scratch: Array | None = None,
        load_data: Array | None = None,
        store_data: Array | None = None,
        arguments: Mapping[str, Array] | None = None,
    ) -> Array:
        """Returns `out`, which by default is a new array, or in place is `x`."""
        self._calls.sides.check_no_filter()
        extras = Extras(wait_for, scratch, load_data, store_data, arguments or {})
        return self._call("forward", x, out, None, extras)

    def inverse(
        self,
        x: Array,
        out: Array | None = None,
        *,
        wait_for: Sequence[Event] = (),
        scratch: Array | None = None,
        load_data: Array | None = None,
        store_data: Array | None = None,
        arguments: Mapping[str, Array] | None = None,
    ) -> Array:
        """As `forward`, in the other direction."""
        self._calls.sides.check_no_filter()
        extras = Extras(wait_for, scratch, load_data, store_data, arguments or {})
        return self._call("inverse", x, out, None, extras)

    def convolve(
        self,
        x: Array,
        filter: Array | Spectrum,
        out: Array | None = None,
        *,
        wait_for: Sequence[Event] = (),
        scratch: Array | None = None,
        load_data: Array | None = None,
        store_data: Array | None = None,
        arguments: Mapping[str, Array] | None = None,
    ) -> Array:
        """As `forward`, for a Transform with a filter: taps, or a spectrum in natural order."""
        if isinstance(filter, Spectrum):
            if filter._calls is not self._calls_for(x):
                raise ArgumentError("the spectrum is another plan's, and in that plan's order")
            filter = filter._array
        elif not isinstance(self._calls_for(x), HostPlan):
            filter = self.spectrum(filter, wait_for=wait_for, scratch=scratch)._array
        extras = Extras(wait_for, scratch, load_data, store_data, arguments or {})
        return self._call("forward", x, out, filter, extras)

    def spectrum(
        self, filter: Array, *, wait_for: Sequence[Event] = (), scratch: Array | None = None
    ) -> Spectrum:
        """Transforms a filter once, for many calls of `convolve` on device arrays.

        A plan for NumPy's arrays needs none: it keeps the spectrum while the values stay the same.
        """
        calls = self._calls_for(filter)
        if isinstance(calls, HostPlan):
            raise ArgumentError("only device arrays have spectra; pass the filter itself")
        if isinstance(calls, CudaPlan):
            _refuse_events(wait_for)
            return Spectrum(calls, calls.spectrum(filter, scratch))
        return Spectrum(calls, calls.spectrum(filter, wait_for, scratch))

    def _calls_for(self, given: Array) -> "HostPlan | CudaPlan | QueuePlan":
        if not isinstance(self._calls, HostPlan):
            return self._calls
        array = first_plane(given)
        family = family_of(array)
        if not isinstance(family, OnCuda):
            return self._calls
        device = family.device(family.adopt(array))
        if device not in self._on_cuda:
            self._on_cuda.setdefault(device, CudaPlan(device, self._transform, self._options))
        return self._on_cuda[device]

    def _call(
        self, direction: Direction, x: Array, out: Array | None, taps: Array | None, extras: Extras
    ) -> Array:
        calls = self._calls_for(x)
        if direction not in calls.sides.directions:
            # It raises the library's error, which would otherwise come after one about the shape.
            calls.baked.outline(direction)
        if isinstance(calls, CudaPlan):
            _refuse_events(extras.wait_for)
        if not isinstance(calls, HostPlan):
            return calls.call(direction, x, out, taps, extras)
        wait_for, *arrays, arguments = extras
        if wait_for or arguments or any(array is not None for array in arrays):
            raise ArgumentError("events, scratch and callbacks' data are for plans with a `queue`")
        return calls.call(direction, x, out, taps)


def _refuse_events(wait_for: Sequence[Event]) -> None:
    if wait_for:
        raise ArgumentError("a call on CUDA's arrays takes no events; make the current stream wait")
