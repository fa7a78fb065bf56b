"""Runs the fftsmith command that FFTSMITH names, in a scratch directory."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

FFTSMITH = str(Path(os.environ["FFTSMITH"]).resolve())


def cap_memory():
    """For `preexec_fn`. It leaves no room for an OpenCL driver."""
    resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))


def random_array(shape, dtype):
    parts = np.random.default_rng(1).standard_normal((2, *shape))
    values = parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]
    if np.dtype(dtype).kind in "iu":
        values = np.clip(40 * values, -128, 127) + 128 * (np.dtype(dtype).kind == "u")
    return np.asarray(values).astype(dtype)


def exact(array):
    """A reference for double precision, through SciPy: NumPy 1 would round it to double."""
    return array.astype(np.clongdouble if array.dtype.kind == "c" else np.longdouble)


def double(array):
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def joined(pairs):
    """The complex values of a structured array."""
    return pairs["real"].astype("f8") + 1j * pairs["imag"].astype("f8")


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.input = self.folder / "in.npy"
        self.output = self.folder / "out.npy"
        self.environment = dict(os.environ)

    def hide_opencl(self):
        self.environment["OCL_ICD_VENDORS"] = str(self.folder / "no-vendors")
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def run_command(self, line, **options):
        return subprocess.run(
            [FFTSMITH, *line.split()],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )

    def succeed(self, line):
        """Returns the output of a command that must succeed in silence."""
        result = self.run_command(line)
        self.assertEqual((result.returncode, result.stderr), (0, ""), line)
        return result.stdout

    def refuse(self, line, cause, status=1, **options):
        """The command must name the cause in one line and change no file."""
        before = self.files()
        result = self.run_command(line, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertRegex(result.stderr, r"\Afftsmith: .*\n\Z")
        self.assertIn(cause, result.stderr)
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def transform(self, array, flags=""):
        np.save(self.input, array)
        self.succeed(f"transform in.npy out.npy {flags}")
        return np.load(self.output)

    def assert_close(self, actual, expected, dtype, slack=1):
        """The project's accuracy bound, for a reference that was computed in higher precision."""
        self.assertEqual((actual.dtype, actual.shape), (np.dtype(dtype), expected.shape))
        bound = 0.75 * slack * np.finfo(dtype).eps * np.sqrt(np.log2(max(expected.size, 16)))
        self.assertLessEqual(np.linalg.norm(actual - expected), bound * np.linalg.norm(expected))
