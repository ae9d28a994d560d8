"""How much a search asks of the system. scripts/bench has the times."""

import re
from collections import Counter

from support import PROBE, need, write

LIBRARIES = ["cublas", "cublasLt", "cufft", "curand", "cusparse", "nvrtc"]


def calls(box, *arguments):
    """How often each system call names each path in the toolkit."""
    trace = need("strace"), "-o", "trace", "-s", "0", "-e", "trace=file"
    no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}  # which cannot work under strace
    box.run(*trace, PROBE, "--no-system", *arguments, env=no_leak_check)
    top = re.escape(box.env["CUDA_PROBE_TOOLKIT"])
    found = re.findall(
        rf'(?m)^\w*(stat|readlink|open)\w*\((?:AT_FDCWD, )?"{top}/([^"]*)"',
        (box.path / "trace").read_text(),
    )
    assert ("open", "include/cuda.h") in found
    return Counter(found)


def toolkit(box):
    top = box.toolkit("/cuda", "12.6.85", LIBRARIES)
    box.env["CUDA_PROBE_TOOLKIT"] = str(top)
    return top


def test_nothing_that_exists_is_asked_about_twice(box):
    top = toolkit(box)
    counts = calls(box, "generate", "--prefix", "out")
    asked = {call for call, count in counts.items() if count > 1 and call[0] != "open"}
    assert not {call for call in asked if (top / call[1]).exists()}
    for name in LIBRARIES:  # for its CPU, and for what it needs
        opened = [n for (call, path), n in counts.items() if call == "open" and f"b{name}." in path]
        assert 1 <= sum(opened) <= 2


def test_plain_headers_cost_a_root_no_call(box):
    top = toolkit(box)
    for number in range(20):
        write(top / f"include/cuda_more{number}.h", "\n")
    counts = calls(box, "root", "--prefix", "out")
    assert (box.path / "out/include/cuda_more7.h").exists()
    assert not [call for call in counts if "cuda_more" in call[1]]
