import ctypes
from pathlib import Path

release = ctypes.CDLL(str(Path(__file__).with_name("libnative.so"))).release()
