"""Shifts, modes, windows, quantities, kinds by axis and spectral filters, on files."""

import numpy as np
import scipy.fft
import scipy.signal
from command import CommandTest, double, random_array


class Spectra(CommandTest):
    def check(self, array, flags, expected, dtype):
        self.assert_close(self.transform(array, f"{flags} --effort quick"), expected, dtype, 2)

    def test_shifts_of_rows_that_stream_in_fortran_order(self):
        x = np.asfortranarray(random_array((40, 5, 6), "c8"))
        axes = (1, 2)
        expected = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(double(x), axes)), axes)
        self.check(x, "--axes 1,2 --shift-input --shift-output --max-memory 20K", expected, "c8")
        expected = np.fft.fftshift(np.fft.fft2(double(x)), 1)
        self.check(x, "--batch 40 --output-shifted 0", expected, "c8")

    def test_a_halved_axis_is_not_shifted(self):
        x = random_array((5, 6), "f4")
        half = np.fft.fftshift(np.fft.rfft2(double(x)), 0)
        self.check(x, "--real --shift-output", half, "c8")
        self.check(half.astype("c8"), "--real --inverse --shift-input", double(x), "f4")

    def test_modes_resample(self):
        x = random_array((3, 12), "f4")
        half = scipy.fft.rfft(scipy.signal.resample(double(x), 8, axis=1), norm="forward")
        self.check(x, "--real --norm forward --output-modes 8", half, "c8")
        flags = "--real --inverse --norm forward --input-modes 12 --shape 20"
        half = scipy.fft.rfft(x, norm="forward")
        self.check(half, flags, scipy.signal.resample(double(x), 20, axis=1), "f4")

    def test_a_window_has_the_length_of_the_file(self):
        x = random_array((3, 10), "f4")
        z = np.fft.rfft(x * scipy.signal.get_window("hamming", 10), 16)
        self.check(x, "--real --shape 16 --window hamming --quantity power", abs(z) ** 2, "f4")
        empty = self.transform(x[:0], "--real --shape 16 --window hamming --quantity power")
        self.assertEqual((empty.dtype, empty.shape), (np.dtype("f4"), (0, 9)))

    def test_kinds_by_axis(self):
        x, z = random_array((6, 5), "f4"), random_array((6, 5), "c8")
        mixed = scipy.fft.dct(np.fft.rfft(double(x), axis=0))
        self.check(x, "--real --axis-kinds fourier,dct2", mixed, "c8")
        flags = "--real --inverse --axis-kinds fourier,dct2"
        self.check(mixed.astype("c8"), flags, double(x), "f4")
        for array in (x, z):
            expected = scipy.fft.dst(scipy.fft.dct(double(array), axis=0), 3)
            self.check(array, "--axis-kinds dct2,dst3", expected, array.dtype)

    def test_cosines_of_complex_data(self):
        z = random_array((6, 5), "c8")
        cosines = scipy.fft.dctn(double(z))
        self.check(z, "--dct 2 --quantity magnitude", abs(cosines), "f4")
        self.check(z, "--dct 2 --output-modes 4x3", cosines[:4, :3], "c8")

    def test_refusals(self):
        np.save(self.input, random_array((4, 6), "c8"))
        for flags, cause in [
            ("--input-modes 4x8", "an array of 4x8, not 4x6"),
            ("--output-modes 2x2 --axes 1", "each of the 1 transformed axes"),
            ("--axis-kinds dct2", "needs a kind: expected 2, got 1"),
            ("--axis-kinds dct2,dct2 --real", "needs real data"),
            ("--real --inverse --quantity power", "complex result"),
            ("--quantity power --to complex64", "the result is real"),
            ("--window hann,hann,hann", "one window, or one for each"),
        ]:
            with self.subTest(flags=flags):
                self.refuse(f"transform in.npy out.npy {flags}", cause)


class SpectralFilters(CommandTest):
    def check(self, signal, gains, flags, expected, dtype):
        np.save(self.input, signal)
        np.save(self.folder / "gains.npy", gains)
        self.succeed(f"convolve in.npy gains.npy out.npy --mode spectral --effort quick {flags}")
        self.assert_close(np.load(self.output), expected, dtype, 2)

    def test_a_half_spectrum_keeps_a_signal_real(self):
        x = random_array((40, 6, 9), "f4")
        for gains in (random_array((6, 5), "f4"), np.fft.rfft2(x[0]).astype("c8", "F")):
            expected = np.fft.irfft2(np.fft.rfft2(double(x)) * gains, (6, 9))
            self.check(x, gains, "--max-memory 36K", expected, "f4")

    def test_a_whole_spectrum_gives_a_complex_result(self):
        x, gains = random_array((3, 8), "f4"), random_array((8,), "f4")
        expected = np.fft.ifft(np.fft.fft(double(x)) * gains)
        self.check(x, gains, "", expected, "c8")
        self.check(x, gains, "--quantity magnitude", abs(expected), "f4")

    def test_between_cosines_and_sines(self):
        x, gains = random_array((6, 8), "f4"), random_array((6, 8), "f4")
        self.check(x, gains, "--dct 2", scipy.fft.idctn(scipy.fft.dctn(double(x)) * gains), "f4")
        product = scipy.fft.dst(np.fft.rfft(double(x), axis=0), 1) * gains[:4]
        expected = np.fft.irfft(scipy.fft.idst(product, 1), axis=0)
        self.check(x, gains[:4], "--axis-kinds fourier,dst1", expected, "f4")

    def test_refusals(self):
        np.save(self.input, np.zeros(8))
        np.save(self.folder / "gains.npy", np.zeros(6))
        self.refuse("convolve in.npy gains.npy out.npy --mode spectral", "has 5 values")
        self.refuse("convolve in.npy gains.npy out.npy --dct 2", "need --mode spectral")
