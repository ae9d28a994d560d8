"""Stubs of the driver and NVML that are made from a toolkit's headers."""

import shutil

import pytest

import machine
from program.folders import root
from support import need, write

CUDA_H = """\
#define CUDA_VERSION 12060
#define CUDAAPI
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define __CUDA_API_PTSZ(api) api ## _ptsz
#else
#define __CUDA_API_PTSZ(api) api
#endif
#define cuMemAlloc cuMemAlloc_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuStreamQuery __CUDA_API_PTSZ(cuStreamQuery)
/* int CUDAAPI cuOnlyMentioned(void); */
int CUDAAPI cuInit(unsigned flags);
int CUDAAPI cuMemAlloc(void);
int CUDAAPI
cuStreamQuery(void);
"""
USER = "#include <cuda.h>\nint use(void) { return cuInit(0); }\n"
MAIN = "int use(void);\nint main(void) { return use(); }\n"


def toolkit(box):
    if machine.has_driver():
        pytest.skip("the installed driver would be linked")
    top = box.toolkit("/cuda", "12.6.85", runnable=True)
    shutil.rmtree(top / "lib64/stubs")
    write(top / "include/cuda.h", CUDA_H)
    write(
        top / "include/nvml.h",
        "#define nvmlInit nvmlInit_v2\nint DECLDIR nvmlInit_v2(void);\nint DECLDIR nvmlInit(void);\n",
    )
    box.env["CUDA_PROBE_TOOLKIT"] = str(top)
    write(box.path / "project/use.c", USER)
    write(box.path / "project/main.c", MAIN)
    return top


def names(box, library):
    return set(box.run(need("nm"), "-D", "--defined-only", "-j", library).stdout.split())


def needs_the_real_driver(box, program):
    assert "libcuda.so.1" in box.run(program, status=127).stderr
    box.driver()
    box.run(program)
    del box.env["LD_LIBRARY_PATH"]


def test_names_throughout_a_large_header(box):
    """It is read in pieces, whose ends fall in comments and in declarations."""
    top = toolkit(box)
    wanted = [f"cuCall{number}" for number in range(30_000)]
    forms = (
        "/* int CUDAAPI\ncuGone(void);\n*/ int CUDAAPI {}(void);\n",
        "int CUDAAPI\n{}\n(void);\n",
    )
    for shift in range(0, 40, 5):
        declarations = "".join(forms[i % 2].format(name) for i, name in enumerate(wanted))
        write(top / "include/cuda.h", CUDA_H + " " * shift + declarations)
        found = names(box, root(box) / "lib64/stubs/libcuda.so")
        assert {name for name in found if name.startswith(("cuCall", "cuGone"))} == set(wanted)


def test_doctor_before_the_stubs_are_made(box):
    toolkit(box)
    assert "12.6.85" in box.probe("doctor").stdout


def test_names(box):
    toolkit(box)
    stubs = root(box) / "lib64/stubs"
    expected = "cuInit cuGraphInstantiateWithFlags cuMemAlloc cuMemAlloc_v2 cuStreamQuery cuStreamQuery_ptsz"
    assert names(box, stubs / "libcuda.so") == set(expected.split())
    assert names(box, stubs / "libnvidia-ml.so") == {"nvmlInit", "nvmlInit_v2"}
    assert sorted(path.name for path in stubs.iterdir()) == ["libcuda.so", "libnvidia-ml.so"]


def test_every_linker_takes_them(box):
    toolkit(box)
    for linker in "bfd", "gold", "lld", "mold":
        need(f"ld.{linker}")
        command = "cc", f"-fuse-ld={linker}", "project/main.c", "project/use.c", "-lcuda"
        box.probe("exec", "--", *command, "-lnvidia-ml")
        needs_the_real_driver(box, "./a.out")


def test_through_pkg_config_and_get(box):
    toolkit(box)
    box.probe("generate", "--pkgconfigdir", "pc")
    asked = [box.probe("get", f"{key}.cuda_driver").stdout for key in ("cflags", "link")]
    for flags in (
        box.pkg_config(box.path / "pc", "--cflags", "--libs", "cuda-probe-cuda_driver"),
        "".join(asked).splitlines(),
    ):
        box.run("cc", "project/main.c", "project/use.c", *flags)
        needs_the_real_driver(box, "./a.out")


def test_executable_of_a_library_that_needs_the_driver(box):
    toolkit(box)
    project = box.project(
        "find_package(CudaProbe REQUIRED COMPONENTS cuda_driver)\n"
        "add_library(use SHARED use.c)\ntarget_link_libraries(use PRIVATE CUDA::cuda_driver)\n"
        "add_executable(app main.c)\ntarget_link_libraries(app PRIVATE use)\n",
        "C",
    )
    box.configure(project)
    box.build()
    needs_the_real_driver(box, "build/app")
    box.probe("exec", "--", "cc", "-shared", "-fPIC", "project/use.c", "-lcuda", "-o", "libuse.so")
    box.probe("exec", "--", "cc", "project/main.c", "-L.", "-luse", "-Wl,-rpath,$ORIGIN")
    needs_the_real_driver(box, "./a.out")


def test_one_that_is_loaded_after_all_says_what_it_is(box):
    toolkit(box)
    box.probe("exec", "--", "cc", "project/main.c", "project/use.c", "-lcuda")
    shutil.copy(root(box) / "lib64/stubs/libcuda.so", box.path / "libcuda.so.1")
    box.run("./a.out", env={"LD_LIBRARY_PATH": box.path}, status=34)


def test_for_another_cpu(box):
    compiler, emulator = need("aarch64-linux-gnu-gcc"), need("qemu-aarch64")
    top = toolkit(box)
    library = top / "lib64/libcudart.so.12.6.85"
    box.run(
        compiler,
        "-shared",
        "-Wl,--no-as-needed",
        "project/use.c",
        f"-I{top}/include",
        "-o",
        library,
    )
    stub = box.probe("get", "library.cuda_driver", "--target", "aarch64").stdout.strip()
    box.run(compiler, "project/main.c", "project/use.c", f"-I{top}/include", stub)
    shutil.copy(stub, box.path / "libcuda.so.1")
    box.run(
        emulator,
        "-L",
        "/usr/aarch64-linux-gnu",
        "-E",
        f"LD_LIBRARY_PATH={box.path}",
        "a.out",
        status=34,
    )
