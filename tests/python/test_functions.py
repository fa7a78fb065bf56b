"""Transforms as functions for a user's kernel. One program holds those of a form."""

import re
import shutil
import subprocess

import pyopencl as cl
import pyopencl.array
import pytest
import scipy.fft
from support import assert_close, noise, queue, widened

import fftsmith
from fftsmith import Options, Transform, device_function

# The shape, kind, direction and bytes of a real.
SMALL = [
    ([64], "complex", "forward", 4),
    ([17], "complex", "inverse", 8),
    ([30], "real_to_complex", "forward", 4),
    ([15], "complex_to_real", "inverse", 8),
    ([8, 8], "dct2", "forward", 4),
    ([4, 6], "complex", "inverse", 4),
]
LARGE = [
    ([1024], "complex", "forward", 4),
    ([360], "complex", "inverse", 8),
    ([101], "complex", "forward", 4),
    ([500], "real_to_complex", "forward", 4),
    ([256], "complex_to_real", "inverse", 4),
    ([96], "dct3", "inverse", 8),
    ([16, 24], "complex", "forward", 4),
    ([12, 20], "real_to_complex", "forward", 4),
    ([16, 16], "dct2", "forward", 4),
    ([1], "complex", "forward", 4),
]

BODIES = {
    "item": """
      IN a[F_INPUT_VALUES]; OUT b[F_OUTPUT_VALUES];
      for (int n = 0; n < READ; ++n) a[n] = in[n];
      F(a, b);
      for (int n = 0; n < WRITTEN; ++n) out[n] = b[n];""",
    "local": """
      __local PAIR work[F_LOCAL_BYTES / sizeof(PAIR)], data[READ > WRITTEN ? READ : WRITTEN];
      for (int n = item; n < READ; n += F_GROUP_SIZE) ((__local IN*)data)[n] = in[n];
      F((__local IN*)data, (__local OUT*)data, work);
      for (int n = item; n < WRITTEN; n += F_GROUP_SIZE) out[n] = ((__local OUT*)data)[n];""",
    "held": """
      __local PAIR work[F_LOCAL_BYTES / sizeof(PAIR)];
      IN a[F_INPUT_VALUES]; OUT b[F_OUTPUT_VALUES];
      for (int r = 0, n = item; n < READ; ++r, n += F_GROUP_SIZE) a[r] = in[n];
      F(a, b, work);
      for (int r = 0, n = item; n < WRITTEN; ++r, n += F_GROUP_SIZE) out[n] = b[r];""",
}
KERNEL = """
__kernel void run_F(__global const IN* in, __global OUT* out) {
  const int item = get_local_id(0);
  in += get_group_id(0) * READ, out += get_group_id(0) * WRITTEN;
  BODY
}"""
TYPES = {"f4": "float", "c8": "float2", "f8": "double", "c16": "double2"}


def problem(rng, shape, kind, direction, size):
    """Three inputs, and their exact results."""
    real, pair = f"f{size}", f"c{2 * size}"
    axes = range(1, len(shape) + 1)
    x = noise(rng, (3, *shape), pair if kind == "complex" else real)
    if kind == "real_to_complex":
        return x, scipy.fft.rfftn(widened(x), axes=axes), pair
    if kind == "complex_to_real":
        x = scipy.fft.rfftn(x, axes=axes).astype(pair)
        return x, scipy.fft.irfftn(widened(x), shape, axes), real
    i = "i" if direction == "inverse" else ""
    if kind == "complex":
        return x, getattr(scipy.fft, f"{i}fftn")(widened(x), axes=axes), pair
    return x, getattr(scipy.fft, f"{i}dctn")(widened(x), int(kind[-1]), axes=axes), real


