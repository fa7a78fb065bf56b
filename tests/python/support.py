"""The error bound, arrays in unusual memory, and the comparison with a mirrored module."""

import functools
import math
import os
import subprocess
import sys
import textwrap
import warnings

import numpy as np
import pytest
from hypothesis import strategies as st

import fftsmith

QUICK = fftsmith.Options(effort="quick")
DTYPES = ["f4", "f8", "c8", "c16", "f4", "f8", "c8", "c16", "f2", "?", "i1", "u2", "i8"]
NORMS = [None, "backward", "ortho", "forward"]


def is_rough(length):
    for prime in (2, 3, 5, 7, 11, 13):
        while length % prime == 0:
            length //= prime
    return length > 1


def bound(dtype, lengths, doubled=False):
    """That of docs/accuracy.md, for the relative L2 error."""
    factor = 2 if doubled or any(map(is_rough, lengths)) else 1
    size = max(math.prod(lengths), 16)
    return factor * 0.75 * float(np.finfo(dtype).eps) * math.sqrt(math.log2(size))


def l2(array):
    return float(np.sqrt(np.sum(np.abs(widened(array)) ** 2)))


def widened(array):
    array = np.asarray(array)
    return array.astype(np.clongdouble if array.dtype.kind == "c" else np.longdouble)


def assert_close(found, exact, lengths, doubled=False, times=1, size=None):
    """`times` counts the transforms that the errors add up from. `size` stands for exact's."""
    assert found.shape == np.shape(exact)
    allowed = times * bound(found.dtype, lengths, doubled) * (l2(exact) if size is None else size)
    assert l2(widened(found) - exact) <= allowed


def noise(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind in "biu":
        low, high = {"b": (0, 2), "u": (0, 100), "i": (-100, 100)}[dtype.kind]
        return np.asarray(rng.integers(low, high, shape)).astype(dtype)
    values = rng.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values).astype(dtype)


def _shifted(x, by):
    moved = np.ndarray(x.shape, x.dtype, np.empty(x.nbytes + by, np.uint8), by)
    moved[...] = x
    return moved


def _gapped(x):
    view = np.zeros([2 * n + 1 for n in x.shape], x.dtype)[(slice(1, None, 2),) * x.ndim]
    view[...] = x
    return view


