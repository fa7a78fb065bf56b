"""`fftsmith bench` and its report script, as a user runs them."""

import json
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

REPORT_SCRIPT = Path(__file__).parents[2] / "tools/bench/report.py"


def run(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def bench(*arguments):
    return run(os.environ["FFTSMITH"], "bench", *arguments)


def test_a_run_gives_a_table_json_and_a_chart(tmp_path):
    saved, chart = tmp_path / "run.json", tmp_path / "chart.png"
    done = bench("16", "4x6", "--input-size", "64K", "--peers", "fftw", "--json-file", saved)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(saved.read_text())
    assert report["device"]["name"] in done.stdout
    assert [(row["shape"], row["batch"]) for row in report["rows"]] == [([16], 512), ([4, 6], 341)]

    ratios = []
    for row in report["rows"]:
        results = row["results"]
        assert list(results) == ["fftsmith", "copy", "FFTW"]
        assert 0 < results["fftsmith"]["error"] <= row["error_bound"]
        for result in results.values():
            assert (result["status"], len(result["samples"])) == ("ok", 7)
            assert result["seconds"] == statistics.median(result["samples"])
        ratios.append(results["FFTW"]["seconds"] / results["fftsmith"]["seconds"])
    mean = report["summary"]["all"]["FFTW"]["mean_time_over_fftsmith"]
    assert math.isclose(mean, statistics.geometric_mean(ratios))
    assert f"{mean:.2f} (2)" in done.stdout

    drawn = run(sys.executable, REPORT_SCRIPT, saved, "--chart", chart)
    assert drawn.returncode == 0, drawn.stderr
    assert "| 4x6 | single complex |" in drawn.stdout
    assert chart.read_bytes().startswith(b"\x89PNG")
    assert "is not the JSON" in run(sys.executable, REPORT_SCRIPT, chart).stderr


def test_a_conversion_is_timed_in_bytes_per_second(tmp_path):
    saved = tmp_path / "run.json"
    arguments = ["--suite", "conversion", "--match", " UINT8 to int8", "--input-size", "1"]
    done = bench(*arguments, "--json-file", saved)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "GB/s" in done.stdout
    for row in json.loads(saved.read_text())["rows"]:
        ours = row["results"]["fftsmith"]
        assert math.isclose(ours["bytes_per_second"] * ours["seconds"], 2 * row["shape"][0])
        assert row["seconds_with_events"] > 0
    assert "| real uint8 to int8 |" in run(sys.executable, REPORT_SCRIPT, saved).stdout


def test_a_convolution_is_verified_and_timed():
    done = bench("12", "--real", "--filter", "5", "--batch", "3", "--peers", "fftw", "--json")
    assert done.returncode == 0, done.stderr
    row = json.loads(done.stdout)["rows"][0]
    assert (row["input_bytes"], row["output_bytes"]) == (3 * 12 * 4, 3 * 16 * 4)
    assert 0 < row["results"]["fftsmith"]["error"] <= row["error_bound"]
    assert row["results"]["FFTW"]["status"] == "refused"


def test_half_storage_meets_the_bound_of_its_arithmetic():
    types = ["--input-type", "float16", "--output-type", "float16"]
    done = bench("65536", *types, "--batch", "2", "--peers", "none", "--effort", "quick", "--json")
    assert done.returncode == 0, done.stderr
    row = json.loads(done.stdout)["rows"][0]
    assert 0 < row["results"]["fftsmith"]["error"] <= row["error_bound"] < 1e-6


@pytest.mark.parametrize(
    "flags",
    [
        "--batch 3 --inverse --precision double",
        "--batch 3 --real --in-place",
        "--batch 3 --real --inverse",
        "--batch 1 --real --axes 0",
    ],
)
def test_mkl_is_given_the_same_problem(flags):
    done = bench("12x10", *flags.split(), "--peers", "mkl", "--effort", "quick", "--json")
    if 'no peer "mkl"' in done.stderr:
        pytest.skip("the build found no MKL")
    assert json.loads(done.stdout)["rows"][0]["results"]["MKL"]["status"] == "ok"


def test_a_row_that_fftsmith_fails_is_reported_and_fails_the_run():
    done = bench("16", "--batch", "1", "--peers", "none", "--profile", "nonesuch", "--json")
    assert done.returncode == 1
    ours = json.loads(done.stdout)["rows"][0]["results"]["fftsmith"]
    assert (ours["status"], ours["seconds"]) == ("failed", None)
    assert "nonesuch" in ours["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["16", "--axes", "none", "--peers", "FFTW, nonesuch"], 'no peer "nonesuch"'),
        (["--suite", "nonesuch"], "gpu, cpu, scratch, random"),
        (["16", "--output-type", "int8"], "only a conversion"),
        (["16", "--input-type", "int8", "--in-place"], "out of place only"),
        (["--suite", "CPU, fused", "--match", "12345"], "no row"),
        (["--real"], "SHAPE"),
        (["2^50"], "largest buffer"),
        (["--device", "nonesuch"], "no device matches"),
    ],
)
def test_refusals(arguments, cause):
    done = bench(*arguments)
    assert done.returncode != 0
    assert cause in done.stderr
    assert done.stdout == ""


def test_a_host_batch_is_timed_beside_its_transfers():
    done = bench("--host", "--input-size", "1M", "--groups", "1", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert report["input_bytes"] == 2**20
    assert math.isclose(
        report["time_over_pinned"], report["host_seconds"] / report["pinned_seconds"]
    )
    assert bench("--host", "64").returncode == 2


def test_waits_are_reported_for_each_batch_and_length():
    done = bench("--waits", "--effort", "quick", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for name, count in [("batches", 12), ("lengths", 30)]:
        bakes, results = report[name]["bake_seconds"], report[name]["first_result_seconds"]
        assert len(bakes) == count
        assert all(0 < bake < result for bake, result in zip(bakes, results, strict=True))


def test_advice_is_judged_by_the_times_of_its_sizes(tmp_path):
    saved = tmp_path / "advice.json"
    flags = ["--requests", "3", "--input-size", "1M", "--groups", "1", "--effort", "quick"]
    done = bench("--advice", *flags, "--seed", "1", "--json-file", saved)
    assert done.returncode == 0, done.stderr
    report = json.loads(saved.read_text())
    assert {"--crop" in row["request"] for row in report["rows"]} == {False, True}
    for row in report["rows"]:
        request = row["request"].split()
        assert len({tuple(size["shape"]) for size in row["sizes"]}) == 10
        power = 2 if "--crop" in request else 0
        scores = [size["seconds"] / math.prod(size["shape"]) ** power for size in row["sizes"]]
        assert math.isclose(row["first_over_best"], scores[0] / min(scores))
    close = sum(row["first_over_best"] <= 1.15 for row in report["rows"])
    assert report["within_tolerance"] == close
    assert f"within 15% of the best for {close} of 3" in done.stdout
    assert bench("--requests", "3").returncode == 2
