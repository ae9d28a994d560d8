"""The plan as build tools get it: link.NAME, cflags.NAME, inputs, and `plan` in JSON."""

import os
import re
import shutil

import recording
from support import CPU, MAIN, PROBE, has, link, write

ARCHIVE = recording.content(recording.Entry("archive", "", [CPU]))


def toolkit(box, where="/opt/cuda"):
    top = box.toolkit(where, "13.0.88", ["cublas", "cublasLt"])
    write(top / "include/cccl/cuda/std/version", "\n")
    write(top / "extras/CUPTI/include/cupti.h", "\n")
    write(top / "extras/CUPTI/lib64/libcupti.so.13", recording.elf(CPU, ["libc.so.6"]))
    write(top / "include/nvml.h", "\n")
    write(top / "lib64/stubs/libnvidia-ml.a", ARCHIVE)
    for name in "cudart_static", "culibos", "cublas_static", "cublasLt_static":
        write(top / f"lib64/lib{name}.a", ARCHIVE)
    return top


def get(box, key, *arguments, **options):
    return box.inspect("get", key, *arguments, **options).stdout.splitlines()


def test_arguments_in_order(box):
    toolkit(box)
    assert get(box, "cflags.cupti") == [
        "-I/opt/cuda/include",
        "-I/opt/cuda/include/cccl",
        "-I/opt/cuda/extras/CUPTI/include",
    ]
    assert " ".join(get(box, "link.CUBLAS")) == (
        "-L/opt/cuda/lib64 -Wl,-rpath,/opt/cuda/lib64 -lcublas -lcublasLt"
    )
    assert " ".join(get(box, "link.cublas_static")) == (
        "-L/opt/cuda/lib64 -lcublas_static -lcublasLt_static -lculibos -lcudart_static "
        "-lstdc++ -lm -lpthread -ldl -lrt"
    )
    assert get(box, "link.cudart", "--no-rpath") == ["-L/opt/cuda/lib64", "-lcudart"]
    assert get(box, "link.cccl") == []
    has(box.inspect("get", "link.cufft", status=1).stderr, "no link.cufft: cufft.h is missing")
    has(box.inspect("get", "link.nvcc", status=2).stderr, "Ask for tool.nvcc")
    has(box.inspect("get", "cflags.cublass", status=2).stderr, 'did you mean "cublas"')


def test_arguments_are_those_of_pkg_config(box):
    link(toolkit(box, "/my cuda") / "extras/CUPTI/lib64/libcupti.so", "libcupti.so.13")
    box.env["CUDA_HOME"] = "/my cuda"
    box.inspect("generate", "--pkgconfigdir", "pc")
    names = [path.stem[len("cuda-probe-") :] for path in box.path.glob("pc/cuda-probe-*.pc")]
    assert {"cupti", "cuda_driver", "nvml_static", "toolkit"} <= set(names)
    for name in names:
        for key, option in ("link", "--libs"), ("cflags", "--cflags"):
            flags = box.pkg_config(box.path / "pc", option, f"cuda-probe-{name}")
            assert get(box, f"{key}.{name}") == flags


def test_program_builds_from_the_arguments(box):
    top = box.toolkit("/my cuda", "12.6.85", runnable=True)
    flags = [
        box.probe("get", key, "--toolkit", top).stdout.splitlines()
        for key in ("cflags.cudart", "link.cudart")
    ]
    box.run("cc", *flags[0], write(box.path / "main.c", MAIN), "-o", "app", *flags[1])
    box.run("./app")


def test_plan_in_json(box):
    toolkit(box)
    info = box.json()
    plan, includes = info["plan"], ["/opt/cuda/include", "/opt/cuda/include/cccl"]
    assert list(plan) == list(info["components"])
    assert plan["cublas"] == {
        "include_dirs": includes,
        "link_file": "/opt/cuda/lib64/libcublas.so",
        "loaded_file": "/opt/cuda/lib64/libcublas.so.13.0.88",
        "stub": False,
        "needs": ["cublasLt"],
        "system_libraries": [],
        "run_paths": ["/opt/cuda/lib64"],
    }
    assert plan["cuda_driver"] == plan["cublas"] | {
        "link_file": "/opt/cuda/lib64/stubs/libcuda.so",
        "loaded_file": None,
        "stub": True,
        "needs": [],
        "run_paths": [],
    }
    archive = plan["cublas_static"]
    assert archive["needs"] == ["cublasLt_static", "culibos", "cudart_static"]
    assert (archive["loaded_file"], archive["system_libraries"][0]) == (None, "stdc++")
    assert plan["nvcc"]["link_file"] is None
    assert box.json("--no-rpath")["plan"]["cublas"]["run_paths"] == []


