"""fftsmith tune. A budget of 0 times the default plan and no other."""

import json
import subprocess
import time

from command import FFTSMITH, CommandTest


def document(*records):
    return json.dumps({"format": "fftsmith tuning", "version": 1, "records": records})


class TuneTest(CommandTest):
    def records(self, name):
        return json.loads((self.folder / name).read_text())["records"]

    def test_jobs_end_with_a_command_that_is_killed(self):
        line = "tune 1000 1001 --input-size 1MiB --budget 1000 --jobs 2 --tuning begun.json"
        with subprocess.Popen(
            [FFTSMITH, *line.split()],
            cwd=self.folder,
            env={**self.environment, "TMPDIR": str(self.folder)},
            stderr=subprocess.PIPE,
        ) as command:
            while command.poll() is None and not (self.folder / "begun.json").exists():
                time.sleep(0.01)
            command.kill()
            # The jobs share this pipe, so it ends only once they have.
            self.assertEqual(command.communicate(timeout=30)[1], b"")
        self.assertEqual(self.records("begun.json"), [])

    def test_jobs_share_a_file_and_export_gives_the_devices_records(self):
        (self.folder / "all.json").write_text(document({"device": "another"}))
        report = json.loads(
            self.succeed(
                "tune 4 2x2 --input-size 1KiB --budget 0 --jobs 2 --tuning all.json --json"
            )
        )
        rows = report["results"]
        self.assertEqual([(row["shape"], row["batch"]) for row in rows], [([4], 32), ([2, 2], 32)])
        self.assertTrue(all(row["tuned_seconds"] > 0 and row["kernels"] > 0 for row in rows))
        self.assertEqual(report["mean_gain"], 1)
        self.assertEqual(len(self.records("all.json")), 3)

        self.assertIn("2 records", self.succeed("tune --tuning all.json --export own.json"))
        own = self.records("own.json")
        self.assertEqual({one["device"] for one in own}, {rows[0]["device"]})
        self.assertCountEqual(
            [row["tuned_seconds"] for row in rows], [one["microseconds"] / 1e6 for one in own]
        )

        self.environment["FFTSMITH_TUNING"] = "all.json"
        self.assertRegex(self.succeed("tune 4 --batch 32 --budget 0"), r"\n4 +32 .* 1\.00x")
        self.assertEqual(len(self.records("all.json")), 3)

    def test_importing_needs_no_device(self):
        self.hide_opencl()
        for name in "ab":
            (self.folder / name).write_text(document({"device": name}))
        self.succeed("tune --import a --import b --tuning both")
        self.assertEqual(self.records("both"), [{"device": "a"}, {"device": "b"}])

    def test_refusals(self):
        (self.folder / "good").write_text(document())
        (self.folder / "bad").write_text("{")
        self.refuse("tune", "SHAPE", status=2)
        self.refuse("tune 4x", "SHAPE", status=2)
        self.refuse("tune 4 --budget -1", "negative", status=2)
        self.refuse("tune 4 --random 3", "--random", status=2)
        self.refuse("tune --import good", "--tuning", status=2)
        self.refuse("tune 4 --tuning bad", '"bad" is damaged')
        self.refuse("tune 4 8 --jobs 2 --tuning bad", '"bad" is damaged')
        self.refuse("tune --import good --tuning bad", '"bad" is damaged')
        self.refuse("tune --import good --import bad --tuning new", '"bad" is damaged')
        self.refuse("tune 4 --tuning nowhere/new", "cannot write")
        self.refuse("tune 4 1 --dct 1 --tuning new", "at least 2")
        self.refuse("tune 4 --axes none --tuning new", "nothing to tune")
