"""Lists the Python tests for CTest: discover.py FOLDER. Fails if something like a test would not run.

Each `def test_x(box)` in <folder>/test_<topic>.py gives the line <folder>.<topic>.x
"""

import ast
import re
import sys
from pathlib import Path

PLACE = re.compile(r"([a-z0-9_]+)/test_([a-z0-9_]+)\.py")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def is_test_like(name):
    return name.lstrip("_").lower().startswith("test") or name.endswith("_test")


def yields(node):
    """Whether the function itself does, leaving out those inside it."""
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, FUNCTIONS)]
    return isinstance(node, (ast.Yield, ast.YieldFrom)) or any(map(yields, children))


def why_missed(function, module):
    if function not in module.body:
        return "is not at the top level of its file"
    if not re.fullmatch(r"test_[a-z0-9_]+", function.name):
        return "needs a name of test_ and then lower-case letters, digits and _"
    if ast.unparse(function.args) != "box":
        return "has to take box alone"
    if isinstance(function, ast.AsyncFunctionDef) or yields(function):
        return "would return before its body ran"
    if function.decorator_list:
        return "has a decorator, which may replace it"
    return None


def examine(path, name):
    """Returns the file's tests, and its faults."""
    module = ast.parse(path.read_bytes(), name)
    place = PLACE.fullmatch(name)
    used = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    tests, faults, seen = [], [], set()
    for node in ast.walk(module):
        fault = None
        if isinstance(node, FUNCTIONS) and is_test_like(node.name):
            if not place:
                fault = "is not in a file called tests/<folder>/test_<topic>.py"
            elif node.name in seen:
                fault = "is defined twice"
            else:
                fault = why_missed(node, module)
            if not fault:
                tests.append(f"{place[1]}.{place[2]}.{node.name.removeprefix('test_')}")
            seen.add(node.name)
        elif isinstance(node, FUNCTIONS) and place:
            if ast.unparse(node.args) == "box" and node.name not in used:
                fault = "takes box, but is neither named test_* nor used"
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            if node.col_offset == 0 and node.id.startswith("test_"):
                faults.append(f"{name}:{node.lineno}: {node.id} has to be made by def")
        if fault:
            faults.append(f"{name}:{node.lineno}: {node.name} {fault}")
    if is_test_like(path.stem) and not tests and not faults:
        faults.append(f"{name}: has no test")
    return tests, faults


def main(folder):
    tests, faults = [], []
    for path in sorted(folder.rglob("*.py")):
        more_tests, more_faults = examine(path, path.relative_to(folder).as_posix())
        tests += more_tests
        faults += more_faults
    if faults:
        sys.exit("\n".join(faults))
    print("\n".join(tests))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
