"""Builds under `exec` that name no folder, and pass the linker no flags."""

import re
import shutil

from program.folders import root
from support import MAIN, PROBE, has, link, need, write

PLAIN = "int main(void) { return 0; }\n"


def toolkit(box):
    top = box.toolkit("/my cuda", "12.6.85", ["curand"], runnable=True)
    box.env["CUDA_PROBE_TOOLKIT"] = str(top)
    write(box.path / "main.c", MAIN)
    return top


def starts_by_every_compiler(box, linker):
    need(f"ld.{linker}")
    top = toolkit(box)
    for compiler in need("gcc"), need("clang"):
        box.probe("exec", "--", compiler, f"-fuse-ld={linker}", "main.c", "-lcudart", "-o", "app")
        assert box.run_path("app") == [f"{top}/lib64"]
        box.run("./app")
        made_by = box.run("readelf", "-p", ".comment", "-n", "app").stdout.lower()
        assert set(re.findall(r"\b(?:gold|lld|mold)\b", made_by)) == {linker} - {"bfd"}


def test_gnu_ld(box):
    starts_by_every_compiler(box, "bfd")


def test_gold(box):
    starts_by_every_compiler(box, "gold")


def test_lld(box):
    starts_by_every_compiler(box, "lld")


def test_mold(box):
    starts_by_every_compiler(box, "mold")


def test_own_run_path_does_not_displace_ours(box):
    top = toolkit(box)
    box.probe("exec", "--", "cc", "main.c", "-lcudart", "-Wl,-rpath,/mine", "-o", "app")
    assert box.run_path("app") == ["/mine", f"{top}/lib64"]


def test_build_without_cuda_is_unchanged(box):
    toolkit(box)
    write(box.path / "plain.c", PLAIN)
    for env in {}, {"LD_RUN_PATH": "/mine"}, {"LDFLAGS": "-Wl,-rpath,/mine"}:
        for compiler in "cc", "cc -static", "cc -shared", need("clang"):
            command = "sh", "-c", f'eval "{compiler} plain.c -o $0 $LDFLAGS -lm"'
            box.run(*command, "without", env=env)
            box.probe("exec", "--", *command, "with", env=env)
            assert (box.path / "with").read_bytes() == (box.path / "without").read_bytes()


def test_response_file_is_read(box):
    toolkit(box)
    write(box.path / "arguments", "main.c -lcudart -o app")
    box.probe("exec", "--", "cc", "@arguments")
    box.run("./app")


def test_missing_linker_is_named(box):
    toolkit(box)
    for name in "cc", "as", "grep", "tr":
        link(box.path / "few" / name, need(name))
    command = "exec", "--", "cc", "main.c", "-lcudart"
    has(box.probe(*command, env={"PATH": box.path / "few"}, status=1).stderr, "cannot find 'ld'")


def test_versioned_pc_names(box):
    top = toolkit(box)
    folder = root(box) / "lib64/pkgconfig"
    for name in "cudart-12.6", "curand-12.6", "cuda-12.6":
        assert box.pkg_config(folder, "--libs", name) == box.pkg_config(folder, "--libs", name[:-5])
    assert box.pkg_config(folder, "--cflags", "cudart-12.6") == [f"-I{top}/include"]


def test_library_path(box):
    top = toolkit(box)
    box.driver()
    (top / "lib64/libcurand.so").unlink()
    load = "import ctypes, sys; print(getattr(ctypes.CDLL(sys.argv[1]), sys.argv[2])(0))"
    command = "--", need("python3"), "-c", load
    box.probe("exec", *command, "libcurand.so", "curand_number", status=1)
    for name, function, answer in (
        ("libcurand.so", "curand_number", "12060\n"),
        ("libcudart.so.12", "cudart_number", "12060\n"),
        ("libcuda.so", "cuInit", "0\n"),
    ):
        assert box.probe("exec", "--library-path", *command, name, function).stdout == answer


def test_library_path_never_leads_to_a_stub(box):
    toolkit(box)
    said = box.probe("exec", "--library-path", "--", "printenv", "LD_LIBRARY_PATH").stdout
    for folder in said.strip().split(":"):
        assert not [
            f for f in box.path.joinpath(folder).glob("libcuda.*") if "stubs" in f.resolve().parts
        ]
    has(said, "/lib64")


def test_root_has_tools_that_we_do_not_know(box):
    top = toolkit(box)
    write(top / "bin/next-tool", '#!/bin/sh\necho "$0 $1"\n', 0o755)
    assert box.probe("exec", "--", "next-tool", "a b").stdout == f"{top}/bin/next-tool a b\n"
    shutil.copy(top / "bin/ptxas", top / "bin/tileiras")
    assert (root(box) / "bin/tileiras").resolve() == top / "bin/tileiras"


def test_clang_is_told_of_its_dropped_gpu(box):
    top = box.toolkit("/cuda", "13.0.88")
    ptxas = box.run(PROBE, "root", "--toolkit", top).stdout.strip() + "/bin/ptxas"
    has(box.run(ptxas, "--gpu-name", "sm_52", "x").stderr, "--offload-arch=sm_75")
    assert box.run(ptxas, "--gpu-name", "sm_75", "x").stderr == ""
