"""What needs no kernel to run: devices, plan, dump, and the refusals of the others."""

import json
import math
import re

from command import CommandTest, cap_memory


class Usage(CommandTest):
    def test_wrong_command_lines(self):
        self.refuse("", "transform, convolve, convert, stft, istft, plan", status=2)
        self.refuse("trasnform a b", '"trasnform" is not one of devices, transform', status=2)
        self.refuse("advise 1021", '"1021" is not one of recommend, find', status=2)
        self.refuse("plan 64 --rank 3", "not expected: --rank 3", status=2)
        self.refuse("check 64 --budget 3", "--effort", status=2)
        self.refuse("plan", "SHAPE", status=2)
        for command in ("plan", "check", "tune", "advise find"):
            self.refuse(f"{command} 64x0", "zero", status=2)
        self.refuse("plan 64 --max-scratch lots", "--max-scratch", status=2)
        self.refuse("dump 64", "--out", status=2)

    def test_the_examples_in_the_help_work(self):
        for command in ("plan", "dump"):
            examples = re.findall(r"^  fftsmith (.*)", self.succeed(f"{command} --help"), re.M)
            self.assertTrue(examples)
            for example in examples:
                self.assertTrue(self.succeed(example))


class WithDevice(CommandTest):
    def test_each_listed_device_can_be_chosen(self):
        devices = json.loads(self.succeed("devices --json"))
        listing = self.succeed("devices")
        self.assertEqual(sum(device["default"] for device in devices), 1)
        for device in devices:
            self.assertIn(f"{device['index']}: {device['name']}", listing)
            plan = json.loads(self.succeed(f"plan 64 --json --device {device['index']}"))
            self.assertIn(device["name"], plan["device"])

    def test_check_refuses_what_it_cannot_lay_out(self):
        self.refuse("check 8x8 --on-device --input-strides 3", "default layouts")
        result = self.run_command("check 1 --forward --guard 2^60")
        self.assertEqual(result.returncode, 1)
        self.assertIn("exceed the device's largest buffer", result.stdout)

    def test_the_command_that_repeats_a_check_names_its_tuning_file(self):
        (self.folder / "mine").touch()
        result = self.run_command("check 8 --precision double --profile apple --tuning mine")
        self.assertRegex(result.stdout, r'FAILED: fftsmith check 8 .* --tuning "mine" ')


class WithoutDevice(CommandTest):
    def setUp(self):
        super().setUp()
        self.hide_opencl()

    def plan(self, arguments):
        return json.loads(self.succeed(f"plan {arguments} --profile gpu --json"))

    def test_the_way_out_is_named(self):
        for line in ("devices", "check", "tune 64", "advise find 64"):
            self.refuse(line, "no OpenCL platform", preexec_fn=cap_memory)
        self.refuse("plan 64", "--profile")
        self.refuse("advise recommend 64", "--profile")
        self.refuse("plan 64 --profile gpu --device 0", "no OpenCL platform")
        self.refuse("dump 64 --profile nonsense --out kernels", "hopper")
        self.assertFalse((self.folder / "kernels").exists())

    def test_lengths_are_split_above_the_threshold(self):
        threshold = self.plan("64")["split_threshold"]
        self.assertEqual(len(self.plan(threshold)["steps"]), 1)
        self.assertGreater(len(self.plan(2 * threshold)["steps"]), 1)
        self.assertGreater(len(self.plan("64 --split-threshold 16")["steps"]), 1)

    def test_flags_reach_the_planner(self):
        self.assertEqual(self.plan("8 --batch 3 --precision double")["input_bytes"], 384)
        self.assertEqual(self.plan("8 --precision float64")["input_bytes"], 128)
        self.assertEqual(self.plan("8 --input-strides 3 --input-planar")["input_bytes"], 88)
        self.assertEqual(self.plan("9 --real --inverse")["input_bytes"], 40)
        self.assertEqual(self.plan("64 --schedule lanes")["schedule"], "lanes")
        self.assertEqual(self.plan("2^20 --in-place --max-scratch 0")["scratch_bytes"], 0)
        for step in self.plan("4096 --max-local 8K --max-group-size 32")["steps"]:
            self.assertLessEqual(step["local_bytes"], 8192)
            self.assertLessEqual(step["group_size"], 32)

    def test_text_gives_radices_that_make_the_lengths(self):
        text = self.succeed("plan 1080x1920 --profile gpu")
        found = re.findall(r"radices (.*) for length (\d+)", text)
        for radices, length in found:
            self.assertEqual(math.prod(map(int, radices.split(" x "))), int(length))
        self.assertEqual(math.prod(int(length) for _, length in found), 1080 * 1920)

    def test_text_counts_each_buffer_once(self):
        self.assertIn("data 512 B,", self.succeed("plan 64 --in-place --profile gpu"))
        planar = self.succeed("plan 64 --input-planar --profile gpu")
        self.assertIn("input 2 planes of 256 B, output 512 B,", planar)

    def test_dump_writes_a_file_for_each_step(self):
        paths = self.succeed("dump 2^20 --profile gpu --out a/b").split()
        kernels = sorted(file for file in self.files() if file.suffix == ".cl")
        self.assertEqual(kernels, [self.folder / path for path in paths])
        for path, step in zip(paths, self.plan("2^20")["steps"], strict=True):
            self.assertIn(f"{step['kernel']}(", (self.folder / path).read_text())

    def test_dump_writes_a_header_alone_to_standard_output(self):
        text = self.succeed("dump 8 --profile gpu --header /dev/stdout")
        self.assertEqual(text.split()[-1], "#endif")

    def test_dump_writes_a_function(self):
        path = self.succeed("dump 64 --real --function item --prefix rfft --profile gpu --out .")
        self.assertIn("void rfft(", (self.folder / path.strip()).read_text())
        self.refuse("dump 65 --function item --profile gpu --out .", "that does is 64")
        self.refuse("dump 64 --prefix ../up --profile gpu --out .", "not an identifier")

    def test_shapes_as_people_type_them(self):
        for shape in ("64X64", "64,64", "2^6x2^6"):
            self.assertEqual(self.plan(shape)["input_shape"], [64, 64])

    def test_a_convolution_shows_its_filter(self):
        problem = "100 --real --filter 9 --mode valid --input-type int16"
        plan = self.plan(problem)
        self.assertEqual((plan["input_bytes"], plan["output_shape"]), (200, [92]))
        text = self.succeed(f"plan {problem} --profile gpu")
        self.assertRegex(text, r"(?s)result +92, with a filter spectrum.*filter 1 .*step 1 ")
        paths = self.succeed(f"dump {problem} --profile gpu --out .").split()
        steps = plan["filter_steps"] + plan["steps"]
        self.assertEqual(paths, [f"./{step['kernel']}.cl" for step in steps])

    def test_a_damaged_tuning_file_is_named(self):
        (self.folder / "records.json").write_text("{")
        self.refuse("plan 64 --profile gpu --tuning records.json", "records.json")

    def test_dump_refuses_a_file_as_its_directory(self):
        self.output.write_text("precious")
        self.refuse("dump 64 --profile gpu --out out.npy", "Not a directory")
