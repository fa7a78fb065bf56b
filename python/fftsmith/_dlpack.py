"""The CUDA arrays of any other library that has DLPack and the array API, such as JAX."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fftsmith import _native
from fftsmith._converting import Converting
from fftsmith._cuda import OnCuda
from fftsmith._errors import UnsupportedError
from fftsmith._family import Array
from fftsmith._layouts import BFLOAT16, DType, Form, Shape

_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_BFLOAT = 4
# DLPack tells of no current stream. An array's library makes this one wait for its work.
_LEGACY_STREAM = 1


@dataclass(slots=True)
class View:
    """A part of an array, in NumPy's words."""

    owner: Array
    address: int
    shape: Shape
    strides: Shape
    dtype: DType
    # The owner's axis for each of these, if they are in another order.
    axes: Shape | None = None

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __getitem__(self, index: tuple[slice, ...]) -> "View":
        # NumPy does the arithmetic, and reads nothing.
        whole = np.lib.stride_tricks.as_strided(np.empty(1, np.uint8), self.shape, self.strides)
        part = whole[index]
        address = self.address + part.ctypes.data - whole.ctypes.data
        return replace(self, address=address, shape=part.shape, strides=part.strides)


class DLPack(Converting, OnCuda):
    bfloat16 = BFLOAT16

    def adopt(self, values: Array, is_written: bool = False) -> Array:
        name = type(values).__name__
        if not hasattr(values, "__array_namespace__"):
            raise UnsupportedError(
                f"a {name} has no __array_namespace__ to make the result with; view it by "
                "cupy.from_dlpack or torch.from_dlpack"
            )
        address, shape, steps, code, bits = _native.unpack(values.__dlpack__(stream=_LEGACY_STREAM))
        if (code, bits) == (_BFLOAT, 16):
            dtype = BFLOAT16
        elif code in _KINDS and bits >= (64 if _KINDS[code] == "c" else 8):
            dtype = np.dtype(f"{_KINDS[code]}{bits // 8}")
        else:
            raise UnsupportedError(f"fftsmith cannot read {values.dtype}; convert the {name}")
        return View(values, address, shape, tuple(step * dtype.itemsize for step in steps), dtype)

    def release(self, array: Array) -> Array:
        if array.axes is None:
            return array.owner
        return array.owner.__array_namespace__().permute_dims(array.owner, array.axes)

    def device(self, array: Array) -> int:
        return int(array.owner.__dlpack_device__()[1])

    def stream(self, device: int) -> int:
        return _LEGACY_STREAM

    def address(self, array: Array, is_written: bool = False) -> int:
        address: int = array.address
        return address

    def hand_over(self, plan: _native.CudaPlan, stream: int) -> None:
        # The arrays' library cannot be told to wait.
        plan.wait(stream)

    def is_writable(self, array: Array) -> bool:
        # Some libraries' arrays are immutable.
        return False

    def seen_as(self, array: Array, form: Form, further: int = 0) -> Array:
        return View(array.owner, array.address + further, *form)

    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        return self.allocate(like, Form(shape, strides, dtype))

    def allocate(self, like: Array, form: Form) -> Array:
        places = range(len(form.shape))
        order = sorted(places, key=lambda axis: -form.strides[axis])
        array = self._made("empty", like, tuple(form.shape[axis] for axis in order), form.dtype)
        if array.size and Form.of(array).steps() != tuple(form.steps()[axis] for axis in order):
            raise UnsupportedError(
                f"a new {type(like.owner).__name__} cannot have the strides {form.strides}"
            )
        axes = None if order == [*places] else tuple(map(order.index, places))
        return View(array.owner, array.address, *form, axes)

    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array:
        return self._made("zeros", like, shape, dtype)

    def fetch(self, array: Array) -> Array:
        dtype = np.dtype(np.float32) if array.dtype is BFLOAT16 else array.dtype
        return np.from_dlpack(self.converted(array, dtype).owner, device="cpu")

    def _made(self, how: str, like: Array, shape: Shape, dtype: DType) -> Array:
        namespace = like.owner.__array_namespace__()
        make = getattr(namespace, how)
        array = self.adopt(
            make(shape, dtype=getattr(namespace, dtype.name), device=like.owner.device)
        )
        if array.dtype != dtype:
            raise UnsupportedError(
                f"the result is of {dtype}, but {namespace.__name__} makes {array.dtype} of that; "
                "convert the input to single precision, or enable 64-bit types"
            )
        return array


DLPACK = DLPack()
