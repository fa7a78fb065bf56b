"""What takes a process of its own: imports, forks, signals and exits."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import run_python

import fftsmith

ROOT = Path(__file__).resolve().parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and Linux's loader")


@linux_only
def test_importing_starts_no_driver_and_needs_only_numpy():
    run_python("""
        import sys, pathlib, fftsmith
        fftsmith.set_defaults(device="gpu")
        fftsmith.cache_info()
        fftsmith.outline(fftsmith.Transform([8]), fftsmith.Options(profile="cpu"))
        assert "pocl" not in pathlib.Path("/proc/self/maps").read_text()
        assert not {"scipy", "pyopencl"} & set(sys.modules)
    """)


@linux_only
def test_with_no_device_the_error_says_what_to_install(tmp_path):
    script = """
        import fftsmith
        try:
            fftsmith.numpy_fft.fft([1, 2])
        except fftsmith.Error as error:
            print(error)
    """
    assert "install" in run_python(script, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")


@linux_only
def test_a_fork_works_before_the_first_use_and_names_spawn_after_it():
    script = """
        import os, signal, sys, numpy as np, fftsmith

        def in_child(*calls):
            sys.stdout.flush()
            if os.fork():
                assert os.wait()[1] == 0
                return
            signal.alarm(100)
            for call in calls:
                try:
                    print(call())
                except fftsmith.Error as error:
                    print(error)
            sys.exit()  # With the end of every object that it has inherited.

        def transform():
            return fftsmith.numpy_fft.rfft([1.0, 1.0]).real.tolist()

        in_child(transform)
        plan = fftsmith.Plan(fftsmith.Transform([2]), fftsmith.Options(effort="quick"))
        x = np.ones(2, "c8")
        plan.forward(x)
        transform()
        in_child(transform, lambda: plan.forward(x), fftsmith.devices, fftsmith.cache_clear)
        print(transform())
    """
    before, *children, after = run_python(script).splitlines()
    assert before == after == "[2.0, 0.0]"
    assert ["spawn" in line for line in children] == [True] * 4


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "fftsmith.Plan(transform, options)",
        "fftsmith.find_sizes(transform, options=options)",
    ],
)
def test_ctrl_c_ends_a_measurement(call):
    # The signal comes once the bake has let go of the GIL, and no Python code runs to notice it.
    script = f"""
        import os, signal, sys, threading, fftsmith
        signal.signal(signal.SIGINT, signal.default_int_handler)
        transform = fftsmith.Transform([720, 720], batch=2)
        tuning = fftsmith.Tuning()
        options = fftsmith.Options(effort="measure", budget_seconds=3600, tuning=tuning)
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("records:", len(tuning), fftsmith.numpy_fft.fft([1, 1]).real)
    """
    assert run_python(script) == "records: 0 [2. 0.]\n"


@pytest.mark.parametrize(
    "work",
    [
        "fftsmith.scipy_fft.rfft(x); started.set()",
        "fftsmith.Plan(fftsmith.Transform([720, 720], batch=2), measuring)",
    ],
)
def test_it_exits_cleanly_while_a_daemon_thread_works(work):
    run_python(f"""
        import threading, numpy as np, fftsmith
        x = np.ones((512, 1024), "f4")
        plan = fftsmith.Plan(fftsmith.Transform([8]), fftsmith.Options(effort="quick"))
        started = threading.Event()
        measuring = fftsmith.Options(
            effort="measure", budget_seconds=3600, progress=lambda share: started.set()
        )

        def work():
            while True:
                {work}

        threading.Thread(target=work, daemon=True).start()
        started.wait()
    """)


def test_the_command():
    output = subprocess.check_output([sys.executable, "-m", "fftsmith", "devices"], text=True)
    assert fftsmith.default_device().name in output


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("find_tone", "rfft:  440 Hz\nwelch: 440 Hz\n"),
        ("heat", "Within 1e-13 of the exact solution: True\n"),
        ("on_device", "The slopes at 0: 1.00 3.00\n"),
        ("poisson", "Within 1e-13 of the exact solution: True\n"),
        ("spectrogram", "0.5 s: 1000 Hz, -6 dB\n1.0 s: 1500 Hz, -6 dB\n1.5 s: 2000 Hz, -6 dB\n"),
    ],
)
def test_the_examples(name, output):
    example = ROOT / "examples" / f"{name}.py"
    assert subprocess.check_output([sys.executable, example], text=True) == output


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_s_samples_run(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    samples = re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)
    assert samples
    run_python("".join(samples))
