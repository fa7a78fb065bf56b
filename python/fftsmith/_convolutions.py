"""The convolutions behind `signal` and `torch_fft`, by SciPy's rules for shapes."""

import functools
from typing import Literal

from fftsmith import _native
from fftsmith._family import Array, Family
from fftsmith._layouts import DType, Form, Job, Shape, complex_of, precision_of, scalar_of
from fftsmith._transforms import MEMO_SIZE

Mode = Literal["full", "same", "valid"]


def check(one: Shape, other: Shape, mode: Mode) -> None:
    if len(one) != len(other):
        raise ValueError(f"the arrays have {len(one)} and {len(other)} axes; give both the same")
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"the mode is {mode!r}; choose from 'full', 'same' and 'valid'")


def check_nested(one: Shape, other: Shape, axes: Shape) -> None:
    if any(one[a] < other[a] for a in axes) and any(one[a] > other[a] for a in axes):
        raise ValueError(f"in the mode 'valid', one of {one} and {other} must hold the other")


def settle(
    x: Array, taps: Array, mode: Mode, named: Shape, correlates: bool = False
) -> tuple[Array, Shape]:
    """The filter and the axes for `compute`. `named` are distinct and not negative."""
    pairs = list(zip(x.shape, taps.shape, strict=True))
    # Against a length of 1, a convolution is a product.
    axes = tuple(sorted(a for a in named if x.shape[a] > 1 and taps.shape[a] > 1))
    for axis, (n, m) in enumerate(pairs):
        if axis not in axes and n != m and n != 1 and m != 1:
            raise ValueError(f"{x.shape} and {taps.shape} cannot be broadcast along axis {axis}")
    if mode == "valid":
        check_nested(x.shape, taps.shape, axes)
    if pairs and (correlates or mode == "same"):
        taps = taps[
            tuple(
                _facing_one(m, mode, correlates) if n == 1 and m > 1 else slice(None)
                for n, m in pairs
            )
        ]
    return taps, axes


def _facing_one(length: int, mode: Mode, correlates: bool) -> slice:
    """The filter's values that a signal of one value is multiplied by, in the result's order."""
    if mode != "same":
        return slice(None, None, -1)
    middle = length // 2 if correlates else (length - 1) // 2
    return slice(middle, middle + 1)


def compute(
    family: Family, x: Array, taps: Array, axes: Shape, mode: Mode, correlates: bool, result: DType
) -> Array:
    """In a new array, and in the precision of `result`. The other axes are broadcast."""
    if mode != "same" and not correlates and taps.size > x.size:
        x, taps = taps, x
    precision = precision_of(result)
    dtype = complex_of(precision) if result.kind == "c" else precision
    x, taps = (family.readable(array, dtype) for array in (x, taps))
    job, output = _job(Form.of(x), Form.of(taps), axes, mode, correlates, result)
    out = family.empty(x, *output)
    family.run(job, x, out, taps)
    return out


@functools.lru_cache(maxsize=MEMO_SIZE)
def _job(
    x: Form, taps: Form, axes: Shape, mode: Mode, correlates: bool, result: DType
) -> tuple[Job, Form]:
    rank = len(x.shape)
    # The library broadcasts the filter, and a stride of 0 does so for the signal.
    shape = tuple(m if n == 1 else n for n, m in zip(x.shape, taps.shape, strict=True))
    x = Form(shape, x.steps(), x.dtype)
    if not axes:
        x, taps = (Form((*f.shape, 1), (*f.strides, 0), f.dtype) for f in (x, taps))
    transform = _native.Transform(
        x.shape,
        axes=axes or (rank,),
        kind="complex" if result.kind == "c" else "real",
        precision=scalar_of(precision_of(result)),
        input=x.layout(),
        output=_native.Layout(type=scalar_of(result)),
        filter=_native.Filter(taps.shape, mode=mode, correlate=correlates, layout=taps.layout()),
    )
    output = Form.packed(_native.operands(transform).output.shape[:rank], result)
    return Job(transform, "forward", x.dtype.itemsize, result.itemsize), output
