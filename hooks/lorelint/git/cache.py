"""Keeps what never changes, such as what a blob says or what a commit did, in git's folder.

It changes speed only: a table that cannot be read is empty, and one that cannot be written is dropped.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, cached_property
from typing import Any

SWITCH = "LORELINT_NO_CACHE"
MAX_TABLE_BYTES = 32 * 1024 * 1024
# A table keeps twice what a run has ever used of it, and at least this.
_MIN_TABLE_BYTES = 512 * 1024
# The commit hook and the command line are often two installations.
_MAX_INSTALLATIONS = 3
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=date.isoformat, check_circular=False)
_PACKAGE = os.path.dirname(os.path.dirname(__file__))


class Table:
    """Values are JSON, so a tuple comes back as a list and a date as text. Each is parsed when asked for.

    The file is a line with a checksum, a line with the table's size limit, and then `KEY<tab>VALUE` lines,
    the most recently used first.
    """

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._limit, self._rows = _read(path) if path else (0, {})
        # Whether no earlier run left anything in it.
        self.is_new = not self._rows
        self._used: set[bytes] = set()
        self.unsaved: dict[bytes, bytes] = {}

    def __contains__(self, key: str) -> bool:
        return _row(key) in self._rows

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, key: str) -> Any:
        """None if there is no such key."""
        row = _row(key)
        if row not in self._rows:
            return None
        self._used.add(row)
        return json.loads(self._rows[row])

    def put(self, key: str, value: object) -> None:
        self.put_row(_row(key), to_json(value))

    def put_row(self, row: bytes, data: bytes) -> None:
        self._used.add(row)
        if self._rows.get(row) != data:
            self._rows[row] = self.unsaved[row] = data

    def remember(self, key: str, compute: Callable[[], object]) -> Any:
        """The key must name all that `compute` looks at. A first run gets the same JSON as a later one."""
        if key not in self:
            self.put(key, compute())
        return self.get(key)

    def save(self) -> bool:
        """True if it wrote. Of two runs at once, the later one's table stays."""
        if not self._path or not self.unsaved:
            return False
        self.unsaved = {}
        used = sum(len(row) + len(self._rows[row]) + 2 for row in self._used)
        self._limit = room = min(max(self._limit, 2 * used, _MIN_TABLE_BYTES), MAX_TABLE_BYTES)
        lines = [b"%d" % self._limit]
        for row in sorted(self._rows, key=lambda row: row not in self._used):
            line = row + b"\t" + self._rows[row]
            if len(line) < room:
                room -= len(line) + 1
                lines.append(line)
        body = b"\n".join(lines)
        return _write(self._path, b"%d\n" % zlib.crc32(body) + body)


class Cache:
    def __init__(self, git_folder: str | None) -> None:
        """With no folder, nothing outlasts the run."""
        is_on = git_folder and not os.environ.get(SWITCH)
        self._top = os.path.join(git_folder, "lorelint", "cache") if git_folder and is_on else None
        self._tables: dict[str, Table] = {}
        self._saves = True

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(os.path.join(self._folder, name) if self._folder else None)
        return self._tables[name]

    def save(self) -> None:
        if not self._saves:
            return
        saved = [table.save() for table in self._tables.values()]
        if self._top and any(saved):
            with suppress(OSError):
                _remove_old_installations(self._top)

    def stop_saving(self) -> None:
        """For a second process, which hands its `new_rows` to the first."""
        self._saves = False
        for table in self._tables.values():
            table.unsaved = {}

    def new_rows(self) -> dict[str, dict[bytes, bytes]]:
        return {name: table.unsaved for name, table in self._tables.items() if table.unsaved}

    def adopt(self, new_rows: dict[str, dict[bytes, bytes]]) -> None:
        """A row that this process has written too, and not yet saved, stays as it is."""
        for name, rows in new_rows.items():
            table = self.table(name)
            for row in rows.keys() - table.unsaved.keys():
                table.put_row(row, rows[row])

    @cached_property
    def _folder(self) -> str | None:
        return os.path.join(self._top, _installation()) if self._top else None


def to_json(value: object) -> bytes:
    return _ENCODER.encode(value).encode()


def fingerprint(*parts: object) -> str:
    """A key for values that have a stable `repr`, which sets do not."""
    data = ascii(parts).encode()
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}{len(data):x}"


@cache
def _installation() -> str:
    """Stands for lorelint's version. The number would not do: a hook may be pinned between two releases."""
    if os.path.basename(os.path.dirname(_PACKAGE)) in ("site-packages", "dist-packages"):
        return fingerprint(_PACKAGE, os.stat(__file__).st_ctime_ns)
    # A checkout is edited in place.
    return fingerprint(sorted(_source_files(_PACKAGE)))


def _source_files(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            status = entry.stat()
            yield entry.name, status.st_size, status.st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _source_files(entry.path)


def _row(key: str) -> bytes:
    return ascii(key).encode()


def _read(path: str) -> tuple[int, dict[bytes, bytes]]:
    try:
        with open(path, "rb") as file:
            checksum, body = file.readline(20), file.read(MAX_TABLE_BYTES + 20)
    except OSError:
        return 0, {}
    if not body or checksum != b"%d\n" % zlib.crc32(body):
        return 0, {}
    limit, *lines = body.split(b"\n")
    return int(limit), {row: value for row, _, value in (line.partition(b"\t") for line in lines)}


def _write(path: str, data: bytes) -> bool:
    """It does not wait for the disk: after a crash, the checksum fails. So it does if two runs mix."""
    draft = f"{path}.draft"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    except OSError:
        return False
    return True


def _remove_old_installations(top: str) -> None:
    folders = sorted(os.scandir(top), key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
    for folder in folders[_MAX_INSTALLATIONS:]:
        import shutil

        shutil.rmtree(folder.path, ignore_errors=True)
