"""Transforms of an array that is spread over the ranks of an mpi4py communicator.

Making a plan and calling it are collective: if one rank fails, all raise the same error.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np

from fftsmith import _native
from fftsmith._cuda import OnCuda
from fftsmith._cuda_plan import cuda_family_of
from fftsmith._defaults import DeviceChoice, choice_text
from fftsmith._errors import ArgumentError, from_library
from fftsmith._family import Array
from fftsmith._host import HOST, Host
from fftsmith._layouts import BFLOAT16, Direction, DType, Form, Shape
from fftsmith._native import HostOptions, Options, Transform
from fftsmith._side import Side, Sides

_REMEDY = (
    "install an MPI with its headers, and run in fftsmith's source: "
    "pip install mpi4py . --config-settings=cmake.define.FFTSMITH_BUILD_MPI=ON"
)
try:
    import fftsmith._mpi as _mpi
except ImportError as missing:
    raise ImportError(f"this fftsmith has no MPI ({missing}); {_REMEDY}") from None

from mpi4py import MPI  # noqa: E402  (It starts MPI.)

if (MPI.get_vendor()[0] == "Open MPI") != _mpi.is_open_mpi:
    raise ImportError(f"mpi4py uses {MPI.get_vendor()[0]}, and fftsmith another MPI; {_REMEDY}")

__all__ = ["Box", "Plan", "pencil", "slab"]

# A rank's part of an array, as an index: a slice for each axis.
Box = tuple[slice, ...]
Wire = Literal["float16", "bfloat16", "float32", "float64"]
_Result = TypeVar("_Result")
_OPTIONS = Options()


def _slices(origin: Shape, shape: Shape) -> Box:
    return tuple(slice(start, start + n) for start, n in zip(origin, shape, strict=True))


def slab(comm: MPI.Intracomm, shape: Sequence[int], cut_axis: int = 0) -> Box:
    """This rank's share of an array that is cut along one axis."""
    return _slices(*_mpi.slab(comm.py2f(), shape, _from_front(cut_axis, shape)))


def pencil(comm: MPI.Intracomm, shape: Sequence[int], whole_axis: int) -> Box:
    """The same, cut along the first two axes other than `whole_axis`."""
    return _slices(*_mpi.pencil(comm.py2f(), shape, _from_front(whole_axis, shape)))


def _from_front(axis: int, shape: Sequence[int]) -> int:
    if not -len(shape) <= axis < len(shape):
        raise ArgumentError(f"there is no axis {axis} in a shape of {len(shape)} axes")
    return axis % len(shape)


def _together(comm: MPI.Intracomm, check: Callable[[], _Result]) -> _Result:
    """The result of `check`, unless that raises on any rank."""
    cause = None
    try:
        result = check()
    except Exception as error:
        cause = f"on rank {comm.rank}, {error}"
    first = comm.allreduce(comm.size if cause is None else comm.rank, MPI.MIN)
    if first < comm.size:
        raise from_library(comm.bcast(cause, first).encode(), "invalid_argument", 0)
    return result


def _bounds(name: str, box: Box, shape: Shape) -> tuple[Shape, Shape]:
    if len(box) != len(shape) or not all(isinstance(part, slice) for part in box):
        raise ValueError(f"the {name} box needs a slice for each of {len(shape)} axes")
    parts = [range(length)[part] for length, part in zip(shape, box, strict=True)]
    if any(part.step != 1 for part in parts):
        raise ValueError(f"the slices of the {name} box take no step")
    return tuple(part.start for part in parts), tuple(map(len, parts))


def _local_form(side: Side, lengths: Shape, batch: int) -> Form:
    whole = side.form(None)
    members = () if batch == 1 else (batch,)
    return Form.packed((*members, *lengths, *whole.shape[len(lengths) :]), whole.dtype)


def _check_form(name: str, array: Array, form: Form) -> None:
    if (array.shape, array.dtype) != (form.shape, form.dtype):
        raise ValueError(
            f"the {name} is {array.dtype} of {array.shape}, but its box needs "
            f"{form.dtype} of {form.shape}"
        )


class _Bytes(NamedTuple):
    """An array as the native module takes it."""

    owner: Array
    span: tuple[int, int]


