"""The files that `fftsmith transform` takes, refuses and leaves behind."""

import io
import os
import pty
import resource
import signal
import subprocess
import wave

import numpy as np
from command import FFTSMITH, CommandTest, cap_memory, random_array

SAMPLE = random_array((6, 20), "c8")
SPECTRUM = np.fft.fftn(SAMPLE.astype("c16"))


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


class Taken(CommandTest):
    def test_versions_orders_and_byte_orders(self):
        for version, order, dtype in [(1, "F", ">c8"), (2, "C", ">c16"), (3, "F", "<c16")]:
            with self.subTest(version=version, order=order, dtype=dtype):
                self.input.write_bytes(npy_bytes(SAMPLE.astype(dtype, order), (version, 0)))
                self.succeed("transform in.npy out.npy --precision single")
                self.assert_close(np.load(self.output), SPECTRUM, "c8")

    def test_output_may_be_the_input_and_is_as_numpy_saves_it(self):
        np.save(self.input, SAMPLE)
        self.succeed("transform in.npy in.npy")
        self.assert_close(np.load(self.input), SPECTRUM, "c8")
        self.assertEqual(self.files(), {self.input: npy_bytes(np.load(self.input))})

    def test_an_empty_looped_axis_gives_an_empty_result(self):
        result = self.transform(np.zeros((0, 8), "f4"), "--real --axes 1")
        self.assertEqual((result.dtype, result.shape), (np.dtype("c8"), (0, 5)))

    def test_a_header_in_a_raw_file_is_read_with_a_warning(self):
        with wave.open(str(self.folder / "sound"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(20))
        np.savez(self.folder / "arrays.npz", SAMPLE)
        for name, words in [
            ("sound", "WAV file.*leave out"),
            ("arrays.npz", "zip file.*leave out"),
        ]:
            result = self.run_command(f"convert {name} out.npy --raw uint8")
            self.assertEqual(result.returncode, 0)
            self.assertRegex(result.stderr, rf'\Afftsmith: "{name}" starts like a.*{words}.*\n\Z')
            self.assertEqual(np.load(self.output).tobytes(), (self.folder / name).read_bytes())

    def test_output_to_a_pipe(self):
        np.save(self.input, SAMPLE)
        os.mkfifo(self.output)
        with os.fdopen(os.open(self.output, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.succeed("transform in.npy out.npy")
            self.assert_close(np.load(io.BytesIO(pipe.read())), SPECTRUM, "c8")
        self.assertTrue(self.output.is_fifo())


class Refused(CommandTest):
    def setUp(self):
        super().setUp()
        np.save(self.input, SAMPLE)
        self.output.write_text("precious")

    def test_wrong_files(self):
        good = npy_bytes(SAMPLE)
        for content, cause in [
            (b"", "empty"),
            (b"1.0,2.0\n", "not a .npy file"),
            (good[:40], "truncated within its header"),
            (good[:-1], "takes 960 bytes, and 959 follow"),
            (good + good, "more than one array"),
            (good.replace(b"(6, 20), }" + b" " * 12, b"(6000000, 20000000), }"), "truncated"),
            (npy_bytes(np.array(["text"])), '"U4" is not supported'),
            (npy_bytes(np.zeros(3, "f4,f4")), "structured"),
            (npy_bytes(np.array(1.0)), "0-d"),
            (npy_bytes(np.zeros((3, 0))), "axis 1 has length 0"),
        ]:
            with self.subTest(cause=cause):
                self.input.write_bytes(content)
                self.refuse("transform in.npy out.npy", cause, preexec_fn=cap_memory)

    def test_wrong_paths(self):
        self.refuse("transform missing.npy out.npy", '"missing.npy": No such file')
        self.refuse("transform . out.npy", "directory")
        self.refuse("transform in.npy missing/out.npy", '"missing/out.npy": No such file')

    def test_flags_that_do_not_suit_the_array(self):
        for flags, cause in [
            ("--axes 2", "no axis 2"),
            ("--real", "needs real data"),
            ("--real --inverse --length 40", "give 38 or 39"),
            ("--real --inverse --axes none", "needs an axis"),
            ("--shape 8 --axes 0,1", "each of the 2 transformed axes"),
            ("--shape 2^30x2^30", "too large"),
            ("--shape 2^22x2^22 --effort quick", "the result takes 128 TiB"),
            ("--max-memory 100", "--max-memory allows 100 B"),
            ("--input-bias 1", "unsigned"),
            ("--real --inverse --output-type complex64", "the result is real"),
            ("--raw cf32", "leave out --raw"),
            ("--batch 5", "(5, ...), not (6, 20)"),
            ("--device no-such-thing", "no device matches"),
            ("--profile no-such-thing", "no-such-thing"),
        ]:
            with self.subTest(flags=flags):
                self.refuse(f"transform in.npy out.npy {flags}", cause)
        self.refuse("transform in.npy out.npy --length 39", "requires", status=2)

    def test_fftsmith_device_chooses_unless_the_flag_does(self):
        self.environment["FFTSMITH_DEVICE"] = "no-such-thing"
        self.refuse("transform in.npy out.npy", 'no device matches FFTSMITH_DEVICE="no-such-thing"')
        self.succeed("transform in.npy out.npy --device 0")

    def test_wrong_raw_files(self):
        self.input.write_bytes(bytes(10))
        self.refuse("transform in.npy out.npy --raw ci16", "no whole number of complex int16")
        self.refuse("transform in.npy out.npy --raw cu8 --frame 6", "one frame takes 12")
        self.refuse("transform in.npy out.npy --raw cu8 --frame 2^62", "too large")
        self.refuse("transform in.npy out.npy --raw cu7", "SigMF", status=2)
        self.refuse("transform in.npy out.npy --frame 5", "requires --raw", status=2)

    def test_a_huge_file_is_refused_unread(self):
        with (self.folder / "huge").open("wb") as sparse:
            sparse.truncate(2**40)
        result = self.run_command("transform huge out.npy --raw cf32 --shift-output")
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot be cut further, and needs at least 2 TiB", result.stderr)

    def test_no_opencl(self):
        self.hide_opencl()
        for line in ("transform in.npy", "convert in.npy", "convolve in.npy in.npy"):
            self.refuse(f"{line} out.npy", "no OpenCL platform", preexec_fn=cap_memory)

    def test_a_result_beyond_the_address_space(self):
        np.save(self.input, SAMPLE[0, :8])
        # pocl gives each of its threads a stack and a heap, which must fit the limit.
        self.environment["POCL_MAX_PTHREAD_COUNT"] = "2"
        self.refuse(
            "transform in.npy out.npy --shape 2^28 --device cpu",
            "2 GiB",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)),
        )

    def test_a_failed_write(self):
        # An empty result needs no kernel, whose compiler would also meet the limit.
        np.save(self.input, np.zeros((0, 8)))
        self.refuse(
            "transform in.npy out.npy --axes 1",
            "File too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
        )


class Interrupted(CommandTest):
    def test_progress_shows_on_a_terminal_and_an_interrupt_stops_the_work(self):
        np.save(self.input, SAMPLE)
        # Nobody reads this pipe, so the command cannot finish before its progress shows.
        os.mkfifo(self.output)
        screen, terminal = pty.openpty()
        with (
            os.fdopen(screen, "rb", buffering=0) as shown,
            subprocess.Popen(
                [FFTSMITH, "transform", self.input, self.output],
                stderr=terminal,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process,
        ):
            os.close(terminal)
            line = shown.read(200)
            process.send_signal(signal.SIGINT)
            try:
                self.assertEqual(process.wait(timeout=60), -signal.SIGINT)
            finally:
                process.kill()
        self.assertRegex(line, rb"(compiling|reading|transforming).* \(\d+ s\)")
        self.assertEqual(self.files(), {self.input: npy_bytes(SAMPLE)})
