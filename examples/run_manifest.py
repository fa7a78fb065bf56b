"""Runs what `fftsmith dump` wrote, with pyopencl alone: run_manifest.py MANIFEST IN.npy OUT.bin"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

NUMBERS = {"int": np.int32, "long": np.int64}


class Dump:
    def __init__(self, path: Path, queue: cl.CommandQueue) -> None:
        self.manifest = json.loads(path.read_text(encoding="utf-8"))
        if self.manifest["version"] != 1:
            raise ValueError(f"{path} has a version that this program does not know")
        self.queue = queue
        self.kernels = {}
        for name, kernel in self.manifest["kernels"].items():
            options = kernel["options"]
            for platform, its_own in kernel["options_by_platform"].items():
                if queue.device.platform.name.startswith(platform):
                    options = its_own
                    break
            source = (path.parent / kernel["file"]).read_text(encoding="utf-8")
            self.kernels[name] = cl.Kernel(cl.Program(queue.context, source).build(options), name)
        self.buffers = {}
        for name, buffer in self.manifest["buffers"].items():
            self.buffers[name] = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, buffer["bytes"])
            if buffer["kind"] == "table":
                self.write(name, (path.parent / buffer["file"]).read_bytes())
            elif buffer["kind"] == "zeros":
                self.write(name, bytes(buffer["bytes"]))
        self.launch(self.manifest["setup"])

    def write(self, name: str, contents: bytes) -> None:
        cl.enqueue_copy(self.queue, self.buffers[name], contents)

    def read(self, name: str) -> bytearray:
        contents = bytearray(self.buffers[name].size)
        cl.enqueue_copy(self.queue, contents, self.buffers[name])
        return contents

    def launch(self, launches: list[dict[str, Any]]) -> None:
        for launch in launches:
            arguments: list[Any] = [
                NUMBERS[given["type"]](given["value"])
                if "value" in given
                else self.buffers.get(given["buffer"])
                for given in launch["arguments"]
            ]
            kernel = self.kernels[launch["kernel"]]
            kernel(self.queue, launch["global_size"], launch["local_size"], *arguments)


if __name__ == "__main__":
    manifest, source, target = map(Path, sys.argv[1:])
    dump = Dump(manifest, cl.CommandQueue(cl.create_some_context(interactive=False)))
    dump.write("input", np.load(source).tobytes())
    dump.launch(next(iter(dump.manifest["runs"].values())))
    target.write_bytes(dump.read("output" if "output" in dump.buffers else "input"))
