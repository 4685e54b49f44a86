"""Starts the process, tuned for one short run."""

import gc
import signal
import sys


def start() -> int:
    # Nearly all that a run makes lives to its end, so looking for garbage is mostly wasted time.
    gc.set_threshold(1_000_000)
    if sys.platform != "win32":
        # A caller may pass this signal on as ignored. Every git process would then seem to have succeeded.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    from lorelint.cli.main import main

    code = main()
    gc.freeze()
    return code


if __name__ == "__main__":
    raise SystemExit(start())
