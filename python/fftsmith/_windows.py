"""The library's windows."""

from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from fftsmith import _native
from fftsmith._family import Array

Kind = Literal[
    "rectangular", "hann", "hamming", "blackman", "blackman_harris", "flat_top", "bartlett"
]


def window(kind: Kind, length: int, periodic: bool = True, *, dtype: DTypeLike = float) -> Array:
    """A NumPy array of weights, for `Transform.windows` or `signal.stft`.

    A periodic window suits a spectrum. It is the symmetric one of length + 1 without its last
    weight.
    """
    if np.dtype(dtype).kind != "f":
        raise TypeError(f"a window's weights need a floating-point type, not {np.dtype(dtype)}")
    return np.array(_native.window(kind, length, bool(periodic)), dtype)
