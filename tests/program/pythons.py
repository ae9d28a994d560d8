"""Stand-in Python environments."""

import shutil

from support import link, script, write

CONFIG = '#define NVCC_FLAGS_EXTRA "{}"\n'


def venv(box, where, version="3.12", config="", pip=True):
    """Returns its site-packages, as the inspected machine names it."""
    script(box.at(f"/usr/bin/python{version}"), "exit 1")
    link(
        box.at(f"{where}/bin/python3"), "../" * (where.count("/") + 1) + f"usr/bin/python{version}"
    )
    link(box.at(f"{where}/bin/python"), "python3")
    write(box.at(f"{where}/pyvenv.cfg"), f"home = /usr/bin\r\nversion = {version}.1\r\n{config}")
    site = f"{where}/lib/python{version}/site-packages"
    box.at(site).mkdir(parents=True, exist_ok=True)
    if pip:
        write(box.at(f"{site}/pip/__main__.py"), "\n")
    return site


def record(box, site, name):
    write(box.at(f"{site}/{name}.dist-info/METADATA"), "\n")


def wheels(box, site, version, nvcc=True):
    """Without nvcc, they are as torch brings them."""
    major = int(version.split(".")[0])
    where = f"{site}/nvidia/{'cuda_runtime' if major < 13 else f'cu{major}'}"
    top = box.toolkit(where, version, nvcc=nvcc)
    if not nvcc:
        shutil.rmtree(top / "include/crt")
    record(box, site, f"nvidia_cuda_runtime{'_cu12' if major < 13 else ''}-{version}")
    return where


def torch(box, site, cuda, built=("75", "80", "90")):
    value = f"'{cuda}'" if cuda else None
    text = f"__all__ = ['cuda']\n__version__ = '2.9.0+x'\ncuda: Optional[str] = {value}\n"
    write(box.at(f"{site}/torch/version.py"), text)
    flags = ";".join(f"-gencode;arch=compute_{name},code=sm_{name}" for name in built)
    write(box.at(f"{site}/torch/include/ATen/cuda/CUDAConfig.h"), CONFIG.format(flags))
    known = "    supported_arches = ['5.0', '7.5',\n   '8.0', '9.0', '9.0a']\n"
    write(box.at(f"{site}/torch/utils/cpp_extension.py"), known)
