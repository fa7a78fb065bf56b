"""The spectrogram that `fftsmith stft` draws."""

import numpy as np
from command import CommandTest
from PIL import Image

SHADES, INK = 254, 254


def runs(mask):
    """The slices along which it is true."""
    edges = np.flatnonzero(np.diff(np.r_[False, mask, False]))
    return [slice(*pair) for pair in edges.reshape(-1, 2)]


class Picture(CommandTest):
    def draw(self, x, flags="--length 200 --hop 50"):
        """Each panel's shades, with the lowest frequency first."""
        np.save(self.input, x.astype("c8" if np.iscomplexobj(x) else "f4"))
        self.succeed(f"stft in.npy out.png --rate 8000 {flags}")
        with Image.open(self.folder / "out.png") as image:
            self.pixels = np.asarray(image)
            self.palette = np.reshape(image.getpalette(), (-1, 3)) / 255
        shaded = self.pixels < SHADES
        self.columns, self.bar = runs(shaded.any(0))
        self.rows = runs(shaded[:, self.columns.start])
        return [self.pixels[rows, self.columns][::-1].astype(int) for rows in self.rows]

    def test_tones_lie_where_the_ticks_and_the_bar_say(self):
        t = np.arange(32000) / 8000
        (panel,) = self.draw(
            np.where(t < 1, np.sin(2000 * np.pi * t), np.sin(6000 * np.pi * t) / 10)
        )
        self.assertEqual(panel.shape, (400, 800))
        for columns, row, amplitude in [(slice(5, 195), 100, 1), (slice(205, 795), 300, 0.1)]:
            # The bar runs from -60 to 40 dB, and the window's weights add up to 100.
            shade = (20 * np.log10(50 * amplitude) + 60) / 100 * SHADES
            np.testing.assert_allclose(panel[row, columns], shade, atol=1)
            np.testing.assert_allclose(panel[:, columns].argmax(0), row, atol=2)
        times = np.flatnonzero(self.pixels[self.rows[0].stop + 2, self.columns] == INK)
        np.testing.assert_allclose(times, np.arange(0, 801, 100), atol=1)
        frequencies = np.flatnonzero(self.pixels[self.rows[0], self.columns.start - 3] == INK)
        np.testing.assert_allclose(frequencies, np.arange(0, 401, 50), atol=1)

        colours = self.palette[self.pixels[self.rows[0], self.bar.start][::-1]]
        luminance = colours**2.2 @ [0.2126, 0.7152, 0.0722]
        self.assertTrue((np.diff(luminance[::8]) > 0).all())

    def test_a_click_survives_in_a_long_channel(self):
        x = np.zeros((2, 400_000))
        x[1, 300_250] = 1
        silent, panel = self.draw(x, "--length 16 --hop 8")
        self.assertFalse(silent.any())
        np.testing.assert_array_equal(np.flatnonzero(panel.any(0)), [600])

    def test_a_complex_signal_has_negative_frequencies(self):
        (panel,) = self.draw(np.exp(-0.5j * np.pi * np.arange(2000)))
        np.testing.assert_allclose(panel[:, 400].argmax(), 100, atol=1)

    def test_silence_and_a_single_sample(self):
        self.assertFalse(self.draw(np.zeros(1000))[0].any())
        (panel,) = self.draw(np.full(1, 0.5), "--length 8 --hop 2 --center zeros")
        np.testing.assert_allclose(panel, (20 * np.log10(0.5) + 100) / 100 * SHADES, atol=1)

    def test_refusals(self):
        for x, flags, cause in [
            (np.zeros(99), "", "need --rate"),
            (np.zeros(99), "--rate 1 --quantity power", "shows decibels"),
            (np.zeros((17, 99)), "--rate 1", "1 to 16 channels"),
            (np.full(99, np.nan), "--rate 1", "NaN"),
        ]:
            with self.subTest(cause=cause):
                np.save(self.input, x.astype("f4"))
                self.refuse(f"stft in.npy out.png --length 8 --hop 2 {flags}", cause)
