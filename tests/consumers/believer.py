"""A build script of the common kind: it believes in one root with version.json and lib64."""

import json
import os
import subprocess
from pathlib import Path

here, root = Path(__file__).parent, Path(os.environ["CUDA_PATH"])
major, minor = json.loads((root / "version.json").read_text())["cuda"]["version"].split(".")[:2]
number = int(major) * 1000 + int(minor) * 10
assert f"#define CUDA_VERSION {number}\n" in (root / "include/cuda.h").read_text(errors="replace")

if (root / "bin/nvcc").exists():
    # With none of the settings, which the root's nvcc has to do without.
    command = [root / "bin/nvcc", here / "cuda/main.cu", "-std=c++17", "-cudart=shared", "-lcurand"]
    environment = {"PATH": "/usr/bin:/bin"}
else:
    command = [
        "cc",
        here / "c/main.c",
        f"-I{root}/include",
        f"-L{root}/lib64",
        "-lcudart",
        "-lcurand",
    ]
    environment = None
subprocess.run([*command, "-ldl", "-o", "app"], env=environment, check=True)
