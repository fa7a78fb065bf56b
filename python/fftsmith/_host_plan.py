"""The calls of a Plan for arrays in the host's memory."""

from fftsmith import _native
from fftsmith._arrays import family_of
from fftsmith._errors import ArgumentError
from fftsmith._family import Array
from fftsmith._host import HOST, OnHost
from fftsmith._layouts import BFLOAT16, Direction
from fftsmith._side import Sides


class HostPlan:
    def __init__(self, transform: _native.Transform, options: _native.HostOptions) -> None:
        self.sides = sides = Sides(transform)
        self._tensor_sides = Sides(transform, BFLOAT16)
        is_planar = sides.input.is_planar or sides.output.is_planar
        if is_planar or sides.has_callbacks:
            raise ArgumentError(
                "callbacks and planar sides need device arrays; give a `queue` or `cuda`"
            )
        self.baked = _native.HostPlan(transform, options)

    def call(self, direction: Direction, x: Array, out: Array | None, taps: Array | None) -> Array:
        found = family_of(x)
        # The sides refuse whatever is not of the family.
        family = found if isinstance(found, OnHost) else HOST
        sides = self.sides if family is HOST else self._tensor_sides
        (x,), (out,), members, result = sides.settle(family, x, out, family.allocate)
        if taps is not None:
            (taps,) = sides.filter.planes(family, taps)
            sides.filter.members(taps)
            taps = family.memory(taps)
        written = family.memory(out, is_written=True)
        self.baked.run(
            direction, family.memory(x), written, taps, 1 if members is None else members
        )
        return result
