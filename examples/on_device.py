"""Differentiates periodic signals by their spectra, which never leave the device."""

import numpy as np
import pyopencl as cl
import pyopencl.array

from fftsmith import Callback, Plan, Transform, scipy_fft

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
angle = np.linspace(0, 2 * np.pi, 256, endpoint=False, dtype=np.float32)
signals = pyopencl.array.to_device(queue, np.stack([np.sin(angle), np.sin(3 * angle)]))

# The inverse multiplies by i k as it loads, so that takes no kernel of its own.
times_ik = """
float2 times_ik(__global void* in, uint index, __global void* data) {
  const float2 value = ((__global float2*)in)[index];
  return (float)(index % 129) * (float2)(-value.y, value.x);
}"""
load = Callback("times_ik", source=times_ik)
plan = Plan(Transform([256], batch=2, kind="complex_to_real", load_callback=load), queue=queue)

slopes = plan.inverse(scipy_fft.rfft(signals))
print("The slopes at 0:", *(f"{slope:.2f}" for slope in slopes.get()[:, 0]))
