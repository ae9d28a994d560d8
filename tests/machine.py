"""What this machine has, learnt without the product: a broken product must fail, not skip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HINTS = "CUDA_PROBE_TOOLKIT CUDAToolkit_ROOT CUDA_PATH CUDA_HOME CUDA_ROOT CONDA_PREFIX VIRTUAL_ENV"
# From the folder above nvcc's: most layouts, conda, and the HPC SDK.
INCLUDES = "include", "targets/*/include", "../../math_libs/*/include"
COUNT_GPUS = """
import ctypes
driver, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
if driver.cuInit(0) == 0:
    driver.cuDeviceGetCount(ctypes.byref(count))
raise SystemExit(count.value == 0)
"""


def toolkit_folders():
    folders = [Path(os.environ[name]) for name in HINTS.split() if os.environ.get(name)]
    wheels = "lib/python*/site-packages/nvidia/cu[0-9]*"
    folders += [found for folder in folders for found in folder.glob(wheels)]
    nvcc = shutil.which("nvcc")
    if nvcc:
        folders.append(Path(nvcc).resolve().parent.parent)
    return [*folders, *Path("/usr/local").glob("cuda*"), *Path("/opt").glob("cuda*")]


def has_toolkit():
    """Whether there is one with nvcc and cuRAND."""
    for folder in toolkit_folders():
        headers = [found for place in INCLUDES for found in folder.glob(f"{place}/curand.h")]
        if headers and (folder / "bin/nvcc").exists():
            return True
    # In a Nix shell, only the C compiler knows where the headers are.
    if not shutil.which("nvcc"):
        return False
    code = b"#include <curand.h>\n"
    tried = subprocess.run(["cc", "-E", "-"], input=code, capture_output=True, check=False)
    return tried.returncode == 0


def has_driver():
    command = [sys.executable, "-c", "import ctypes; ctypes.CDLL('libcuda.so.1')"]
    return subprocess.run(command, env={}, capture_output=True, check=False).returncode == 0


def has_gpu(env):
    """Asks the driver, in a process with this environment."""
    command = [sys.executable, "-c", COUNT_GPUS]
    return subprocess.run(command, env=env, capture_output=True, check=False).returncode == 0
