"""Where a model's answers are kept between runs. They are data, and are safe to delete."""

import glob
import json
import os
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from lorelint import files
from lorelint.errors import IncompleteError, UnreadableError
from lorelint.git.repo import Repo

CACHE_VARIABLE = "LORELINT_CACHE_DIR"
_Record = TypeVar("_Record", bound=msgspec.Struct)


def cache_folder(repo: Repo | None, chosen: str | None) -> str:
    if folder := chosen or os.environ.get(CACHE_VARIABLE):
        return os.path.expanduser(folder)
    if repo:
        return os.path.join(repo.common_dir, "lorelint")
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "lorelint")


class RecordFolder(Generic[_Record]):
    """One small JSON file a record. A damaged one counts as never written, so its call is made again."""

    def __init__(self, folder: str, shape: type[_Record]) -> None:
        self._folder = folder
        self._shape = shape
        # Says why, if a record could not be written. The run goes on without it.
        self.notes: list[str] = []

    def __iter__(self) -> Iterator[_Record]:
        for name in sorted(glob.glob("*.json", root_dir=self._folder)):
            if record := self.read(name.removesuffix(".json")):
                yield record

    def read(self, name: str) -> _Record | None:
        # msgspec's own JSON refuses the surrogates that stand for a file name that is not UTF-8.
        try:
            return msgspec.convert(json.loads(files.read_bytes(self._path(name))), self._shape)
        except (UnreadableError, ValueError, RecursionError, msgspec.ValidationError):
            return None

    def write(self, name: str, record: _Record) -> None:
        try:
            files.write_bytes(self._path(name), json.dumps(msgspec.to_builtins(record)).encode())
        except IncompleteError as error:
            self.notes = [f"Answers were not cached: {error}"]

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name + ".json")
