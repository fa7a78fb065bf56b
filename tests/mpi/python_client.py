"""fftsmith.mpi, on each of three ranks. Under `python -m mpi4py`, an exception ends them all."""

import importlib
import sys
from unittest import mock

import numpy as np
import pytest
from mpi4py import MPI
from simulated import on_card

import fftsmith
from fftsmith import Options, Transform, mpi

WORLD = MPI.COMM_WORLD
QUICK = Options(effort="quick")
SHAPE = (7, 8, 10)
WHOLE = np.random.default_rng(1).standard_normal((2, *SHAPE)).astype("f4")


def assert_close(actual, whole, box):
    wrong = WORLD.allreduce(np.linalg.norm(actual - whole[box]) ** 2)
    assert wrong**0.5 <= 0.75 * 2**-23 * np.log2(np.prod(SHAPE)) ** 0.5 * np.linalg.norm(whole)


def check_a_batch_to_a_transposed_half_spectrum():
    planes, modes = mpi.slab(WORLD, SHAPE), mpi.pencil(WORLD, (7, 8, 6), 0)
    transform = Transform(SHAPE, batch=2, kind="real_to_complex")
    plan = mpi.Plan(WORLD, transform, planes, modes, QUICK)
    expected = np.fft.rfftn(WHOLE.astype("f8"), axes=(1, 2, 3))
    assert_close(plan.forward(WHOLE[:, *planes]), expected, np.s_[:, *modes])
    assert plan.describe().count("exchange") == 1


def check_in_place_with_an_empty_box():
    box = [np.s_[:3, :, :], np.s_[:0, :, :], np.s_[3:, :, :]][WORLD.rank]
    plan = mpi.Plan(WORLD, Transform(SHAPE, placement="in_place"), box, box, QUICK)
    x = WHOLE[0][box].astype("c8")
    assert plan.inverse(x) is x
    assert_close(x, np.fft.ifftn(WHOLE[0].astype("f8")), box)


def check_arrays_on_cuda():
    planes, modes = mpi.slab(WORLD, SHAPE), mpi.slab(WORLD, (7, 8, 6), 1)
    plan = mpi.Plan(WORLD, Transform(SHAPE, kind="real_to_complex"), planes, modes, QUICK, cuda=0)
    x = WHOLE[0][planes]
    assert_close(plan.forward(on_card(x)).values, np.fft.rfftn(WHOLE[0].astype("f8")), modes)
    with pytest.raises(fftsmith.ArgumentError, match="on rank 1, the input is a ndarray outside"):
        plan.forward(x if WORLD.rank == 1 else on_card(x))


def check_that_every_rank_raises():
    box = mpi.slab(WORLD, SHAPE)
    with pytest.raises(fftsmith.ArgumentError, match="on rank 1, the input box needs a slice"):
        mpi.Plan(WORLD, Transform(SHAPE), box[: 2 if WORLD.rank == 1 else 3], box, QUICK)
    with pytest.raises(fftsmith.ArgumentError, match="overlap"):
        mpi.Plan(WORLD, Transform(SHAPE), box, np.s_[:, :, :], QUICK)
    plan = mpi.Plan(WORLD, Transform(SHAPE), box, box, QUICK)
    with pytest.raises(fftsmith.ArgumentError, match="on rank 2, the input is complex128"):
        plan.forward(WHOLE[0][box].astype("c16" if WORLD.rank == 2 else "c8"))


def check_that_a_build_without_mpi_says_what_to_build():
    with mock.patch.dict(sys.modules, {"fftsmith._mpi": None}):
        del sys.modules["fftsmith.mpi"]
        with pytest.raises(ImportError, match="FFTSMITH_BUILD_MPI=ON"):
            importlib.import_module("fftsmith.mpi")


check_a_batch_to_a_transposed_half_spectrum()
check_in_place_with_an_empty_box()
check_arrays_on_cuda()
check_that_every_rank_raises()
check_that_a_build_without_mpi_says_what_to_build()
