"""The check command: what it selects, what it prints, and its exit status."""

import os
import subprocess
import unittest

# Double precision under a profile without it fails at once, with nothing to compile.
DOOMED = "--precision double --profile apple"


def check(arguments):
    command = [os.environ["FFTSMITH"], "check", *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def failures(arguments):
    prefix = "FAILED: fftsmith check "
    lines = check(arguments).stdout.splitlines()
    return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]


class CheckTest(unittest.TestCase):
    def test_self_test_passes(self):
        run = check("--jobs 2")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertRegex(run.stdout, r"^(\d+) of \1 passed on .+\nWorst error: 0\.\d+ of the bound")

    def test_failure_gives_its_cause_and_status(self):
        run = check(f"8 {DOOMED}")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout, r"^FAILED: .+\n  .*double.*\n0 of 1 passed")

    def test_a_profile_without_double_precision_gets_none(self):
        run = check("--random 4 --max-length 8 --max-elements 16 --profile apple --verbose")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertNotRegex(run.stdout + run.stderr, "double|float64")

    def test_printed_commands_repeat_their_problems(self):
        commands = failures(f"--random 20 --seed 5 {DOOMED}")
        self.assertEqual(len(commands), 20)
        for command in commands:
            self.assertEqual(failures(command), [command])

    def test_shards_and_jobs_cover_a_range_once(self):
        sweep = f"--lengths 3-9 --kinds complex,real {DOOMED}"
        whole = failures(sweep)
        self.assertEqual(len(set(whole)), 7 * 3)
        parts = failures(f"{sweep} --shard 1/2") + failures(f"{sweep} --shard 2/2 --jobs 3")
        self.assertCountEqual(parts, whole)

    def test_wrong_flags_are_refused(self):
        for arguments, cause in [
            ("--lengths 9-3", "rising range"),
            ("--shard 0/4", "from 1 to N"),
            ("--kinds fourier", "is not one of"),
            ("--random 5 --batch 2", "needs a SHAPE"),
            ("--kinds c2r --forward", "nothing to check"),
            ("--profile unheard-of", "hopper"),
        ]:
            with self.subTest(arguments):
                run = check(arguments)
                self.assertNotEqual(run.returncode, 0)
                self.assertIn(cause, run.stderr)