def _host_bytes(name: str, array: Array, form: Form, is_written: bool) -> _Bytes:
    if not isinstance(array, np.ndarray):
        raise TypeError(
            f"the {name} is a {type(array).__name__}; a plan without `cuda` takes NumPy's arrays"
        )
    _check_form(name, array, form)
    if is_written and not (array.flags.c_contiguous and array.flags.writeable):
        raise ValueError(f"the {name} is written, so it must be writable and C-contiguous")
    packed = np.ascontiguousarray(array)
    return _Bytes(packed, (packed.ctypes.data, packed.nbytes))


def _cuda_bytes(name: str, array: Array, form: Form, is_written: bool) -> _Bytes:
    family = cuda_family_of(array, name)
    array = family.adopt(array, is_written)
    _check_form(name, array, form)
    if not array.size:
        return _Bytes(array, (0, 0))
    if Form.of(array).steps() != form.steps():
        raise ValueError(f"the {name} must be C-contiguous")
    return _Bytes(array, (family.address(array, is_written), array.size * form.dtype.itemsize))


class Plan:
    """A Transform for NumPy arrays that hold each rank's box of the input and of the output.

    The boxes of all ranks must tile the two. With a batch above 1, an array has a first axis for
    that. `wire` is a narrower type for the exchanges between stages. The ranks of a node share out
    the devices like the one that `device` names.

    With `cuda`, a device's number, this rank's arrays are torch's, CuPy's or JAX's on that device.
    A call then follows the work on the current stream, and returns once the output is complete.
    """

    def __init__(
        self,
        comm: MPI.Intracomm,
        transform: Transform,
        input_box: Box,
        output_box: Box,
        options: Options = _OPTIONS,
        *,
        wire: Wire | None = None,
        device: DeviceChoice | None = None,
        max_device_bytes: int | None = None,
        cuda: int | None = None,
    ) -> None:
        def settle() -> tuple[tuple[Shape, Shape], tuple[Shape, Shape], HostOptions]:
            if wire is not None and wire not in get_args(Wire):
                raise ValueError(f"`wire` is {wire!r}; choose from {get_args(Wire)}")
            arrays = _native.operands(transform)
            choice = "" if cuda is not None and device is None else choice_text(device)
            return (
                _bounds("input", input_box, arrays.input.shape),
                _bounds("output", output_box, arrays.output.shape),
                HostOptions(choice, max_device_bytes=max_device_bytes, bake=options),
            )

        read, written, host = _together(comm, settle)
        self._plan = _mpi.Plan(comm.py2f(), transform, read, written, host, wire, cuda)
        self._comm = comm
        self._cuda = cuda
        self._in_place = transform.placement == "in_place"
        self._writes_input = self._in_place or transform.may_overwrite_input
        # Of the input and the output, by the type in which a library's arrays hold bfloat16.
        self._forms: dict[DType, tuple[Form, Form]] = {}
        for bfloat16 in (OnCuda.bfloat16, BFLOAT16):
            sides = Sides(transform, bfloat16)
            self._forms[bfloat16] = (
                _local_form(sides.input, read[1], transform.batch),
                _local_form(sides.output, written[1], transform.batch),
            )

    def forward(self, x: Array, out: Array | None = None) -> Array:
        """Returns `out`, which by default is a new array, or in place is `x`."""
        return self._call("forward", x, out)

    def inverse(self, x: Array, out: Array | None = None) -> Array:
        """As `forward`, in the other direction and between the same boxes."""
        return self._call("inverse", x, out)

    def describe(self) -> str:
        """The stages and exchanges, in words."""
        return self._plan.describe()

    @property
    def work_bytes(self) -> int:
        """The memory that the plan holds on this rank."""
        return self._plan.work_bytes

    def _call(self, direction: Direction, x: Array, out: Array | None) -> Array:
        def settle() -> tuple[Array, _Bytes, _Bytes, int]:
            family: OnCuda | Host = HOST
            bytes_of, bfloat16, stream = _host_bytes, OnCuda.bfloat16, 0
            if self._cuda is not None:
                family = cuda_family_of(x)
                bytes_of, bfloat16 = _cuda_bytes, family.bfloat16
                stream = family.stream(self._cuda)
            input_form, output_form = self._forms[bfloat16]
            read = bytes_of("input", x, input_form, self._writes_input)
            result = out
            if result is None and self._in_place:
                result = x
            elif result is None:
                result = family.release(family.allocate(read.owner, output_form))
            return result, read, bytes_of("output", result, output_form, True), stream

        result, read, written, stream = _together(self._comm, settle)
        self._plan.run(direction, read.span, written.span, stream)
        return result
