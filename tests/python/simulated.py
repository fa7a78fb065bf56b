"""An array library on the CUDA simulator, whose memory the host can read."""

import ctypes
import math
import sys

import numpy as np

driver = ctypes.CDLL("libcuda.so.1")
float32, float64, complex64, uint8 = np.float32, np.float64, np.complex64, np.uint8
made = []


class Foreign:
    """An array of a library that has DLPack and the array API. This module is its namespace."""

    device = "card"

    def __init__(self, values):
        self.values = values
        self.dtype = values.dtype

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        assert stream == 1
        return self.values.__dlpack__()

    def __array_namespace__(self):
        return sys.modules[__name__]


def empty(shape, *, dtype, device):
    assert device == "card"
    size, address = math.prod(shape) * np.dtype(dtype).itemsize, ctypes.c_void_p()
    assert driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(size + 1)) == 0
    made.append(size)
    return Foreign(np.ndarray(shape, dtype, (ctypes.c_char * size).from_address(address.value)))


def zeros(shape, *, dtype, device):
    array = empty(shape, dtype=dtype, device=device)
    array.values[...] = 0
    return array


def permute_dims(array, axes):
    return Foreign(array.values.transpose(axes))


def on_card(values):
    array = empty(values.shape, dtype=values.dtype, device="card")
    array.values[...] = values
    made.clear()
    return array
