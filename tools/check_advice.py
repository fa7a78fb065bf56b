#!/usr/bin/env python3
"""Counts the awkward sizes for which recommend's first choice is within 10% of find's winner.

Usage: check_advice.py FFTSMITH POINTS [flags of `fftsmith advise find`]
Each size gets the batch that has about POINTS points in all; 1 makes every batch 1.
"""

import json
import math
import subprocess
import sys

SIZES = [
    *["131", "509", "1009", "2053", "4099", "6007", "10007", "17389", "65537", "100003", "1000003"],
    *["67x67", "227x227", "481x641", "1021x1031", "1081x1921"],
    *["31x37x41", "97x101x103", "91x109x91", "181x217x181"],
]


def main(fftsmith: str, points: str, *flags: str) -> None:
    close = 0
    for size in SIZES:
        batch = max(1, int(points) // math.prod(map(int, size.split("x"))))
        arguments = [size, "--batch", str(batch), "--json", *flags]
        recommended, found = (
            json.loads(subprocess.check_output([fftsmith, "advise", mode, *arguments]))
            for mode in ("recommend", "find")
        )
        seconds = {"x".join(map(str, each["shape"])): each["seconds"] for each in found}
        ratios = {
            shape: seconds[shape] / found[0]["seconds"]
            for shape in ("x".join(map(str, each["shape"])) for each in recommended)
        }
        close += next(iter(ratios.values())) <= 1.1
        print(f"{size:>12}:", ", ".join(f"{s} {ratio:.2f}" for s, ratio in ratios.items()))
    print("Each line has the sizes in recommended order, with their times over the winner's.")
    print(f"The first is within 10% for {close} of {len(SIZES)}.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
