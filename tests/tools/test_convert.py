"""`fftsmith convert` against NumPy."""

import numpy as np
from command import CommandTest, joined, random_array


def saturated(numbers, dtype):
    limits = np.iinfo(dtype)
    return np.array([min(max(number, limits.min), limits.max) for number in numbers], dtype)


class Convert(CommandTest):
    def convert(self, array, flags):
        np.save(self.input, array)
        self.succeed(f"convert in.npy out.npy {flags}")
        return np.load(self.output)

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected, strict=True)

    def test_to_half_in_pieces(self):
        x = random_array((7, 1001), ">f8")
        self.assert_same(self.convert(x, "--to float16 --max-memory 10K"), x.astype("f2"))

    def test_integers_truncate_and_saturate(self):
        x = np.array([0.5, -0.26, 1, -2, np.nan, np.inf], "f4")
        expected = np.array([64, -33, 127, -128, 0, 127], "i1")
        self.assert_same(self.convert(x, "--to int8 --scale 128"), expected)

    def test_wide_integers_are_exact_and_saturate(self):
        edges = [sign * 2**bits for sign in (1, -1) for bits in (0, 31, 32, 53, 63, 64)]
        numbers = [edge + step for edge in edges for step in range(-3, 4)]
        for source, target, input_bias, output_bias in [
            ("uint64", "int64", 0, 0),
            ("int64", "uint64", 0, 0),
            ("uint64", "int64", 2**63, 0),
            ("int64", "uint64", 0, 2**63),
            ("uint64", "uint64", -3, 2**63),
            ("uint64", "uint32", 2**32, 1),
            ("uint32", "int32", 2**31, 0),
            ("int32", "uint64", 0, -2),
        ]:
            flags = f"--to {target} --input-bias {input_bias} --output-bias {output_bias}"
            with self.subTest(source=source, flags=flags):
                given = saturated(numbers, source)
                shifted = [int(number) - input_bias + output_bias for number in given]
                self.assert_same(self.convert(given, flags), saturated(shifted, target))

    def test_a_large_bias_costs_no_digits(self):
        steps = np.arange(-40, 41)
        for dtype, bias in [("uint32", 2**31), ("uint64", 2**63)]:
            with self.subTest(dtype=dtype):
                stored = saturated([bias + int(step) for step in steps], dtype)
                reading = f"--precision single --input-bias {bias}"
                writing = f"--precision single --to {dtype} --output-bias {bias}"
                self.assert_same(self.convert(stored, f"{reading} --to float32"), np.float32(steps))
                self.assert_close(self.transform(stored, reading), np.fft.fft(steps), "c8")
                half = self.transform(stored, f"{reading} --real")
                back = self.transform(half, f"{writing} --real --inverse --length 81")
                self.assert_same(back, stored)
                x = np.array([np.nan, -np.inf, -1e30, -1.5, 1.5, 1e30, np.inf], "f4")
                expected = saturated([0, 0, 0, bias - 2, bias + 1, 2**64, 2**64], dtype)
                self.assert_same(self.convert(x, writing), expected)

    def test_a_0d_array_to_bool(self):
        self.assert_same(self.convert(np.array(2**40), "--to bool"), np.array(True))

    def test_transposed_in_pieces(self):
        x = np.asfortranarray(2**60 + random_array((5, 3, 14), "i8"))
        actual = self.convert(x, "--transpose 1,-1,0 --max-memory 1K")
        self.assert_same(actual, x.transpose(1, 2, 0))

    def test_real_to_complex_in_fortran_order(self):
        x = random_array((4, 6), "f2")
        actual = self.convert(x, "--to complex64 --order F")
        self.assert_same(actual, x.astype("c8"))
        self.assertTrue(actual.flags.f_contiguous)

    def test_bfloat16_is_two_opaque_bytes(self):
        x = np.array([1, -2.5, 1 + 2**-8, 1 + 3 * 2**-8], "f4")
        narrow = self.convert(x, "--to bfloat16")
        self.assertEqual(narrow.dtype, "V2")
        self.assertEqual(list(narrow.view("u2")), [0x3F80, 0xC020, 0x3F80, 0x3F82])
        wide = self.convert(narrow, "--to complex64")
        self.assert_same(wide, np.array([1, -2.5, 1, 1 + 2**-6], "c8"))

    def test_complex_integers_are_pairs_of_fields(self):
        x = random_array((2, 3, 2), ">i2")
        x.tofile(self.folder / "radio")
        self.succeed("convert radio out.npy --raw ci16_be --frame 3 --to uint8 --output-bias 128")
        pairs = np.load(self.output)
        self.assertEqual(pairs.dtype, [("real", "u1"), ("imag", "u1")])
        self.assert_same(joined(pairs), (x + 128.0).view("c16")[..., 0])
        back = self.convert(pairs, "--to float32 --input-bias 128 --input-scale 1/4")
        self.assert_same(back, (x / 4).astype("f4").view("c8")[..., 0])

    def test_refusals(self):
        np.save(self.input, np.zeros((2, 3)))
        self.refuse("convert in.npy out.npy --to half-ish", "float16", status=2)
        self.refuse("convert in.npy out.npy --transpose 1", "all of the 2 axes")
        self.refuse("convert in.npy out.npy --transpose 1,1", "--transpose: axis 1 is given twice")
        self.refuse("convert in.npy out.npy --to int8 --output-bias 1", "unsigned")
