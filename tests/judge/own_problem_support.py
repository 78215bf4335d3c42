"""What the tests of `wavejudge new` share, with those on a card."""

import os
import re
import unittest

from support import ROOT

_own = ROOT / "build/lib/wavejudge/pytorch"
PYTORCH_PYTHON = os.environ.get("WAVEJUDGE_PYTORCH_PYTHON") or (
    _own / "bin/python3" if _own.exists() else None
)
needs_pytorch = unittest.skipUnless(
    PYTORCH_PYTHON,
    "PyTorch is not installed; `make pytorch` installs it",
)

FUNCTION, KERNEL, _ = re.findall(
    r"(?s)```(?:python|cpp)\n(.*?)```", (ROOT / "docs/own-operator.md").read_text()
)
