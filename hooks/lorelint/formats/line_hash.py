"""The fingerprint by which GitHub code scanning follows an alert from one commit to the next.

Its upload action works the value out too, and logs a warning for every result that gives another.
"""

import struct
from collections import Counter
from itertools import accumulate

_WINDOW = 100
_BASE = 37
_END_OF_FILE = "\uffff"


def line_hashes(text: str, wanted: set[int]) -> dict[int, str]:
    """By line: a hash of the next 100 UTF-16 units that are not blanks, and which repeat of it this is."""
    squeezed = text.replace(" ", "").replace("\t", "")
    starts = [0, *accumulate(len(line) + 1 for line in squeezed.split("\n")[:-1])]
    padded = squeezed + _END_OF_FILE + "\0" * _WINDOW
    repeats: Counter[bytes] = Counter()
    hashes = {}
    for number, start in enumerate(starts[: max(wanted)], 1):
        window = padded[start : start + _WINDOW].encode("utf-16-le")[: 2 * _WINDOW]
        repeats[window] += 1
        if number in wanted:
            hashes[number] = f"{_polynomial(window):x}:{repeats[window]}"
    return hashes


def _polynomial(window: bytes) -> int:
    value = 0
    for unit in struct.unpack(f"<{_WINDOW}H", window):
        value = (value * _BASE + unit) % 2**64
    return value
