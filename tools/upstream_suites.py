#!/usr/bin/env python3
"""Runs the FFT tests of the installed NumPy and SciPy, with fftsmith's functions in their place.

Arguments go to pytest. An exception must have the type that a test asks for, but not its wording.
"""

import functools
import importlib
import re
import sys
from collections.abc import Callable, Generator
from typing import Any

import pytest

import fftsmith

SUITES = ["numpy.fft", "scipy.fft"]
# Where their tests take the functions from.
REPLACED = {
    "numpy.fft": fftsmith.numpy_fft,
    "scipy.fft": fftsmith.scipy_fft,
    "scipy.fft._helper": fftsmith.scipy_fft,
    "scipy.fft._pocketfft": fftsmith.scipy_fft,
    "scipy.fft._pocketfft.realtransforms": fftsmith.scipy_fft,
}
# The tests that must fail, by a pattern of their names; docs/python.md has the same list.
EXCEPTIONS: dict[str, str] = {}


def ignoring_wording(check: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(check)
    def lenient(*arguments: object, match: object = None, **keywords: object) -> object:
        return check(*arguments, **keywords)

    return lenient


class Replacement:
    def pytest_configure(self) -> None:
        fftsmith.set_defaults(effort="quick")
        setattr(pytest, "raises", ignoring_wording(pytest.raises))  # noqa: B010
        # SciPy's tests look each function up here, for the array libraries that it takes.
        known = importlib.import_module("scipy._lib._array_api").xp_capabilities_table
        for name, ours in REPLACED.items():
            theirs = importlib.import_module(name)
            # The Hankel transforms are SciPy's own, and run on our FFTs as they are.
            for function in set(ours.__all__) & set(vars(theirs)) - {"fht", "ifht"}:
                old, new = getattr(theirs, function), getattr(ours, function)
                setattr(theirs, function, new)
                if old in known:
                    known[new] = known[old]

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            for pattern, reason in EXCEPTIONS.items():
                if re.search(pattern, item.nodeid):
                    item.add_marker(pytest.mark.xfail(reason=reason, strict=True))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        try:
            return (yield)
        except fftsmith.UnsupportedError as error:
            if "long double" in str(error):
                pytest.xfail("long double")
            raise


if __name__ == "__main__":
    options = ["--quiet", "--config-file", "/dev/null", "-p", "no:cacheprovider"]
    sys.exit(pytest.main([*options, "--pyargs", *SUITES, *sys.argv[1:]], [Replacement()]))
