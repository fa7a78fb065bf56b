#!/usr/bin/env python3
"""Runs the FFT tests of the installed NumPy or SciPy against fftsmith.

"numpy" and "scipy" put fftsmith's functions in the place of that library's alone, so that the other
stays a reference. "backend" leaves SciPy whole, with fftsmith as its first backend. Further
arguments go to pytest. An exception or a warning must have the type that a test asks for, but not
its wording.
"""

import argparse
import functools
import importlib
import os
import re
import sys
from collections.abc import Callable, Generator
from types import ModuleType
from typing import Any

import pytest
import scipy.fft

import fftsmith

# The tests that may fail, by a pattern of their names; docs/python.md has this list.
ORDER = {r"test_fft_with_order\[i?fft[2n]-F-": "the last bits depend on the order in memory"}
EXCEPTIONS = {
    "numpy": ORDER | {r"or_bool_input\[data1-rfft": "the last bits depend on the storage type"},
    "scipy": ORDER | {"test_backend.py": "our functions do not dispatch to SciPy's backends"},
    "backend": ORDER | {r"test_multiprocess\[irfft": "it compares a zero with no tolerance"},
}


def replace(name: str, ours: ModuleType) -> dict[object, object]:
    """Returns the new function for each old one."""
    theirs = importlib.import_module(name)
    replaced = {}
    # The Hankel transforms are SciPy's own, and run on our FFTs as they are.
    for function in set(ours.__all__) & set(vars(theirs)) - {"fht", "ifht"}:
        replaced[getattr(theirs, function)] = getattr(ours, function)
        setattr(theirs, function, getattr(ours, function))
    return replaced


def install(suite: str) -> None:
    if suite == "numpy":
        replace("numpy.fft", fftsmith.numpy_fft)
    elif suite == "scipy":
        # Its tests look each function up here, for the array libraries that it takes.
        known = importlib.import_module("scipy._lib._array_api").xp_capabilities_table
        for part in ("", "._helper", "._pocketfft", "._pocketfft.realtransforms"):
            replaced = replace(f"scipy.fft{part}", fftsmith.scipy_fft)
            known.update({new: known[old] for old, new in replaced.items() if old in known})
    else:
        scipy.fft.set_global_backend(fftsmith.scipy_fft)  # type: ignore[arg-type]
        scipy.fft.register_backend("scipy")


def ignoring_wording(check: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(check)
    def lenient(*arguments: object, match: object = None, **keywords: object) -> object:
        return check(*arguments, **keywords)

    return lenient


class Plugin:
    def __init__(self, suite: str) -> None:
        self.suite = suite

    def pytest_configure(self) -> None:
        fftsmith.set_defaults(effort="quick")
        for check in ("raises", "warns"):
            setattr(pytest, check, ignoring_wording(getattr(pytest, check)))
        install(self.suite)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            for pattern, reason in EXCEPTIONS[self.suite].items():
                if re.search(pattern, item.nodeid):
                    item.add_marker(pytest.mark.xfail(reason=reason))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except fftsmith.UnsupportedError as error:
            if "long double" in str(error) and self.suite != "backend":
                pytest.xfail("long double")
            raise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=EXCEPTIONS)
    given, others = parser.parse_known_args()
    package = "numpy.fft" if given.suite == "numpy" else "scipy.fft"
    options = ["--quiet", "--config-file", os.devnull, "-p", "no:cacheprovider"]
    status = pytest.main([*options, "--pyargs", package, *others], [Plugin(given.suite)])
    sys.exit(status if fftsmith.cache_info().plans else "No test has reached fftsmith")


if __name__ == "__main__":
    main()
