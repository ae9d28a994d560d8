"""The generated files, and how they are written."""

import shutil

import recording
from support import CPU, has, link, write


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path: (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns) for path in files
    }


def test_files_are_stable_and_checked(box):
    box.toolkit("/usr/local/cuda-12.6", "12.6.85", ["curand"])
    box.toolkit("/usr/local/cuda-13.0", "13.0.88")
    link(box.at("/usr/local/cuda"), "cuda-12.6")
    out = box.path / "out"
    has(box.inspect("generate", "--prefix", out, "--check", status=1).stderr, "without --check")
    assert not out.exists()
    box.inspect("generate", "--prefix", out)
    assert (out / "share/cuda-probe/cmake/FindCUDAToolkit.cmake").exists()
    foreign = write(out / "lib/pkgconfig/cuda-probe-mine.pc", "Name: mine\n")
    first = snapshot(out)
    box.inspect("generate", "--prefix", out)
    box.inspect("generate", "--prefix", out, "--check")
    assert snapshot(out) == first

    link(box.at("/usr/local/cuda"), "cuda-13.0")
    has(box.inspect("generate", "--prefix", out, "--check", status=1).stderr, "CUDA 13.0.88")
    assert snapshot(out) == first
    box.inspect("generate", "--prefix", out)
    assert foreign.exists() and not (out / "lib/pkgconfig/cuda-probe-curand.pc").exists()
    shutil.rmtree(box.at("/usr/local"))
    box.inspect("generate", "--prefix", out, "--check", status=1)


def test_failure_leaves_earlier_files(box):
    box.toolkit("/a", "12.6.85")
    box.toolkit("/b", "13.0.88")
    out = box.path / "out"
    box.inspect("generate", "--prefix", out, "--toolkit", "/a")
    toolchain = out / "share/cuda-probe/cmake/toolchain.cmake"
    write(toolchain, "# mine\n")
    before = snapshot(out)
    has(
        box.inspect("generate", "--prefix", out, "--toolkit", "/b", status=1).stderr,
        "did not write it",
    )
    box.inspect("generate", "--prefix", out, "--toolkit", "/none", status=1)
    said = box.inspect(
        "generate", "--prefix", out, "--toolkit=/b", "--cmakedir", toolchain / "x", status=1
    )
    has(said.stderr, "cannot write", "--prefix DIR")
    assert snapshot(out) == before
    assert not list(out.rglob(".cuda-probe*"))


def test_clangd_settings_are_only_written_on_request(box):
    box.toolkit("/a", "12.6.85")
    box.toolkit("/b", "13.0.88")
    settings, ask = box.path / ".clangd", ("generate", "--format", "clangd", "--toolkit")
    box.probe("generate", "--prefix", "out", "--toolkit", box.at("/a"))
    has(box.probe(*ask, box.at("/a"), "--check", status=1).stderr, ".clangd")
    assert not list(box.path.rglob(".clangd"))

    box.probe(*ask, box.at("/a"))
    root = box.probe("root", "--toolkit", box.at("/a")).stdout.strip()
    has(settings.read_text(), f'"--cuda-path={root}"', f'"-isystem{root}/include"')
    assert not (box.path / "share").exists()
    box.probe(*ask, box.at("/a"), "--check")
    box.probe(*ask, box.at("/b"), "--check", status=1)
    box.probe(*ask, box.at("/b"), "--prefix", "both", "--format", "clangd,pkgconfig")
    assert (box.path / "both/.clangd").exists() and (box.path / "both/lib/pkgconfig").exists()

    write(settings, "CompileFlags: {}\n")
    has(box.probe(*ask, box.at("/b"), status=1).stderr, "did not write it")
    assert settings.read_text() == "CompileFlags: {}\n"


def test_formats_and_folders(box):
    box.toolkit("/usr/local/cuda", "12.6.85")
    box.inspect("generate", "--prefix", "a", "--format", "cmake")
    assert not (box.path / "a/lib").exists()
    box.inspect("generate", "--pkgconfigdir", "b")
    assert {path.suffix for path in (box.path / "b").iterdir()} == {".pc"}


def test_link_plan(box):
    top = box.toolkit("/opt/cuda", "13.0.88", ["cublas", "cublasLt"])
    write(top / "include/cccl/cuda/std/version", "\n")
    for name in "cudart_static", "culibos", "cublas_static", "cublasLt_static":
        write(top / f"lib64/lib{name}.a", recording.content(recording.Entry("archive", "", [CPU])))
    box.inspect("generate", "--pkgconfigdir", "pc")

    def ask(*arguments):
        return " ".join(box.pkg_config(box.path / "pc", *arguments))

    assert ask("--modversion", "cuda-probe") == "13.0.88"
    assert ask("--variable=nvcc", "cuda-probe") == "/opt/cuda/bin/nvcc"
    assert ask("--cflags", "cuda-probe") == "-I/opt/cuda/include -I/opt/cuda/include/cccl"
    assert ask("--libs", "cuda-probe") == "-L/opt/cuda/lib64 -Wl,-rpath,/opt/cuda/lib64 -lcudart"
    assert (
        ask("--libs", "cuda-probe-cuda_driver")
        == "-L/opt/cuda/lib64 -L/opt/cuda/lib64/stubs -lcuda"
    )
    assert ask("--libs-only-l", "cuda-probe-cublas_static") == (
        "-lcublas_static -lcublasLt_static -lculibos -lcudart_static -lstdc++ -lm -lpthread -ldl -lrt"
    )
    box.inspect("generate", "--pkgconfigdir", "pc", "--no-rpath")
    assert "rpath" not in ask("--libs", "cuda-probe-cublas")


def test_archive_that_needs_the_systems_libraries(box):
    top = box.toolkit("/opt/cuda", "13.0.88")
    write(top / "include/cufile.h", "\n")
    for name in "cudart_static", "culibos", "cufile_static", "cufile_rdma_static":
        write(top / f"lib64/lib{name}.a", recording.content(recording.Entry("archive", "", [CPU])))
    has(box.inspect("--components=cufile_rdma_static", status=1).stderr, "no libmlx5.so.1")
    for name in "mlx5", "rdmacm", "ibverbs":
        write(box.at(f"/usr/lib/lib{name}.so.1"), recording.elf(CPU, ["libc.so.6"]))
    box.inspect("generate", "--pkgconfigdir", "pc")
    flags = box.pkg_config(box.path / "pc", "--libs", "cuda-probe-cuFile_rdma_static")
    assert {"-lcudart_static", "-l:libibverbs.so.1"} <= set(flags)


def test_system_folders_get_no_flags(box):
    box.toolkit("/usr", "12.4.131")
    box.inspect("generate", "--prefix", "out")
    text = (box.path / "out/lib/pkgconfig/cuda-probe.pc").read_text()
    assert "-I" not in text and "rpath" not in text
    has(
        (box.path / "out/share/cuda-probe/cmake/FindCudaProbe.cmake").read_text(),
        '_INCLUDE_DIRS "")',
    )


def test_driver_only_toolkit(box):
    top = box.toolkit("/usr/local/cuda", "12.6.85")
    (top / "lib64/libcudart.so.12.6.85").unlink()
    has(box.inspect(status=1).stderr, "no cudart: libcudart.so is missing")
    box.inspect("generate", "--pkgconfigdir", "pc", "--components", "cuda_driver")
    assert "-lcuda" in box.pkg_config(box.path / "pc", "--libs", "cuda-probe-cuda_driver")
