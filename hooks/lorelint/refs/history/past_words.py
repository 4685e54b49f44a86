"""The words that a file's old versions held. Most names are in none of them, so few have to be read again."""

from lorelint.git.repo import Repo
from lorelint.refs.extract.definitions import word_pieces


class PastWords:
    """A file's words are given as one text, each of them once."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._table = repo.cache.table("refs-words")
        # The first run to read a clone's history is often its only one, as in CI.
        self.is_worth_adding_to = not repo.cache.table("commits").is_new

    def known(self, path: str, oids: list[str]) -> bytes | None:
        """Those of the versions, and perhaps more. None unless all of the versions have been added."""
        added, words = self._table.get(path) or ([], "")
        return words.encode() if set(added).issuperset(oids) else None

    def add(self, path: str, oids: list[str], text: bytes) -> bytes:
        """`text` has every line of those versions."""
        added, known = self._table.get(path) or ([], "")
        words = b" ".join({*known.encode().split(), *word_pieces(text)})
        if not self._repo.blobs.found_missing:
            self._table.put(path, (sorted({*added, *oids}), words.decode()))
        return words
