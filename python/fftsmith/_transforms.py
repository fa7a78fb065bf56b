"""The transforms behind `numpy_fft`, `scipy_fft` and `torch_fft`, with arguments settled."""

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

from fftsmith import _native
from fftsmith._family import Array, Family
from fftsmith._layouts import (
    Direction,
    DType,
    Form,
    Job,
    Shape,
    Word,
    complex_of,
    packed_strides,
    scalar_of,
)

# Of the descriptions that are kept, so that a repeated call derives none. They hold no plan.
MEMO_SIZE = 512


class Operation(NamedTuple):
    kind: Word
    direction: Direction
    # The complex side is conjugated, and the norm is that of the other direction.
    is_hermitian: bool = False


FFT = Operation("complex", "forward")
IFFT = Operation("complex", "inverse")
RFFT = Operation("real_to_complex", "forward")
IRFFT = Operation("complex_to_real", "inverse")
HFFT = Operation("complex_to_real", "inverse", is_hermitian=True)
IHFFT = Operation("real_to_complex", "forward", is_hermitian=True)


# It is compared by identity, which is quick: each comes from a memo.
@dataclass(frozen=True, eq=False, slots=True)
class Request:
    operation: Operation
    axes: Shape
    # Of the transform, and of the part of the input that it reads.
    shape: Shape
    read_shape: Shape
    norm: Word
    scale: float
    precision: DType
    # What an input that has to be copied becomes, and whether it has to be, wherever it lies.
    input_dtype: DType
    needs_copy: bool
    output: Form
    is_empty: bool


def request(
    operation: Operation,
    source: tuple[Shape, DType],
    axes: Shape,
    lengths: Shape,
    norm: Word,
    precision: DType,
    *,
    result: DType | None = None,
    orthogonalize: bool | None = None,
) -> Request:
    """`axes` are distinct and not negative, and `lengths` at least 1.

    `result` is the output's type, where that is not the precision's.
    """
    source_shape, source_dtype = source
    kind = operation.kind
    shape, wanted, result_shape = shapes(operation, source_shape, axes, lengths)

    is_complex = source_dtype.kind == "c"
    is_trigonometric = kind.startswith(("dct", "dst"))
    takes_complex = is_complex if is_trigonometric else kind != "real_to_complex"
    gives_complex = is_complex if is_trigonometric else kind != "complex_to_real"
    if result is None:
        result = complex_of(precision) if gives_complex else precision
    norm, scale = _scaling(operation, lengths, norm, orthogonalize)
    return Request(
        operation,
        axes,
        shape,
        tuple(map(min, source_shape, wanted)),
        norm,
        scale,
        precision,
        input_dtype=complex_of(precision) if takes_complex else precision,
        needs_copy=takes_complex and (not is_complex or operation.is_hermitian),
        output=Form.packed(result_shape, result),
        is_empty=0 in source_shape,
    )


def shapes(
    operation: Operation, source: Shape, axes: Shape, lengths: Shape
) -> tuple[Shape, Shape, Shape]:
    """Of the transform, of its input once that is padded or cropped, and of its output."""
    along = dict(zip(axes, lengths, strict=True))
    shape = tuple(along.get(axis, n) for axis, n in enumerate(source))
    half = tuple(n // 2 + 1 if axis == axes[-1] else n for axis, n in enumerate(shape))
    return (
        shape,
        half if operation.kind == "complex_to_real" else shape,
        half if operation.kind == "real_to_complex" else shape,
    )


def _scaling(
    operation: Operation, lengths: Shape, norm: Word, orthogonalize: bool | None
) -> tuple[str, float]:
    """The library's norm, and a factor on top of that."""
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"the norm is {norm!r}; choose from 'backward', 'ortho' and 'forward'")
    norm = norm or "backward"
    if operation.is_hermitian and norm != "ortho":
        norm = "forward" if norm == "backward" else "backward"
    if orthogonalize is None or orthogonalize == (norm == "ortho"):
        return norm, 1
    # The library's `ortho` is both the edge weights and the factor, so one of them is taken back.
    extra = {"dct1": -1, "dst1": 1}.get(operation.kind, 0)
    root = math.sqrt(math.prod(2 * (n + extra) for n in lengths))
    if not orthogonalize:
        return "none", 1 / (root or 1)
    is_scaled = (norm == "forward") == (operation.direction == "forward")
    return "ortho", 1 / (root or 1) if is_scaled else root


