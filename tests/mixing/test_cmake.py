"""What a CMake project does after find_package(CudaProbe) keeps to that toolkit."""

import os
import shutil

from support import APP, CMAKE, MAIN, PREFIX, cmake_version, has, need, script, write

FIND = "find_package(CudaProbe REQUIRED)\n"


def wheels(box, version):
    """Installs them as uv does: new files with old times, and no version in their names."""
    site = box.at("/venv/lib/python3.12/site-packages")
    shutil.rmtree(site, ignore_errors=True)
    write(box.at("/venv/pyvenv.cfg"), "home = /usr/bin\n")
    top = box.toolkit(site.relative_to(box.root) / "nvidia/cu13", version, runnable=True)
    (top / f"lib64/libcudart.so.{version}").replace(top / "lib64/libcudart.so.13")
    (site / f"nvidia_cuda_runtime-{version}.dist-info").mkdir()
    for path in site, *site.rglob("*"):
        os.utime(path, (1e9, 1e9), follow_symlinks=False)
    box.env["VIRTUAL_ENV"] = str(box.at("/venv"))
    return top


def check_upgrade_with_older_files(box, *options):
    wheels(box, "13.0.88")
    project = box.project(FIND + APP, "C")
    write(project / "main.c", MAIN)
    box.configure(project, *options)
    box.build()
    assert "Configuring" not in box.build()
    wheels(box, "13.2.51")
    for _ in "first", "again":
        result = box.run(CMAKE, "--build", "build", status=None)
        assert result.returncode != 0
        has(result.stdout + result.stderr, "configured with CUDA 13.0.88", "now get CUDA 13.2.51")


def test_upgrade_with_older_files_under_make(box):
    check_upgrade_with_older_files(box)


def test_upgrade_with_older_files_under_ninja(box):
    check_upgrade_with_older_files(box, "-GNinja", f"-DCMAKE_MAKE_PROGRAM={need('ninja')}")


def test_nvcc_replaced_by_an_older_file(box):
    top = box.toolkit("/cuda", "12.6.68")
    box.probe("generate", "--toolkit", top, "--cmakedir", "modules")
    ways = {
        "package": f"-DCUDAToolkit_ROOT={top}",
        "module": f"-DCMAKE_MODULE_PATH={box.path}/modules",
    }
    for build, option in ways.items():
        box.configure(box.project(FIND), option, build=build)
    newer = script(box.path / "nvcc", "echo 'Cuda compilation tools, release 12.6, V12.6.185'")
    os.utime(newer, (1e9, 1e9))
    newer.replace(top / "bin/nvcc")
    for build in ways:
        has(box.build(build=build, status=2), "configured with CUDA 12.6.68", "12.6.185")


def test_root_in_the_build_folder_gains_a_library(box):
    top = box.toolkit("/cuda", "12.6.85")
    (top / "bin/nvcc.profile").unlink()  # so that it needs a root
    box.configure(box.project(FIND), f"-DCUDAToolkit_ROOT={top}")
    write(top / "include/curand.h", "\n")
    shutil.copy(top / "lib64/libcudart.so", top / "lib64/libcurand.so")
    box.build()
    assert (box.path / "build/_cuda-probe/cuda-probe-root/include/curand.h").exists()


def with_another_on_path(box, **options):
    ours = box.toolkit("/ours", "12.6.85", ["curand"], **options)
    other = box.toolkit("/other", "13.0.88", ["curand", "cufft"])
    for top in ours, other:
        for name in "cuda_runtime.h", "device_functions.h":
            write(top / "include" / name, "\n")
    box.env |= {"PATH": f"{other}/bin:{box.env['PATH']}", "CONDA_PREFIX": str(ours)}
    box.env["CMAKE_LIBRARY_PATH"] = str(other / "lib64")
    return ours, other


LEGACY = (
    "if(POLICY CMP0146)\n  cmake_policy(SET CMP0146 OLD)\nendif()\nfind_package(CUDA)\n"
    'message(STATUS "<${CUDA_FOUND}|${CUDA_VERSION}|${CUDA_NVCC_EXECUTABLE}|${CUDA_INCLUDE_DIRS}|'
    '${CUDA_CUDART_LIBRARY}|${CUDA_curand_LIBRARY}|${CUDA_cufft_LIBRARY}>")\n'
)


