"""WAV and FLAC files, read and written. FLAC's own program codes the latter."""

import struct
import subprocess

import numpy as np
import scipy.io.wavfile
import scipy.signal
from command import CommandTest, double
from short_time import stft

FRAMES = "--length 16 --hop 4"


def samples_of(bits, shape=(2, 1001)):
    """From -1 to 1, in the steps of such integers."""
    full = 2 ** (bits - 1)
    return np.random.default_rng(1).integers(-full, full, shape) / full


def chunk(name, body, size=None):
    padding = bytes(len(body) % 2)
    return name + struct.pack("<I", len(body) if size is None else size) + body + padding


def wav(x, bits=16, *, floats=False, extensible=False, extra=b"", size=None, rate=8000):
    """`size` stands in both size fields, and `extra` on both sides of the samples."""
    frames = np.atleast_2d(x).T
    if floats:
        data = frames.astype(f"<f{bits // 8}").tobytes()
    else:
        words = (frames * 2 ** (bits - 1) + 128 * (bits == 8)).astype("<i4", "C")
        data = words.view("u1").reshape(-1, 4)[:, : bits // 8].tobytes()
    tag, width = 3 if floats else 1, frames.shape[1] * bits // 8
    form = struct.pack("<HIIHH", frames.shape[1], rate, rate * width, width, bits)
    if extensible:
        form += struct.pack("<HHIH", 22, bits, 0, tag)
        form += bytes.fromhex("000000001000800000aa00389b71")
    form = chunk(b"fmt ", struct.pack("<H", 0xFFFE if extensible else tag) + form)
    return chunk(b"RIFF", b"WAVE" + form + extra + chunk(b"data", data, size) + extra, size)


def rf64(x):
    sizes = chunk(b"ds64", struct.pack("<QQQI", 2 * x.size + 72, 2 * x.size, x.shape[-1], 0))
    plain = wav(x, size=0xFFFFFFFF)
    return b"RF64" + plain[4:12] + sizes + plain[12:]


def flac(content, *flags):
    line = ["flac", "--totally-silent", "--stdout", *flags, "-"]
    return subprocess.run(line, input=content, capture_output=True, check=True).stdout


def without_length(content):
    """A FLAC file as it leaves a pipe."""
    return content[:22] + bytes(4) + content[26:]


class SoundTest(CommandTest):
    def read(self, content, name="sound"):
        (self.folder / name).write_bytes(content)
        self.succeed(f"convert {name} out.npy")
        return np.load(self.output)


class Reading(SoundTest):
    def test_every_encoding_is_read_exactly(self):
        notes = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"tune\0")) + chunk(b"odd ", b"123")
        for bits, floats, dtype in [
            (8, False, "f4"),
            (16, False, "f4"),
            (24, False, "f4"),
            (32, False, "f8"),
            (32, True, "f4"),
            (64, True, "f8"),
        ]:
            x = samples_of(24 if floats else bits)
            for options in ({}, {"extensible": True, "extra": notes}):
                with self.subTest(bits=bits, floats=floats, options=options):
                    actual = self.read(wav(x, bits, floats=floats, **options), "SOUND.WAV")
                    np.testing.assert_array_equal(actual, x.astype(dtype), strict=True)
        np.testing.assert_array_equal(self.read(rf64(samples_of(16))), samples_of(16))

    def test_files_that_were_written_to_a_pipe(self):
        for bits, size in [(16, 0), (16, 0xFFFFFFFF), (8, 0x7FFFF000), (24, 0x7FFFEFFF)]:
            with self.subTest(bits=bits, size=size):
                x = samples_of(bits, (1001,))
                np.testing.assert_array_equal(self.read(wav(x, bits, size=size)), x)

    def test_tags_that_follow_samples_of_no_known_size(self):
        tags = chunk(b"cue ", bytes(4)) + chunk(b"LIST", b"INFO" + chunk(b"INAM", b"tune\0"))
        tags += chunk(b"ID3 ", bytes(70_001))
        for bits, channels, size in [(16, 2, 0x7FFF0000), (24, 3, 0xFFFFFFFF)]:
            with self.subTest(bits=bits):
                x = samples_of(bits, (channels, 1001))
                np.testing.assert_array_equal(self.read(wav(x, bits, size=size, extra=tags)), x)

    def test_long_channels_one_after_another(self):
        x = samples_of(16, (2, 600_001))
        coded = flac(wav(x))
        tagged = b"ID3\3\0\0\0\0\0\x10" + bytes(16) + coded + b"TAG" + bytes(125)
        for content in (wav(x, size=0), tagged, without_length(coded)):
            np.testing.assert_array_equal(self.read(content), x)

    def test_commands_work_along_time(self):
        x, h = samples_of(16), samples_of(16, (2, 9))
        (self.folder / "x.flac").write_bytes(flac(wav(x)))
        (self.folder / "mono.wav").write_bytes(wav(x[0]))
        (self.folder / "h.wav").write_bytes(wav(h))
        for line, expected, dtype in [
            ("transform x.flac --real", np.fft.rfft(x), "c8"),
            ("convolve x.flac h.wav", scipy.signal.fftconvolve(x, h, axes=1), "f4"),
            ("convolve mono.wav h.wav", scipy.signal.fftconvolve(x[:1], h, axes=1), "f4"),
            (f"stft x.flac {FRAMES} --max-memory 48K", stft(x, 16, 4), "c8"),
            (f"stft mono.wav {FRAMES}", stft(x[0], 16, 4), "c8"),
        ]:
            with self.subTest(line=line):
                self.succeed(f"{line} out.npy --effort quick")
                self.assert_close(np.load(self.output), expected, dtype, 2)
        (self.folder / "h.wav").write_bytes(wav(h, rate=44100))
        self.refuse("convolve mono.wav h.wav out.npy", "8000 Hz, but the filter at 44100 Hz")

    def test_broken_files(self):
        x = samples_of(16, (2, 20_000))
        plain, coded = wav(x), flac(wav(x), "--no-padding")
        for index, (content, cause) in enumerate(
            [
                (b"", "it is empty"),
                (b"Dear reader, this is a letter.", "not a sound file"),
                (b"RIFF\4\0\0\0WEBPVP8 ", "not a sound file"),
                (wav(x[:, :0]), "no samples"),
                (wav(x[:, :0], extra=chunk(b"LIST", b"INFO")), "no samples"),
                *[(plain[:end], "cut short") for end in (6, 30, 44, 1044, -1)],
                *[(rf64(x)[:end], "cut short") for end in (77, -4)],
                (wav(x, size=0xFFFFFFFF)[:-1], "cut short"),
                *[(coded[:end], "cut short") for end in (6, 60, 40_000, -1)],
                (without_length(coded)[:40_000], "cut short"),
                (coded[:30_000] + bytes(50) + coded[30_050:], "damaged"),
            ]
        ):
            with self.subTest(index=index):
                (self.folder / "sound.wav").write_bytes(content)
                self.refuse(f"stft sound.wav out.npy {FRAMES}", cause)

    def test_a_size_that_has_wrapped_round(self):
        with (self.folder / "long.wav").open("wb") as sparse:
            sparse.truncate(2**32 + sparse.write(wav(samples_of(16))))
        self.assertIn("more than the 4 GiB", self.run_command("convert long.wav out.npy").stderr)
        self.assertFalse(self.output.exists())


