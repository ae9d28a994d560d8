"""The compiler that nvcc really gets."""

from support import banner, has, script

ICPX = "echo 'Intel(R) oneAPI DPC++/C++ Compiler 2025.0.4'"


def machine(box, version="12.6.85"):
    top = box.toolkit("/cuda", version, gcc=13)
    for name in (
        "g++-13",
        "gcc-13",
        "g++-14",
        "gcc-14",
        "g++-4.8",
        "clang++-6",
        "distcc",
        "icecc",
        "env",
    ):
        script(box.at("/bin") / name, "")
    box.env |= {"CUDA_PROBE_TOOLKIT": str(top), "PATH": f"{box.at('/bin')}:/usr/bin:/bin"}
    return top


def chosen(box, cxx):
    return box.probe("get", "host-compiler", env={"CXX": cxx}).stdout.strip().rpartition("/")[2]


def test_launchers_are_seen_through(box):
    machine(box)
    for launcher in "distcc", "icecc", "ccache distcc", "env A=b", str(box.at("/bin/distcc")):
        assert chosen(box, f"{launcher} g++-13 -m64 -B /bin/sh") == "g++-13"
    assert "distcc" not in chosen(box, "distcc")


def test_compilers_that_nvcc_refuses_are_passed_over(box):
    machine(box, "13.0.88")
    script(box.at("/bin/icpx"), "")
    script(box.at("/bin/mpiicpx"), ICPX)
    script(box.at("/bin/icpc"), "echo 'icpc version 2021.10.0 (gcc version 11.4.0 compatibility)'")
    for name in "icpx", "mpiicpx", "icpc", "g++-4.8", "clang++-6", "g++-14":
        assert chosen(box, name) == "g++-13"


def test_wrapper_in_a_store_is_not_run_if_its_folder_has_the_version(box):
    machine(box)
    for name, accepted, run in (
        ("gcc-wrapper-13.3.0", True, False),
        ("gcc-wrapper-14.2.1.20250322", False, False),
        ("clang-wrapper-12.0.1", True, False),
        ("clang-wrapper-19.1.7", False, False),
        ("ccache-links-wrapper-4.11.3", True, True),
        ("rocm-llvm-clang-wrapper-6.0.2", True, True),
    ):
        wrapper = box.at(f"/nix/store/{'a' * 32}-{name}/bin/c++")
        script(wrapper, "touch $0.ran; echo 'gcc version 13.3.0'")
        assert (chosen(box, wrapper) == "c++") == accepted
        assert wrapper.with_name("c++.ran").exists() == run


def test_named_one_that_nvcc_refuses_is_reported(box):
    machine(box)
    script(box.at("/bin/icpx"), ICPX)
    for name, reason in ("g++-4.8", "needs gcc 6 or newer"), ("icpx", "is Intel's icx"):
        has(box.probe("exec", "--", "true", env={"CUDAHOSTCXX": name}).stderr, reason)


def test_unfit_ccbin_is_replaced(box):
    top = machine(box)
    script(top / "bin/nvcc", f"echo '{banner('12.6.85')}'; printf '%s\\n' \"$@\"")

    def passed(cc, *arguments):
        result = box.probe("exec", "--", "nvcc", *arguments, env={"CC": cc, "CXX": "g++-13"})
        return result.stdout.splitlines()[2:], result.stderr

    for cc in "gcc-14", "distcc gcc-13":
        for arguments in ["-ccbin", cc, "a b.cu"], [f"--compiler-bindir={cc}", "a b.cu"]:
            words, said = passed(cc, *arguments)
            assert words[-2].endswith("/libexec/g++") and words[-1] == "a b.cu"
            has(said, f"nvcc cannot use {cc}")
    for cc, *arguments in (
        ("gcc-13", "-ccbin", "gcc-13"),
        ("gcc-14", "-ccbin", "gcc-13", "gcc-14"),
        ("gcc-14", "-ccbin", "gcc-14", "-allow-unsupported-compiler"),
    ):
        assert passed(cc, *arguments) == (arguments, "")
