"""Follows a rising tone in 16-bit sound. One plan frames, windows and stores decibels."""

import numpy as np

import fftsmith
from fftsmith import Layout, Plan, Stft, Transform

rate, length, hop = 8000, 400, 100
time = np.arange(2 * rate) / rate
# From 500 Hz, by 1000 Hz each second, at half of full scale.
sound = (16384 * np.sin(2 * np.pi * (500 * time + 500 * time**2))).astype(np.int16)

window = fftsmith.window("hann", length)
spectrogram = Transform(
    sound.shape,
    kind="real_to_complex",
    input=Layout(type="int16", scale=1 / 32768),
    stft=Stft(length, hop=hop),
    windows=[window],
    forward_scale=2 / window.sum(),  # A steady tone at full scale is 0 dB
    quantity="decibels",
)
decibels = Plan(spectrogram).forward(sound)  # Frames x bins

for frame in (40, 80, 120):
    peak = np.argmax(decibels[frame])
    print(f"{frame * hop / rate} s: {peak * rate / length:.0f} Hz, {decibels[frame, peak]:.0f} dB")
