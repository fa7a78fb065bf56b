"""Runs the fftsmith command, a program that lies in the package's folder."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> None:
    name = "fftsmith.exe" if sys.platform == "win32" else "fftsmith"
    command = [str(Path(__file__).with_name(name)), *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
