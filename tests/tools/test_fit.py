"""fftsmith fit. A budget of 0 times each default plan and no other."""

import json

from command import CommandTest


class FitTest(CommandTest):
    def test_a_fitted_profile_is_planned_with_and_can_be_fitted_again(self):
        result = self.run_command("fit Mine.json --shapes 2 --budget 0 --input-size 2MiB --jobs 2")
        self.assertEqual(result.returncode, 0, result.stderr)
        text = (self.folder / "Mine.json").read_text()
        profile = json.loads(text)
        self.assertIn(f"Fitted {profile['name']} to", result.stdout)
        self.assertTrue(profile["costs"])

        self.hide_opencl()
        self.assertEqual(
            json.loads(self.succeed("plan 64 --profile Mine.json --json"))["device"],
            profile["name"],
        )
        self.succeed("fit again.json --shapes 0 --log Mine.log")
        self.assertEqual((self.folder / "again.json").read_text(), text)

    def test_a_log_is_of_the_device_whatever_profile_it_starts_from(self):
        quick = "--shapes 2 --budget 0 --input-size 64KiB"
        self.assertEqual(self.run_command(f"fit a.json {quick} --profile gpu").returncode, 0)
        name = json.loads((self.folder / "a.json").read_text())["name"]
        self.assertEqual(name, json.loads(self.succeed("plan 64 --json"))["device"])

        foreign = (self.folder / "a.log").read_text().replace(name, "Another GPU")
        (self.folder / "b.log").write_text(foreign)
        self.refuse(f"fit b.json {quick}", "the times of Another GPU")
        self.assertEqual((self.folder / "b.log").read_text(), foreign)

    def test_refusals(self):
        (self.folder / "notes.log").write_text("Dear diary")
        (self.folder / "cut.log").write_text('{"profile": {')
        (self.folder / "records.json").write_text('{"format": "fftsmith tuning"}')
        self.refuse("fit", "OUT", status=2)
        self.refuse("fit mine", ".json", status=2)
        self.refuse("fit mine.json --log ./mine.json", "another file", status=2)
        self.refuse("fit nowhere/mine.json", "nowhere")
        self.refuse("fit notes.json", "no log of times")
        self.refuse("fit cut.json", "no log of times")
        self.refuse("fit mine.json --log records.json", "no log of times")
        self.refuse("fit mine.json --shapes 0 --log .", "directory")
        self.refuse("fit mine.json --shapes 0 --profile amd", "--profile", status=2)
        self.refuse("fit mine.json --shapes 0", "mine.log")
        self.refuse("fit cut.json --shapes 0", "line 1")
