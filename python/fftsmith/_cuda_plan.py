"""The calls of a Plan for arrays in CUDA's memory."""

from fftsmith import _native
from fftsmith._arrays import family_of
from fftsmith._cuda import OnCuda
from fftsmith._errors import ArgumentError
from fftsmith._family import Array
from fftsmith._layouts import BFLOAT16, Direction, Form
from fftsmith._side import Extras, Sides, first_plane, named


class CudaPlan:
    def __init__(self, device: int, transform: _native.Transform, options: _native.Options) -> None:
        self.sides = Sides(transform)
        self._sides = {OnCuda.bfloat16: self.sides, BFLOAT16: Sides(transform, BFLOAT16)}
        self.baked = _native.CudaPlan(device, transform, options)
        self._device = device

    def call(
        self,
        direction: Direction,
        x: Array,
        out: Array | None,
        spectrum: Array | None,
        extras: Extras,
    ) -> Array:
        _, scratch, load_data, store_data, arguments = extras
        family = cuda_family_of(first_plane(x))
        call = self._sides[family.bfloat16].settle(family, x, out, family.allocate)
        if call.members == 0:
            return call.result
        _held, room = self._scratch(family, call.read[0], scratch)
        stream = family.stream(self._device)
        read = [*map(family.address, call.read), 0]
        written = [*(family.address(plane, is_written=True) for plane in call.written), 0]
        self.baked.enqueue(
            stream,
            direction,
            read[0],
            written[0],
            room,
            _address_of("spectrum", spectrum),
            read[1],
            written[1],
            _address_of("load_data", load_data),
            _address_of("store_data", store_data),
            call.members or 1,
            named(arguments, _address_of),
        )
        family.hand_over(self.baked, stream)
        return call.result

    def spectrum(self, taps: Array, scratch: Array | None) -> Array:
        family = cuda_family_of(first_plane(taps))
        side = self._sides[family.bfloat16].filter
        planes = side.planes(family, taps)
        for plane in planes:
            side.members(plane)
        _held, room = self._scratch(family, planes[0], scratch)
        spectrum, address = family.room(planes[0], self.baked.spectrum_bytes)
        stream = family.stream(self._device)
        self.baked.enqueue_filter(stream, room, address, *map(family.address, planes))
        family.hand_over(self.baked, stream)
        return family.release(spectrum)

    def _scratch(self, family: OnCuda, like: Array, given: Array | None) -> tuple[Array, int]:
        size = self.baked.scratch_bytes
        if given is None:
            return family.room(like, size)
        return given, _address_of("scratch", given, size)


def cuda_family_of(array: Array, name: str = "input") -> OnCuda:
    family = family_of(array)
    if not isinstance(family, OnCuda):
        raise TypeError(
            f"the {name} is a {type(array).__name__} outside CUDA's memory; move it there"
        )
    return family


def _address_of(name: str, given: Array | None, least_bytes: int = 0) -> int:
    """Of memory whose layout is not the transform's."""
    if given is None:
        return 0
    family = cuda_family_of(given, name)
    array = family.adopt(given)
    if array.size and Form.of(array).steps() != Form.packed(array.shape, array.dtype).steps():
        raise ArgumentError(f"`{name}` has gaps; give a contiguous array")
    if (size := array.size * array.dtype.itemsize) < least_bytes:
        raise ArgumentError(f"`{name}` holds {size} bytes; the plan needs {least_bytes}")
    return family.address(array)
