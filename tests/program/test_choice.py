"""Which toolkit is chosen."""

import json

from support import PROBE, banner, has, link, script, write


def test_ranks_in_order(box):
    places = ["option", "probe", "cxx", "root", "path", "home", "croot", "dir", "conda", "bin"]
    for minor, place in enumerate(places):
        box.toolkit(f"/t/{place}", f"11.{minor}.1")
    box.toolkit("/usr/local/cuda-10.2", "10.2.89")
    box.toolkit("/usr/local/cuda-12.10", "12.10.1")
    box.toolkit("/opt/cuda", "12.9.1")
    link(box.at("/usr/local/cuda"), "/usr/local/cuda-10.2")
    env = {
        "CUDA_PROBE_TOOLKIT": "/t/probe",
        "CUDACXX": "/t/cxx/bin/nvcc",
        "CUDAToolkit_ROOT": "/t/root",
        "CUDA_PATH": "/t/path",
        "CUDA_HOME": "/t/home",
        "CUDA_ROOT": "/t/croot",
        "CUDA_TOOLKIT_ROOT_DIR": "/t/dir",
        "CONDA_PREFIX": "/t/conda",
        "PATH": "/t/bin/bin",
    }
    assert box.chosen("--toolkit", "/t/option", env=env) == "/t/option"
    for name, place in zip(list(env), places[1:]):
        assert box.chosen(env=env) == f"/t/{place}"
        env[name] = ""
    assert box.chosen(env=env) == "/usr/local/cuda-10.2"
    box.at("/usr/local/cuda").unlink()
    assert box.chosen() == "/usr/local/cuda-12.10"


def test_requirement_and_components_steer(box):
    box.toolkit("/usr/local/cuda-11.8", "11.8.89", ["cublas", "cublasLt"])
    box.toolkit("/usr/local/cuda-12.4", "12.4.131")
    box.toolkit("/usr/local/cuda-13.0", "13.0.88")
    assert box.chosen("--require", "11.8, 12, 13") == "/usr/local/cuda-13.0"
    assert box.chosen(env={"CUDA_PROBE_REQUIRE": "<=12.4"}) == "/usr/local/cuda-12.4"
    assert box.chosen("--require", "12.4.131", env={"CUDA_PROBE_REQUIRE": "13"}).endswith("12.4")
    assert box.chosen("--components", "CUBLAS,nvcc") == "/usr/local/cuda-11.8"
    said = box.inspect("--require", "12.5, 13", "--components", "cublas", status=1).stderr
    has(said, 'no toolkit matches "12.5, 13" with cublas', "--toolkit PATH")
    has(said, "11.8.89 /usr/local/cuda-11.8 wrong version")
    has(said, "no cublas: cublas_v2.h is missing (package libcublas-dev-13-0)")


def test_strong_hints_fail_and_weak_ones_warn(box):
    box.toolkit("/usr/local/cuda", "12.6.85")
    box.toolkit("/old", "11.8.89")
    box.at("/empty").mkdir()
    for value, why in ("/none", "does not exist"), ("/empty", "no cuda.h"), ("/old", "not match"):
        for name in "CUDA_PROBE_TOOLKIT", "CUDAToolkit_ROOT":
            has(
                box.inspect("--require=12", env={name: value}, status=1).stderr,
                f"{name}={value}",
                why,
            )
        result = box.inspect("get", "version", "--require=12", env={"CUDA_HOME": value})
        assert result.stdout == "12.6.85\n"
        has(result.stderr, f"warning: CUDA_HOME={value}", why)


