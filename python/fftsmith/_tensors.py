"""torch's tensors. Another kind of device is a subclass of `Tensors`, and a line in `_FAMILIES`."""

from types import SimpleNamespace

import numpy as np
import torch
from torch.autograd import forward_ad

from fftsmith import _defaults, _native
from fftsmith._cuda import OnCuda
from fftsmith._errors import ArgumentError, UnsupportedError
from fftsmith._family import Array, Family
from fftsmith._host import OnHost
from fftsmith._layouts import BFLOAT16, COMPLEX32, DType, Form, Job, Shape, promoted

_SHARED_NAMES = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
)
DTYPES: dict[torch.dtype, DType] = {
    getattr(torch, dtype.name): dtype
    for dtype in (*map(np.dtype, _SHARED_NAMES), BFLOAT16, COMPLEX32)
}
_TORCH_DTYPES = {ours: theirs for theirs, ours in DTYPES.items()}


class View:
    """A tensor in NumPy's words. Its memory holds its values: no conjugation or sign is pending."""

    __slots__ = ("dtype", "shape", "size", "strides", "tensor")

    def __init__(self, tensor: torch.Tensor) -> None:
        self.tensor = tensor = tensor.resolve_conj().resolve_neg()
        self.dtype = DTYPES[tensor.dtype]
        self.shape = tuple(tensor.shape)
        self.strides = tuple(step * self.dtype.itemsize for step in tensor.stride())
        self.size = tensor.numel()

    def __getitem__(self, index: tuple[slice, ...]) -> "View":
        """A tensor has no negative strides, so `::-1` makes a copy."""
        flipped = [axis for axis, part in enumerate(index) if part.step == -1]
        part = self.tensor[tuple(slice(None) if part.step == -1 else part for part in index)]
        return View(part.flip(flipped) if flipped else part)


class Tensors(Family):
    """All that is the same on any device."""

    def adopt(self, values: Array, is_written: bool = False) -> Array:
        if is_differentiated(values):
            raise ArgumentError(
                "the tensor requires a gradient, which only fftsmith.torch_fft gives, and stft and "
                "istft of tensors; use those, or detach() the tensor"
            )
        if is_written and (values.is_conj() or values.is_neg()):
            raise ArgumentError("a conjugated or negated view cannot be written; give a plain one")
        return View(values)

    def release(self, array: Array) -> Array:
        return array.tensor

    def empty(self, like: Array, shape: Shape, strides: Shape, dtype: DType) -> Array:
        steps = [stride // dtype.itemsize for stride in strides]
        return View(like.tensor.new_empty_strided(shape, steps, dtype=_TORCH_DTYPES[dtype]))

    def zeros(self, like: Array, shape: Shape, dtype: DType) -> Array:
        return View(like.tensor.new_zeros(shape, dtype=_TORCH_DTYPES[dtype]))

    def assign(self, target: Array, source: Array) -> None:
        if not torch.can_cast(source.tensor.dtype, target.tensor.dtype):
            raise TypeError(f"a tensor of {target.dtype} cannot hold values of {source.dtype}")
        target.tensor.copy_(source.tensor)

    def fetch(self, array: Array) -> Array:
        # A copy, since Tensor.numpy() forbids a tensor ever to be resized.
        dtype = _TORCH_DTYPES[promoted(array.dtype, np.dtype(bool))]
        return array.tensor.to(dtype, copy=True).numpy(force=True)

    def conjugate(self, array: Array) -> None:
        array.tensor.conj_physical_()

    def is_writable(self, array: Array) -> bool:
        return True

    def may_overlap(self, one: Array, other: Array) -> bool:
        distance: int = other.tensor.data_ptr() - one.tensor.data_ptr()
        return Form.of(one).may_overlap(Form.of(other), distance)

    def begin_together(self, one: Array, other: Array) -> bool:
        return bool(one.tensor.data_ptr() == other.tensor.data_ptr())

    def allocate(self, like: Array, form: Form) -> Array:
        if any(stride < 0 for stride in form.strides):
            raise UnsupportedError(f"a tensor cannot have the negative strides {form.strides}")
        return self.empty(like, *form)

    def address(self, array: Array, is_written: bool = False) -> int:
        address: int = array.tensor.data_ptr()
        if array.size and not address:
            raise UnsupportedError(f"this {type(array.tensor).__name__} has no memory of its own")
        if is_written:
            # So that autograd notices, if it has saved the tensor for some gradient.
            torch.autograd.graph.increment_version(array.tensor)
        return address

    def run_plainly(self, job: Job, source: torch.Tensor, target: torch.Tensor) -> None:
        """As `run`, for a tensor that `is_plain` and a new one."""
        self.run(job, View(source), View(target))


class CudaTensors(Tensors, OnCuda):
    bfloat16 = BFLOAT16

    def device(self, array: Array) -> int:
        device: int = array.tensor.get_device()
        return device

    def stream(self, device: int) -> int:
        # The public way takes as long as a launch.
        return torch._C._cuda_getCurrentRawStream(device)

    def run_plainly(self, job: Job, source: torch.Tensor, target: torch.Tensor) -> None:
        device = source.get_device()
        options = _defaults.current().cuda
        plan = _native.recent_cuda_plan(device, job.transform, job.direction, options)
        size = plan.scratch_bytes
        scratch = torch.empty(size, dtype=torch.uint8, device=source.device) if size else None
        room = 0 if scratch is None else scratch.data_ptr()
        stream = self.stream(device)
        plan.enqueue(stream, job.direction, source.data_ptr(), target.data_ptr(), room, 0)


class HostTensors(Tensors, OnHost):
    def memory(self, array: Array, is_written: bool = False) -> Array:
        if not array.size:
            return bytearray()
        address = self.address(array, is_written)
        # Tensor.numpy() lacks two of the types, and forbids the tensor ever to be resized.
        interface = {
            "version": 3,
            "data": (address, not is_written),
            "shape": array.shape,
            "strides": array.strides,
            "typestr": f"|V{array.dtype.itemsize}",
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))


