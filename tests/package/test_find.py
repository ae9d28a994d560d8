"""find_package(CudaProbe), and the generated modules, against stand-in toolkits."""

from support import APP, CMAKE, MAIN, cmake_version, has, script, write

SHOW = 'message(STATUS "got ${CudaProbe_FOUND} <${CudaProbe_VERSION}>")\n'


def two_toolkits(box):
    """Both are in active environments, 13 first."""
    box.env["CONDA_PREFIX"] = str(box.toolkit("/13", "13.0.88"))
    box.env["VIRTUAL_ENV"] = str(box.toolkit("/12", "12.4.131", ["curand"]))


def test_versions_steer_the_search(box):
    two_toolkits(box)
    cases = {
        "": "13.0.88",
        "12.0": "13.0.88",
        "12.4 EXACT": "12.4.131",
        "12.4.131 EXACT": "12.4.131",
    }
    cases |= {"14": "", "12.5 EXACT": "", "COMPONENTS CURAND": "12.4.131"}
    if cmake_version() >= (3, 19):
        cases |= {"12...<13": "12.4.131", "11.8...12.4": "12.4.131", "12.5...<13": ""}
    for number, (request, version) in enumerate(cases.items()):
        said = box.configure(
            box.project(f"find_package(CudaProbe {request})\n{SHOW}"), build=f"b{number}"
        )
        has(said, f"<{version}>", "got 1" if version else "no toolkit matches")
    project = box.project(f"find_package(CudaProbe 11)\n{SHOW}")
    has(box.configure(project, "-DCudaProbe_REQUIRE=11.8, 12"), "<12.4.131>")
    has(box.configure(project), "<12.4.131>")


def test_quiet_and_required(box):
    said = box.configure(box.project(f"find_package(CudaProbe QUIET)\n{SHOW}"))
    has(said, "got 0 <>")
    assert "toolkit" not in said and "Warning" not in said
    project = box.project("find_package(CudaProbe REQUIRED)")
    has(
        box.configure(project, "-DCUDAToolkit_ROOT=/none", status=1),
        "CUDAToolkit_ROOT=/none is not",
    )


def test_components(box):
    two_toolkits(box)
    project = box.project(
        "find_package(CudaProbe 14 QUIET)\n"
        "find_package(CudaProbe REQUIRED COMPONENTS cuRAND nvcc OPTIONAL_COMPONENTS nccl)\n"
        'message(STATUS "${CudaProbe_cuRAND_FOUND} ${CudaProbe_nvcc_FOUND} ${CudaProbe_nccl_FOUND}")\n'
        'message(STATUS "package ${CudaProbe_PACKAGE_VERSION}")\n'
        "find_package(CudaProbe COMPONENTS cublas)\n" + SHOW
    )
    for _ in "first", "again":
        has(
            box.configure(project),
            "TRUE TRUE FALSE",
            "package 1.",
            "<>",
            "has no cublas: cublas_v2.h",
        )
    project = box.project("find_package(CudaProbe REQUIRED COMPONENTS cublass)")
    has(box.configure(project, build="other", status=1), 'did you mean "cublas"')


def test_twice_and_from_subdirectories(box):
    two_toolkits(box)
    check = (
        'get_target_property(at CUDA::cudart IMPORTED_LOCATION)\nmessage(STATUS "${tag} ${at}")\n'
    )
    project = box.project(
        "add_subdirectory(a)\nadd_subdirectory(b)\nfind_package(CudaProbe REQUIRED)\n"
        "find_package(CudaProbe REQUIRED)\nadd_subdirectory(c)\n"
    )
    write(project / "a/CMakeLists.txt", f"set(tag a)\nfind_package(CudaProbe 12.4 EXACT)\n{check}")
    write(project / "b/CMakeLists.txt", f"set(tag b)\nfind_package(CudaProbe)\n{check}")
    write(
        project / "c/CMakeLists.txt",
        'if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.24)\n  set(CMAKE_MODULE_PATH "")\nendif()\n'
        "unset(CUDAToolkit_VERSION)\nfind_package(CUDAToolkit 12 REQUIRED COMPONENTS anything)\n"
        'message(STATUS "c ${CUDAToolkit_VERSION}")\n'
        'find_package(CUDAToolkit 13 QUIET)\nmessage(STATUS "too old: ${CUDAToolkit_FOUND}.")\n',
    )
    library = box.at("/12/lib64/libcudart.so")
    said = box.configure(project)
    has(said, f"a {library}", f"b {library}", "c 12.4.131")
    assert "too old: 0." in said or "too old: FALSE." in said


