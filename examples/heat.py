"""Steps the heat equation on a periodic square, with one bake and a time step that grows."""

import numpy as np
import pyopencl as cl
import pyopencl.array

from fftsmith import Callback, Plan, Transform

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
y, x = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in (48, 64)), indexing="ij")


def solution(time: float) -> np.typing.NDArray[np.float64]:
    slow, fast = np.sin(x + y) * np.exp(-2 * time), np.cos(3 * x - 2 * y) * np.exp(-13 * time)
    return np.asarray(slow + fast)


decay = """
double2 decay(double2 value, fftsmith_place at, double dt) {
  const long ky = min(at.index[0], at.length[0] - at.index[0]), kx = at.index[1];
  return value * exp(-dt * (kx * kx + ky * ky));
}"""
step = Transform(
    x.shape, kind="real", precision="float64", on_spectrum=Callback("decay", source=decay)
)
plan = Plan(step, queue=queue)

heat = pyopencl.array.to_device(queue, solution(0))
steps = 0.001 * 1.5 ** np.arange(12)
for dt in steps:
    heat = plan.forward(heat, arguments={"dt": dt})
print("Within 1e-13 of the exact solution:", abs(heat.get() - solution(steps.sum())).max() < 1e-13)
