"""Runs the same problems through other programs and through Triptych."""

import importlib.util
import sys

if importlib.util.find_spec("triptych") is None:
    print(
        "Triptych's package is missing: pip install . -r harness/peers/requirements.txt",
        file=sys.stderr,
    )
    sys.exit(2)
