"""Stand-ins for built files: device code with headers and no payload, and small libraries."""

import json
import re
import struct

from support import write

KINDS = {"compute": 1, "sm": 2, "lto": 8, "unknown": 77}
SUFFIXES = {"": 0, "a": 0x100000, "f": 0x200000, "z": 0x8000}


def container(codes):
    """From names such as sm_90a and compute_80@8.5. The suffix z stands for zstd."""
    entries = b""
    for code in filter(None, codes.split(",")):
        kind, number, suffix, major, minor = re.fullmatch(
            r"([a-z]+)_(\d+)(\w?)(?:@(\d+)\.(\d+))?", code
        ).groups()
        versions = int(minor or 7), int(major or 1)
        entries += struct.pack(
            "<HHIQQHHIQQ16x8x",
            KINDS[kind],
            0x101,
            64,
            8,
            0,
            *versions,
            int(number),
            0,
            SUFFIXES[suffix],
        )
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


def source(modules):
    """C for modules such as "sm_80" or "linked:sm_80"."""
    text = ""
    for number, module in enumerate(modules):
        role, _, codes = module.rpartition(":")
        section = "__nv_relfatbin" if role == "input" else ".nv_fatbin"
        data = ",".join(map(str, container(codes)))
        text += f"""
            __attribute__((section("{section}"), aligned(8), used))
            static const unsigned char code{number}[] = {{{data}}};
            __attribute__((section(".nvFatBinSegment"), aligned(8), used))
            static struct {{ int magic, version; const void *code, *inputs; }}
                wrapper{number} = {{0x466243b1, {1 + (role == "linked")}, code{number}}};
        """
    return text


def program(box, name, *modules, code="", flags=()):
    path = write(
        box.path / f"{name}.c", f"{source(modules)}{code}\nint main(void) {{ return 0; }}\n"
    )
    box.run("cc", path, "-o", box.path / name, "-Wl,--no-as-needed", *flags)
    return box.path / name


def check(box, *arguments, **options):
    options.setdefault("status", None)
    result = box.probe("check", "--json", *arguments, **options)
    said = json.loads(result.stdout)
    assert result.returncode == any(f["severity"] == "error" for f in said["findings"])
    return said


def findings(box, *arguments, **options):
    """By id. The tests' own folder is a temporary one, so what is said of that is left out."""
    found = check(box, *arguments, **options)["findings"]
    return {
        f["id"]: f"{f['severity']}: {f['message']}; {f['fix']}"
        for f in found
        if not f["message"].endswith("a temporary folder")
    }
