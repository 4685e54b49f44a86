"""git calls any two files a rename if half of their bytes agree. These are the cases where that misleads."""

import re

_HEADER = re.compile(rb"(?:\s*(?:/\*.*?\*/|<!--.*?-->|(?://|#|--)[^\n]*))*", re.DOTALL)
_MAX_HEADER = 4000
# Shorter lines, such as `}` or `else:`, are in every file.
_TELLING_LINE = 8


def shares_only_a_header(old: bytes, new: bytes) -> bool:
    """Two small files under one licence text are more than half alike."""
    old_end, new_end = _header_end(old), _header_end(new)
    # With less of a header than this, the rest has made git's case.
    if old_end * 3 < len(old):
        return False
    before, after = (set(re.findall(rb"\w+", body)) for body in (old[old_end:], new[new_end:]))
    return len(before & after) * 2 < len(before)


def lost_lines(old: bytes, new: bytes) -> set[bytes]:
    """None, unless they are enough to be a part of the file in their own right."""
    lines = _lines(old)
    lost = lines - _lines(new)
    return lost if len(lost) >= max(3, len(lines) / 5) else set()


def took_over(lost: set[bytes], data: bytes) -> bool:
    return len(lost & _lines(data)) * 2 > len(lost)


def _header_end(data: bytes) -> int:
    header = _HEADER.match(data, 0, _MAX_HEADER)
    return header.end() if header else 0


def _lines(data: bytes) -> set[bytes]:
    return {line for line in map(bytes.strip, data.splitlines()) if len(line) >= _TELLING_LINE}