def _field(x):
    records = np.zeros(x.shape, [("flag", "u1"), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


def _read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


# Each gives an array of the same shape, and but for "broadcast" of the same values.
MEMORIES = {
    "packed": np.copy,
    "broadcast": lambda x: np.broadcast_to(x[:1], x.shape),
    "reversed": lambda x: np.flip(np.flip(x).copy()),
    "fortran": np.asfortranarray,
    "rotated": lambda x: np.moveaxis(np.moveaxis(x, 0, -1).copy(), -1, 0),
    "big-endian": lambda x: x.astype(x.dtype.newbyteorder()),
    "read-only": _read_only,
    "odd scalar": lambda x: _shifted(x, x.real.itemsize),
    "odd byte": lambda x: _shifted(x, 1),
    "gapped": _gapped,
    "field": _field,
}

lengths = st.one_of(st.integers(1, 12), st.integers(1, 12), st.integers(0, 40))


@st.composite
def arrays(draw, dtypes=DTYPES, shapes=None, memories=tuple(MEMORIES)):
    shape = draw(st.lists(lengths, min_size=1, max_size=3) if shapes is None else shapes)
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    values = noise(rng, shape, draw(st.sampled_from(dtypes)))
    return MEMORIES[draw(st.sampled_from(memories))](values)


@st.composite
def arguments(draw, name, rank, odd_lengths=(-1,)):
    """Keywords for the transform of that name. A few of them are wrong."""
    rarely = st.integers(0, 19).map(lambda number: number == 19)
    axis = st.integers(-rank - 1, rank) if draw(rarely) else st.integers(-rank, rank - 1)
    given = {"norm": "unitary" if draw(rarely) else draw(st.sampled_from(NORMS))}
    if name[-1] not in "2n":
        return {**given, "n": draw(st.none() | lengths), "axis": draw(axis)}
    distinct = None if draw(st.integers(0, 4)) == 4 else lambda axis: axis % rank
    axes = draw(st.lists(axis, min_size=0 if draw(rarely) else 1, max_size=3, unique_by=distinct))
    if draw(st.booleans()):
        count = len(axes) + draw(rarely)
        length = st.one_of(lengths, lengths, st.sampled_from(odd_lengths))
        given["s"] = draw(st.lists(length, min_size=count, max_size=count))
    if draw(st.integers(0, 3)) < 3:
        given["axes"] = axes
    return given


def transformed_lengths(name, x, result, given):
    """Of the transform that gave the result."""
    if name[-1] not in "2n":
        axes, named = [given.get("axis", -1)], [given.get("n")]
    else:
        usual = 2 if name[-1] == "2" else len(given.get("s", x.shape))
        axes = given.get("axes", range(-usual, 0))
        named = given.get("s", [None] * len(axes))
    found = [
        n if n not in (None, -1, 0) else result.shape[a] for n, a in zip(named, axes, strict=False)
    ]
    if name.startswith(("rfft", "ihfft")) and named[-1] in (None, -1):
        found[-1] = x.shape[axes[-1]]
    return [max(n, 1) for n in found]


def assert_mirrors(theirs, ours, x, given, exact=None):
    """Ours has their result and its type, or their exception, and leaves the input alone."""
    before = np.array(x)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            # In the byte order of the host, since SciPy fails on big-endian halves.
            expected = theirs(before.astype(before.dtype.newbyteorder("=")), **given)
        except (ValueError, TypeError, IndexError, RuntimeError) as error:
            # With two wrong arguments, either may be the one that is named.
            is_unreal = isinstance(error, TypeError) and np.iscomplexobj(before)
            may_be_two = is_unreal or given.get("norm") not in NORMS
            with pytest.raises(Exception if may_be_two else type(error)):
                ours(x, **given)
            return
        found = ours(x, **given)
        precise = (exact or theirs)(widened(x), **given)
    np.testing.assert_array_equal(x, before)
    assert found.dtype == expected.dtype
    assert found.shape == expected.shape
    if found.size and found.dtype.kind in "fc":
        name = theirs.__name__
        along = transformed_lengths(name, before, found, given)
        assert_close(found, precise, along, doubled="dct" in name or "dst" in name)


@functools.cache
def queue():
    """On the device of the tests, as pyopencl's own loader lists it."""
    import pyopencl as cl

    name = fftsmith.default_device().name
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return cl.CommandQueue(cl.Context([next(it for it in devices if it.name.strip() == name)]))


def to_device(x, on=None):
    """The same view of a copy of the array's memory."""
    import pyopencl.array

    owner = x
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    memory = np.frombuffer(owner.tobytes(order="A") or b"0", np.uint8)
    whole = pyopencl.array.to_device(on or queue(), memory)
    offset = x.ctypes.data - owner.ctypes.data
    return pyopencl.array.Array(
        whole.queue, x.shape, x.dtype, data=whole.data, offset=offset, strides=x.strides
    )


def to_host(array):
    """Of any strides, unlike Array.get()."""
    import pyopencl as cl

    if not array.size:
        return np.empty(array.shape, array.dtype)
    memory = np.empty(array.base_data.size, np.uint8)
    cl.enqueue_copy(array.queue, memory, array.base_data, wait_for=array.events)
    return np.ndarray(array.shape, array.dtype, memory, array.offset, array.strides)


# A context's general kernel is built again once its last plan has ended, which takes 0.1 s.
_PLANS = []


class Place:
    """Where a test's plans and arrays are."""

    def __init__(self, on_queue):
        self.queue = queue() if on_queue else None
        self.put = to_device if on_queue else lambda x: x
        self.get = to_host if on_queue else lambda x: x

    def plan(self, *shape, **fields):
        plan = fftsmith.Plan(fftsmith.Transform(shape, **fields), QUICK, queue=self.queue)
        _PLANS.append(plan)
        return plan


def run_python(script, **variables):
    """The output of a script in a process of its own."""
    command = [sys.executable, "-c", textwrap.dedent(script)]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
