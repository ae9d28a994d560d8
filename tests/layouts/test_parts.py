"""What counts as part of a toolkit."""

import recording
from support import CPU, has, link, write

OTHER_CPU = "aarch64" if CPU == "x86_64" else "x86_64"


def test_component_has_to_be_usable(box):
    top = box.toolkit("/usr/local/cuda", "12.6.85", ["curand", "cublas"])
    box.toolkit("/usr", "12.4.131", ["curand", "cublas", "cublasLt"])
    box.env["CUDA_PROBE_TOOLKIT"] = "/usr/local/cuda"
    library = top / "lib64/libcurand.so.12.6.85"

    def lacks(name, *why):
        has(box.inspect("get", f"library.{name}", status=1).stderr, *why)

    lacks("cublas", "cublasLt.h is missing (package libcublas-dev-12-6)")
    write(library, recording.elf(OTHER_CPU, ["libc.so.6"]))
    lacks("curand", f"is not for {CPU}")
    write(library, "")
    lacks("curand", "libcurand.so is missing")
    library.unlink()
    lacks("curand", "libcurand.so is missing")
    library.mkdir()
    lacks("curand", "libcurand.so is missing")
    (top / "include/crt/host_defines.h").unlink()
    has(
        box.inspect(status=1).stderr,
        "crt/host_defines.h is missing (package cuda-crt-12-6)",
    )


def test_runtime_of_another_major_is_not_used(box):
    top = box.toolkit("/usr/local/cuda", "13.0.88")
    for path in top.glob("lib64/libcudart*"):
        path.unlink()
    link(
        top / "lib64/libcudart.so",
        write(top / "lib64/libcudart.so.12", recording.elf(CPU, ["libc.so.6"])).name,
    )
    has(box.inspect(status=1).stderr, "libcudart.so.12 is for CUDA 12")


def test_pieces_of_two_releases_are_refused(box):
    box.toolkit("/a", "12.6.85")
    box.toolkit("/b", "12.4.131")
    has(
        box.inspect("--toolkit=/a", "--toolkit=/b", status=1).stderr,
        "is from CUDA 12.4",
        "are from 12.6",
    )


def test_other_compiler(box):
    box.toolkit("/usr/local/cuda", "12.6.85")
    box.toolkit("/minor", "12.9.86")
    box.toolkit("/major", "13.0.88")
    result = box.inspect("--compiler", "/minor/bin/ptxas")
    has(
        result.stdout,
        "CUDA 12.6 ",
        "runtime 12.6 /usr/local/cuda",
        "compiler 12.9.86 /minor/bin/nvcc",
    )
    has(result.stderr, "warning", "PTX")
    assert box.inspect("get", "libdevice", env={"CUDA_PROBE_COMPILER": "/minor"}).stdout.startswith(
        "/minor/"
    )
    has(box.inspect("--compiler", "/major", status=1).stderr, "is from CUDA 13.0")
    has(box.inspect("--compiler", "/none", status=1).stderr, "no nvcc or ptxas in /none")


def test_wheels_that_drifted_apart(box):
    site = box.at("/venv/lib/python3.12/site-packages")
    box.toolkit("/venv/lib/python3.12/site-packages/nvidia/cu13", "13.0.88")
    write(box.at("/venv/pyvenv.cfg"), "home = /usr/bin\n")
    (site / "nvidia_cuda_crt-13.0.88.dist-info").mkdir()
    assert box.inspect(env={"VIRTUAL_ENV": "/venv"}).stderr == ""
    (site / "nvidia_nvvm-13.1.80.dist-info").mkdir()
    has(box.inspect(env={"VIRTUAL_ENV": "/venv"}).stderr, "nvidia_nvvm-13.1.80 is from CUDA 13.1")
    has(
        box.inspect("--components=cufft", "--toolkit=/venv", status=1).stderr,
        "(package nvidia-cufft)",
    )


def test_addons_join_their_own_major(box):
    box.toolkit("/usr/local/cuda-12.6", "12.6.85")
    box.toolkit("/usr/local/cuda-13.0", "13.0.88")
    lib = box.at(f"/usr/lib/{CPU}-linux-gnu")
    write(box.at("/usr/include/nccl.h"), "\n")
    write(lib / "libnccl.so", recording.elf(CPU, ["libc.so.6"], "NCCL version 2.21.5+cuda12.4"))
    write(box.at(f"/usr/include/{CPU}-linux-gnu/cudnn.h"), "\n")
    write(lib / "libcudnn.so", recording.elf(CPU, ["libc.so.6"]))
    assert box.chosen("--components=nccl") == "/usr/local/cuda-12.6"
    has(box.inspect("--components=cudnn", status=1).stderr, "nothing says which CUDA")
    box.at("/usr/share/doc/libcudnn9-dev-cuda-12").mkdir(parents=True)
    assert box.chosen("--components=cudnn") == "/usr/local/cuda-12.6"


def test_inspected_links_stay_inside_and_nothing_runs(box):
    outside = box.toolkit("../outside", "12.6.85").resolve()
    link(box.at("/usr/local/cuda"), outside)
    link(box.at("/opt/cuda"), "../../outside")
    has(box.inspect(status=1).stderr, "no CUDA toolkit was found")
    nvcc = box.toolkit("/usr/local/cuda-12.6", "12.6.85") / "bin/nvcc"
    write(nvcc, f"{nvcc.read_text()}touch {box.path}/ran\n", 0o755)
    assert box.json("doctor", status=None)["version"] == "12.6.85"
    assert box.json()["version"] == "12.6.85" and not (box.path / "ran").exists()


def test_nix_completes_a_hint_from_its_own_release_only(box):
    def package(name):
        return f"/nix/store/{'a' * 32}-{name}"

    for version in "12.4.99", "12.8.90":
        box.toolkit(package(f"cuda_cudart-{version}"), version, nvcc=False)
    compiler = box.toolkit(package("cuda_nvcc-12.8.93"), "12.8.93")
    for path in compiler.glob("include/cuda*.h"):
        path.unlink()
    env = {"PATH": package("cuda_nvcc-12.8.93/bin")}
    assert box.json("--toolkit", package("cuda_cudart-12.8.90"), env=env)["version"] == "12.8.93"
    assert box.json("--toolkit", package("cuda_cudart-12.4.99"), env=env)["compiler"] is None
    has(box.inspect(env=env, status=1).stderr, "(package cudaPackages.cuda_cudart)")
