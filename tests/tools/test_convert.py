"""`fftsmith convert` against NumPy."""

import numpy as np
from command import CommandTest, joined, random_array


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
        np.save(self.input, np.zeros((2, 3), "u8"))
        self.refuse("convert in.npy out.npy --to int8", "uint64")
        np.save(self.input, np.zeros((2, 3)))
        self.refuse("convert in.npy out.npy --to half-ish", "float16", status=2)
        self.refuse("convert in.npy out.npy --transpose 1", "all of the 2 axes")
        self.refuse("convert in.npy out.npy --transpose 1,1", "--transpose: axis 1 is given twice")
        self.refuse("convert in.npy out.npy --to int8 --output-bias 1", "unsigned")
