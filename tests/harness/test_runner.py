"""The tests' own machinery: a failure shows its values, and no test is passed over."""

import os
import sys

import machine
from support import SOURCE, has, write

TESTS = SOURCE / "tests"
GOOD = "def test_a(box):\n    pass\n"


def run(box, body, status):
    file = write(box.path / "test_sample.py", f"def test_a(box):\n    {body}\n")
    env = {k: v for k, v in os.environ.items() if k.startswith("CUDA_PROBE_TEST_")}
    env["PYTHONOPTIMIZE"] = "1"
    return box.run(sys.executable, "-B", TESTS / "run.py", file, "test_a", env=env, status=status)


def test_failed_assert_shows_its_values(box):
    for body, *shown in (
        ("n = 6; assert n * 7 == n + 1", "n * 7 is 42", "n + 1 is 7", "line 2"),
        ("s = 'a' + 'b'; assert s.startswith('c'), s * 2", "s is 'ab'", "abab"),
        ("assert not [n for n in (1, 2, 3) if n > 1]", "is [2, 3]"),
        ("assert all(n * 2 < 5 for n in (1, 4, 9))", "n * 2 is 8"),
        ("n = []; assert n and n[0]", "n is []"),
        ("box.run('sh', '-c', 'exit 3')", "result.returncode is 3"),
    ):
        has(run(box, body, 1).stderr, "AssertionError", *shown)


def test_assert_evaluates_each_part_once(box):
    run(box, "n = [1, 2]; assert n.pop() == 2 or n.pop(); assert n == [1], 1 / 0", 0)


def test_skip_has_its_own_status(box):
    has(run(box, "import support; support.need('no-such-tool')", 77).stdout, "no-such-tool")


def test_gpu_is_learnt_from_the_driver(box):
    box.driver()
    assert machine.has_gpu(box.env)
    assert not machine.has_gpu({**box.env, "FAKE_GPUS": ""})


def test_missed_test_is_an_error(box):
    def discover(number, name, text, status):
        write(box.path / str(number) / name, text)
        return box.run(sys.executable, TESTS / "discover.py", str(number), status=status)

    wrapped = GOOD + "def test_b_2(\n    box,\n):\n    pass\n"
    assert discover("good", "x/test_y.py", wrapped, 0).stdout == "x.y.a\nx.y.b_2\n"
    cases = [
        ("x/test_y.py", GOOD + text, fault)
        for text, fault in (
            ("def test_B(box): pass", "test_B needs a name"),
            ("def testb(box): pass", "testb needs a name"),
            ("def b_test(box): pass", "b_test needs a name"),
            ("def tset_b(box): pass", "neither named"),
            ("def test_b(): pass", "box alone"),
            ("def test_b(box, more=1): pass", "box alone"),
            ("def test_a(box): pass", "defined twice"),
            ("class B:\n  def test_b(box): pass", "top level"),
            ("if True:\n  def test_b(box): pass", "top level"),
            ("async def test_b(box): pass", "before its body ran"),
            ("def test_b(box): yield", "before its body ran"),
            ("@print\ndef test_b(box): pass", "decorator"),
            ("test_b = test_a", "made by def"),
        )
    ]
    for name in "test_y.py", "x/z/test_y.py", "x/y.py", "x/y_test.py", "x/test_y.z.py":
        cases.append((name, GOOD, "is not in a file called"))
    cases.append(("x/test_y.py", "", "has no test"))
    for number, (name, text, fault) in enumerate(cases):
        has(discover(number, name, text, 1).stderr, name, fault)
