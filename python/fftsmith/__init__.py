"""FFTs on any OpenCL device, and on CUDA's memory.

`numpy_fft`, `scipy_fft`, `signal` and `torch_fft` stand in for their namesakes. `Plan` is the whole
library. Importing starts no driver, and only `torch_fft` imports torch.
"""

import os as _os

# Before the native module, so that conda's NumPy loads conda's C++ library. The system's may be
# too old for whatever is imported later, such as torch.
import numpy as _numpy  # noqa: F401

from fftsmith import _native, numpy_fft, scipy_fft, signal
from fftsmith._advisor import (
    benchmark_variants,
    device_function,
    find_sizes,
    outline,
    recommend_sizes,
)
from fftsmith._defaults import default_device, defaults, set_defaults
from fftsmith._errors import ArgumentError, Error, UnsupportedError
from fftsmith._native import (
    Advice,
    CachedPlan,
    CacheInfo,
    Callback,
    Device,
    DeviceFunction,
    Filter,
    Layout,
    Options,
    Outline,
    SizeSearch,
    StepOutline,
    Stft,
    Timing,
    Transform,
    Tuning,
    VariantSearch,
    cache_clear,
    cache_info,
    cache_limit,
    devices,
    next_fast_length,
    profile_names,
)
from fftsmith._plan import Plan, Spectrum
from fftsmith._windows import window

__all__ = [
    "Advice",
    "ArgumentError",
    "CacheInfo",
    "CachedPlan",
    "Callback",
    "Device",
    "DeviceFunction",
    "Error",
    "Filter",
    "Layout",
    "Options",
    "Outline",
    "Plan",
    "SizeSearch",
    "Spectrum",
    "StepOutline",
    "Stft",
    "Timing",
    "Transform",
    "Tuning",
    "UnsupportedError",
    "VariantSearch",
    "benchmark_variants",
    "cache_clear",
    "cache_info",
    "cache_limit",
    "default_device",
    "defaults",
    "device_function",
    "devices",
    "find_sizes",
    "next_fast_length",
    "numpy_fft",
    "outline",
    "profile_names",
    "recommend_sizes",
    "scipy_fft",
    "set_defaults",
    "signal",
    "window",
]
__version__: str = _native.version

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.note_fork)
