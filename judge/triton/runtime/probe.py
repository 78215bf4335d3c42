"""Prints where this Python and its Triton are, for judge/triton/python.c. It runs no submission."""

import json
import sys
from importlib import metadata
from pathlib import Path

try:
    triton = metadata.distribution("triton")
except metadata.PackageNotFoundError:
    print(json.dumps({}))
else:
    found = {
        "program": Path(sys.executable).resolve(),
        "prefix": Path(sys.base_prefix).resolve(),
        "packages": Path(str(triton.locate_file("triton"))).resolve().parent,
        "version": triton.version,
    }
    print(json.dumps({name: str(value) for name, value in found.items()}))
