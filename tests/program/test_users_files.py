"""Nothing that we did not make is lost, and what we make is whole."""

import os
import shutil
import signal
import subprocess
import time

from program.folders import listing, mounted, other_user, root
from support import PROBE, banner, has, link, script, write


def toolkits(box):
    box.env["CUDA_PROBE_TOOLKIT"] = str(box.toolkit("/old", "12.6.85", ["curand"]))
    return box.toolkit("/new", "13.0.88", ["cufft"])


def test_replacing_a_root_keeps_what_the_user_put_in_it(box):
    new = toolkits(box)
    tree = root(box, "--prefix", "tree")
    mine = [
        write(tree / "notes.txt", "mine"),
        write(tree / "include/mine/deep.h", "mine"),
        link(tree / "lib64/libcudnn.so", "/somewhere/libcudnn.so"),
        write(tree / "lib64/pkgconfig/mine.pc", "mine"),
    ]
    (tree / "empty").mkdir()
    root(box, "--prefix", "tree", "--toolkit", new)
    assert all(os.path.lexists(path) for path in mine) and (tree / "empty").is_dir()
    assert "V13.0.88" in box.run(tree / "bin/nvcc").stdout
    assert not list(tree.glob("lib64/**/*curand*"))


def test_users_file_in_the_place_of_ours(box):
    new = toolkits(box)
    for name in "include/cuda.h", "version.json", "include/cufft.h", "nvvm":
        tree = root(box, "--prefix", f"tree-{name.replace('/', '-')}")
        shutil.rmtree(tree / name, ignore_errors=True)
        if name == "nvvm":
            link(tree / name, box.at("/old/nvvm"))
        else:
            write(tree / name, "patched")
        before = listing(tree), listing(box.root)
        said = box.probe("root", "--prefix", tree, "--toolkit", new, status=1).stderr
        has(said, f"{name} is in the way, and cuda-probe did not make it")
        assert (listing(tree), listing(box.root)) == before


def test_copy_of_a_root_is_the_users(box):
    new = toolkits(box)
    tree = root(box)
    for name in "bin/crt", "libexec/crt":  # the stand-in has no such folder
        (tree / name).unlink()
    box.run("cp", "-rL", tree, "copy")
    before = listing(box.path / "copy")
    has(box.probe("root", "--prefix", "copy", "--toolkit", new, status=1).stderr, "in the way")
    assert listing(box.path / "copy") == before


def test_root_that_is_no_longer_needed_leaves_the_users_files(box):
    new = toolkits(box)
    box.at("/old/bin/nvcc.profile").unlink()
    box.probe("generate", "--prefix", "out")
    tree = box.path / "out/share/cuda-probe/root"
    mine = write(tree / "bin/mine", "mine")
    box.probe("generate", "--prefix", "out", "--toolkit", new)
    assert list(tree.rglob("*")) == [mine.parent, mine]


def test_root_in_the_current_folder(box):
    new = toolkits(box)
    (box.path / "here").mkdir()
    lines = f"{PROBE} root --prefix . && bin/nvcc && {PROBE} root --prefix . --toolkit {new}"
    said = box.run("sh", "-c", f"{lines} && bin/nvcc", cwd=box.path / "here").stdout
    has(said, "V12.6.85", "V13.0.88")


def test_folder_that_cannot_be_listed(box):
    toolkits(box)
    program, user = other_user(box)
    tree = write(box.path / "open/tree/mine", "mine").parent
    tree.parent.chmod(0o777)
    tree.chmod(0o333)
    result = box.run(program, "root", "--prefix", tree, status=1, timeout=60, **user)
    tree.chmod(0o755)
    has(result.stderr, f"cannot write {tree}", "Permission denied")
    assert os.listdir(tree) == ["mine"]


def test_simultaneous_generates_leave_one_toolkits_files(box):
    tops = [toolkits(box), box.at("/old")]
    box.at("/old/bin/nvcc.profile").unlink()
    for _ in range(15):
        command = PROBE, "generate", "--prefix", box.path / "out", "--toolkit"
        writers = [subprocess.Popen([*command, top], env=box.env) for top in tops * 3]
        assert [writer.wait() for writer in writers] == [0] * 6
        checks = [box.run(*command, top, "--check", status=None).returncode for top in tops]
        assert sorted(checks) == [0, 1]


def test_full_disk_says_so(box):
    toolkits(box)
    for command in "root --prefix disk/tree", "generate --prefix disk":
        for size in "size=16k", "nr_inodes=12":
            said = mounted(box, "disk", size, PROBE, *command.split(), status=1).stderr
            has(said, "No space left on device", "The disk is full")


def test_check_writes_nothing(box):
    toolkits(box)
    box.at("/old/bin/nvcc.profile").unlink()
    before = listing(box.path)
    for prefix in "out", "with space":  # the second keeps its root in the cache
        has(box.probe("generate", "--check", "--prefix", prefix, status=1).stderr, "not match")
    assert listing(box.path) == before
    box.probe("generate", "--prefix", "with space")
    box.probe("generate", "--prefix", "with space", "--check")


def test_interrupted_trial_leaves_nothing(box):
    top = box.toolkit("/cuda", "12.6.85")
    hang = f"touch $TMPDIR/tmpxft; sleep 200 & echo $! > {box.path}/pid; wait"
    script(top / "bin/nvcc", f"case $1 in --*) echo '{banner('12.6.85')}' ;; *) {hang} ;; esac")
    scratch, pid = box.path / "tmp", box.path / "pid"
    scratch.mkdir()
    for ending in signal.SIGINT, signal.SIGTERM:
        pid.unlink(missing_ok=True)
        doctor = subprocess.Popen(
            [PROBE, "doctor", "--compile", "--toolkit", top],
            env=box.env | {"TMPDIR": str(scratch)},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        )
        while doctor.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.01)
        doctor.send_signal(ending)
        assert doctor.wait(timeout=60) == -ending
        state = box.run("cat", f"/proc/{int(pid.read_text())}/stat", status=None).stdout
        assert (not state or ") Z " in state) and not list(scratch.iterdir())
