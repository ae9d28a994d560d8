"""Runs one test for CTest: run.py FILE FUNCTION [ARGUMENT...]. Exits with 77 if it is skipped."""

import runpy
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parent / "scripts" / "lib")]

from support import Box, Skipped  # noqa: E402

file, function, *arguments = sys.argv[1:]
with tempfile.TemporaryDirectory(prefix="cuda-probe-") as folder:
    try:
        runpy.run_path(file)[function](Box(Path(folder).resolve()), *arguments)
    except Skipped as reason:
        print(f"skipped: {reason}")
        sys.exit(77)