@pytest.mark.parametrize(
    ("form", "cases", "group_size"),
    [
        ("item", SMALL, None),
        ("local", LARGE, None),
        ("held", LARGE, None),
        ("held", LARGE[:2] + SMALL[2:5], 20),
    ],
)
def test_functions_share_a_program_and_are_right(form, cases, group_size, rng):
    source, runs = "", []
    for number, (shape, kind, direction, size) in enumerate(cases):
        x, exact, dtype = problem(rng, shape, kind, direction, size)
        transform = Transform(shape, kind=kind, precision=f"float{8 * size}")
        options = Options(only_direction=direction)
        function = device_function(transform, f"f{number}", form, options, group_size=group_size)
        assert function.group_size == (group_size or function.group_size)
        words = {
            "F": f"f{number}",
            "IN": TYPES[x.dtype.str[1:]],
            "OUT": TYPES[dtype],
            "PAIR": TYPES[f"c{2 * size}"],
            "READ": str(x[0].size),
            "WRITTEN": str(exact[0].size),
        }
        kernel = KERNEL.replace("BODY", BODIES[form])
        for word, text in words.items():
            kernel = re.sub(rf"(?<![A-Z]){word}(?![A-Z])", text, kernel)
        source += function.source + kernel + "\n"
        runs.append((x, exact, dtype, function.group_size))
    program = cl.Program(queue().context, source).build("-w")
    for number, (x, exact, dtype, items) in enumerate(runs):
        out = cl.array.zeros(queue(), exact.shape, dtype)
        on_device = cl.array.to_device(queue(), x)
        cl.Kernel(program, f"run_f{number}")(
            queue(), [3 * items], [items], on_device.data, out.data
        )
        shape, kind, *_ = cases[number]
        assert_close(out.get(), exact, shape, doubled=kind.startswith("dct"))


@pytest.mark.parametrize("form", ["item", "local", "held"])
def test_a_refusal_names_the_longest_length_that_fits(form):
    options = Options(max_local_bytes=4096)
    with pytest.raises(fftsmith.Error, match="does not fit") as refusal:
        device_function(Transform([5000]), "fft", form, options)
    longest = int(re.search(r"longest length that does is (\d+)", str(refusal.value))[1])
    assert device_function(Transform([longest]), "fft", form, options).local_bytes <= 4096
    with pytest.raises(fftsmith.Error, match="does not fit"):
        device_function(Transform([longest + 1]), "fft", form, options)


def test_what_a_function_cannot_be_is_refused():
    with pytest.raises(fftsmith.Error, match="not an identifier"):
        device_function(Transform([8]), "f(){} void g")
    with pytest.raises(fftsmith.Error, match="three axes"):
        device_function(Transform([2, 2, 2, 2]))
    with pytest.raises(fftsmith.Error, match="prime factor above 13"):
        device_function(Transform([4, 1009]))
    with pytest.raises(fftsmith.Error, match="no batch"):
        device_function(Transform([8], batch=2))
    with pytest.raises(fftsmith.Error, match="group size is 0"):
        device_function(Transform([8]), group_size=0)


def test_a_work_items_function_keeps_no_loop():
    """NVIDIA's compiler gives an array within such a loop the memory of the caller's output."""
    source = device_function(Transform([17], precision="float64"), "f", "item").source
    assert "f_NO_UNROLL for" in source
    assert "unroll 1" not in source


@pytest.mark.skipif(not shutil.which("clang-14"), reason="needs clang-14")
@pytest.mark.parametrize("standard", ["CL1.2", "CL2.0"])
def test_functions_compile_as_for_nvidia(standard):
    """pocl has no generic address space, and takes the tables' other branch."""
    source = "".join(
        device_function(Transform(shape, kind=kind), f"{form}{number}", form).source
        for form in BODIES
        for number, (shape, kind, *_) in enumerate(SMALL)
    )
    flags = f"-xcl -cl-std={standard} -target nvptx64 -D__NV_CL_C_VERSION -fsyntax-only"
    flags += " -Werror=macro-redefined -"
    subprocess.run(["clang-14", *flags.split()], input=source, text=True, check=True)
