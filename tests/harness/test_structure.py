"""Data flows one way through src/. docs/testing.md has the stages."""

import graphlib
import os
import re
from pathlib import Path

from support import SOURCE, need

SRC = SOURCE / "src"
LOW = {"base", "catalog", "formats", "platform"}
INSPECTED = LOW | {"host", "machine", "discover", "inspect"}
LIBRARY = INSPECTED | {"choose", "search", "plan", "emit", "deploy"}
# The other folders whose functions and tables each may use.
USES = {
    "base": set(),
    "catalog": {"base"},
    "formats": {"base"},
    "platform": {"base", "formats"},
    "host": {"base", "platform"},
    "machine": {"base", "formats", "platform", "host"},
    "discover": LOW | {"host"},
    "inspect": INSPECTED,
    "choose": {"base", "catalog"},
    "search": INSPECTED | {"choose"},
    "plan": INSPECTED | {"choose"},
    "emit": {"base", "formats", "platform", "plan"},
    "deploy": {"base", "formats", "host", "plan", "emit"},
    "api": LIBRARY,
    "check": LIBRARY,
    "doctor": LIBRARY | {"check"},
    "cli": LIBRARY | {"api", "check", "doctor"},
}
SYSTEM_CALLS = re.compile(r"(f?open|stat|read|write|mkdir|opendir|getenv|dlopen|posix_spawn)(64)?")


def symbols(box):
    """For each source file, the names that it defines and those that it needs."""
    files = {}
    objects = Path(os.environ["CUDA_PROBE_TEST_BUILD"]).glob("src/CMakeFiles/*.dir/**/*.c.o")
    for line in box.run(need("nm"), "-gA", *objects).stdout.splitlines():
        name = line.partition(".dir/")[2].partition(".o:")[0]
        if (SRC / name).exists() or name == "all_layouts.c":
            kind, symbol = line.split()[-2:]
            files.setdefault(name, (set(), set()))[kind == "U"].add(symbol)
    sources = set(SRC.rglob("*.c")) - set(SRC.glob("host/windows/*.c"))
    assert len(files) == len(sources) + 1
    return files


def uses(files):
    homes = {symbol: name for name, (defined, _) in files.items() for symbol in defined}
    return {name: {homes[s] for s in needed if s in homes} for name, (_, needed) in files.items()}


def stage(name):
    return name.split("/")[0] if "/" in name else "discover"


def test_stages_use_only_those_before_them(box):
    files = symbols(box)
    for name, others in uses(files).items():
        assert {stage(other) for other in others} <= USES[stage(name)] | {stage(name)}, name
        if stage(name) == "emit":
            assert {other for other in others if stage(other) == "plan"} <= {"plan/plan.c"}
        if stage(name) != "host":
            assert not list(filter(SYSTEM_CALLS.fullmatch, files[name][1])), name


def test_no_files_call_each_other_in_a_circle(box):
    graph = {name: others for name, others in uses(symbols(box)).items() if stage(name) != "base"}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(graph)


def test_emitters_include_the_plan_alone(box):
    text = "".join(path.read_text() for path in SRC.glob("emit/*"))
    assert set(re.findall(r'#include "(.*)"', text)) == {"emit/emit.h", "plan/plan.h"}
    assert not re.search(r"struct (toolkit|host)\b", (SRC / "plan/plan.h").read_text())


def test_only_a_layouts_own_file_names_it(box):
    layouts = list(SRC.glob("discover/layouts/*.c"))
    names = [
        re.search(r'layout_\w+ = \{\s+\.name = (".*")', path.read_text())[1] for path in layouts
    ]
    assert '"conda"' in names
    for path in set(SRC.rglob("*.[ch]")) - set(layouts):
        assert not [name for name in names if name in path.read_text()], path
