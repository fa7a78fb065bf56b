"""Tensors of noise, in unusual memory too, and their comparison with exact values."""

import numpy as np
import torch
from support import bound, l2, noise, widened
from torch.autograd import gradcheck, gradgradcheck

HALVES = (torch.float16, torch.bfloat16, torch.complex32)
FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
TRIGONOMETRIC = ["dct", "idct", "dst", "idst"]


def random(shape, dtype=torch.float64, seed=0):
    values = noise(np.random.default_rng(seed), shape, "c16" if dtype.is_complex else "f8")
    return torch.tensor(values).to(dtype)


def input_of(name, shape, dtype=torch.float64):
    """Complex if the transform of that name is meant for that."""
    is_complex = name.startswith(("fft", "ifft", "irfft", "hfft"))
    return random(shape, dtype.to_complex() if is_complex else dtype)


def exact(tensor):
    """In NumPy's long double."""
    double = tensor.detach().to(torch.complex128 if tensor.is_complex() else torch.float64)
    return widened(double.clone().numpy(force=True))


def assert_close(found, expected, lengths, doubled=False):
    """A result of half precision is one of single precision, rounded."""
    assert tuple(found.shape) == expected.shape
    is_double = found.dtype in (torch.float64, torch.complex128)
    allowed = bound("f8" if is_double else "f4", lengths, doubled) * l2(expected)
    if found.dtype in HALVES:
        allowed += torch.finfo(found.dtype).eps / 2 * l2(expected)
    assert l2(exact(found) - expected) <= allowed


def check_derivatives(function, *inputs):
    """The whole Jacobian, and random projections of the other derivatives."""
    torch.manual_seed(0)
    inputs = [x.requires_grad_() for x in inputs]
    assert gradcheck(function, inputs)
    assert gradcheck(function, inputs, fast_mode=True, check_forward_ad=True)
    assert gradgradcheck(function, inputs, fast_mode=True, check_fwd_over_rev=True)


def _gapped(x):
    view = x.new_zeros([2 * n + 1 for n in x.shape])[(slice(1, None, 2),) * x.ndim]
    return view.copy_(x)


def _negated(x):
    if x.dtype not in (torch.float32, torch.float64):
        return x
    view = torch.complex(x, -x).conj().imag
    assert view.is_neg()
    return view


# Each gives a tensor of the same shape, and but for "expanded" of the same values.
MEMORIES = {
    "packed": torch.clone,
    "expanded": lambda x: x[:1].expand(x.shape),
    "transposed": lambda x: x.transpose(0, -1).contiguous().transpose(0, -1),
    "gapped": _gapped,
    "conjugated": lambda x: x.conj().resolve_conj().conj(),
    "negated": _negated,
}


def allocations(call):
    """The result, and the bytes of each block that the call took from torch's allocator."""
    with torch.profiler.profile(profile_memory=True) as profile:
        result = call()
    taken = [event.self_cpu_memory_usage for event in profile.events()]
    return result, [size for size in taken if size > 0]
