"""Modules that are built for a wheel find CUDA's wheels from their own place."""

import shutil

import pytest

from program.pythons import record, venv
from support import CMAKE, MAIN, cmake_version, script, write

INNER = "nvidia/cu13/lib64"


def environment(box):
    site = venv(box, "/a")
    box.toolkit(f"{site}/nvidia/cu13", "13.2.86", runnable=True)
    box.env["CUDA_PROBE_PYTHON"] = str(box.at("/a"))
    write(box.path / "project/main.c", MAIN)
    return box.at(site)


def loads_elsewhere(box, site, module, place):
    assert all(entry.startswith("$ORIGIN/") for entry in box.run_path(module))
    other = box.path / "other"
    shutil.rmtree(other, ignore_errors=True)
    shutil.copytree(site, other, symlinks=True)
    installed = write(other / place / "module.so", (box.path / module).read_bytes())
    assert f"{INNER}/libcudart" in box.run("ldd", installed).stdout.replace(f"{other}/", "/other/")


def test_under_exec(box):
    site = environment(box)
    pip = script(box.at("/a/bin/pip"), 'eval "cc project/main.c -lcudart $OUTPUT $LDFLAGS"')
    deep = "build/lib.linux-x86_64-cpython-312/a/b/c/d/e"
    (box.path / deep).mkdir(parents=True)
    for module, place in ("m.so", "."), ("m.so", "a/b/c"), (f"{deep}/m.so", "a/b/c/d/e"):
        box.probe("exec", "--", pip, "wheel", ".", env={"OUTPUT": f"-shared -o {module}"})
        loads_elsewhere(box, site, module, place)
    box.probe("exec", "--", pip, "install", ".", env={"OUTPUT": "-o check"})
    box.run("./check")
    box.probe("exec", "--", pip, "install", "-e", ".", env={"OUTPUT": "-shared -o m.so"})
    assert box.run_path("m.so") == [f"{site}/{INNER}"]


def test_modules_that_would_not_lie_beside_the_wheels(box):
    site = environment(box)
    venv(box, "/other")
    tool = script(box.path / "uv", 'eval "cc project/main.c -lcudart -shared -o m.so $LDFLAGS"')
    for options, words in (
        ([], "run make install"),
        (["--toolkit", box.at("/a"), "--python", box.at("/other")], "pip install ."),
    ):
        box.probe("exec", *options, "--", tool, *words.split())
        assert box.run_path("m.so") == [f"{site}/{INNER}"]


def test_cmake_package(box):
    site = environment(box)
    project = box.project(
        "find_package(CudaProbe REQUIRED)\nlink_libraries(CUDA::cudart)\n"
        "add_library(m MODULE main.c)\nadd_executable(check main.c)\n"
        "install(TARGETS m check DESTINATION .)\n",
        "C",
    )
    box.configure(project, "-DSKBUILD=2", f"-DCMAKE_INSTALL_PREFIX={box.path}/out")
    box.build("--target", "install")
    loads_elsewhere(box, site, "out/libm.so", "a")
    box.run("out/check")