class Writing(SoundTest):
    def write(self, x, name, flags=""):
        np.save(self.input, stft(x, 16, 4).astype("c8"))
        return self.run_command(f"istft in.npy {name} {FRAMES} --rate 8000 {flags}")

    def test_sixteen_bits_come_back_as_they_were(self):
        x = samples_of(16, (2, 1000))
        for name in ("out.wav", "out.FLAC"):
            self.assertEqual(self.write(x, name, "--to int16").stderr, "")
        rate, written = scipy.io.wavfile.read(self.folder / "out.wav")
        self.assertEqual(rate, 8000)
        np.testing.assert_array_equal(written, (x.T * 32768).astype("i2"), strict=True)
        self.assertEqual(flac((self.folder / "out.FLAC").read_bytes(), "--decode"), wav(x))

    def test_floats_by_default_and_clipping_in_flac(self):
        x = samples_of(16, (1000,))
        x[[3, 500]] = 1.5, -2
        self.assertEqual(self.write(x, "out.wav").stderr, "")
        written = self.read((self.folder / "out.wav").read_bytes())
        self.assert_close(written, double(x), "f4", 2)
        self.assertIn("clipped 2 samples", self.write(x, "out.flac").stderr)
        written = self.read((self.folder / "out.flac").read_bytes())
        np.testing.assert_allclose(written, np.clip(x, -1, 1), rtol=0, atol=1e-6)

    def test_a_sound_does_not_become_an_array_under_a_sounds_name(self):
        (self.folder / "in.wav").write_bytes(wav(samples_of(16)))
        self.refuse("stft in.wav out.wav --length 8 --hop 2", "writes no .wav file")
        self.refuse("convert in.wav out.flac", "writes no .flac file")
        self.refuse("stft in.wav out.jpg --length 8 --hop 2", "writes no .jpg file")
        np.save(self.input, np.ones((2, 8), "f4"))
        self.refuse("convolve in.npy in.wav in.wav", "writes no .wav file")

    def test_refusals(self):
        for shape, flags, cause in [
            ((5, 9), "out.wav", "needs --rate"),
            ((5, 9), "out.wav --rate 8000 --to int8", "WAV takes"),
            ((5, 9), "out.flac --rate 8000 --to float32", "FLAC takes"),
            ((5, 9), "out.flac --rate 96001", "--rate is a multiple of 10"),
            ((9, 5, 9), "out.flac --rate 8000", "1 to 8 channels"),
            ((5, 16), "out.wav --rate 8000", "not complex64"),
            ((5, 9), "out.flac --rate 8000", "NaN"),
        ]:
            with self.subTest(cause=cause):
                np.save(self.input, np.full(shape, np.nan, "c8"))
                self.refuse(f"istft in.npy {flags} {FRAMES}", cause)
