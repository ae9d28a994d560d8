"""A Windows machine as files, for --inspect-root."""

import recording
from support import banner, write

CUDA = "Program Files/NVIDIA GPU Computing Toolkit/CUDA"
STUDIO = "Program Files/Microsoft Visual Studio/2022/Community"
HOST_CONFIG = "#if _MSC_VER < 1920 || _MSC_VER >= 1950\r\n#error -- up to 2022\r\n#endif\r\n"
YVALS = """\
#if __CUDACC_VER_MAJOR__ < {0} || (__CUDACC_VER_MAJOR__ == {0} && __CUDACC_VER_MINOR__ < {1})
_EMIT_STL_ERROR(STL1002, "too old");
#endif
"""


def start(box):
    box.at("Windows/System32").mkdir(parents=True, exist_ok=True)
    box.env["PATH"] = "C:\\Windows\\System32"


def typed(box, path):
    return "C:\\" + str(path.relative_to(box.root)).replace("/", "\\")


def spelled(box, path):
    return f"C:/{path.relative_to(box.root)}"


def on_path(box, *folders):
    box.env["PATH"] = ";".join([*(typed(box, folder) for folder in folders), box.env["PATH"]])


def toolkit(box, version, where=None, nvcc=True):
    """With the installer's shape."""
    start(box)
    major, minor, _ = map(int, version.split("."))
    top = box.at(where or f"{CUDA}/v{major}.{minor}")
    number = major * 1000 + minor * 10
    write(top / "include/cuda.h", f"#define CUDA_VERSION {number}\r\n")
    write(top / "include/cuda_runtime_api.h", f"#define CUDART_VERSION {number}\r\n")
    write(top / "include/crt/host_defines.h", "\r\n")
    write(top / "include/crt/host_config.h", HOST_CONFIG)
    dlls = top / ("bin/x64" if major >= 13 else "bin")
    write(dlls / f"cudart64_{major}.dll", recording.pe([], [f"cudaOf{minor}"] * (minor + 1)))
    write(top / "lib/x64/cudart.lib", recording.windows_archive(imports=major < 13))
    for name in "cudart_static", "cudadevrt", "cuda":
        write(top / f"lib/x64/{name}.lib", recording.windows_archive(imports=False))
    if nvcc:
        for tool in [
            "bin/nvcc",
            "bin/ptxas",
            "bin/nvlink",
            "bin/fatbinary",
            "bin/cudafe++",
            "nvvm/bin/cicc",
        ]:
            write(top / f"{tool}.exe", banner(version))
        write(top / "bin/nvcc.profile", "TOP = $(_HERE_)/..\r\n")
        write(top / "nvvm/libdevice/libdevice.10.bc", "BC")
        write(top / "include/cuda/std/version", "\r\n")
    return top


def toolset(box, version, oldest_cuda=(11, 6), studio=STUDIO):
    """Returns the folder of its cl.exe."""
    top = box.at(f"{studio}/VC/Tools/MSVC/{version}")
    write(top / "include/yvals_core.h", YVALS.format(*oldest_cuda))
    for pair in "Hostx86/x86", "Hostx86/x64", "Hostx64/x64":
        write(top / f"bin/{pair}/cl.exe", "MZ")
    return top / "bin/Hostx64/x64"
