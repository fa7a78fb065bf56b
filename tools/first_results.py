#!/usr/bin/env python3
"""Prints the time to the first result of each benchmark row, with cold caches and with warm ones.

Further arguments go to `fftsmith bench`.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile

# Each run is a process: its name, the driver's cache folder, and ours.
RUNS = [
    ("cold", "first", None),
    ("driver", "first", None),
    ("filling", "second", "ours"),
    ("both", "second", "ours"),
    ("again", "second", "ours"),
    ("ours", "third", "ours"),
]
LEGEND = """Milliseconds. cold: no cache. driver: the driver's cache is warm. filling: ours is
being filled. both, again: both are warm. ours: ours is warm and the driver's is empty."""


def first_results(command: list[str], folders: dict[str, str]) -> dict[str, dict[str, float]]:
    """For each library, the milliseconds for each row."""
    output = subprocess.check_output(command, env=os.environ | folders)
    times: dict[str, dict[str, float]] = {}
    for row in json.loads(output)["rows"]:
        for library, result in row["results"].items():
            if library != "copy" and result["first_result_seconds"] is not None:
                milliseconds = 1e3 * result["first_result_seconds"]
                times.setdefault(library, {})[row["arguments"]] = milliseconds
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("fftsmith", help="the path of the command")
    given, flags = parser.parse_known_args()
    command = [given.fftsmith, "bench", "--json", "--groups", "1", *flags]
    if "--peers" not in flags:
        command += ["--peers", "none"]
    columns: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as root:
        for name, driver, ours in RUNS:
            folders = dict.fromkeys(["CUDA_CACHE_PATH", "POCL_CACHE_DIR"], f"{root}/{driver}")
            folders["FFTSMITH_CACHE"] = f"{root}/{ours}" if ours else ""
            times = first_results(command, folders)
            columns[name] = times.pop("fftsmith")
            if name == "cold":
                columns |= times
                command[command.index("--peers") + 1] = "none"

    print(LEGEND)
    print(*(f"{name:>8}" for name in columns))
    for row in columns["cold"]:
        print(*(f"{times.get(row, float('nan')):8.1f}" for times in columns.values()), "", row)
    print(*(f"{statistics.median(times.values()):8.1f}" for times in columns.values()), " median")


if __name__ == "__main__":
    main()
