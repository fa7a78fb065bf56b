from collections.abc import Sequence
from typing import Literal, TypeAlias

from fftsmith._native import HostOptions, Transform

_Box: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]

is_open_mpi: bool

def slab(communicator: int, shape: Sequence[int], axis: int, /) -> _Box: ...
def pencil(communicator: int, shape: Sequence[int], axis: int, /) -> _Box: ...

class Plan:
    def __init__(
        self,
        communicator: int,
        transform: Transform,
        input: _Box,
        output: _Box,
        host: HostOptions,
        wire: str | None,
        cuda: int | None,
    ) -> None: ...
    def run(
        self,
        direction: Literal["forward", "inverse"],
        input: tuple[int, int],
        output: tuple[int, int],
        stream: int,
        /,
    ) -> None: ...
    def describe(self) -> str: ...
    @property
    def work_bytes(self) -> int: ...
