"""Which of Nix's store paths make up one toolkit."""

import hashlib

import recording
from support import CPU, has, link, write


def package(name):
    return f"/nix/store/{hashlib.sha256(name.encode()).hexdigest()[:32]}-{name}"


def runtime(box, version):
    path = package(f"cuda_cudart-{version}")
    box.toolkit(path, version, nvcc=False)
    return path


def curand(box, version, release=None):
    """As before nixpkgs 25.11, when only the name of a .pc file gave a library's release."""
    dev, lib = package(f"libcurand-{version}-dev"), package(f"libcurand-{version}-lib")
    write(box.at(dev) / "include/curand.h", "\n")
    write(box.at(dev) / "nix-support/propagated-build-inputs", lib)
    write(box.at(lib) / "lib/libcurand.so", recording.elf(CPU, ["libc.so.6"]))
    if release:
        write(box.at(dev) / f"share/pkgconfig/curand-{release}.pc", "Name: curand\n")
    return dev


def enter(box, *inputs):
    box.env["NIX_CFLAGS_COMPILE"] = " ".join(f"-isystem {path}/include" for path in inputs)


def library(box, *options):
    return box.inspect("get", "library.curand", *options).stdout


def test_each_release_gets_its_own_library(box):
    old, new = curand(box, "10.3.5.147", "12.4"), curand(box, "10.3.9.90", "12.8")
    runtimes = runtime(box, "12.4.127"), runtime(box, "12.8.90")
    for inputs in (*runtimes, old, new), (new, old, *reversed(runtimes)):
        enter(box, *inputs)
        has(library(box, "--require=12.4"), "libcurand-10.3.5.147-lib")
        has(library(box, "--require=12.8"), "libcurand-10.3.9.90-lib")


def test_library_of_the_second_release_is_not_the_firsts(box):
    enter(box, runtime(box, "12.4.127"), runtime(box, "12.8.90"), curand(box, "10.3.9.90", "12.8"))
    assert box.json("--components=curand")["version"] == "12.8"
    has(
        box.inspect("--require=12.4", "--components=curand", status=1).stderr, "curand.h is missing"
    )


def test_tool_goes_by_its_own_number(box):
    tool = package("cuda_cuobjdump-12.8.90")
    write(box.at(tool) / "bin/cuobjdump", "#!/bin/sh\n", 0o755)
    enter(box, runtime(box, "12.4.127"), runtime(box, "12.8.90"), tool)
    assert box.json("--components=cuobjdump")["version"] == "12.8"


def test_library_of_no_known_release_needs_one_release_or_a_hint(box):
    first, unknown = runtime(box, "12.4.127"), curand(box, "10.3.9.90")
    enter(box, first, unknown)
    has(library(box), "libcurand-10.3.9.90-lib")
    enter(box, first, runtime(box, "12.8.90"), unknown)
    refused = box.inspect("--components=curand", "--verbose", status=1).stderr
    has(refused, "curand.h is missing", f"nothing says that {unknown} is from CUDA 12.4")
    has(library(box, "--toolkit", first, "--toolkit", unknown), "libcurand-10.3.9.90-lib")


def test_two_versions_of_a_library_beside_one_runtime(box):
    old, new = curand(box, "10.3.5.147", "12.4"), curand(box, "10.3.9.90", "12.8")
    for version, own in ("12.4.127", "10.3.5.147"), ("12.8.90", "10.3.9.90"):
        inputs = runtime(box, version), old, new
        enter(box, *inputs)
        has(library(box), own)
        # As nixpkgs' own hook names them in a derivation.
        has(library(box, *(f"--toolkit={path}" for path in inputs)), own)


def test_named_library_is_not_replaced_by_an_input(box):
    cudart, versions = runtime(box, "12.8.90"), ["10.3.5.147", "10.3.9.90"]
    for named, other in versions, reversed(versions):
        enter(box, cudart, curand(box, other))
        has(library(box, "--toolkit", cudart, "--toolkit", curand(box, named)), named)


def test_fhs_shell_is_nix(box):
    """Its /usr links to a profile, which links to files or to whole folders of the packages."""
    cudart, dev = runtime(box, "12.8.90"), curand(box, "10.3.9.90")
    profile = package("cuda-env-fhsenv-profile")
    link(box.at(profile) / "lib", f"{cudart}/lib64")
    for file in box.at(cudart).glob("lib64/libcudart*"):
        link(box.at("/usr/lib64") / file.name, f"{profile}/lib/{file.name}")
    for source in cudart, dev:
        for name in (file.name for file in box.at(source).glob("include/*")):
            link(box.at(profile) / "include" / name, f"{source}/include/{name}")
            link(box.at("/usr/include") / name, f"{profile}/include/{name}")
    found = box.json("--toolkit=/usr")
    assert (found["layout"], found["location"]) == ("nix", cudart)
    has(library(box), package("libcurand-10.3.9.90-lib"))
    has(box.inspect("--components=cufft", status=1).stderr, "cudaPackages.libcufft")


def test_other_links_into_the_store_are_not_an_fhs_shell(box):
    header = f"{runtime(box, '12.8.90')}/include/cuda.h"
    link(box.toolkit("/opt/cuda", "12.8.90") / "include/cuda.h", header)
    assert box.chosen() == "/opt/cuda"
    box.toolkit("/usr", "12.8.90")
    link(box.at("/usr/include/curand.h"), f"{curand(box, '10.3.9.90')}/include/curand.h")
    assert box.json("--toolkit=/usr")["layout"] == "fedora"
