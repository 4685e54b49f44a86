"""refs/symbol: a name was defined in the repo's code when it was cited, and is nowhere in it now."""

import posixpath
import string
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from lorelint.errors import UnreadableError
from lorelint.git.contents import files_that_held, read_object, words_in_files
from lorelint.git.trail import Step
from lorelint.knowledge.project import Project
from lorelint.refs.definitions import defines, is_code, is_source
from lorelint.refs.judge import History
from lorelint.refs.mention import Mention
from lorelint.refs.timeline import Timeline
from lorelint.refs.verdict import HINT_GONE, Stale, when

# Up to this many names, a search for each beats splitting every file into words.
_FEW_NAMES = 12
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_WORDS_ONLY = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))

# A name, and the commit in which it was cited.
_Cited = tuple[str, str]


class SymbolJudge:
    def __init__(self, project: Project) -> None:
        self._snapshot = project.snapshot
        self._vendored = project.config.locations.vendored

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        symbols = [
            each for each in mentions if each.reference.kind == "symbol" and each.reference.target.isascii()
        ]
        absent = self._absent({each.reference.target for each in symbols}) if symbols else set()
        return [each for each in symbols if each.reference.target in absent]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        cited = {each: (each.reference.target, origin.commit) for each, origin in history.dated(suspects)}
        homes = self._confirmed(self._homes(set(cited.values()), history.timeline))
        removals = {key: self._removal(*key, path, history.timeline) for key, path in homes.items()}
        for mention, key in cited.items():
            if step := removals.get(key):
                message = (
                    f"`{key[0]}` was removed from {step.old_path} {when(step)}, after this line was written,"
                    " and is nowhere in the code now."
                )
                yield Stale(*mention, "refs/symbol", message, HINT_GONE, step)

    def _absent(self, names: set[str]) -> set[str]:
        if len(names) <= _FEW_NAMES:
            return names - {word for path, word in words_in_files(self._snapshot, names) if is_code(path)}
        absent = {name.encode() for name in names}
        for path in filter(is_code, self._snapshot.entries):
            with suppress(UnreadableError):
                absent -= _words_among(absent, self._snapshot.read(path))
        return {name.decode() for name in absent}

    def _homes(self, cited: set[_Cited], timeline: Timeline) -> dict[_Cited, str]:
        """Whatever defined a lost name has changed since, so only replaced versions are read."""
        by_bit: dict[int, set[_Cited]] = defaultdict(set)
        for key in cited:
            by_bit[timeline.bits[key[1]]].add(key)
        everyone = sum(by_bit)
        made = {
            (step.new_path, step.new_oid): timeline.seen_by(step) for step in timeline.steps if step.commit
        }
        homes: dict[_Cited, str] = {}
        for step in timeline.steps if cited else ():
            if not step.old_path or not is_source(step.old_path, self._vendored):
                continue
            had_version = made.get((step.old_path, step.old_oids[0]), everyone) if step.commit else everyone
            origins = had_version & everyone & ~timeline.seen_by(step)
            keys = [key for bit in _bits(origins) for key in by_bit[bit] if key not in homes]
            data = timeline.before(step) if keys else b""
            held = _words_among({name.encode() for name, _ in keys}, data)
            defined = {name.decode() for name in held if defines(data, name.decode())}
            homes.update((key, step.old_path) for key in keys if key[0] in defined)
        return homes

    def _confirmed(self, homes: dict[_Cited, str]) -> dict[_Cited, str]:
        """A definition may have been in another file when it was cited, before the timeline starts."""
        repo = self._snapshot.repo
        elsewhere = {
            key for key, path in homes.items() if not defines(read_object(repo, f"{key[1]}:{path}"), key[0])
        }
        if elsewhere:
            globs = {f"*{posixpath.splitext(homes[key])[1]}" for key in elsewhere}
            for blob in files_that_held(
                repo, {key[1] for key in elsewhere}, {key[0] for key in elsewhere}, globs
            ):
                commit, _, path = blob.partition(":")
                data = read_object(repo, blob) if is_source(path, self._vendored) else b""
                elsewhere -= {key for key in elsewhere if key[1] == commit and defines(data, key[0])}
        return {key: path for key, path in homes.items() if key not in elsewhere}

    def _removal(self, name: str, origin: str, path: str, timeline: Timeline) -> Step | None:
        """The last step that lost the definition, following it from file to file."""
        removal, homes = None, [path]
        for home in homes:
            for step in timeline.losses(home, origin, lambda data: defines(data, name)):
                removal = step
                homes += [
                    other.new_path
                    for other in timeline.beside(step)
                    if other.new_path
                    and other.new_path not in homes
                    and is_source(other.new_path, self._vendored)
                    if defines(timeline.after(other), name)
                ]
        return removal


def _words_among(words: set[bytes], data: bytes) -> set[bytes]:
    if len(words) <= _FEW_NAMES:
        words = {word for word in words if word in data}
    return words.intersection(data.translate(_WORDS_ONLY).split()) if words else set()


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1
