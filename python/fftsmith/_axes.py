"""SciPy's rules for lists of axes and lengths, which `scipy_fft` and `signal` share."""

import numbers
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

from fftsmith._layouts import Shape

Indices = SupportsIndex | Iterable[SupportsIndex] | None


def integers(given: Indices, name: str) -> Shape | None:
    if given is None:
        return None
    listed: Any = (given,) if isinstance(given, numbers.Number) else given
    try:
        return tuple(map(operator.index, listed))
    except TypeError:
        raise ValueError(f"`{name}` takes an integer or several, not {given!r}") from None


def distinct_axes(axes: Shape, rank: int) -> Shape:
    """Counted from the front."""
    for axis in axes:
        if not -rank <= axis < rank:
            raise ValueError(f"there is no axis {axis} in an array of {rank} axes")
    counted = tuple(axis % rank for axis in axes)
    if len(set(counted)) < len(counted):
        raise ValueError(f"the axes {axes} name one twice")
    return counted
