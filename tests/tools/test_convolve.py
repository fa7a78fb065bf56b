"""`fftsmith convolve` against SciPy."""

import numpy as np
import scipy.signal
from command import CommandTest, double, exact, random_array


class Convolve(CommandTest):
    def save(self, signal, taps):
        np.save(self.input, signal)
        np.save(self.folder / "filter.npy", taps)

    def check(self, signal, taps, flags, expected, dtype):
        self.save(signal, taps)
        self.succeed(f"convolve in.npy filter.npy out.npy {flags}")
        self.assert_close(np.load(self.output), expected, dtype)

    def test_full_in_the_wider_precision(self):
        x, h = random_array((6,), "i2"), random_array((3,), "f8")
        self.check(x, h, "", scipy.signal.fftconvolve(exact(x), exact(h)), "f8")

    def test_integers_come_out_exactly(self):
        x, h = np.arange(-20, 20, dtype="i2"), np.array([1, 2, 1], "i2")
        self.save(x, h)
        self.succeed("convolve in.npy filter.npy out.npy --to int16")
        np.testing.assert_array_equal(np.load(self.output), np.convolve(x, h))

    def test_rows_stream_past_one_filter(self):
        x, h = random_array((5, 21, 8), "c8"), random_array((3,), "f4")
        expected = np.fft.ifft(np.fft.fft(x) * np.fft.fft(h, 8))
        self.check(x, h, "--mode circular --max-memory 3K", expected, "c8")

    def test_one_signal_and_a_bank_of_complex_filters_in_fortran_order(self):
        x, h = random_array((1, 8), "f4"), np.asfortranarray(random_array((3, 4), "c8"))
        expected = np.array([scipy.signal.correlate(double(x[0]), row, "valid") for row in h])
        self.check(x, h, "--mode valid --correlate --axes -1", expected, "c8")

    def test_refusals(self):
        for signal, taps, flags, cause in [
            ((8,), (2, 2), "", "the filter has 2 axes"),
            ((3, 8), (2, 2), "--axes 1", "lengths 3 and 2 must be equal"),
            ((8,), (0,), "", "the filter is empty"),
            ((0,), (2,), "", "the signal is empty"),
            ((8,), (), "", "the filter is 0-d"),
            ((8,), (9,), "--mode circular", "longer than the signal"),
        ]:
            with self.subTest(cause=cause):
                self.save(np.zeros(signal), np.zeros(taps))
                self.refuse(f"convolve in.npy filter.npy out.npy {flags}", cause)
