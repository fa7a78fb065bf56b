"""fftsmith advise."""

import json
import math

from command import CommandTest


def largest_prime(n):
    return max(p for p in range(2, n + 1) if n % p == 0 and all(p % q for q in range(2, p)))


class Recommend(CommandTest):
    def setUp(self):
        super().setUp()
        self.hide_opencl()

    def advice(self, line, profile="hopper"):
        return json.loads(self.succeed(f"advise recommend {line} --profile {profile} --json"))

    def shapes(self, line):
        return [each["shape"] for each in self.advice(line)]

    def planned_memory(self, shape, flags):
        size = "x".join(map(str, shape))
        plan = json.loads(self.succeed(f"plan {size} {flags} --profile hopper --json"))
        return sum(plan[f"{part}_bytes"] for part in ("input", "output", "scratch", "table"))

    def test_an_awkward_size_is_padded_to_smooth_ones_best_first(self):
        for profile in ("hopper", "cpu"):
            advice = self.advice("1021 --batch 10000 --count 7", profile)
            lengths = [each["shape"][0] for each in advice]
            self.assertEqual((lengths[0], len(set(lengths))), (1024, 7))
            self.assertTrue(all(n > 1021 and largest_prime(n) <= 13 for n in lengths), lengths)
            speedups = [each["estimated_speedup"] for each in advice]
            self.assertEqual(speedups, sorted(speedups, reverse=True))
            self.assertGreater(speedups[0], 1.2)

    def test_a_good_size_stays(self):
        for crop in ("", "--crop"):
            first = self.advice(f"1024 --batch 100000 {crop}")[0]
            self.assertEqual((first["shape"], first["estimated_speedup"]), ([1024], 1))
        self.assertEqual(self.shapes("1"), [[1]])

    def test_growth_counts_all_points_and_includes_its_limit(self):
        for shape in self.shapes("97x101x103 --max-growth 10% --count 20"):
            self.assertTrue(all(n >= least for n, least in zip(shape, (97, 101, 103), strict=True)))
            self.assertLessEqual(math.prod(shape), 1.1 * 97 * 101 * 103)
        self.assertEqual(self.shapes("1009x67 --max-growth 0"), [[1009, 67]])
        self.assertIn([105], self.shapes("100 --max-growth 5"))

    def test_cropping_keeps_most_points(self):
        self.assertIn(self.shapes("1031 --batch 100000 --crop")[0], ([1024], [1029]))
        for rows, columns in self.shapes("1081x1921 --crop --max-growth 3"):
            self.assertTrue(rows <= 1081 and columns <= 1921)
            self.assertGreaterEqual(rows * columns, 0.97 * 1081 * 1921)

    def test_squares_transposes_and_looped_axes(self):
        self.assertTrue(all(a == b >= 131 for a, b in self.shapes("101x131 --square")))
        self.assertTrue(all(a == b <= 101 for a, b in self.shapes("101x131 --square --crop")))
        both = self.shapes("30x4000 --max-growth 0 --allow-transpose")
        self.assertCountEqual(both, [[30, 4000], [4000, 30]])
        looped = self.shapes("101x17x131 --axes 0,2 --allow-transpose")
        self.assertEqual({shape[1] for shape in looped}, {17})

    def test_type_one_transforms_are_fast_beside_smooth_lengths(self):
        self.assertLessEqual(largest_prime(self.shapes("1020 --dct 1 --batch 9999")[0][0] - 1), 13)
        self.assertLessEqual(largest_prime(self.shapes("1020 --dst 1 --batch 9999")[0][0] + 1), 13)

    def test_the_largest_batch_is_the_last_that_fits(self):
        for size, flags in (("1009", ""), ("100003", "--real"), ("100003", "--max-growth 0")):
            for each in self.advice(f"{size} {flags} --max-memory 100MiB --count 2"):
                kind = "--real" if each["kind"] == "real" else ""
                fits, spills = (
                    self.planned_memory(each["shape"], f"{kind} --batch {each['max_batch'] + more}")
                    for more in (0, 1)
                )
                self.assertTrue(fits <= 100 << 20 < spills, each)

    def test_a_crop_goes_down_until_it_fits(self):
        advice = self.advice("1000x1000 --crop --max-memory 8MB")
        self.assertEqual(len(advice), 5)
        self.assertTrue(all(6e6 < each["memory_bytes"] <= 8e6 for each in advice), advice)

    def test_the_table_has_a_line_for_each_size(self):
        text = self.succeed("advise recommend 1021 --batch 9999 --profile hopper --max-memory 1G")
        heading, *rows = text.split("\n\n")[1].splitlines()
        self.assertIn("max batch", heading)
        self.assertEqual((len(rows), rows[0].split()[:2]), (5, ["1024", "+0.3%"]))

    def test_refusals(self):
        for line, cause, status in (
            ("1000 --max-memory 1K", "no size fits 1024 bytes", 1),
            ("10x1000 --square --max-growth 5", "no square size", 1),
            ("5x5x5x5", "1 to 3 transformed axes", 1),
            ("100 --count 1000", "1 to 100", 1),
            ("2^43", "the largest on", 1),
            ("100 --max-growth -5", "--crop", 2),
            ("100 --count 0", "--count", 2),
        ):
            self.refuse(f"advise recommend {line} --profile gpu", cause, status)
        self.refuse("advise recommend 9 --precision double --profile mali", "no double")
        self.refuse("advise benchmark 8 --real --complex", "excludes", 2)
        self.refuse("advise", "recommend, find, benchmark", 2)


class Timed(CommandTest):
    def timed(self, line):
        advice = json.loads(self.succeed(f"advise {line} --json"))
        seconds = [each["seconds"] for each in advice]
        self.assertEqual(seconds, sorted(seconds))
        self.assertTrue(all(each["seconds"] > 0 and each["bake_seconds"] > 0 for each in advice))
        return advice

    def test_find_times_what_is_recommended(self):
        line = "7 --count 2 --batch 8"
        recommended = json.loads(self.succeed(f"advise recommend {line} --json"))
        self.assertCountEqual(
            [each["shape"] for each in self.timed(f"find {line}")],
            [each["shape"] for each in recommended],
        )

    def test_benchmark_varies_what_no_flag_fixes(self):
        advice = self.timed("benchmark 4 --precision single --inverse --in-place --batch 8")
        fields = ("shape", "kind", "precision", "direction", "in_place", "batch")
        self.assertCountEqual(
            [[each[field] for field in fields] for each in advice],
            [[[4], kind, "single", "inverse", True, 8] for kind in ("complex", "real")],
        )
