"""`stegpool` and `python -m stegpool`: becomes the command-line program in this package."""

import os
import signal
import sys

from ._commands import PROGRAM


def main() -> None:
    # Python ignores SIGPIPE, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, ["stegpool", *sys.argv[1:]])


if __name__ == "__main__":
    main()
