"""fftsmith-mpi, which FFTSMITH_MPI names, under the launcher that MPIEXEC names."""

import os
import shlex
import signal
import subprocess
import time

import numpy as np
import scipy.fft
from command import CommandTest, double, random_array

MPIEXEC = os.environ["MPIEXEC"]
PROGRAM = os.environ["FFTSMITH_MPI"]


class Ranks(CommandTest):
    def start(self, ranks, *words):
        return subprocess.Popen(
            [MPIEXEC, "-n", str(ranks), *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run_ranks(self, ranks, flags):
        line = f"transform in.npy out.npy --effort quick {flags}"
        with self.start(ranks, PROGRAM, *line.split()) as job:
            _, errors = job.communicate(timeout=300)
        return job.returncode, errors

    def check(self, ranks, array, flags, expected, dtype, slack=1):
        np.save(self.input, array)
        self.assertEqual(self.run_ranks(ranks, flags), (0, ""))
        self.assert_close(np.load(self.output), expected, dtype, slack)
        self.assertEqual(set(self.folder.iterdir()), {self.input, self.output})

    def test_real_data_is_decoded_padded_and_shifted(self):
        x = random_array((5, 6, 7), ">i2")
        expected = np.fft.fftshift(np.fft.fftn(double(x), (8, 6, 5), (0, 1, 2)))
        self.check(4, x, "--shape 8x6x5 --shift-output", expected, "c8")

    def test_fortran_order_and_a_short_first_axis(self):
        x = np.asfortranarray(random_array((2, 9, 10), "f4"))
        self.check(3, x, "--real", np.fft.rfftn(double(x)), "c8")

    def test_a_dct_of_complex_values(self):
        x = random_array((7, 9), "c8")
        self.check(2, x, "--dct 2", scipy.fft.dctn(double(x)), "c8", slack=2)

    def test_an_error_is_told_once_and_the_old_output_stays(self):
        np.save(self.input, random_array((4, 4), "c8"))
        self.output.write_bytes(b"old")
        before = self.files()
        status, errors = self.run_ranks(2, "--real")
        self.assertEqual((status, errors.count("fftsmith-mpi: --real needs real data")), (1, 1))
        self.assertEqual(self.files(), before)

    def test_a_rank_that_is_killed_ends_the_job_and_leaves_no_file(self):
        np.save(self.input, random_array((256, 256), "c8"))
        (self.folder / "ids").mkdir()
        # Measuring keeps the ranks at work.
        line = "transform in.npy out.npy --effort measure --budget 100"
        script = f"touch ids/$$ && exec {shlex.quote(PROGRAM)} {line}"
        with self.start(2, "sh", "-c", script) as job:
            while len(ids := list((self.folder / "ids").iterdir())) < 2 and job.poll() is None:
                time.sleep(0.1)
            time.sleep(1)
            os.kill(int(ids[0].name), signal.SIGKILL)
            job.communicate(timeout=300)
        self.assertNotEqual(job.returncode, 0)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"in.npy", "ids"})
