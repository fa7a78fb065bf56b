""".npz archives, as NumPy reads and writes them."""

import os
import resource
import zipfile
from unittest import mock

import numpy as np
from command import CommandTest, random_array

# Several of the reader's buffers long.
SAMPLE = random_array((30, 2000), "f4")


class Archives(CommandTest):
    def setUp(self):
        super().setUp()
        self.archive = self.folder / "in.npz"

    def test_the_only_array_in_pieces(self):
        for save in (np.savez, np.savez_compressed):
            for order in "CF":
                with self.subTest(save=save.__name__, order=order):
                    save(self.archive, samples=SAMPLE.astype(">f4", order))
                    self.succeed("convert in.npz out.npy --max-memory 100K")
                    np.testing.assert_array_equal(np.load(self.output), SAMPLE, strict=True)

    def test_zip64(self):
        with mock.patch("zipfile.ZIP64_LIMIT", 100):
            np.savez(self.archive, first=SAMPLE[0], second=SAMPLE)
        self.assertIn(b"PK\6\6", self.archive.read_bytes())
        self.succeed("convert in.npz out.npy --array second")
        np.testing.assert_array_equal(np.load(self.output), SAMPLE, strict=True)

    def test_a_signal_and_a_filter_by_name(self):
        x, h = np.arange(-20, 20, dtype="i2"), np.array([1, 2, 1], "i2")
        np.savez_compressed(self.archive, taps=h, sound=x)
        self.succeed("convolve in.npz in.npz out.npy --array sound --filter-array taps --to int16")
        np.testing.assert_array_equal(np.load(self.output), np.convolve(x, h))

    def test_the_output_is_an_archive_if_its_name_says_so(self):
        np.savez_compressed(self.archive, SAMPLE)
        self.succeed("convert in.npz in.npz --order F --max-memory 100K")
        self.assertEqual(list(self.files()), [self.archive])
        with zipfile.ZipFile(self.archive) as archive:
            self.assertEqual((archive.namelist(), archive.testzip()), (["arr_0.npy"], None))
        with np.load(self.archive) as arrays:
            np.testing.assert_array_equal(arrays["arr_0"], SAMPLE, strict=True)
            self.assertTrue(arrays["arr_0"].flags.f_contiguous)

    def test_wrong_names(self):
        np.savez(self.archive, left=SAMPLE, right=SAMPLE)
        np.save(self.input, SAMPLE)
        np.savez(self.folder / "empty.npz")
        os.mkfifo(self.folder / "pipe.npz")
        for line, cause in [
            (
                "convert in.npz out.npy",
                'several arrays; choose with --array from ["left", "right"]',
            ),
            ("convolve in.npy in.npz out.npy", "choose with --filter-array"),
            ("transform in.npz out.npy --array middle", 'no array "middle"'),
            ("convert in.npy out.npy --array left", "not a .npz file"),
            ("convert empty.npz out.npy", "no .npy file in it"),
            ("convert in.npz ./in.npz --array left", "would lose its other arrays"),
            ("convolve in.npy in.npz in.npz --filter-array left", "would lose its other arrays"),
            ("convert in.npy pipe.npz", "pipe"),
        ]:
            with self.subTest(line=line):
                self.refuse(line, cause)

    def test_a_damaged_archive_leaves_no_output(self):
        for save, order in [(np.savez, "C"), (np.savez, "F"), (np.savez_compressed, "C")]:
            save(self.archive, SAMPLE.copy(order))
            good = self.archive.read_bytes()
            middle = len(good) // 2
            flipped = good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]
            for content in (good[:middle], good[:-1], flipped):
                with self.subTest(save=save.__name__, order=order, length=len(content)):
                    self.archive.write_bytes(content)
                    self.refuse("convert in.npz out.npz --max-memory 100K", "archive is damaged")

    def test_damage_shows_though_the_end_of_the_array_is_not_needed(self):
        frames = "--length 16 --hop 100000 --center none"
        for array, line in [
            (SAMPLE.ravel(), f"stft in.npz out.npy {frames}"),
            (SAMPLE.ravel(), f"stft in.npz out.png --rate 8000 {frames}"),
            (np.ones((9000, 9), "c8"), "istft in.npz out.npy --length 16 --hop 4 --samples 99"),
        ]:
            with self.subTest(line=line):
                np.savez(self.archive, array)
                content = bytearray(self.archive.read_bytes())
                content[400] ^= 1
                self.archive.write_bytes(content)
                self.refuse(line, "archive is damaged")

    def test_a_failed_write(self):
        # An empty result needs no kernel. Its .npy file is within the limit, and its archive not.
        np.save(self.input, np.zeros((0, 8)))
        self.refuse(
            "convert in.npy out.npz",
            "File too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150, 150)),
        )