def test_installed_run_paths_stay_in_the_environment(box):
    """Above it may be a folder such as /tmp, where anyone could leave a libstdc++ for us to load."""
    if cmake_version() < (3, 21):
        pytest.skip("needs CMake 3.21 to add a step to every component")
    site = environment(box)
    wheel, deep = box.path / "my wheel", "a/b/c/d/e/f/g"
    write(
        box.path / "project/inner/CMakeLists.txt",
        "find_package(CudaProbe REQUIRED)\nlink_libraries(CUDA::cudart)\n"
        "add_library(m MODULE ../main.c)\nadd_executable(tool ../main.c)\n"
        'set_target_properties(m PROPERTIES INSTALL_RPATH "$ORIGIN/../../../../../mine")\n'
        "install(TARGETS m DESTINATION . COMPONENT one)\n"
        f"install(TARGETS m DESTINATION {deep})\n"
        'install(TARGETS tool DESTINATION "${SKBUILD_SCRIPTS_DIR}")\n'
        "install(FILES ../main.c DESTINATION .)\n",
    )
    folders = [f"-DSKBUILD_{name.upper()}_DIR={wheel}/{name}" for name in ("platlib", "scripts")]
    box.configure(box.project("add_subdirectory(inner)", "C"), "-DSKBUILD=2", *folders)
    box.build()

    def highest(file):
        ours = [entry for entry in box.run_path(wheel / file) if entry.endswith(INNER)]
        return max(entry.count("../") for entry in ours)

    install = CMAKE, "--install", "build", "--prefix", wheel / "platlib"
    box.run(*install, "--component", "one")
    assert highest("platlib/libm.so") == 3
    assert "$ORIGIN/../../../../../mine" in box.run_path(wheel / "platlib/libm.so")
    box.run(*install, "--strip")
    assert (highest(f"platlib/{deep}/libm.so"), highest("scripts/tool")) == (10, 1)
    loads_elsewhere(box, site, wheel / "platlib" / deep / "libm.so", deep)
    loads_elsewhere(box, site, wheel / "platlib/libm.so", ".")


def test_arguments_from_get(box):
    site = environment(box)
    flags = [box.probe("get", "--wheel", f"{key}.cudart").stdout for key in ("cflags", "link")]
    box.run("cc", "-shared", "project/main.c", "-o", "m.so", *"".join(flags).splitlines())
    loads_elsewhere(box, site, "m.so", "a/b")


def test_program_in_a_wheel(box):
    site = environment(box)
    pip = script(box.at("/a/bin/pip"), "cc project/main.c -lcudart -o tool && ./tool")
    box.probe("exec", "--", pip, "wheel", ".")
    assert all(entry.startswith("$ORIGIN/") for entry in box.run_path("tool"))
    moved = box.at("/a").rename(box.at("/b"))
    for place in "bin", f"{site.relative_to(box.at('/a'))}/package/bin":
        box.run(write(moved / place / "tool", (box.path / "tool").read_bytes(), 0o755))


def test_module_as_deep_as_its_build_folder(box):
    site = environment(box)
    (box.path / "a/b/c/d/e/f").mkdir(parents=True)
    command = "cc", "project/main.c", "-lcudart", "-shared", "-o", "a/b/c/d/e/f/m.so"
    box.probe("exec", "--wheel", "--", *command)
    loads_elsewhere(box, site, "a/b/c/d/e/f/m.so", "a/b/c/d/e/f")


def isolated_build(box):
    site = venv(box, "/pip-build-env-x/overlay")
    (box.at("/pip-build-env-x/site")).mkdir()
    top = box.toolkit(f"{site}/nvidia/cu13", "13.2.86", runnable=True)
    record(box, site, "nvidia_cuda_runtime-13.2.86")
    write(
        box.path / "main.c",
        MAIN.replace("cuda.h", "cuda_runtime_api.h").replace("CUDA_", "CUDART_"),
    )
    return top, {"PYTHONPATH": box.at("/pip-build-env-x/site")}


def test_no_run_path_into_pips_temporary_folder(box):
    _, env = isolated_build(box)
    box.probe("exec", "--", "sh", "-c", "cc main.c -lcudart -o tool && ./tool", env=env)
    assert {entry.split("/")[0] for entry in box.run_path("tool")} == {"$ORIGIN"}


def test_isolated_build_may_use_its_own_wheels(box):
    top, env = isolated_build(box)
    outer = box.toolkit("/outer", "12.6.85", runnable=True)
    build = f"PYTHONPATH={env['PYTHONPATH']} cc main.c -I{top}/include -L{top}/lib64 -lcudart"
    box.probe("exec", "--toolkit", outer, "--", "sh", "-c", build)
    box.run("./a.out", env={"LD_LIBRARY_PATH": top / "lib64"})
