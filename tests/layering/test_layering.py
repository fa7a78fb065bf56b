"""Includes point down the floors and never in a circle, and only the driver layer calls OpenCL."""

import graphlib
import posixpath
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOPS = ["generator", "runtime", "tools", "python"]

# From the bottom. A file belongs to the longest of these that holds it, and a new folder directly
# under one of TOPS must be listed. The folders of one floor may include each other, but not in a
# circle.
FLOORS = [
    ["generator/include"],
    ["generator/model"],
    ["generator/codelet"],
    ["generator/kernel"],
    ["generator/emit"],
    ["generator/schedule/cooperative", "generator/schedule/lanes"],
    ["generator/schedule"],
    ["generator/plan"],
    ["generator/tuning"],
    ["generator"],
    ["runtime/include"],
    ["runtime/driver"],
    ["runtime/driver/opencl", "runtime/driver/cuda"],
    ["runtime/caches"],
    ["runtime/plan"],
    ["runtime/tuner"],
    ["runtime/bake", "runtime/advisor"],
    ["runtime/dump", "runtime/stages"],
    ["runtime/c", "runtime/clfft", "runtime/host", "runtime/mpi"],
    ["runtime"],
    ["tools/common"],
    ["tools/verify"],
    ["tools/command", "tools/bench", "tools/scale"],
    ["tools/mpi"],
    ["python/native", "python/mpi"],
    ["tools", "python"],
]
LIBRARY = ("generator/", "runtime/")
PUBLIC = ["generator/include", "runtime/include"]
# What the clients may include of the library besides their own and the public headers.
CLIENTS = {
    "runtime/c": [],
    "runtime/clfft": [
        "runtime/caches/recent.hpp",
        "runtime/driver/scratch_order.hpp",
        "runtime/plan/leniency.hpp",
    ],
    "runtime/host": [
        "generator/model/fail.hpp",
        "generator/model/kinds.hpp",
        "runtime/caches/background.hpp",
        "runtime/caches/program_cache.hpp",
        "runtime/caches/recent.hpp",
        "runtime/driver/opencl.hpp",
        "runtime/stages/boxes.hpp",
        "runtime/stages/decomposition.hpp",
        "runtime/stages/overlap.hpp",
        "runtime/stages/runs.hpp",
    ],
    "runtime/mpi": [
        "generator/model/fail.hpp",
        "runtime/c/boundary.hpp",
        # What a user of CUDA would take from its toolkit.
        "runtime/driver/cuda/api.hpp",
        "runtime/stages/boxes.hpp",
        "runtime/stages/distribution.hpp",
        "runtime/stages/overlap.hpp",
        "runtime/stages/runs.hpp",
        "runtime/stages/split.hpp",
    ],
    "runtime/stages": ["generator/model/fail.hpp"],
    "tools/common": ["runtime/driver/cuda/api.hpp"],
    "tools/verify": [],
    "tools/command": ["runtime/dump/dump.hpp", "runtime/stages/distribution.hpp"],
    "tools/bench": [],
    "tools/scale": [],
    "tools/mpi": ["runtime/mpi/together.hpp"],
    "python/native": ["runtime/host/recent_plans.hpp", "runtime/plan/stream_wait.hpp"],
    "python/mpi": [],
}
# No other folder includes their files.
OPENCL = "runtime/driver/opencl"
CUDA = "runtime/driver/cuda"
# clFFT's interface is written in OpenCL's types.
MAY_INCLUDE_OPENCL = (f"{OPENCL}/", "runtime/clfft/include/", "tools/")

LEVELS = {folder: level for level, floor in enumerate(FLOORS) for folder in floor}
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.M)
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'""", re.S
)
SYSTEM_HEADER = re.compile(r"sys/.*|(dlfcn|fcntl|io|pthread|spawn|unistd|windows)\.h")
OPENCL_FUNCTION = re.compile(r"\bcl(?!Amd|FFT)[A-Z]\w+")


def folder_of(path):
    """None for a file in a folder that is not listed."""
    folder = max((name for name in LEVELS if path.startswith(f"{name}/")), key=len)
    return None if "/" not in folder and path.count("/") > 1 else folder


def resolved(name, includer, sources):
    """The file that an include names, or None if it is no source of ours."""
    for base in [posixpath.dirname(includer), "", *PUBLIC]:
        if (path := posixpath.normpath(posixpath.join(base, name))) in sources:
            return path
    return None