HOST_TENSORS, CUDA_TENSORS = HostTensors(), CudaTensors()
# ROCm's devices go by the name "cuda" too.
_FAMILIES: dict[str, Tensors] = {"cpu": HOST_TENSORS}
if not torch.version.hip:
    _FAMILIES["cuda"] = CUDA_TENSORS


def tensor_family(*tensors: torch.Tensor) -> Tensors:
    """That of the tensors of one call. Raises if there is none."""
    device = tensors[0].device
    for tensor in tensors:
        if tensor.device != device:
            raise ArgumentError(
                f"the tensors are on two devices, {device} and {tensor.device}; move one of them"
            )
        if tensor.layout != torch.strided or tensor.is_nested:
            raise UnsupportedError("the tensor is sparse or nested; give a dense one")
        if tensor.dtype not in DTYPES:
            raise UnsupportedError(f"fftsmith cannot read {tensor.dtype}; convert the tensor")
    if device.type not in _FAMILIES:
        raise UnsupportedError(
            f"the tensor is on the device '{device}', which fftsmith cannot serve; move it to "
            + " or ".join(f"'{name}'" for name in _FAMILIES)
        )
    return _FAMILIES[device.type]


def is_plain(tensor: torch.Tensor) -> bool:
    """Whether its memory holds its values, and nothing in torch watches what is done with it.

    A call on it can then pass by the dispatcher, which takes longer than most transforms.
    """
    return (
        not torch.compiler.is_compiling()
        and type(tensor) in (torch.Tensor, torch.nn.Parameter)
        and (tensor.is_cpu or (tensor.is_cuda and "cuda" in _FAMILIES))
        and tensor.layout is torch.strided
        and not (
            (tensor.requires_grad and torch.is_grad_enabled())
            or tensor.is_conj()
            or tensor.is_neg()
            or tensor.is_nested
            or tensor._is_zerotensor()
            or forward_ad._current_level >= 0
            or torch._C._are_functorch_transforms_active()
            or torch._C._functorch.is_legacy_batchedtensor(tensor)
            or torch._C._len_torch_dispatch_stack()
            or torch._C._is_torch_function_mode_enabled()
            or torch._C._is_tracing()
        )
    )


def is_differentiated(tensor: torch.Tensor) -> bool:
    """In either mode of autograd."""
    if tensor.requires_grad and torch.is_grad_enabled():
        return True
    return forward_ad.unpack_dual(tensor).tangent is not None  # type: ignore[no-untyped-call]
