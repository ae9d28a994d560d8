"""Loads the operator from a library, or builds it first. Runs it if there is a GPU."""

import sys
from pathlib import Path

import torch
from torch.utils import cpp_extension

if len(sys.argv) > 1:
    torch.ops.load_library(sys.argv[1])
else:
    source = Path(__file__).with_name("twice.cu")
    cpp_extension.load("twice", [str(source)], is_python_module=False)
assert torch.ops.example.built_with() == torch.version.cuda
if torch.cuda.is_available():
    values = torch.arange(1000.0, device="cuda")
    assert torch.equal(torch.ops.example.twice(values), 2 * values)
    print("ran on the GPU")
