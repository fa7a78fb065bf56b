"""At the stated limits and past them, the answer takes little time and little memory."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path


def cap_resources():
    resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def run_capped(*arguments):
    command = [os.environ["FFTSMITH"], *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, check=False, preexec_fn=cap_resources
    )


def plan(flags):
    return run_capped("plan", "--profile", "hopper", *flags.split())


class LimitsTest(unittest.TestCase):
    def assert_refused(self, run, cause):
        self.assertIn(run.returncode, (1, 2))
        self.assertRegex(run.stderr, r"\Afftsmith: .*\n\Z")
        self.assertIn(cause, run.stderr)

    def test_the_largest_problems_are_planned(self):
        for flags in ["2^44", "2147483647", "2^30 --filter 2^30", "x".join(["2"] * 32)]:
            with self.subTest(flags):
                run = plan(flags)
                self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_problems_past_the_limits_are_refused(self):
        for flags, cause in [
            ("0", "zero"),
            ("2^45", "limit"),
            ("2^32x2^32", "too large"),
            ("4 --batch 2^62", "limit"),
            ("x".join(["1"] * 33), "1 to 32"),
            ("8 --input-strides 2^62", "limit"),
            ("17592186044399", "largest buffer"),
            ("2^43 --filter 2^43", "largest buffer"),
        ]:
            with self.subTest(flags):
                self.assert_refused(plan(flags), cause)

    def test_files_that_claim_to_be_huge_are_refused(self):
        header = b"{'descr': '<c8', 'fortran_order': False, 'shape': (1099511627776,)}\n"
        for content, cause in [
            (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "header"),
            (b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header, "truncated"),
        ]:
            with self.subTest(cause), tempfile.TemporaryDirectory() as name:
                source, target = Path(name, "in.npy"), Path(name, "out.npy")
                source.write_bytes(content)
                self.assert_refused(run_capped("transform", source, target), cause)
