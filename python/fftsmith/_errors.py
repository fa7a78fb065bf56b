"""The package's own exceptions."""


class Error(RuntimeError):
    """A failure of the library or the driver. `code` is the name of its C++ ErrorCode, if any."""

    code: str | None = None
    opencl_status: int = 0


class ArgumentError(Error, ValueError):
    """A description, an option or an array is wrong."""


class UnsupportedError(Error, NotImplementedError):
    """The request makes sense, but the device cannot serve it."""


_CLASSES: dict[str, type[Error]] = {
    "invalid_transform": ArgumentError,
    "invalid_argument": ArgumentError,
    "invalid_buffer": ArgumentError,
    "no_double": UnsupportedError,
    "does_not_fit": UnsupportedError,
}


def from_library(message: bytes, code: str, opencl_status: int) -> Error:
    """What the native module raises for a C++ exception."""
    error = _CLASSES.get(code, Error)(message.decode(errors="replace"))
    error.code = code
    error.opencl_status = opencl_status
    return error
