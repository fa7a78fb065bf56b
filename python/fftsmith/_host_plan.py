"""The calls of a Plan for NumPy's arrays."""

from fftsmith import _native
from fftsmith._errors import ArgumentError
from fftsmith._family import Array
from fftsmith._host import HOST, allocate
from fftsmith._layouts import Direction
from fftsmith._side import Sides


class HostPlan:
    def __init__(self, transform: _native.Transform, options: _native.HostOptions) -> None:
        self.sides = sides = Sides(transform)
        is_planar = sides.input.is_planar or sides.output.is_planar
        if is_planar or transform.load_callback or transform.store_callback:
            raise ArgumentError("callbacks and planar sides need device arrays; give a `queue`")
        self.baked = _native.HostPlan(transform, options)

    def call(self, direction: Direction, x: Array, out: Array | None, taps: Array | None) -> Array:
        sides = self.sides
        members = sides.input.members(*sides.input.planes(HOST, x))
        if taps is not None:
            sides.filter.members(*sides.filter.planes(HOST, taps))
        if out is not None:
            sides.output.check(sides.output.planes(HOST, out)[0], members)
        elif sides.in_place:
            out = sides.in_place_output(x, members)
        else:
            out = allocate(sides.output.form(members))
        self.baked.run(direction, x, out, taps, 1 if members is None else members)
        return out