def fault_of(folder, target):
    """What is wrong with including a file of another folder, if anything."""
    if LEVELS[folder_of(target)] > LEVELS[folder]:
        return "which is on a higher floor"
    if folder_of(target).startswith("generator/schedule/") and folder != "generator/schedule":
        return "which is another's schedule"
    if folder_of(target) in (OPENCL, CUDA) and target not in CLIENTS.get(folder, []):
        return "which is behind the driver layer"
    is_private = target.startswith(LIBRARY) and folder_of(target) not in PUBLIC
    if folder in CLIENTS and is_private and target not in CLIENTS[folder]:
        return "which is no part of the public interface"
    return None


def faults(sources):
    """A line for each broken rule, given each file's text by its path."""
    uses = {}
    for path, text in sources.items():
        folder = folder_of(path)
        if folder is None:
            yield f"{path} is in a folder that FLOORS does not list"
            continue
        # The tools are programs of their own, with their own queues and buffers.
        if folder != OPENCL and not path.startswith("tools/"):
            for name in OPENCL_FUNCTION.findall(COMMENT_OR_LITERAL.sub("", text)):
                yield f"{path} calls {name}, outside the driver layer"
        for name in INCLUDE.findall(text):
            if name.startswith(("CL/", "OpenCL/")) and not path.startswith(MAY_INCLUDE_OPENCL):
                yield f"{path} includes {name}, an OpenCL header"
            if SYSTEM_HEADER.fullmatch(name):
                yield f"{path} includes {name}, which is for os/ alone"
            target = resolved(name, path, sources)
            if target is None or folder_of(target) in (folder, None):
                continue
            if fault := fault_of(folder, target):
                yield f"{path} includes {target}, {fault}"
            else:
                uses.setdefault(folder, set()).add(folder_of(target))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield f"these include each other in a circle: {', '.join(error.args[1])}"


class Layering(unittest.TestCase):
    def test_the_tree(self):
        sources = {
            path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
            for top in TOPS
            for path in (ROOT / top).rglob("*")
            if path.suffix in (".c", ".h", ".cpp", ".hpp")
        }
        self.assertTrue(sources)
        found = list(faults(sources))
        self.assertFalse(found, "\n" + "\n".join(found))

    def test_each_rule_bites(self):
        headers = {
            "runtime/bake/a.hpp": '#include "runtime/advisor/a.hpp"',
            "runtime/advisor/a.hpp": "",
            "tools/bench/a.hpp": "#include <CL/opencl.hpp>\nauto f = clFinish;",
            "generator/schedule/lanes/a.hpp": "",
            "runtime/driver/opencl/a.hpp": "#include <CL/cl.h>\nauto f = clFinish;",
            "runtime/plan/a.hpp": '// clFinish\nauto text = "clFinish" R"(\nclFlush("")\n)";',
        }
        self.assertEqual(list(faults(headers)), [])
        for path, text, word in [
            ("runtime/tuner/b.cpp", '#include "runtime/bake/a.hpp"', "higher"),
            ("generator/model/b.cpp", '#include "../../runtime/plan/a.hpp"', "higher"),
            ("runtime/advisor/b.cpp", '#include "runtime/bake/a.hpp"', "circle"),
            ("runtime/plan/b.cpp", '#include "runtime/driver/opencl/a.hpp"', "behind"),
            ("generator/plan/b.cpp", '#include "generator/schedule/lanes/a.hpp"', "schedule"),
            ("runtime/c/b.cpp", '#include "runtime/plan/a.hpp"', "public"),
            ("runtime/plan/b.cpp", "clFinish(queue);", "clFinish"),
            ("generator/emit/b.cpp", "#include <CL/cl.h>", "OpenCL header"),
            ("runtime/plan/b.cpp", "#include <unistd.h>", "os/"),
            ("tools/verify/b.cpp", '#include "tools/bench/a.hpp"', "higher"),
            ("python/native/b.cpp", '#include "runtime/plan/a.hpp"', "public"),
            ("runtime/attic/b.cpp", "", "does not list"),
        ]:
            with self.subTest(path=path, text=text):
                (fault,) = faults({**headers, path: text})
                self.assertIn(word, fault)
