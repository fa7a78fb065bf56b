"""`fftsmith transform` against NumPy and SciPy."""

import numpy as np
import scipy.fft
from command import CommandTest, random_array


def exact(array):
    """A reference for double precision, through SciPy: NumPy 1 would round it to double."""
    return array.astype(np.clongdouble if array.dtype.kind == "c" else np.longdouble)


def double(array):
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


class Complex(CommandTest):
    def test_all_axes_by_default(self):
        x = random_array((6, 20), "c8")
        self.assert_close(self.transform(x), np.fft.fftn(double(x)), "c8")

    def test_double_file(self):
        x = random_array((30,), "c16")
        self.assert_close(self.transform(x, "--inverse"), scipy.fft.ifftn(exact(x)), "c16")

    def test_real_file_without_real_flag(self):
        x = random_array((6, 20), "f4")
        self.assert_close(self.transform(x), np.fft.fftn(double(x)), "c8")

    def test_negative_axes_and_norm(self):
        x = random_array((4, 3, 5), "c8")
        actual = self.transform(x, "--inverse --axes -1,0 --norm ortho")
        self.assert_close(actual, np.fft.ifftn(double(x), axes=(-1, 0), norm="ortho"), "c8")

    def test_precision_overrides_the_file(self):
        x = random_array((30,), "c8")
        actual = self.transform(x, "--inverse --precision double")
        self.assert_close(actual, scipy.fft.ifftn(exact(x)), "c16")
        x = random_array((6, 20), "c16")
        self.assert_close(self.transform(x, "--precision single"), np.fft.fftn(x), "c8")

    def test_batch_in_place_and_larger_than_a_chunk(self):
        x = np.asfortranarray(random_array((2501, 16), "c8"))
        actual = self.transform(x, "--batch 2501 --axes 0 --in-place --norm forward --scale -2")
        self.assert_close(actual, -2 * np.fft.fft(double(x), norm="forward"), "c8")

    def test_planner_flags_leave_the_result_alone(self):
        x = random_array((64,), "c8")
        actual = self.transform(x, "--schedule cooperative --split-threshold 16")
        self.assert_close(actual, np.fft.fftn(double(x)), "c8")


class Real(CommandTest):
    def test_the_last_of_the_axes_is_halved(self):
        x = random_array((6, 5), "f4")
        actual = self.transform(x, "--real --axes 1,0")
        self.assert_close(actual, np.fft.rfftn(double(x), axes=(1, 0)), "c8")

    def test_inverse_is_even_by_default(self):
        x = random_array((3, 5), "c8")
        self.assert_close(self.transform(x, "--real --inverse"), np.fft.irfftn(double(x)), "f4")

    def test_odd_length_in_place(self):
        x = random_array((3, 9), "f8")
        half = self.transform(x, "--real --axes -1 --in-place")
        self.assert_close(half, scipy.fft.rfft(exact(x)), "c16")
        back = self.transform(half, "--real --axes -1 --in-place --inverse --length 9")
        self.assert_close(back, scipy.fft.irfft(exact(half), 9), "f8")


class Trigonometric(CommandTest):
    def test_each_type(self):
        x = random_array((6,), "f4")
        for family in ("dct", "dst"):
            for kind in (1, 2, 3, 4):
                inverse = (kind + (family == "dst")) % 2 == 0
                with self.subTest(family=family, kind=kind, inverse=inverse):
                    reference = getattr(scipy.fft, f"{'i' * inverse}{family}n")
                    actual = self.transform(x, f"--{family} {kind} {'--inverse' * inverse}")
                    self.assert_close(actual, reference(double(x), kind), "f4", slack=2)

    def test_complex_file(self):
        x = random_array((3, 8), "c16")
        actual = self.transform(x, "--dct 2 --axes -1 --norm ortho")
        self.assert_close(actual, scipy.fft.dct(exact(x), norm="ortho"), "c16", slack=2)
