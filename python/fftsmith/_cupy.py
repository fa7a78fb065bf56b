"""CuPy's arrays."""

import importlib

from fftsmith._cuda import OnCuda
from fftsmith._family import Array
from fftsmith._layouts import DType, Form, Shape

# It need not be installed where types are checked.
cupy = importlib.import_module("cupy")


class CuPy(OnCuda):
    def device(self, array: Array) -> int:
        device: int = array.data.device_id
        return device

    def stream(self, device: int) -> int:
        stream: int = cupy.cuda.get_current_stream(device).ptr
        return stream

    def address(self, array: Array, is_written: bool = False) -> int:
        address: int = array.data.ptr
        return address

    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        if like.data.device_id != cupy.cuda.runtime.getDevice():
            with like.device:
                return self.empty(like, shape, strides, dtype)
        array = cupy.ndarray(shape, dtype)
        return (
            array if array.strides == strides else cupy.ndarray(shape, dtype, array.data, strides)
        )

    def allocate(self, like: Array, form: Form) -> Array:
        if 0 in form.shape:
            return self.empty(like, *form)
        below, size = form.reach()
        memory = self.room(like, size)[0].data
        return cupy.ndarray(form.shape, form.dtype, memory + below, form.strides)

    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array:
        with like.device:
            return cupy.zeros(shape, dtype)

    def assign(self, target: Array, source: Array) -> None:
        with target.device:
            cupy.copyto(target, source, casting="same_kind")

    def fetch(self, array: Array) -> Array:
        return array.get()

    def conjugate(self, array: Array) -> None:
        with array.device:
            cupy.conjugate(array, out=array)


CUPY = CuPy()
