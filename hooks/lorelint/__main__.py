"""Starts the process, tuned for one short run."""

import gc


def start() -> int:
    # Nearly all that a run makes lives to its end, so looking for garbage is mostly wasted time.
    gc.set_threshold(1_000_000)
    from lorelint.cli.main import main

    code = main()
    gc.freeze()
    return code


if __name__ == "__main__":
    raise SystemExit(start())
