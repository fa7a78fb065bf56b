"""torch's rules for the arguments of `stft` and `istft`, in terms that its compiler can trace."""

import operator
from abc import ABC, abstractmethod
from typing import NamedTuple

from fftsmith._errors import ArgumentError, UnsupportedError
from fftsmith._family import Array
from fftsmith._layouts import Shape, Word

# The library lacks these, so they cost a padded copy of the signal.
COPIED_PADDINGS = ("replicate", "circular")


class Framing(NamedTuple):
    length: int
    hop: int
    # The library's Center, or one of COPIED_PADDINGS.
    center: Word
    # The signal is real, and the transform has half of each spectrum.
    onesided: bool
    norm: Word

    def lead(self) -> int:
        """The samples of the first frame that lie before the signal."""
        return 0 if self.center == "none" else self.length // 2

    def bins(self) -> int:
        return self.length // 2 + 1 if self.onesided else self.length

    def frames(self, samples: int) -> int:
        return 1 + (samples + 2 * self.lead() - self.length) // self.hop

    def span(self, frames: int) -> int:
        return self.length + self.hop * (frames - 1)


class Call(ABC):
    """The input and the window of one call. A kind is NumPy's letter for a type."""

    shape: Shape
    kind: str
    window_shape: Shape | None = None
    window_kind: str = "f"

    @abstractmethod
    def analyze(self, framing: Framing, window_length: int, as_pairs: bool) -> Array: ...

    @abstractmethod
    def synthesize(self, framing: Framing, window_length: int, samples: int) -> Array: ...

    def stft(
        self,
        lengths: tuple[int, int | None, int | None],
        pad_mode: str | None,
        normalized: bool,
        onesided: bool | None,
        return_complex: bool | None,
    ) -> Array:
        """`pad_mode` is None without centring."""
        length, hop, window_length = self._settled(*lengths)
        if self.kind not in "fc":
            raise ArgumentError("stft takes floating-point or complex values; convert the input")
        if len(self.shape) == 0 or self.shape[-1] == 0:
            raise ArgumentError("stft needs an input with samples along its last axis")
        is_real = self.kind == "f"
        if is_real and return_complex is None:
            raise ArgumentError("as in torch, a real input needs `return_complex`; give True")
        if onesided and not is_real:
            raise ArgumentError("the spectra of a complex input cannot be onesided")
        halves = is_real and (onesided is None or bool(onesided))
        center = _center(pad_mode, self.shape[-1], length)
        framing = Framing(length, hop, center, halves, "ortho" if normalized else "backward")
        if framing.frames(self.shape[-1]) < 1:
            raise ArgumentError(f"{self.shape[-1]} samples do not fill a frame of n_fft={length}")
        as_pairs = return_complex is not None and not return_complex
        return self.analyze(framing, window_length, as_pairs)

    def istft(
        self,
        lengths: tuple[int, int | None, int | None],
        center: bool,
        normalized: bool,
        onesided: bool | None,
        samples: int | None,
        return_complex: bool,
    ) -> Array:
        length, hop, window_length = self._settled(*lengths)
        if hop > window_length:
            raise ArgumentError(
                f"hop_length={hop} cannot be inverted: it leaves gaps between windows of "
                f"win_length={window_length}"
            )
        if self.kind != "c":
            raise ArgumentError("istft takes complex values, as from stft with return_complex=True")
        if len(self.shape) < 2 or 0 in self.shape:
            raise ArgumentError(f"istft needs bins and frames, but the input is {self.shape}")
        bins, frames = self.shape[-2:]
        if onesided is None:
            onesided = bins != length
        wanted = length // 2 + 1 if onesided else length
        if bins != wanted:
            raise ArgumentError(
                f"the input has {bins} bins, but n_fft={length} with onesided={onesided} "
                f"has {wanted}"
            )
        if onesided and return_complex:
            raise ArgumentError("onesided spectra are a real signal's; leave out `return_complex`")
        norm = "ortho" if normalized else "backward"
        framing = Framing(length, hop, "zeros" if center else "none", not return_complex, norm)
        if samples is None:
            samples = framing.span(frames) - 2 * framing.lead()
        return self.synthesize(framing, window_length, _count(samples, "the signal's length"))

    def _settled(
        self, n_fft: int, hop_length: int | None, win_length: int | None
    ) -> tuple[int, int, int]:
        length = _count(n_fft, "n_fft")
        hop = _count(length // 4 if hop_length is None else hop_length, "hop_length")
        window_length = length if win_length is None else _count(win_length, "win_length")
        if window_length > length:
            raise ArgumentError(f"win_length={window_length} is more than n_fft={length}")
        if self.window_shape is not None and self.window_shape != (window_length,):
            raise ArgumentError(
                f"the window has the shape {self.window_shape}, but win_length is {window_length}"
            )
        check_real(self.window_kind)
        return length, hop, window_length


def check_real(window_kind: str) -> None:
    if window_kind == "c":
        raise UnsupportedError("the window is complex, and fftsmith's windows are real")
    if window_kind not in "biuf":
        raise TypeError("the window must be an array of numbers")


def _count(given: int, name: str) -> int:
    # operator.index() would tie a compiled graph to one value.
    count = given if isinstance(given, int) else operator.index(given)
    if count < 1:
        raise ArgumentError(f"{name} is {count}; the least is 1")
    return count


def _center(pad_mode: str | None, samples: int, length: int) -> str:
    if pad_mode is None:
        return "none"
    if pad_mode == "constant":
        return "zeros"
    if pad_mode != "reflect" and pad_mode not in COPIED_PADDINGS:
        raise UnsupportedError(
            f"the pad_mode is {pad_mode!r}; choose from 'reflect', 'constant', 'replicate' and "
            "'circular'"
        )
    least = length // 2 + (1 if pad_mode == "reflect" else 0)
    if pad_mode != "replicate" and samples < least:
        raise ArgumentError(
            f"pad_mode={pad_mode!r} needs {least} samples for n_fft={length}, but the input has "
            f"{samples}"
        )
    return pad_mode
