"""`fftsmith stft` and `istft` on arrays."""

import numpy as np
from command import CommandTest, random_array
from short_time import istft, stft

# This cap cuts a row of some thousand samples into several segments and pieces.
STREAMED = "--max-memory 48K"


class ShortTime(CommandTest):
    def check(self, command, array, flags, expected, dtype):
        np.save(self.input, array)
        self.succeed(f"{command} in.npy out.npy {flags}")
        self.assert_close(np.load(self.output), expected, dtype, 2)

    def test_forward_with_each_centre(self):
        x = random_array((2, 5003), "f4")
        for center, length, hop in [("reflect", 40, 16), ("zeros", 15, 4), ("none", 16, 21)]:
            for cap in ("", STREAMED):
                with self.subTest(center=center, cap=cap):
                    flags = f"--length {length} --hop {hop} --center {center} {cap}"
                    self.check("stft", x, flags, stft(x, length, hop, center=center), "c8")

    def test_many_short_rows_in_fortran_order(self):
        x = np.asfortranarray(random_array((3, 50, 21), "i2"))
        expected = abs(stft(x, 40, 8, "blackman")) ** 2 / 40
        flags = f"--length 40 --hop 8 --window blackman --quantity power --norm ortho {STREAMED}"
        self.check("stft", x, flags, expected, "f4")

    def test_a_complex_signal_there_and_back(self):
        x = random_array((1500,), "c8")
        centred = np.fft.fftshift(stft(x, 15, 5), -1)
        flags = f"--length 15 --hop 5 {STREAMED}"
        self.check("stft", x, f"{flags} --shift-output", centred, "c8")
        self.check("istft", centred.astype("c8"), f"{flags} --shift-input --samples 1500", x, "c8")

    def test_inverse_of_frames_that_no_signal_gives(self):
        for center, window, length, hop, samples in [
            ("reflect", "hann", 40, 16, None),
            ("zeros", "hann", 15, 4, 701),
            ("none", "hamming", 16, 5, None),
            ("none", "boxcar", 16, 16, 9000),
        ]:
            z = random_array((2, 301, length // 2 + 1), "c8")
            expected = istft(z, length, hop, window, center, samples)
            flags = f"--length {length} --hop {hop} --center {center} --window {window}"
            flags += f" --samples {samples}" if samples else ""
            for cap in ("", STREAMED):
                with self.subTest(flags=flags, cap=cap):
                    self.check("istft", z, f"{flags} {cap}", expected, "f4")

    def test_kernels_of_its_own_in_double_precision(self):
        x = random_array((900,), "f8")
        flags = f"--length 8 --hop 2 --window none --effort estimate {STREAMED}"
        self.check("stft", x, flags, stft(x, 8, 2, "boxcar"), "c16")

    def test_the_memory_that_a_refusal_names_is_enough(self):
        x = random_array((999,), "f4")
        np.save(self.input, x)
        refusal = self.run_command("stft in.npy out.npy --length 16 --hop 4 --max-memory 100")
        flag = refusal.stderr.split("so give")[1]
        self.check("stft", x, f"--length 16 --hop 4 {flag}", stft(x, 16, 4), "c8")

    def test_no_rows(self):
        self.check("stft", np.zeros((0, 9)), "--length 8 --hop 2", np.zeros((0, 5, 5)), "c16")

    def test_refusals(self):
        for line, shape, dtype, cause in [
            ("stft --hop 4", (8,), "f4", "too short to reflect"),
            ("stft --hop 4 --center none", (15,), "f4", "shorter than a frame"),
            ("stft --hop 4", (0,), "f4", "the signal is empty"),
            ("stft --hop 4", (), "f4", "0-d"),
            ("istft --hop 16", (5, 9), "c8", "cannot be inverted"),
            ("istft --hop 4 --center none", (5, 9), "c8", "cannot be inverted"),
            ("istft --hop 4", (9, 5), "c8", "has 5 bins, but --length 16 gives 9"),
            ("istft --hop 4", (5, 9), "f4", "complex array of frames x bins"),
            ("istft --hop 4", (0, 9), "c8", "the spectrum is empty"),
            ("istft --hop 4", (1, 9), "c8", "--samples"),
        ]:
            with self.subTest(line=line, cause=cause):
                np.save(self.input, np.zeros(shape, dtype))
                self.refuse(f"{line} --length 16 in.npy out.npy", cause)
        self.refuse("stft in.npy out.npy", "--length is required", status=2)

    def test_an_array_under_a_pictures_name_is_written_with_a_note(self):
        np.save(self.input, np.ones(4, "c8"))
        result = self.run_command("transform in.npy out.PNG")
        self.assertEqual(result.returncode, 0)
        self.assertIn('writes no .png file, so "out.PNG" will be a .npy file', result.stderr)
        np.testing.assert_array_equal(np.load(self.folder / "out.PNG"), [4, 0, 0, 0])