def test_findcuda_after_the_package(box):
    ours, _ = with_another_on_path(box)
    project = box.project("add_subdirectory(a)\nadd_subdirectory(b)\n", "C")
    write(project / "a/CMakeLists.txt", FIND)
    write(project / "b/CMakeLists.txt", LEGACY + LEGACY)
    files = "bin/nvcc", "include", "lib64/libcudart.so", "lib64/libcurand.so"
    expected = f"<TRUE|12.6|{'|'.join(str(ours / name) for name in files)}|>"
    for _ in "first", "again":
        assert box.configure(project).count(expected) == 2


def test_findcuda_finds_nothing_if_the_toolkit_has_no_nvcc(box):
    with_another_on_path(box, nvcc=False)
    has(box.configure(box.project(FIND + LEGACY, "C")), "<FALSE|||")


def test_findcuda_before_the_package(box):
    with_another_on_path(box)
    show = 'message(STATUS "got ${CudaProbe_VERSION}")'
    has(box.configure(box.project(LEGACY + FIND + show, "C")), "<TRUE|13.0|", "got 13.0.88")


def test_findcudatoolkit_in_a_sibling_folder(box):
    ours, _ = with_another_on_path(box, nvcc=False)
    project = box.project("add_subdirectory(a)\nadd_subdirectory(b)\n", "C")
    write(project / "a/CMakeLists.txt", FIND)
    write(
        project / "b/CMakeLists.txt",
        "set(CMAKE_MODULE_PATH /mine)\nfind_package(CUDAToolkit REQUIRED)\n"
        'message(STATUS "<${CUDAToolkit_VERSION}|${CUDA_CUDART}>")',
    )
    has(box.configure(project), f"<12.6|{ours}/lib64/libcudart.so>")


def test_projects_own_flags_are_checked(box):
    _, other = with_another_on_path(box)
    flags = f"-DCMAKE_C_FLAGS=-DA=[1] -I{other}/include"
    has(box.configure(box.project(FIND, "C"), flags), "out of CMAKE_C_FLAGS")


def test_clean_under_warn_uninitialized(box):
    with_another_on_path(box)
    shutil.copytree(PREFIX, box.path / "project/prefix", symlinks=True)  # it warns only in there
    box.probe("generate", "--cmakedir", "project/modules")
    wanted = "12...<13" if cmake_version() >= (3, 19) else "12"
    project = box.project(
        f"find_package(CudaProbe 14 QUIET)\nfind_package(CudaProbe {wanted} COMPONENTS curand)\n"
        f"find_package(CUDAToolkit REQUIRED)\ncuda_probe_select_architectures(chosen 80)\n{FIND}"
        "if(POLICY CMP0146)\n  cmake_policy(SET CMP0146 OLD)\nendif()\nfind_package(CUDA)\n",
        "C",
    )
    for build, way in enumerate(
        [
            f"-DCMAKE_PREFIX_PATH={project}/prefix",
            f"-DCMAKE_MODULE_PATH={project}/modules",
            f"-DCMAKE_TOOLCHAIN_FILE={project}/modules/toolchain.cmake",
        ]
    ):
        for _ in "first", "again":
            options = way, "--warn-uninitialized", "-Wno-deprecated"
            said = box.configure(project, *options, build=f"b{build}", installed=False)
            assert "uninitialized variable" not in said, said


def test_check_symbol_exists(box):
    top = box.toolkit("/cuda", "12.6.85", runnable=True)
    write(top / "include/declared.h", "int cudart_number(void), cuInit(unsigned);\n")
    body = FIND + "include(CheckSymbolExists)\n"
    for target, symbol in ("cudart", "cudart_number"), ("cuda_driver", "cuInit"):
        body += f"set(CMAKE_REQUIRED_LIBRARIES CUDA::{target})\n"
        body += f"check_symbol_exists({symbol} declared.h has_{target})\n"
    body += 'message(STATUS "<${has_cudart}${has_cuda_driver}>")'
    has(box.configure(box.project(body, "C"), f"-DCUDAToolkit_ROOT={top}"), "<11>")
