"""torch.stft and torch.istft by their definitions, as frames x bins and in long double."""

import numpy as np
import scipy.fft
import scipy.signal
from command import exact


def stft(x, length, hop, window="hann", center="reflect"):
    lead = 0 if center == "none" else length // 2
    mode = "reflect" if center == "reflect" else "constant"
    padded = np.pad(exact(x), [(0, 0)] * (x.ndim - 1) + [(lead, lead)], mode)
    frames = np.lib.stride_tricks.sliding_window_view(padded, length, -1)[..., ::hop, :]
    fft = scipy.fft.fft if np.iscomplexobj(x) else scipy.fft.rfft
    return fft(frames * scipy.signal.get_window(window, length))


def istft(z, length, hop, window="hann", center="reflect", samples=None):
    lead = 0 if center == "none" else length // 2
    weights = scipy.signal.get_window(window, length)
    ifft = scipy.fft.irfft if z.shape[-1] == length // 2 + 1 else scipy.fft.ifft
    frames = ifft(exact(z), length) * weights
    span = (z.shape[-2] - 1) * hop + length
    end = lead + samples if samples else span - lead
    total = np.zeros((*z.shape[:-2], max(span, end)), frames.dtype)
    envelope = 1.0 * (np.arange(total.shape[-1]) >= span)
    for i in range(z.shape[-2]):
        total[..., i * hop : i * hop + length] += frames[..., i, :]
        envelope[i * hop : i * hop + length] += weights**2
    return total[..., lead:end] / envelope[lead:end]
