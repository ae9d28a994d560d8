"""Requests and machines that would give another toolkit than the user expects."""

import json

import recording
from support import CPU, banner, has, link, script, write


def two_toolkits(box):
    box.toolkit("/usr/local/cuda-12.6", "12.6.85")
    box.toolkit("/usr/local/cuda-13.0", "13.0.88")


def warned(box, version, *arguments, **options):
    result = box.inspect("get", "version", *arguments, **options)
    assert result.stdout == f"{version}\n"
    return result.stderr


def test_commas_that_were_meant_as_and(box):
    two_toolkits(box)
    for text, meant in (
        (">=12.4,==12.*", ">=12.4 <13"),
        ("12, >12.4", ">=12.5 <13"),
        (">=12, >=12.4, 12.x", ">=12.4 <13"),
        ("12.*,<=13", ">=12 <13"),
    ):
        has(warned(box, "13.0.88", "--require", text), f'write "{meant}"', "from --require")
        assert warned(box, "12.6.85", "--require", meant) == ""
    for text in "11.8, >=12.2", "12, 13", "12, 12.6, 13", "<12, >=13", "11.8, >=12.2 <14":
        assert warned(box, "13.0.88", "--require", text) == "", text
    has(warned(box, "13.0.88", env={"CUDA_PROBE_REQUIRE": ">=12,12.*"}), "from CUDA_PROBE_REQUIRE")
    write(box.at("/etc/cuda-probe.conf"), "require = >=12,12.*\n")
    has(warned(box, "13.0.88"), "from /etc/cuda-probe.conf")


def test_repeated_option(box):
    two_toolkits(box)
    said = warned(box, "13.0.88", "--require", "<13", "--require", ">=12.4")
    has(said, "--require is given twice", "--require '<13 >=12.4'")
    has(warned(box, "13.0.88", "--require=12", "--require=>=12.4"), "--require '>=12.4 <13'")
    has(warned(box, "13.0.88", "--require=12", "--require=13"), "either, write --require '12, 13'")
    has(warned(box, "13.0.88", "--sysroot=/usr", "--sysroot=/"), "--sysroot is given twice")
    assert warned(box, "13.0.88", "--require=13", "--require=13") == ""


def test_empty_option(box):
    two_toolkits(box)
    for name in "toolkit", "require", "components", "compiler":
        has(warned(box, "13.0.88", f"--{name}", ""), f"ignoring --{name}, which is empty")
    has(warned(box, "13.0.88", "--toolkit", ":"), "names nothing")


def nvcc_that_cannot_start(box, path, version):
    """Its version is in its file as in a real one, but the loader that it names is missing."""
    code = (
        f'const char text[1 << 20] = "{banner(version)}";\n'
        "int main(int count, char **words) { return text[count] + !words; }"
    )
    box.run("cc", "-x", "c", "-", "-o", path, "-Wl,--dynamic-linker=/no/loader", input=code)


def test_doctor_examines_the_toolkit_that_builds_choose(box):
    env = box.toolkit("/env", "12.6.85")
    nvcc_that_cannot_start(box, env / "bin/nvcc", "12.6.85")
    box.env |= {"CONDA_PREFIX": str(env), "VIRTUAL_ENV": str(box.toolkit("/next", "13.0.88"))}
    said = json.loads(box.probe("doctor", "--compile", "--json", status=1).stdout)
    assert said["version"] == box.probe("get", "version").stdout.strip() == "12.6.85"
    assert said["findings"][0]["id"] == "broken-compiler" and said["trial"] == "failed"
    has(box.probe("exec", "--", "true").stderr, f"{env}/bin/nvcc cannot be run")
    has(box.configure(box.project("find_package(CudaProbe)")), f"{env}/bin/nvcc cannot be run")

    script(env / "bin/nvcc", "exit 1")
    result = box.probe("get", "version")
    assert result.stdout == "13.0.88\n"
    has(result.stderr, f"skipping the toolkit in {env}")


def test_whole_toolkits_under_nvidia_are_no_wheels(box):
    versions = {"cuda_11.8": "11.8.89", "cuda_12.6": "12.6.85", "cuda_old": "11.2.152"}
    for name, version in versions.items():
        box.toolkit(f"/opt/nvidia/{name}", version)
    write(box.at("/opt/nvidia/cublas/include/cublas_v2.h"), "\n")
    found = {(t["location"], t["version"], t["layout"]) for t in box.json("list")["toolkits"]}
    assert found == {(f"/opt/nvidia/{name}", v, "nvidia") for name, v in versions.items()}


def test_a_folder_called_usr_is_no_distribution(box):
    top = box.toolkit("/home/me/usr", "12.6.85")
    assert box.json("--toolkit", "/home/me/usr")["layout"] == "nvidia"
    (top / "lib64").rename(top / "lib")
    write(top / "lib/libz.so", recording.elf(CPU, ["libc.so.6"]))
    assert box.json("--toolkit", "/home/me/usr")["layout"] == "nvidia"
    box.inspect("root", "--toolkit", "/home/me/usr", "--prefix", "tree")
    assert [path.name for path in box.path.glob("tree/lib/lib[cz]*.so")] == ["libcudart.so"]
    box.toolkit("/usr", "12.6.85")
    link(box.at("/unpacked"), "/")
    assert box.json("--toolkit", "/unpacked/usr")["layout"] == "fedora"
