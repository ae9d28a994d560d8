"""Recorded layouts: a machine's CUDA files as readable text. docs/testing.md has the format."""

from __future__ import annotations

import re
import shlex
import struct
from dataclasses import dataclass, field
from pathlib import Path

MACHINES = {"x86_64": 62, "aarch64": 183, "ppc64le": 21, "other": 3}
KINDS = {"dir", "file", "link", "program", "script", "library", "stub", "archive"}
KINDS |= {"dll", "import-library", "static-library"}


@dataclass
class Entry:
    kind: str
    path: str
    arguments: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


@dataclass
class Question:
    """Arguments of `cuda-probe`, and the lines that it is expected to print."""

    arguments: list[str]
    lines: list[str] = field(default_factory=list)


@dataclass
class Recording:
    environment: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def expand_braces(word: str) -> list[str]:
    match = re.search(r"\{([^{}]*,[^{}]*)\}", word)
    if not match:
        return [word]
    start, end = word[: match.start()], word[match.end() :]
    return [whole for part in match[1].split(",") for whole in expand_braces(start + part + end)]


def parse(text: str) -> Recording:
    recording = Recording()
    names: dict[str, str] = {}
    body: list[str] = []
    for raw in text.splitlines():
        line = re.sub(r"%(\w+)%", lambda m: names.get(m[1], m[0]), raw)
        if line.startswith("  |"):
            body.append(line[4:])
            continue
        if not line.strip() or line.startswith("#"):
            continue
        kind, *words = shlex.split(line)
        body = []
        if kind == "format":
            if words != ["1"]:
                raise ValueError(f"this recording has format {words[0]}; only 1 is known")
        elif kind == "let":
            names[words[0]] = words[1]
        elif kind == "env":
            recording.environment[words[0]] = words[1]
        elif kind == "ask":
            recording.questions.append(Question(words, body))
        elif kind in KINDS:
            recording.entries += [Entry(kind, p, words[1:], body) for p in expand_braces(words[0])]
        else:
            raise ValueError(f"unknown line in a recording: {raw}")
    return recording


def render(recording: Recording) -> str:
    lines = ["format 1"]
    lines += [shlex.join(["env", *item]) for item in recording.environment.items()]
    blocks = [([e.kind, e.path, *e.arguments], e.lines) for e in recording.entries]
    blocks += [(["ask", *q.arguments], q.lines) for q in recording.questions]
    for words, body in blocks:
        lines += [shlex.join(words), *(f"  | {line}".rstrip() for line in body)]
    return "\n".join(lines) + "\n"


def elf(machine: str, needed: list[str], text: str = "") -> bytes:
    """The least ELF file that has a machine, needed libraries and read-only data."""
    strings = b"\0.rodata\0"
    dynamic = b""
    for name in needed:
        dynamic += struct.pack("<qQ", 1, len(strings))
        strings += name.encode() + b"\0"
    contents = [(0, 3, strings), (0, 6, dynamic + bytes(16)), (1, 1, text.encode() + bytes(16))]
    data, table = b"", bytes(64)
    for name_at, kind, content in contents:
        table += struct.pack("<IIQQQQI20x", name_at, kind, 0, 0, 64 + len(data), len(content), 1)
        data += content
    fields = (3, MACHINES[machine], 1, 0, 0, 64 + len(data), 0, 64, 0, 0, 64, 4, 1)
    return b"\x7fELF\2\1\1" + bytes(9) + struct.pack("<HHIQQQIHHHHHH", *fields) + data + table


def pe(
    imports: list[tuple[str, list[str]]],
    exports: list[str],
    sections: dict[str, bytes] | None = None,
    is_dll: bool = True,
) -> bytes:
    """The least PE file that has those tables. Each address in it is also an offset."""
    start = 1024
    data = bytearray()

    def add(content: bytes) -> int:
        data.extend(content + bytes(8 - len(content) % 8))
        return start + len(data) - len(content) - (8 - len(content) % 8)

    records = b""
    for dll, names in imports:
        table = add(b"".join(struct.pack("<Q", add(b"\0\0" + name.encode())) for name in names))
        records += struct.pack("<I8xII", table, add(dll.encode()), table)
    names_at = add(b"".join(struct.pack("<I", add(name.encode())) for name in exports))
    tables = add(struct.pack("<24xI4xI", len(exports), names_at)), add(records + bytes(20))

    places = [(".rdata", start, len(data))]
    places += [(name, add(content), len(content)) for name, content in (sections or {}).items()]
    head = b"MZ" + struct.pack("<58xI", 64) + b"PE\0\0"
    head += struct.pack("<HH12xHH", 0x8664, len(places), 128, 0x2000 * is_dll)
    head += struct.pack("<H106xII4xI4x", 0x20B, 2, *tables)
    for name, at, size in places:
        head += struct.pack("<8sIIII16x", name.encode(), size, at, size, at)
    return head.ljust(start, b"\0") + data


def windows_archive(imports: bool) -> bytes:
    members = [
        ("/", b"\0\0\0\0" + (b"__imp_a\0" if imports else b"a\0")),
        ("a/", b"\x64\x86" + bytes(18)),
    ]
    return b"!<arch>\n" + b"".join(
        f"{name:48}{len(data):<10}`\n".encode() + data for name, data in members
    )


def content(entry: Entry) -> bytes:
    text = "".join(line + "\n" for line in entry.lines)
    machine = entry.arguments[0] if entry.arguments else "x86_64"
    if entry.kind == "program":
        return f"#!/bin/sh\nprintf %s {shlex.quote(text)}\n".encode()
    if entry.kind == "library":
        return elf(machine, ["libc.so.6", *entry.arguments[1:]], text)
    if entry.kind == "dll":
        return pe([(name, []) for name in entry.arguments], entry.lines)
    if entry.kind.endswith("-library"):
        return windows_archive(imports=entry.kind == "import-library")
    if entry.kind == "stub":
        return elf(machine, [])
    if entry.kind == "archive":
        member = elf(machine, [])
        return b"!<arch>\n" + f"{'a.o/':48}{len(member):<10}`\n".encode() + member
    return (text or "\n").encode(errors="surrogateescape")


def replay(recording: Recording, root: Path) -> None:
    """Makes the recorded files under root."""
    for entry in recording.entries:
        path = root / entry.path.lstrip("/")
        # A recording may come from anyone, and its links may point anywhere.
        if ".." in path.parts or not path.parent.resolve().is_relative_to(root.resolve()):
            raise ValueError(f"{entry.path} leads out of the recording")
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink() or path.is_file():
            path.unlink()
        if entry.kind == "dir":
            path.mkdir(exist_ok=True)
        elif entry.kind == "link":
            path.symlink_to(entry.arguments[0])
        else:
            path.write_bytes(content(entry))
            path.chmod(0o755 if entry.kind in ("program", "script") else 0o644)
