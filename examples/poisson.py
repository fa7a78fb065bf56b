"""Solves Poisson's equation in a channel: periodic in x and y, with u = 0 at walls in z."""

import numpy as np

from fftsmith import Filter, Plan, Transform

nx, ny, nz = 32, 24, 16
x = np.linspace(0, 2 * np.pi, nx, endpoint=False)[:, None, None]
y = np.linspace(0, 2 * np.pi, ny, endpoint=False)[:, None]
z = (np.arange(nz) + 0.5) * np.pi / nz  # The middles of cells, between walls at 0 and pi

exact = np.exp(np.cos(x)) * np.sin(2 * y) * np.sin(3 * z)
laplacian = (np.sin(x) ** 2 - np.cos(x) - 2**2 - 3**2) * exact

# The last Fourier axis is halved, and the sines of a DST-II begin at 1.
kx = np.fft.fftfreq(nx, 1 / nx)[:, None, None]
ky = np.fft.rfftfreq(ny, 1 / ny)[:, None]
kz = np.arange(1, nz + 1)
green = -1 / (kx**2 + ky**2 + kz**2)

solver = Plan(
    Transform(
        [nx, ny, nz],
        kind="real",
        axis_kinds=["complex", "complex", "dst2"],
        precision="float64",
        filter=Filter(mode="spectral", real_spectrum=True),
    )
)
error = np.max(abs(solver.convolve(laplacian, green) - exact))
print("Within 1e-13 of the exact solution:", error < 1e-13)
