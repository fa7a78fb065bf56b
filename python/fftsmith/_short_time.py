"""The short-time transform and its inverse, on arrays of any family.

A spectrum has the shape (..., bins, frames), where the library's has (..., frames, bins).
"""

import functools

import numpy as np

from fftsmith import _native
from fftsmith._arrays import adopt
from fftsmith._family import Array, Family
from fftsmith._framing import COPIED_PADDINGS, Call, Framing
from fftsmith._layouts import DType, Form, Job, Shape, complex_of, precision_of, promoted, scalar_of

# Each description holds its window, and one that is being learnt is new at every call.
_MEMO_SIZE = 64
# A window as a key of the memos, which is quick to make and notices a change in place.
_Weights = tuple[bytes, DType]


class ArrayCall(Call):
    def __init__(self, values: Array, window: Array | None) -> None:
        self._family, self._x = adopt(values)
        self.shape, self.kind = self._x.shape, self._x.dtype.kind
        self._window = None
        if window is not None:
            family, adopted = adopt(window)
            self._window = family.fetch(adopted)
            self.window_shape, self.window_kind = self._window.shape, self._window.dtype.kind

    def analyze(self, framing: Framing, window_length: int, as_pairs: bool) -> Array:
        x = self._x
        if framing.center in COPIED_PADDINGS:
            x, framing = _padded(self._family, x, framing), framing._replace(center="none")
        operands = self._operands(window_length)
        return self._family.release(analyze(self._family, x, *operands, framing, as_pairs))

    def synthesize(self, framing: Framing, window_length: int, samples: int) -> Array:
        operands = self._operands(window_length)
        return self._family.release(synthesize(self._family, self._x, *operands, framing, samples))

    def _operands(self, window_length: int) -> tuple[Array, DType]:
        """The window, and the precision."""
        dtype = self._x.dtype
        if self._window is None:
            return np.ones(window_length), precision_of(dtype)
        if self.window_kind == "f":
            dtype = promoted(dtype, self._window.dtype)
        return self._window, precision_of(dtype)


def analyze(
    family: Family,
    x: Array,
    window: Array,
    precision: DType,
    framing: Framing,
    as_pairs: bool = False,
) -> Array:
    """`window` is NumPy's. `as_pairs` gives the complex values as reals, along a further axis."""
    x = family.readable(x, precision if framing.onesided else complex_of(precision))
    frames = framing.frames(x.shape[-1])
    packed = Form.packed((*x.shape[:-1], frames, framing.bins()), complex_of(precision))
    spectrum = _transposed(packed)
    out = family.empty(x, *(spectrum.parts() if as_pairs else spectrum))
    if x.size:
        weights = window.tobytes(), window.dtype
        family.run(_forward_job(Form.of(x), weights, precision, framing), x, out)
    return out


def synthesize(
    family: Family,
    spectrum: Array,
    window: Array,
    precision: DType,
    framing: Framing,
    samples: int,
    normalizes: bool = True,
) -> Array:
    """Bins beyond those of the framing are not read."""
    spectrum = family.readable(spectrum, complex_of(precision))
    dtype = precision if framing.onesided else complex_of(precision)
    out = family.empty(spectrum, *Form.packed((*spectrum.shape[:-2], samples), dtype))
    if out.size:
        weights = window.tobytes(), window.dtype
        job = _inverse_job(Form.of(spectrum), weights, dtype, framing, samples, normalizes)
        family.run(job, spectrum, out)
    return out


@functools.lru_cache(maxsize=_MEMO_SIZE)
def _forward_job(x: Form, weights: _Weights, precision: DType, framing: Framing) -> Job:
    transform = _native.Transform(
        x.shape,
        axes=[len(x.shape) - 1],
        kind="real_to_complex" if framing.onesided else "complex",
        precision=scalar_of(precision),
        norm=framing.norm,
        input=x.layout(),
        windows=[_centred(weights, framing.length)],
        stft=_native.Stft(framing.length, hop=framing.hop, center=framing.center),
    )
    return Job(transform, "forward", x.dtype.itemsize, 2 * precision.itemsize)


@functools.lru_cache(maxsize=_MEMO_SIZE)
def _inverse_job(
    spectrum: Form, weights: _Weights, dtype: DType, framing: Framing, samples: int, normalize: bool
) -> Job:
    *channels, _, frames = spectrum.shape
    source = _transposed(spectrum)
    transform = _native.Transform(
        (*channels, samples),
        axes=[len(channels)],
        kind="complex_to_real" if framing.onesided else "complex",
        precision=scalar_of(dtype),
        norm=framing.norm,
        input=source.layout(source.shape),
        windows=[_centred(weights, framing.length)],
        stft=_native.Stft(
            framing.length,
            hop=framing.hop,
            center=framing.center,
            inverse=True,
            frames=frames,
            normalize=normalize,
        ),
    )
    return Job(transform, "inverse", spectrum.dtype.itemsize, dtype.itemsize)


def _centred(weights: _Weights, length: int) -> Array | None:
    """In a frame of that length. None spares the kernels a product with ones."""
    window = np.frombuffer(*weights)
    spare = length - window.size
    window = np.pad(window, (spare // 2, spare - spare // 2))
    return None if np.all(window == 1) else window


def _transposed(form: Form) -> Form:
    def swapped(numbers: Shape) -> Shape:
        return (*numbers[:-2], numbers[-1], numbers[-2])

    return Form(swapped(form.shape), swapped(form.strides), form.dtype)


def _padded(family: Family, x: Array, framing: Framing) -> Array:
    *channels, samples = x.shape
    lead = framing.lead()
    out = family.empty(x, *Form.packed((*channels, samples + 2 * lead), x.dtype))
    ends = lead if framing.center == "circular" else 1
    first, last = slice(ends), slice(samples - ends, samples)
    before, after = (last, first) if framing.center == "circular" else (first, last)
    if x.size:
        family.assign(out[..., lead : lead + samples], x)
    if x.size and lead:
        family.spread(out[..., :lead], x[..., before])
        family.spread(out[..., lead + samples :], x[..., after])
    return out
