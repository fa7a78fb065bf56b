"""Copies by the library's own conversions, for device arrays whose library makes none."""

from abc import abstractmethod

import numpy as np

from fftsmith import _native
from fftsmith._errors import ArgumentError, UnsupportedError
from fftsmith._family import Array, Family
from fftsmith._layouts import Form, Job, real_of, widened


class Converting(Family):
    @abstractmethod
    def seen_as(self, array: Array, form: Form, further: int = 0) -> Array:
        """Its memory, from so many bytes after its first element."""

    def assign(self, target: Array, source: Array) -> None:
        if target.shape != source.shape:
            raise ArgumentError(f"out has the shape {target.shape}, and the result {source.shape}")
        if not np.can_cast(widened(source.dtype), widened(target.dtype), "same_kind"):
            raise TypeError(f"an array of {target.dtype} cannot hold values of {source.dtype}")
        if not target.size:
            return
        if source.dtype.kind == "c":
            # As reals, the values need be aligned to their parts alone.
            self._convert(*(self.seen_as(side, Form.of(side).parts()) for side in (source, target)))
        elif target.dtype.kind == "c":
            self._convert(source, self._part(target, 0))
            real = real_of(target.dtype)
            repeated = Form(target.shape, (0,) * len(target.shape), real)
            self._convert(
                self.seen_as(self.zeros(source, (1,), real), repeated), self._part(target, 1)
            )
        else:
            self._convert(source, target)

    def spread(self, target: Array, source: Array) -> None:
        repeated = Form(target.shape, Form.of(source).steps(), source.dtype)
        self.assign(target, self.seen_as(source, repeated))

    def conjugate(self, array: Array) -> None:
        imaginary = self._part(array, 1)
        self._convert(imaginary, imaginary, scale=-1)

    def _convert(self, source: Array, target: Array, scale: float = 1) -> None:
        forms = Form.of(source), Form.of(target)
        for form in forms:
            if not form.is_addressable() and form.dtype != np.bool_:
                raise UnsupportedError(
                    f"a device array of {form.dtype} with the strides {form.strides} cannot be "
                    "read; it needs numbers in the host's byte order, at multiples of their size"
                )
        is_double = any(form.dtype == np.float64 for form in forms)
        transform = _native.Transform(
            source.shape,
            axes=(),
            kind="real",
            precision="float64" if is_double else "float32",
            placement="in_place" if source is target else "out_of_place",
            input=forms[0].layout(scale=scale),
            output=forms[1].layout(),
        )
        units = source.dtype.itemsize, target.dtype.itemsize
        self.run(Job(transform, "forward", *units), source, target)

    def _part(self, array: Array, index: int) -> Array:
        """The real or the imaginary parts, without a copy."""
        real = real_of(array.dtype)
        return self.seen_as(array, Form(array.shape, array.strides, real), index * real.itemsize)
