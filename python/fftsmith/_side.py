"""The arrays that a plan's input, output and filter may be."""

import functools
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fftsmith import _native
from fftsmith._arrays import family_of
from fftsmith._errors import ArgumentError
from fftsmith._family import Array, Event, Family
from fftsmith._host import HOST
from fftsmith._layouts import DType, Form, Shape, complex_of

_UINT16 = np.dtype(np.uint16)


class Side:
    def __init__(
        self, name: str, operand: _native.Operand, batch: int | None, bfloat16: DType
    ) -> None:
        """A filter has no `batch`."""
        self.name = name
        self.unit = operand.element_bytes
        self.is_planar = operand.planar
        self._batch = batch
        self._batch_stride = operand.batch_stride * self.unit
        scalar = bfloat16 if operand.type == "bfloat16" else np.dtype(operand.type)
        member = Form(operand.shape, tuple(s * self.unit for s in operand.strides), scalar)
        if operand.complex and not operand.planar:
            if operand.type in ("float32", "float64"):
                member = member._replace(dtype=complex_of(scalar))
            else:
                member = Form((*member.shape, 2), (*member.strides, scalar.itemsize), scalar)
        self._member = member

    def form(self, members: int | None) -> Form:
        """Of an array with an axis for so many members of the batch, or of one member alone."""
        if members is None:
            return self._member
        shape, strides, dtype = self._member
        return Form((members, *shape), (self._batch_stride, *strides), dtype)

    def planes(self, family: Family, given: Array, is_written: bool = False) -> tuple[Array, ...]:
        if self.is_planar and not (isinstance(given, tuple | list) and len(given) == 2):
            raise TypeError(f"the {self.name} is planar, so it is a pair of real arrays")
        planes = tuple(given) if self.is_planar else (given,)
        for plane in planes:
            if family_of(plane) is not family or (family is HOST and not hasattr(plane, "strides")):
                raise TypeError(
                    f"the {self.name} is a {type(plane).__name__}; a plan with a `queue` takes "
                    "pyopencl's arrays, and any other NumPy's, or those of one library on one "
                    "device"
                )
        return tuple([family.adopt(plane, is_written) for plane in planes])

    def members(self, array: Array) -> int | None:
        """What `form` takes for this array. Raises if the plan is not for it."""
        return _members(self, array.shape, array.strides, array.dtype)

    def check(self, array: Array, members: int | None) -> None:
        if self.members(array) != members:
            raise ArgumentError(
                f"the {self.name} has the shape {array.shape}, but this call needs "
                f"{self.form(members).shape}"
            )


@functools.lru_cache(maxsize=256)
def _members(side: Side, shape: Shape, strides: Shape, dtype: DType) -> int | None:
    batch, member = side._batch, side.form(None)
    members = shape[0] if batch is not None and len(shape) > len(member.shape) else None
    wanted = side.form(members)
    if shape != wanted.shape or (members or 0) > (batch or 0):
        batches = "" if batch in (None, 1) else f", or up to {batch} of those along a first axis"
        raise ArgumentError(
            f"the {side.name} has the shape {shape}, but the plan is for {member.shape}{batches}"
        )
    if dtype != wanted.dtype:
        raise ArgumentError(f"the {side.name} holds {dtype}, but the plan is for {wanted.dtype}")
    if members != 0 and Form(shape, strides, dtype).steps() != wanted.steps():
        raise ArgumentError(
            f"the {side.name} has the strides {strides} in bytes, but the plan is for "
            f"{wanted.strides}; give an array like that, or give the plan a Layout with this one's "
            f"strides in elements of {side.unit} bytes"
        )
    return members


def first_plane(given: Array) -> Array:
    return given[0] if isinstance(given, tuple | list) and given else given


def named(
    arguments: Mapping[str, Array], address_of: Callable[[str, Array], int]
) -> list[tuple[str, int | None, float]]:
    """Callbacks' arguments as the native module takes them."""

    def one(name: str, value: Array) -> tuple[str, int | None, float]:
        if isinstance(value, numbers.Integral):
            return name, None, int(value)
        if isinstance(value, numbers.Real):
            return name, None, float(value)
        return name, address_of(name, value), 0

    return [one(*argument) for argument in arguments.items()]


class Extras(NamedTuple):
    """What a call on a device may have besides its sides."""

    wait_for: Sequence[Event]
    scratch: Array | None
    load_data: Array | None
    store_data: Array | None
    arguments: Mapping[str, Array]


class Call(NamedTuple):
    """The planes of a call's sides, as their family adopted them."""

    read: tuple[Array, ...]
    written: tuple[Array, ...]
    # As `Side.form` takes them.
    members: int | None
    # What the caller gets.
    result: Array


class Sides:
    def __init__(self, transform: _native.Transform, bfloat16: DType = _UINT16) -> None:
        """`bfloat16` is the type of the arrays that hold that."""
        operands = _native.operands(transform)
        self.input = Side("input", operands.input, transform.batch, bfloat16)
        self.output = Side("output", operands.output, transform.batch, bfloat16)
        self._filter = (
            None if operands.filter is None else Side("filter", operands.filter, None, bfloat16)
        )
        self.directions = operands.directions
        self.in_place = transform.placement == "in_place"
        self.loads = transform.load_callback is not None
        self.stores = transform.store_callback is not None
        places = transform.on_load, transform.on_store, transform.on_spectrum
        self.has_callbacks = self.loads or self.stores or any(places)
        self._batch = transform.batch

    @property
    def filter(self) -> Side:
        if self._filter is None:
            raise ArgumentError("the transform has no filter; call forward() or inverse()")
        return self._filter

    def check_no_filter(self) -> None:
        if self._filter is not None:
            raise ArgumentError("the transform has a filter; call convolve()")

    def settle(
        self, family: Family, x: Array, out: Array | None, allocate: Callable[[Array, Form], Array]
    ) -> Call:
        """Checks a call's arrays. Without `out`, it allocates one like the input."""
        read = self.input.planes(family, x, is_written=self.in_place)
        written = None if out is None else self.output.planes(family, out, is_written=True)
        # What lies behind a callback is the callback's affair.
        if not self.loads:
            members = self.input.members(read[0])
        elif written and not self.stores:
            members = self.output.members(written[0])
        else:
            members = self._batch if self._batch > 1 else None
        for plane in () if self.loads else read[1:]:
            self.input.check(plane, members)
        if written is not None:
            for plane in () if self.stores else written:
                self.output.check(plane, members)
            return Call(read, written, members, out)
        if self.in_place:
            self._check_one_form(members)
            return Call(read, read, members, x)
        form = self.output.form(members)
        if not self.output.is_planar:
            plane = allocate(read[0], form)
            return Call(read, (plane,), members, family.release(plane))
        written = allocate(read[0], form), allocate(read[0], form)
        return Call(read, written, members, tuple(map(family.release, written)))

    def _check_one_form(self, members: int | None) -> None:
        if self.input.form(members) != self.output.form(members):
            shape, strides, dtype = self.output.form(members)
            raise ArgumentError(
                f"this transform in place needs `out`: the input's memory as {dtype}, with the "
                f"shape {shape} and the strides {strides}"
            )
