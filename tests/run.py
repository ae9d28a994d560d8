"""Runs one test for CTest: run.py FILE FUNCTION [ARGUMENT...]. Exits with 77 if it is skipped."""

import importlib
import sys
import tempfile
from pathlib import Path

import asserts

HERE = Path(__file__).resolve().parent
file, function, *arguments = sys.argv[1:]
sys.path.insert(0, str(HERE.parent / "scripts" / "lib"))
asserts.import_from(HERE)
asserts.import_from(Path(file).resolve().parent)

from support import Box, Skipped  # noqa: E402

with tempfile.TemporaryDirectory(prefix="cuda-probe-") as folder:
    try:
        test = getattr(importlib.import_module(Path(file).stem), function)
        test(Box(Path(folder).resolve()), *arguments)
    except Skipped as reason:
        print(f"skipped: {reason}")
        sys.exit(77)
