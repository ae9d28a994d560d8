"""The classic root, and how it is written."""

import json
import resource
import shutil
import signal
import subprocess
import time

from program.folders import listing, root
from support import PROBE, has, link, script, write


def toolkit(box, headers=0):
    top = box.toolkit("/cuda", "12.6.85", ["curand"])
    for number in range(headers):
        write(top / f"include/extra{number}.h", "\n")
    box.env["CUDA_PROBE_TOOLKIT"] = str(top)
    return top


def test_shape(box):
    top = toolkit(box)
    (top / "lib64/libcurand.so").unlink()
    before = listing(top)
    tree = root(box)
    assert listing(top) == before
    assert (
        tree.parent == box.path / "home/.cache/cuda-probe"
        and tree.parent.stat().st_mode & 0o77 == 0
    )
    assert "V12.6.85" in box.run(tree / "bin/nvcc").stdout
    assert "V12.6.85" in box.run(tree / "bin/ptxas").stdout
    for name in "include/cuda.h", "lib64/stubs/libcuda.so", "nvvm/libdevice/libdevice.10.bc":
        assert (tree / name).resolve() == top / name
    assert (tree / "lib64/libcurand.so").resolve() == top / "lib64/libcurand.so.12.6.85"
    assert not (tree / "lib64/libcuda.so").exists() and not (tree / "bin/g++").exists()
    versions = {
        key: part["version"]
        for key, part in json.loads((tree / "version.json").read_text()).items()
    }
    assert versions == {"cuda": "12.6.85", "cuda_cudart": "12.6.85", "cuda_nvcc": "12.6.85"}
    assert f"-Wl,-rpath,{top}/lib64" in box.pkg_config(
        tree / "lib64/pkgconfig", "--libs", "cudart", "cuda-probe-curand"
    )
    assert box.probe("get", "location", "--toolkit", tree / "bin/nvcc").stdout == f"{top}\n"


def test_nvcc_sees_its_host_compiler_from_the_start(box):
    """nvcc takes the version from the gcc on PATH, whichever one its profile later runs."""
    nvcc = toolkit(box) / "bin/nvcc"
    write(nvcc, f"{nvcc.read_text()}gcc\n", 0o755)
    compiler = script(box.path / "my g++-9", "echo the ninth")
    has(box.run(root(box, "--host-compiler", compiler) / "bin/nvcc").stdout, "the ninth")


def test_takes_the_other_compiler(box):
    toolkit(box)
    other = box.toolkit("/other", "12.4.131")
    tree = root(box, "--compiler", other)
    assert "V12.4.131" in box.run(tree / "bin/nvcc").stdout
    assert "V12.4.131" in box.run(tree / "bin/ptxas").stdout
    for name in "include/crt", "nvvm/libdevice/libdevice.10.bc":
        assert (tree / name).resolve() == other / name
    assert box.probe("get", "compiler-version", "--toolkit", tree).stdout == "12.4.131\n"
    shutil.rmtree(other)
    env = {"CUDA_PROBE_TOOLKIT": "", "CONDA_PREFIX": tree, "VIRTUAL_ENV": box.at("/cuda")}
    assert box.probe("get", "compiler-version", env=env).stdout == "12.6.85\n"


def test_follows_the_libraries_of_its_toolkit(box):
    top = toolkit(box)
    first = root(box)
    inode = first.stat().st_ino
    box.toolkit("/cuda", "12.6.85", ["cufft"])
    for path in top.glob("lib64/libcurand*"):
        path.unlink()
    assert root(box) == first and first.stat().st_ino == inode
    assert (first / "lib64/libcufft.so").exists() and (first / "lib64/pkgconfig/cufft.pc").exists()
    assert not list(first.glob("lib64/**/*curand*"))
    (first / "bin/nvcc").unlink()
    assert (root(box) / "bin/nvcc").exists()


def test_another_version_gets_a_fresh_root_and_the_old_one_stops(box):
    toolkit(box)
    first = root(box)
    shutil.rmtree(box.at("/cuda"))
    box.toolkit("/cuda", "12.8.93")
    assert root(box) != first
    has(box.run(first / "bin/nvcc", status=1).stderr, "12.6.85 has been removed or replaced")


def test_prefix(box):
    toolkit(box)
    mine = write(box.path / "taken/mine", "x")
    has(
        box.probe("root", "--prefix", "taken", status=1).stderr,
        "not empty, and cuda-probe did not make it",
    )
    assert list(mine.parent.iterdir()) == [mine]
    (box.path / "empty").mkdir()
    link(box.path / "linked", "empty")
    assert root(box, "--prefix", "./linked/") == box.path / "linked"
    other = box.toolkit("/other", "13.0.88")
    root(box, "--prefix", "linked", "--toolkit", other)
    assert "V13.0.88" in box.run("empty/bin/nvcc").stdout
    assert not (box.path / "empty/lib64/libcurand.so").exists()


def test_many_at_once(box):
    toolkit(box, headers=300)
    command = (
        f"r=$({PROBE} root) && test -e $r/include/extra299.h -a -e $r/lib64/pkgconfig/cudart.pc"
    )
    processes = [subprocess.Popen(["sh", "-c", command], env=box.env) for _ in range(32)]
    assert [process.wait() for process in processes] == [0] * 32
    assert len(list((box.path / "home/.cache/cuda-probe").iterdir())) == 1


def test_killed_half_way(box):
    toolkit(box, headers=5000)
    cache = box.path / "home/.cache/cuda-probe"
    for _ in range(20):
        shutil.rmtree(cache, ignore_errors=True)
        process = subprocess.Popen([PROBE, "root"], env=box.env, stdout=subprocess.DEVNULL)
        while process.poll() is None and not list(cache.glob(".*/new/targets")):
            time.sleep(0.001)
        process.kill()
        if process.wait() == -signal.SIGKILL and list(cache.glob(".*/new")):
            break
    assert [path.name for path in cache.iterdir()] == [".cuda-probe-draft"]
    tree = root(box)
    assert list(cache.iterdir()) == [tree] and (tree / "include/extra4999.h").exists()


def test_no_room_to_write(box):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    toolkit(box)
    before = listing(root(box, "--prefix", "out/tree"))
    other = box.toolkit("/other", "13.0.88")
    said = box.probe("root", "--prefix", "out/tree", "--toolkit", other, preexec_fn=limit, status=1)
    has(said.stderr, "cannot write")
    assert listing(box.path / "out/tree") == before and len(list((box.path / "out").iterdir())) == 1