@functools.lru_cache(maxsize=MEMO_SIZE)
def _job(
    wanted: Request, shape: Shape, strides: Shape, dtype: DType, out_strides: Shape, in_place: bool
) -> Job | None:
    """None if kernels cannot address one of the sides."""
    source = Form(shape, strides, dtype)
    target = wanted.output._replace(strides=out_strides)
    if not (source.is_addressable() and target.is_addressable()):
        return None
    kind, direction, _ = wanted.operation
    lengths = wanted.shape
    if dtype.kind == "c" and kind.startswith(("dct", "dst")):
        source, target, lengths = source.parts(), target.parts(), (*lengths, 2)
    transform = _native.Transform(
        lengths,
        axes=wanted.axes,
        kind=kind,
        precision=scalar_of(wanted.precision),
        placement="in_place" if in_place else "out_of_place",
        norm=wanted.norm,
        forward_scale=wanted.scale,
        inverse_scale=wanted.scale,
        input=source.layout(source.shape),
        output=target.layout(),
    )
    return Job(transform, direction, source.dtype.itemsize, target.dtype.itemsize)


def direct_job(wanted: Request, x: Form) -> Job | None:
    """What `compute` runs for an aligned array, if that is all that it does."""
    if wanted.is_empty or wanted.needs_copy or wanted.operation.is_hermitian:
        return None
    return _job(wanted, *x, wanted.output.strides, False)


def _fits_in_place(wanted: Request, x: Array) -> bool:
    return bool(x.shape == wanted.output.shape and x.dtype == wanted.output.dtype)


def compute(
    family: Family, wanted: Request, x: Array, may_overwrite: bool = False, fortran: bool = False
) -> Array:
    """The result in a new array, of Fortran's order if asked, or else in `x` if that is allowed."""
    shape, strides, dtype = wanted.output
    if wanted.is_empty:
        if 0 not in shape:
            # Padding alone needs no plan, but the library may still refuse its lengths.
            kind = wanted.operation.kind
            _native.operands(_native.Transform(wanted.shape, axes=wanted.axes, kind=kind))
        return family.zeros(x, shape, dtype)
    if fortran:
        strides = packed_strides(shape[::-1], dtype.itemsize)[::-1]
    job = None
    if not wanted.needs_copy and family.is_aligned(x):
        if may_overwrite:
            may_overwrite = family.is_writable(x)
        job = _job(wanted, x.shape, x.strides, x.dtype, strides, False)
    if job is None:
        x = _readable(family, wanted, x)
        may_overwrite = True
    in_place = may_overwrite and x.strides == strides and _fits_in_place(wanted, x)
    if job is None or in_place:
        job = _job(wanted, x.shape, x.strides, x.dtype, strides, in_place)
        assert job is not None
    out = x if in_place else family.empty(x, shape, strides, dtype)
    _run(family, wanted, job, x, out)
    return out


def compute_into(family: Family, wanted: Request, x: Array, out: Array) -> None:
    """Writes straight to `out` where the library can, and otherwise copies the result there."""
    shape, _, dtype = wanted.output
    if out.shape == shape and out.dtype == dtype and not wanted.is_empty and family.is_aligned(out):
        is_ready = not wanted.needs_copy and family.is_aligned(x)
        read = x if is_ready else _readable(family, wanted, x)
        in_place = family.may_overlap(read, out)
        if not in_place or (Form.of(read) == Form.of(out) and family.begin_together(read, out)):
            job = _job(wanted, read.shape, read.strides, read.dtype, out.strides, in_place)
            if job is not None:
                _run(family, wanted, job, read, out)
                return
    family.assign(out, compute(family, wanted, x))


def _readable(family: Family, wanted: Request, x: Array) -> Array:
    """A packed copy of what the transform reads, as it is to read it."""
    if x.shape != wanted.read_shape:
        x = x[tuple(map(slice, wanted.read_shape))]
    copy = family.converted(x, wanted.input_dtype)
    if wanted.operation is HFFT:
        family.conjugate(copy)
    return copy


def _run(family: Family, wanted: Request, job: Job, x: Array, out: Array) -> None:
    family.run(job, x, out)
    if wanted.operation is IHFFT:
        family.conjugate(out)
