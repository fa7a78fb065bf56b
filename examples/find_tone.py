"""Finds a tone in noise with fftsmith in SciPy's place: by an import, and as SciPy's backend."""

import numpy as np
import scipy.fft
import scipy.signal

import fftsmith
from fftsmith import scipy_fft as fft

rate = 48_000
time = np.arange(10 * rate) / rate
sound = np.sin(2 * np.pi * 440 * time) + np.random.default_rng(1).normal(0, 5, time.size)

spectrum = fft.rfft(sound)
print(f"rfft:  {fft.rfftfreq(sound.size, 1 / rate)[np.argmax(abs(spectrum))]:.0f} Hz")

with scipy.fft.set_backend(fftsmith.scipy_fft):  # type: ignore[arg-type]
    frequencies, power = scipy.signal.welch(sound, rate, nperseg=4800)
print(f"welch: {frequencies[np.argmax(power)]:.0f} Hz")
