"""Each C and C++ sample in the manual is part of an example, or compiles as a function's body."""

import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDES = [f"-I{ROOT / part / 'include'}" for part in ("generator", "runtime", "runtime/clfft")]

# What the samples take for granted.
HANDLES = """
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
#include <fftsmith/fftsmith.h>
#include <stdio.h>
extern cl_context context;
extern cl_device_id device;
extern cl_command_queue queue;
extern cl_mem data, filter, image, input, output, samples, spectrum;
"""
PRELUDES = {
    "c": HANDLES + "extern fftsmith_transform* transform; extern fftsmith_options* options;\n",
    "cpp": HANDLES
    + """
#include <fftsmith/fftsmith.hpp>
#include <iostream>
extern fftsmith::Transform transform;
extern fftsmith::Options options;
""",
}


def squeezed(code):
    return "".join(code.split())


def samples(language):
    """The page, first line and text of each sample."""
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for found in re.finditer(rf"^ *```{language}\n(.*?)^ *```", text, re.M | re.S):
            yield page, text.count("\n", 0, found.start(1)) + 1, found[1]


class Samples(unittest.TestCase):
    def check(self, language, compiler):
        built = [squeezed(path.read_text()) for path in ROOT.glob(f"examples/*.{language}")]
        found = list(samples(language))
        self.assertTrue(found)
        source = PRELUDES[language]
        for number, (page, line, code) in enumerate(found):
            if not any(squeezed(code) in example for example in built):
                source += f'void sample{number}(void) {{\n#line {line} "{page}"\n{code}}}\n'
        result = subprocess.run(
            [*compiler, *INCLUDES, "-Werror", "-fsyntax-only", "-"],
            input=source,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_cpp(self):
        self.check("cpp", [os.environ["CXX"], "-xc++", "-std=c++20"])

    def test_the_first_program_is_whole_and_short(self):
        _, _, code = next(samples("cpp"))
        self.assertEqual(code, (ROOT / "examples/first.cpp").read_text())
        self.assertLessEqual(len(code.splitlines()), 10)

    def test_c(self):
        self.check("c", [os.environ["CC"], "-xc", "-std=c99"])