def test_hint_spellings(box):
    top = box.toolkit("/my cuda", "12.6.85")
    box.toolkit("/usr/local/cuda", "13.0.88")
    (top / "targets/x86_64-linux").mkdir(parents=True)
    for tail in (
        "",
        "/",
        "//bin/",
        "/bin/nvcc",
        "/lib64",
        "/targets/x86_64-linux",
        "/bin/..",
        ":",
        ";;",
    ):
        assert box.chosen("--toolkit", f"/my cuda{tail}") == "/my cuda", tail
    assert box.chosen("--toolkit", "~/bin", env={"HOME": "/my cuda"}) == "/my cuda"
    for command in "/my cuda/bin/nvcc -O2 -I/x/nvcc", '"/my cuda/bin/nvcc" -O2', "ccache nvcc":
        assert box.chosen(env={"CUDACXX": command, "PATH": "/my cuda/bin"}) == "/my cuda"
    assert box.chosen(env={"CUDACXX": "clang++ --cuda-path=/x"}) == "/usr/local/cuda"
    assert box.probe("get", "location", "--toolkit", "root/my cuda").stdout == f"{top}\n"


def test_disagreements_warn(box):
    box.toolkit("/a", "12.6.85")
    box.toolkit("/b", "11.8.89")
    link(box.at("/also-a"), "a")
    assert box.inspect(env={"CUDA_PATH": "/a", "CUDA_HOME": "/also-a/bin"}).stderr == ""
    has(
        box.inspect(env={"CUDACXX": "/a/bin/nvcc", "CUDA_HOME": "/b"}).stderr,
        "CUDACXX=",
        "CUDA_HOME=/b",
    )
    has(
        box.inspect(env={"CUDA_HOME": "/a", "CONDA_PREFIX": "/b"}).stderr,
        "CONDA_PREFIX=/b has CUDA 11.8",
    )
    box.toolkit("/c", "11.8.89", nvcc=False)
    assert box.inspect(env={"CUDA_HOME": "/a", "CONDA_PREFIX": "/c"}).stderr == ""


def test_list_has_each_toolkit_once_with_a_reason(box):
    box.toolkit("/usr/local/cuda-12.6", "12.6.85")
    box.toolkit("/usr/local/cuda-13.0", "13.0.88")
    box.toolkit("/env", "13.1.1", nvcc=False)
    link(box.at("/usr/local/cuda-12"), "cuda-12.6")
    link(box.at("/usr/bin/nvcc"), "/usr/local/cuda-12/bin/nvcc")
    toolkits = box.json("list", env={"CONDA_PREFIX": "/env"})["toolkits"]
    assert [(t["version"], t["selected"], t["reason"]) for t in toolkits] == [
        ("13.1", False, "has no compiler"),
        ("12.6.85", True, "chosen, from PATH"),
        ("13.0.88", False, "from a standard place, which ranks below PATH"),
    ]
    has(box.inspect("list").stdout, "* 12.6.85")


def test_newest_of_one_release(box):
    box.toolkit("/opt/cuda", "12.6.68")
    box.toolkit("/usr/local/cuda-12.6", "12.6.85")
    assert box.chosen() == "/usr/local/cuda-12.6"


def test_current_folder_is_never_searched(box):
    box.toolkit("/here", "99.1.1")
    here = box.at("/here/bin")

    def versions(path):
        # The status depends on whether the machine has a toolkit of its own.
        said = box.run(PROBE, "list", "--json", env={"PATH": path}, cwd=here, status=None)
        assert said.returncode in (0, 1)
        return [toolkit["version"] for toolkit in json.loads(said.stdout)["toolkits"]]

    assert "99.1.1" in versions(here)
    assert "99.1.1" not in versions(":.:../bin:")


def test_no_system(box):
    box.toolkit("/usr/local/cuda", "12.6.85")
    box.toolkit("/env", "11.8.89")
    env = {"CUDA_HOME": "/usr/local/cuda", "PATH": "/usr/local/cuda/bin"}
    has(box.inspect("--no-system", env=env, status=1).stderr, "--no-system rules out")
    assert box.chosen(env={**env, "CUDA_PROBE_NO_SYSTEM": "ON", "CONDA_PREFIX": "/env"}) == "/env"
    assert box.chosen(env={**env, "CUDA_PROBE_NO_SYSTEM": "0"}) == "/usr/local/cuda"


