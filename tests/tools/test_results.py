"""`fftsmith transform` against NumPy and SciPy."""

import numpy as np
import scipy.fft
from command import CommandTest, double, exact, joined, random_array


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


class Types(CommandTest):
    def test_narrow_types_are_transformed_in_single(self):
        x = random_array((8,), ">i2")
        self.assert_close(self.transform(x, "--real"), np.fft.rfft(double(x)), "c8")

    def test_real_files_of_every_type_as_complex(self):
        for code in ("?", "i1", "u1", "i2", ">u2", "f2", "i4", "u4", "i8", "u8"):
            with self.subTest(dtype=code):
                x = random_array((30,), code)
                actual = self.transform(x, "--inverse")
                self.assert_close(
                    actual, scipy.fft.ifft(exact(x)), "c8" if x.itemsize < 4 else "c16"
                )

    def test_a_bias_leaves_a_real_file_real(self):
        x = random_array((30,), "u1")
        actual = self.transform(x, "--inverse --input-bias 127.5 --input-scale 1/128")
        self.assert_close(actual, np.fft.ifft((x - 127.5) / 128), "c8")

    def test_a_narrow_result(self):
        x = random_array((8,), "c8")
        actual = self.transform(x, "--output-type int16 --output-scale 1/1000")
        self.assertEqual(actual.dtype, [("real", "i2"), ("imag", "i2")])
        expected = np.rint(1000 * np.fft.fft(double(x)).view("f8")).view("c16")
        np.testing.assert_array_equal(joined(actual), expected)


class Padded(CommandTest):
    def test_the_last_axes_are_padded_and_cropped(self):
        x = random_array((2, 3, 7), "c8")
        self.assert_close(self.transform(x, "--shape 4x5"), np.fft.fftn(x, (4, 5), (1, 2)), "c8")

    def test_lengths_are_those_of_the_real_data(self):
        x = random_array((3, 5), "c8")
        actual = self.transform(x, "--real --inverse --shape 11")
        self.assert_close(actual, np.fft.irfft(double(x), 11), "f4")

    def test_cosines_of_a_complex_file(self):
        x = np.asfortranarray(random_array((3, 5), "c8"))
        actual = self.transform(x, "--dct 2 --shape 6")
        self.assert_close(actual, scipy.fft.dct(double(x), n=6), "c8", slack=2)


class Streamed(CommandTest):
    def test_raw_frames_with_some_samples_left(self):
        x = random_array((2 * (101 * 16 + 3),), "u1")
        x.tofile(self.folder / "radio")
        result = self.run_command(
            "transform radio out.npy --raw cu8 --frame 16 --input-bias 127.5 --max-memory 4K"
        )
        self.assertEqual(result.returncode, 0)
        self.assertIn("incomplete frame of 3 samples", result.stderr)
        frames = (x[:-6] - 127.5).view("c16").reshape(101, 16)
        self.assert_close(np.load(self.output), np.fft.fft(frames), "c8")

    def test_pieces_of_several_axes_in_either_order(self):
        x = random_array((3, 11, 2, 8), "f4")
        for order, flags in [("F", ""), ("C", "--in-place")]:
            actual = self.transform(x.copy(order), f"--real --axes 3 --max-memory 1500 {flags}")
            self.assert_close(actual, np.fft.rfft(double(x)), "c8")

    def test_one_transform_that_is_larger_than_the_cap(self):
        flags = "--max-memory 200K --effort quick"
        x = random_array((30, 40, 50), "f4")
        half = self.transform(x, f"--real {flags}")
        self.assert_close(half, np.fft.rfftn(double(x)), "c8")
        back = self.transform(np.asfortranarray(half), f"--real --inverse {flags}")
        self.assert_close(back, np.fft.irfftn(double(half)), "f4")
        line = random_array((60000,), ">i2")
        self.assert_close(self.transform(line, flags), np.fft.fft(double(line)), "c8")
