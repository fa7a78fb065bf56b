#!/usr/bin/env python3
"""Counts the awkward sizes for which recommend's first choice is within 10% of find's winner.

Usage: check_advice.py FFTSMITH POINTS [flags of `fftsmith advise recommend`]
Each size gets the batch that has about POINTS points in all; 1 makes every batch 1.
"""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

SIZES = [
    *["131", "509", "1009", "2053", "4099", "6007", "10007", "17389", "65537", "100003", "1000003"],
    *["67x67", "227x227", "481x641", "1021x1031", "1081x1921"],
    *["31x37x41", "97x101x103", "91x109x91", "181x217x181"],
]


def name_of(shape: list[int]) -> str:
    return "x".join(map(str, shape))


def main(fftsmith: str, points: str, *flags: str) -> None:
    def advise(mode: str, size: str) -> bytes:
        batch = max(1, int(points) // math.prod(map(int, size.split("x"))))
        command = [fftsmith, "advise", mode, size, "--batch", str(batch), "--json", *flags]
        return subprocess.check_output(command)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        recommendations = list(pool.map(partial(advise, "recommend"), SIZES))
        # Drivers compile one kernel at a time in a process, so fill their cache from many.
        list(pool.map(partial(advise, "find"), SIZES))
    close = 0
    for size, recommended in zip(SIZES, recommendations, strict=True):
        found = json.loads(advise("find", size))
        ratios = {name_of(each["shape"]): each["seconds"] / found[0]["seconds"] for each in found}
        names = [name_of(each["shape"]) for each in json.loads(recommended)]
        close += ratios[names[0]] <= 1.1
        print(f"{size:>12}:", ", ".join(f"{name} {ratios[name]:.2f}" for name in names), flush=True)
    print("Each line has the sizes in recommended order, with their times over the winner's.")
    print(f"The first is within 10% for {close} of {len(SIZES)}.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
