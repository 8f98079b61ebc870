"""Ctrl-C that always stops the command, and quietly.

A KeyboardInterrupt alone does neither. Python drops one that lands in a finaliser, of which Z3 runs a great many, and
ctypes turns one into an ArgumentError.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable

INTERRUPTED = 130
_PATIENCE = 0.5  # Seconds until an interrupt that has not ended the command is repeated.


def interruptibly(command: Callable[[], int]) -> int:
    """The command's exit status, or `INTERRUPTED`. For a process that then ends."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        return command()
    repeats: list[threading.Timer] = []

    def interrupt(*_: object) -> None:
        sys.unraisablehook = lambda _: None
        repeat = threading.Timer(_PATIENCE, os.kill, (os.getpid(), signal.SIGINT))
        repeat.daemon = True
        repeats.append(repeat)
        repeat.start()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        status = command()
    except BaseException:
        if not repeats:
            raise
    finally:
        for repeat in repeats:
            repeat.cancel()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return INTERRUPTED if repeats else status