def test_program_starts_and_stub_has_no_run_path(box):
    top = box.toolkit("/cuda", "12.6.85", runnable=True)
    driver = (
        "add_executable(driver driver.c)\ntarget_link_libraries(driver PRIVATE CUDA::cuda_driver)\n"
    )
    project = box.project(f"find_package(CudaProbe REQUIRED)\n{APP}{driver}", "C")
    write(project / "main.c", MAIN)
    write(project / "driver.c", "int cuInit(unsigned);\nint main(void) { return cuInit(0); }\n")
    box.configure(project, f"-DCUDAToolkit_ROOT={top}")
    assert "libcudart" not in box.build("--target", "driver", "-v")
    assert box.run_path(box.path / "build/driver") == []
    box.build()
    box.run(box.path / "build/app")
    box.run(CMAKE, "--install", "build", "--prefix", box.path / "installed")
    box.run(box.path / "installed/bin/app")
    box.configure(project, "-DCMAKE_SKIP_RPATH=ON")
    box.build()
    assert box.run_path(box.path / "build/app") == []


def test_compilers_are_supplied_but_never_replaced(box):
    top = box.toolkit("/cuda", "12.0.76", gcc=12)
    old, new = (script(box.at(f"/gcc/g++-{major}"), "") for major in (12, 40))
    box.env |= {
        "PATH": f"{old.parent}:{box.env['PATH']}",
        "CXX": str(new),
        "CONDA_PREFIX": str(top),
    }
    project = box.project(
        'find_package(CudaProbe)\nmessage(STATUS "<${CMAKE_CUDA_COMPILER}|${CMAKE_CUDA_HOST_COMPILER}>")'
    )
    has(box.configure(project, build="a"), f"<{top}/bin/nvcc|{old}>")
    has(
        box.configure(project, f"-DCMAKE_CUDA_HOST_COMPILER={new}", build="b"),
        f"|{new}>",
        "up to 12",
    )
    has(box.configure(project, "-DCMAKE_CUDA_COMPILER=clang++", build="c"), "<clang++|>")
    env = {"CUDACXX": f"{top}/bin/nvcc -O2", "CUDAHOSTCXX": old}
    has(box.configure(project, build="d", env=env), "<|>")
    other = box.toolkit("/other", "13.0.88")
    said = box.configure(project, f"-DCUDAToolkit_ROOT={other}", build="e", env=env)
    has(said, f"<{other}/bin/nvcc|>", "although CUDACXX=")


def test_existing_targets_decide(box):
    two_toolkits(box)
    library = box.at("/12/lib64/libcudart.so")
    project = box.project(
        "add_library(CUDA::cudart UNKNOWN IMPORTED)\n"
        f"set_target_properties(CUDA::cudart PROPERTIES IMPORTED_LOCATION {library})\n"
        f"find_package(CudaProbe)\n{SHOW}"
    )
    has(box.configure(project), "<12.4.131>")


def test_generated_modules_need_no_program(box):
    top = box.toolkit("/cuda", "12.6.85", runnable=True)
    box.probe("generate", "--toolkit", top, "--prefix", "out")
    modules = box.path / "out/share/cuda-probe/cmake"
    ways = [f"-DCMAKE_MODULE_PATH={modules}", f"-DCMAKE_TOOLCHAIN_FILE={modules}/toolchain.cmake"]
    for number, (way, name) in enumerate(
        (w, n) for w in ways for n in ("CudaProbe", "CUDAToolkit")
    ):
        project = box.project(f"find_package({name} 12.6 REQUIRED)\n{APP}", "C")
        write(project / "main.c", MAIN)
        box.configure(project, way, build=f"b{number}", installed=False)
        box.build(build=f"b{number}")
        box.run(box.path / f"b{number}/app")
