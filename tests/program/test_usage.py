"""Help, and what wrong usage is told."""

from support import PROBE, SOURCE, has


def test_help_and_version(box):
    has(box.run(PROBE, "--help").stdout, "Examples:", "generate --prefix DIR")
    assert box.run(PROBE, "--version").stdout == f"cuda-probe {(SOURCE / 'VERSION').read_text()}"


def test_wrong_usage(box):
    for arguments, message in (
        (["lsit"], 'did you mean "list"'),
        (["--requir", "12"], 'did you mean "require"'),
        (["-x"], "there is no option -x"),
        (["--require"], "--require needs a value"),
        (["--json=1"], "--json takes no value"),
        (["--require", "12.x.y"], 'bad requirement "12.x.y" from --require'),
        (["--require", ">=12,<13"], 'a comma means "or"'),
        (["--components", "cublass"], 'did you mean "cublas"'),
        (["--target", "riscv64"], 'no target "riscv64"'),
        (["get"], "get needs a key"),
        (["get", "verison"], 'did you mean "version"'),
        (["get", "tool.cublas"], "Ask for library.cublas"),
        (["info", "extra"], 'does not take "extra"'),
        (["list", "--prefix", "x"], "list does not take --prefix"),
        (["generate"], "needs --prefix"),
        (["generate", "--prefix", "x", "--format", "meson"], 'no format "meson"'),
    ):
        result = box.inspect(*arguments, status=2)
        assert result.stdout == ""
        has(result.stderr, message)


def test_no_toolkit(box):
    result = box.inspect(status=1)
    assert result.stdout == ""
    has(result.stderr, "no CUDA toolkit was found", "nvidia-cuda-toolkit", "--toolkit PATH")
    assert box.json("list", status=1)["toolkits"] == []


def test_verbose_traces_places_and_evidence(box):
    box.toolkit("/usr/local/cuda", "12.6.85")
    result = box.inspect("get", "version", env={"CUDA_PROBE_VERBOSE": "1"})
    assert result.stdout == "12.6.85\n"
    has(result.stderr, "looking at /usr/local/cuda", "cuda_runtime_api.h says 12.6", "nvcc 12.6.85")
