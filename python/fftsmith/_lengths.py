"""SciPy's fast lengths. Programs size their arrays by them, so they are not the device's own."""

import functools
import operator
from typing import SupportsIndex

# Beyond this, no array can be had.
_LONGEST = 2**61


def next_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 11, or above 5 if `real`."""
    length = _checked(target)
    if length == 0:
        return 0
    # Each odd part gets the least power of two that reaches the target.
    odd_parts = _odd_parts((2 * length).bit_length(), bool(real))
    return min(odd << ((length - 1) // odd).bit_length() for odd in odd_parts)


def prev_fast_len(target: SupportsIndex, real: bool = False) -> int:
    """The greatest length up to `target` with no prime factor above 11, or above 5 if `real`."""
    length = _checked(target)
    odd_parts = (odd for odd in _odd_parts(length.bit_length(), bool(real)) if odd <= length)
    return max((odd << ((length // odd).bit_length() - 1) for odd in odd_parts), default=0)


def _checked(target: SupportsIndex) -> int:
    length = operator.index(target)
    if not 0 <= length <= _LONGEST:
        raise ValueError(f"the target is {length}; it must be from 0 to {_LONGEST}")
    return length


@functools.cache
def _odd_parts(bits: int, real: bool) -> list[int]:
    """The odd fast lengths of up to so many bits."""
    parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for part in parts:  # It grows meanwhile, which brings in the higher powers.
            if (part * prime).bit_length() <= bits:
                parts.append(part * prime)
    return parts
