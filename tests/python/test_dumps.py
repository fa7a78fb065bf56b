"""What `fftsmith dump` writes runs without the library."""

import json
import os
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pyopencl as cl
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, noise, queue, widened

HERE = Path(__file__).parent
Dump = runpy.run_path(HERE.parents[1] / "examples" / "run_manifest.py")["Dump"]


@pytest.fixture
def dump(tmp_path):
    def run(flags):
        subprocess.run([os.environ["FFTSMITH"], "dump", *flags.split()], cwd=tmp_path, check=True)

    return run


def result_of(dump, run, x, dtype):
    dump.write("input", x.tobytes())
    dump.launch(dump.manifest["runs"][run])
    return np.frombuffer(dump.read("output" if "output" in dump.buffers else "input"), dtype)


@pytest.mark.parametrize(
    ("length", "flags"),
    [
        (101, "--in-place"),
        (600, "--profile gpu --split-threshold 64 --max-scratch 9600"),
    ],
)
def test_a_manifest_runs(length, flags, dump, tmp_path, rng):
    dump(f"{length} --batch 5 {flags} --out .")
    x = noise(rng, (5, length), "c8")
    found = result_of(Dump(tmp_path / "manifest.json", queue()), "forward", x, "c8")
    assert_close(found.reshape(x.shape), scipy.fft.fft(widened(x)), [length])


def test_a_profile_with_clusters_gives_a_dump_none(dump, tmp_path):
    """OpenCL cannot launch them."""
    profile = json.loads((HERE.parents[1] / "profiles" / "hopper.json").read_text())
    (tmp_path / "fitted.json").write_text(json.dumps({**profile, "max_cluster_size": 16}))
    flags = ["16384", "--batch", "2000", "--precision", "double", "--profile", "fitted.json"]
    line = [os.environ["FFTSMITH"], "plan", *flags]
    assert "cluster" in subprocess.check_output(line, cwd=tmp_path, text=True)
    dump(" ".join([*flags, "--out", "."]))
    kernels = [path.read_text() for path in tmp_path.glob("*.cl")]
    assert kernels
    assert not any("CLUSTER_SIZE" in kernel for kernel in kernels)


def test_a_convolution_has_a_run_for_its_filter(dump, tmp_path, rng):
    dump("100 --real --filter 9 --profile gpu --prefix blur --out .")
    x, taps = noise(rng, [100], "f4"), noise(rng, [9], "f4")
    loaded = Dump(tmp_path / "blur_manifest.json", queue())
    loaded.write("filter", taps.tobytes())
    loaded.launch(loaded.manifest["runs"]["filter"])
    exact = scipy.signal.convolve(widened(x), taps)
    assert_close(result_of(loaded, "forward", x, "f4"), exact, [108], times=3)


def test_a_manifest_of_version_1_runs(rng):
    x = noise(rng, [12], "c8")
    loaded = Dump(HERE / "manifest-version-1" / "manifest.json", queue())
    assert_close(result_of(loaded, "forward", x, "c8"), scipy.fft.fft(widened(x)), [12])


def test_prefixed_kernels_share_a_program(dump, tmp_path):
    dump("600 --profile gpu --split-threshold 64 --prefix a --out .")
    dump("60 --real --precision double --profile cpu --prefix b --out .")
    files = sorted(tmp_path.glob("*.cl"))
    program = cl.Program(queue().context, "".join(map(Path.read_text, files))).build("-w")
    assert sorted(program.kernel_names.split(";")) == [file.stem for file in files]


def test_headers_need_opencl_alone(dump, tmp_path):
    dump("600 --real --batch 2 --profile gpu --split-threshold 64 --prefix there --header there.h")
    dump("600 --real --inverse --batch 2 --prefix back --header back.h")
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-Werror", f"-I{tmp_path}"]
    client = [os.environ["CC"], *flags, HERE / "header_client.c.in", "-lOpenCL", "-lm"]
    subprocess.run([client[0], "-xc", *client[1:], "-o", tmp_path / "client"], check=True)
    assert subprocess.check_output([tmp_path / "client"], text=True) == "300.0 600.0 1.000 2.000\n"


def test_two_headers_of_one_prefix_clash(dump, tmp_path):
    for length in (8, 16):
        dump(f"{length} --profile gpu --header {length}.h")

    def compiles(*lengths):
        source = "".join(f'#include "{length}.h"\n' for length in lengths)
        command = [os.environ["CC"], "-xc", "-fsyntax-only", f"-I{tmp_path}", "-"]
        return subprocess.run(command, input=source, text=True, check=False).returncode == 0

    assert compiles(8, 8)
    assert not compiles(8, 16)
