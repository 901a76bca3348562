"""The command `triptych`, which is the program that the package holds."""

import os
import signal
import sys

from ._request import PROGRAM


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program.
    os.execv(PROGRAM, ["triptych", *sys.argv[1:]])


if __name__ == "__main__":
    main()
