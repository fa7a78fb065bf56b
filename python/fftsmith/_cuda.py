"""The way of any array in CUDA's memory to the library."""

from abc import abstractmethod

import numpy as np

from fftsmith import _defaults, _native
from fftsmith._family import Array, Family
from fftsmith._layouts import DType, Form, Job

_BYTE = np.dtype(np.uint8)


class OnCuda(Family):
    """Its allocator must not hand out memory again before the current stream is done with it."""

    # The type of its arrays that hold bfloat16.
    bfloat16: DType = np.dtype(np.uint16)

    @abstractmethod
    def device(self, array: Array) -> int: ...

    @abstractmethod
    def stream(self, device: int) -> int:
        """The library's current one."""

    @abstractmethod
    def address(self, array: Array, is_written: bool = False) -> int:
        """Of its first element."""

    @abstractmethod
    def allocate(self, like: Array, form: Form) -> Array:
        """An array with any strides."""

    def hand_over(self, plan: _native.CudaPlan, stream: int) -> None:
        """Follows a call's last enqueue, while its scratch is still held."""

    def is_aligned(self, array: Array) -> bool:
        return not self.address(array) % array.dtype.itemsize

    def is_writable(self, array: Array) -> bool:
        return True

    def may_overlap(self, one: Array, other: Array) -> bool:
        return Form.of(one).may_overlap(Form.of(other), self.address(other) - self.address(one))

    def begin_together(self, one: Array, other: Array) -> bool:
        return self.address(one) == self.address(other)

    def room(self, like: Array, size: int) -> tuple[Array, int]:
        """So many bytes, which last as long as the array, and their address."""
        if not size:
            return None, 0
        array = self.empty(like, (size,), (1,), _BYTE)
        return array, self.address(array)

    def run(self, job: Job, source: Array, target: Array, taps: Array | None = None) -> None:
        device = self.device(source)
        options = _defaults.current().cuda
        plan = _native.recent_cuda_plan(device, job.transform, job.direction, options)
        stream = self.stream(device)
        _held_scratch, scratch = self.room(source, plan.scratch_bytes)
        spectrum = 0
        if taps is not None:
            _held_spectrum, spectrum = self.room(source, plan.spectrum_bytes)
            plan.enqueue_filter(stream, scratch, spectrum, self.address(taps))
        written = self.address(target, is_written=True)
        plan.enqueue(stream, job.direction, self.address(source), written, scratch, spectrum)
        self.hand_over(plan, stream)