def test_version_comes_from_headers_and_nvcc(box):
    top = box.toolkit("/usr/local/cuda", "14.2.7")
    assert box.json()["version"] == "14.2.7"
    has(box.inspect("get", "release", status=1).stderr, "no version.json")
    write(top / "version.json", '{"cuda": {"version": "14.2.1"}}')
    assert box.inspect("get", "release").stdout == "14.2.1\n"
    for name, content in (
        ("version.json", '{"cuda": {"version": "12.4.1"}}'),
        ("version.json", '{"cuda": {"version": "14.2.0"}, "cuda_nvcc": {"version": "14.2.3"}}'),
        ("version.txt", "CUDA Version 11.0.228\n"),
    ):
        write(top / name, content)
        has(box.inspect().stderr, f"ignoring /usr/local/cuda/{name}")
        assert (box.json()["version"], box.json()["release"]) == ("14.2.7", None)
    script(top / "bin/nvcc", f"echo '{banner('14.1.9')}'")
    assert box.json()["version"] == "14.2"


def test_pin(box):
    for version in "11.8.89", "12.6.85", "13.0.88":
        box.toolkit(f"/usr/local/cuda-{version[:4]}", version)
    link(box.at("/usr/local/cuda"), "cuda-13.0")
    pin = write(box.at("/etc/cuda-probe.conf"), "require = 11, 12\n")
    assert box.chosen(env={"PATH": "/usr/local/cuda/bin"}) == "/usr/local/cuda-12.6"
    assert box.chosen(env={"CUDA_HOME": "/usr/local/cuda"}) == "/usr/local/cuda-13.0"
    has(box.inspect("--require", "13", status=1).stderr, "/etc/cuda-probe.conf allows")
    write(pin, "\ufeff# kept for the old solver\r\nToolkit = '/usr/local/cuda-11.8/'\r\n")
    assert box.chosen() == "/usr/local/cuda-11.8"
    assert box.chosen("--require", "12") == "/usr/local/cuda-12.6"
    for content, why in (
        ("toolkit = /gone", "/gone is not a CUDA toolkit"),
        ("\nrequires = 12", 'line 2: "requires" is not a setting'),
        ("require = 12\nrequire = 13", "set twice"),
        ("# 12\nrequire = 12".encode("utf-16-le"), "UTF-8"),
    ):
        write(pin, content)
        has(box.inspect(status=1).stderr, "/etc/cuda-probe.conf", why)


def test_host_compiler(box):
    top = box.toolkit("/usr/local/cuda", "12.0.76", gcc=12)

    def chosen(**env):
        return box.inspect("get", "host-compiler", env=env).stdout.strip()

    for major in 11, 12, 14:
        script(box.at(f"/usr/bin/g++-{major}"), "")
    link(box.at("/usr/bin/g++"), "g++-11")
    assert chosen() == "/usr/bin/g++"
    link(box.at("/usr/bin/g++"), "g++-14")
    assert chosen() == "/usr/bin/g++-12"
    assert chosen(CXX="ccache g++-11") == chosen(CUDAHOSTCXX="g++-11") == "/usr/bin/g++-11"
    assert chosen(NVCC_PREPEND_FLAGS=" -ccbin=/usr/bin/g++-11") == "/usr/bin/g++-11"
    script(box.at("/gcc-bin/10/g++"), "echo gcc version 10.5.0")
    assert chosen(NVCC_CCBIN="/gcc-bin/10") == "/gcc-bin/10/g++"
    has(box.inspect("--host-compiler", "g++-14").stderr, "accepts gcc up to 12")
    has(box.inspect("--host-compiler", "g++-9", status=1).stderr, '"g++-9" is not a program')
    box.at("/usr/bin/g++-11").unlink()
    box.at("/usr/bin/g++-12").unlink()
    has(box.inspect("get", "host-compiler", status=1).stderr, "package g++-12")
    write(top / "include/crt/host_config.h", "#if __GNUC__ > 12\n#endif\n")
    assert chosen() == "/usr/bin/g++"