def test_installed_driver_is_no_stub(box):
    shutil.rmtree(toolkit(box) / "lib64/stubs")
    write(box.at("/usr/lib/wsl/lib/libcuda.so.1"), recording.elf(CPU, ["libc.so.6"]))
    driver = box.json()["plan"]["cuda_driver"]
    assert (driver["stub"], driver["run_paths"]) == (False, [])
    assert driver["loaded_file"] == driver["link_file"] == "/usr/lib/wsl/lib/libcuda.so.1"


def test_link_into_the_stubs_gets_no_run_path(box):
    top = toolkit(box)
    write(top / "include/curand.h", "\n")
    write(top / "lib64/stubs/libcurand.so", recording.elf(CPU, ["libc.so.6"]))
    link(top / "lib64/libcurand.so", "stubs/libcurand.so")
    assert get(box, "link.curand") == ["-L/opt/cuda/lib64", "-L/opt/cuda/lib64/stubs", "-lcurand"]


def answers(box, where):
    """All that is said and written about a toolkit, less its own path."""
    top = toolkit(box, where)
    write(top / "include/cuda_profiler_api.h", "\n")
    out = box.path / "out"
    env = {"CUDA_HOME": where, "LD_LIBRARY_PATH": f"{where}/lib64", "PATH": f"{where}/bin"}
    commands = "info --json", "doctor", "generate --prefix out", "root --prefix out/root"
    text = "".join(box.inspect(*each.split(), env=env, status=None).stdout for each in commands)
    for path in sorted(out.rglob("*")):
        if path.is_symlink():
            text += f"{path} -> {os.readlink(path)}\n"
        elif path.is_file():
            text += f"{path}:\n{path.read_text()}"
    shutil.rmtree(out)
    shutil.rmtree(box.at("/t"))
    return re.sub(r"\b[0-9a-f]{8,16}\b", "HASH", text.replace(where, "TOP")).splitlines()


def test_names_of_the_folders_above_do_not_matter(box):
    plain = answers(box, "/t/plain")
    assert '      "path": "TOP/lib64/libcublas.so",' in plain
    names = "stubs", "sanitizer", "nvidia/current", "sbsa-linux", "targets", "x-packages", "lib"
    for name in names:
        assert answers(box, f"/t/{name}/cuda") == plain, name
    for name in "stubs", "lib", "cccl":
        assert answers(box, f"/t/{name}") == plain, name


def test_inputs(box):
    toolkit(box, "/usr/local/cuda-13.0")
    link(box.at("/usr/local/cuda"), "/etc/alternatives/cuda")
    link(box.at("/etc/alternatives/cuda"), "/usr/local/cuda-13.0")
    write(box.at("/etc/cuda-probe.conf"), "require = 13\n")
    inputs = get(box, "inputs")
    paths = [line for line in inputs if line.startswith("/")]
    assert len(set(inputs)) == len(inputs) and inputs[-len(paths) :] == paths
    assert {"CUDA_HOME", "CUDA_PROBE_REQUIRE", "CONDA_PREFIX", "PATH", "CXX"} <= set(inputs)
    assert {"/usr/local/cuda", "/etc/alternatives/cuda", "/etc/cuda-probe.conf"} <= set(paths)
    for name in "include/cuda.h", "bin/nvcc", "lib64/libcublas.so", "lib64/libcublas.so.13.0.88":
        assert f"/usr/local/cuda-13.0/{name}" in paths
    assert all(os.path.lexists(box.at(path)) for path in paths)

    named = get(box, "inputs", "--toolkit", "/usr/local/cuda-13.0")
    assert not {"CUDA_HOME", "/usr/local/cuda", "/etc/cuda-probe.conf"} & set(named)


def test_nothing_but_the_inputs_matters(box):
    top = toolkit(box, "/cuda")
    write(top / "version.json", '{"cuda": {"version": "13.0.2"}}')
    spare = write(top / "include/unrelated.h", "\n")
    box.env["CUDA_HOME"] = "/cuda"
    inputs, before = get(box, "inputs"), box.json()
    files = [path for path in top.rglob("*") if path.is_file() and not path.is_symlink()]
    unlisted = [path for path in files if f"/cuda/{path.relative_to(top)}" not in inputs]
    assert spare in unlisted
    for path in unlisted:
        path.unlink()
    assert box.json() == before


def test_help_lists_the_components(box):
    rows = [line.split() for line in box.run(PROBE, "help", "components").stdout.splitlines()]
    assert ["cuda_driver", "cuda.h", "libcuda.so"] in rows and ["nvcc", "-", "nvcc"] in rows
