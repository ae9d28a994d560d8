"""Writes Windows files for the fuzzers to start from: seed_pe.py FOLDER"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts/lib"))
import recording

CODE = bytes.fromhex("50ed55ba01001000") + bytes(8)
folder = Path(sys.argv[1])
dll = recording.pe([("a.dll", ["b", "c"])], ["d", "e"], {".nv_fatb": CODE, ".nvFatBi": bytes(24)})
(folder / "dll").write_bytes(dll)
(folder / "imports").write_bytes(recording.windows_archive(imports=True))
