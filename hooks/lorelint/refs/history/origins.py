"""When each mention was written: blame for a sentence, which reflowing or moving it does not reset.

`git blame` takes a process for each file and dates a line by its last edit. This follows each doc's blobs
back through one log, and needs one more only for text that came from another file.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from lorelint.git.contents import read_blob
from lorelint.git.history import commits_touching
from lorelint.git.log import Commit, FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.agents import is_skill
from lorelint.knowledge.citations import LINES
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.history.timeline import Timeline
from lorelint.refs.reference import Mention, Reference

_MAX_LOGS = 20
_MAX_TEXTS = 1000
_MAX_CITATION = 100
# How many of a commit's other docs are searched for a sentence that is new in one.
_MAX_SOURCES = 40
# With fewer words than this, the same sentence in two docs is chance, unless one of them lost it.
_COPIED_WORDS = 4
# Up to this many lines, a search for each beats splitting the doc.
_FEW_LINES = 15


class Origin(NamedTuple):
    commit: str
    # The doc that held the mention then.
    doc: str
    # The commit is where a shallow clone ends, so the mention may be older.
    is_cut_off: bool = False


# Each sentence with its line as last seen. While that is unchanged, nothing else need be compared.
_Sought = dict[Surroundings, str]


class _Version(NamedTuple):
    """A version of a doc that holds some of the sentences."""

    path: str
    oid: str
    sought: _Sought
    # The commit that replaced it; None if none has.
    successor: Commit | None


class Origins:
    def __init__(self, snapshot: Snapshot, uncommitted: list[FileChange], whole: Timeline | None) -> None:
        """Without the whole of history, it reads that of the docs that it is asked about."""
        self._snapshot = snapshot
        self._whole = whole
        self._uncommitted: dict[str | None, list[FileChange]] = defaultdict(list)
        for step in uncommitted:
            self._uncommitted[step.new_path].append(step)
        self._changed_docs: dict[Commit | None, _ChangedDocs] = {None: _ChangedDocs(uncommitted)}
        self._data = lru_cache(_MAX_TEXTS)(self._read)
        self._text = lru_cache(2 * _MAX_SOURCES)(
            lambda oid: self._data(oid).decode("utf-8-sig", errors="replace")
        )
        self._found: dict[Mention, Origin] = {}

    def find(self, sentences: Iterable[Surroundings]) -> dict[Mention, Origin]:
        """A mention that is not committed has no origin."""
        self._found = {}
        by_doc: dict[str, _Sought] = defaultdict(dict)
        for sentence in sentences:
            by_doc[sentence.mention.doc][sentence] = sentence.line
        versions = [version for doc, sought in by_doc.items() for version in self._committed(doc, sought)]
        for _ in range(_MAX_LOGS):
            unfinished = self._follow(versions, self._whole or self._history_of(versions)) if versions else []
            if unfinished == versions:
                break
            versions = unfinished
        return self._found

    def _committed(self, doc: str, sought: _Sought) -> list[_Version]:
        steps = self._uncommitted.get(doc, [])
        oids = [oid for step in steps if step.old_path == doc for oid in step.old_oids]
        if len(steps) < len(self._snapshot.commits):
            oids.append(self._snapshot.entries[doc][1])
        today = next(iter(sought)).document.text.encode()
        versions = [
            version for oid in oids if (version := self._take(_Version(doc, oid, sought, None), today))
        ]
        return versions + (self._take_moved(steps[0], sought) if steps else [])

    def _history_of(self, versions: list[_Version]) -> Timeline:
        starts = (each.successor.parents if each.successor else self._snapshot.commits for each in versions)
        log = commits_touching(self._snapshot.repo, set().union(*starts), {each.path for each in versions})
        return Timeline(self._snapshot, [], log, has_renames=True)

    def _follow(self, versions: list[_Version], timeline: Timeline) -> list[_Version]:
        """Dates what it can from one timeline, and returns the versions that go beyond it."""
        pending, unfinished = versions[::-1], []
        while pending:
            version = pending.pop()
            maker = timeline.maker(version.path, version.oid, version.successor)
            if maker and maker.commit:
                pending += self._step_back(maker, maker.commit, timeline, version.sought)
            else:
                unfinished.append(version)
        return unfinished

    def _step_back(
        self, step: FileChange, commit: Commit, timeline: Timeline, sought: _Sought
    ) -> list[_Version]:
        beside = timeline.by_commit[commit]
        # Renames are costly to find, and matter only if a doc may have come from elsewhere.
        is_new = len(step.old_oids) < len(commit.parents)
        if is_new and (
            commit.parents[1:] or any(not each.new_path and is_markdown(each.path) for each in beside)
        ):
            step = next(
                (each for each in timeline.changes_in(commit) if each.new_path == step.new_path), step
            )
        earlier = (_Version(step.old_path or "", oid, sought, commit) for oid in step.old_oids)
        later = self._data(step.new_oid) if any(each.mention.reference.lines for each in sought) else b""
        versions = [version for each in earlier if (version := self._take(each, later))]
        if sought:
            self._changed_docs[commit] = self._changed_docs.get(commit) or _ChangedDocs(beside)
            versions += self._take_moved(step, sought)
        origin = Origin(commit.id, step.new_path or "", self._snapshot.repo.is_shallow and not commit.parents)
        self._found.update((sentence.mention, origin) for sentence in sought)
        return versions

    def _take(self, version: _Version, later: bytes) -> _Version | None:
        """Moves the sentences that the version holds out of `version.sought`, into a version of their own."""
        data = self._data(version.oid) if version.sought else b""
        lines = set(data.split(b"\n")) if len(version.sought) > _FEW_LINES else None
        held = {}
        for sentence, line in list(version.sought.items()):
            if later and _was_renumbered(sentence.mention.reference, data, later):
                continue
            is_unchanged = f"\n{line}\n".encode() in data if lines is None else line.encode() in lines
            if seen := line if is_unchanged else self._line_in(version.oid, sentence):
                held[sentence] = seen
                del version.sought[sentence]
        return version._replace(sought=held) if held else None

    def _take_moved(self, step: FileChange, sought: _Sought) -> list[_Version]:
        versions = []
        for source in self._changed_docs[step.commit].sources_of(step):
            oid = source.old_oids[0]
            held = {
                each: line
                for each in sought
                if (line := self._line_in(oid, each)) and self._gave(source, each)
            }
            for sentence in held:
                del sought[sentence]
            versions += (
                [_Version(source.old_path or "", source.old_oids[0], held, step.commit)] if held else []
            )
        return versions

    def _gave(self, source: FileChange, sentence: Surroundings) -> bool:
        if source.new_path != source.old_path or len(sentence.words) >= _COPIED_WORDS:
            return True
        return self._line_in(source.new_oid, sentence) is None

    def _line_in(self, oid: str, sentence: Surroundings) -> str | None:
        """Most versions lack the reference, or have its very line, and need no decoding."""
        return sentence.line_in(self._text(oid)) if sentence.reference.encode() in self._data(oid) else None

    def _read(self, oid: str) -> bytes:
        """A version that git cannot read holds nothing. That dates a line too late, which proves less."""
        return read_blob(self._snapshot.repo, oid) or b""


class _ChangedDocs:
    """The docs that one commit changed, any of which may be where a sentence came from."""

    def __init__(self, steps: list[FileChange]) -> None:
        docs = (step for step in steps if step.old_path and is_markdown(step.old_path))
        self._docs = sorted(docs, key=lambda step: step.new_path == step.old_path)
        self._by_oid = {step.old_oids[0]: step for step in self._docs}
        self._by_name = {_last_parts(step.old_path): step for step in self._docs}

    def sources_of(self, step: FileChange) -> list[FileChange]:
        """The likeliest first."""
        likely = [step, self._by_oid.get(step.new_oid), self._by_name.get(_last_parts(step.new_path))]
        sources = dict.fromkeys(chain(likely, islice(self._docs, _MAX_SOURCES)))
        return [each for each in sources if each and each.old_path not in (None, step.new_path)]


def _last_parts(path: str | None) -> str:
    """Every skill is called SKILL.md, so its folder is part of its name."""
    folder, name = posixpath.split(path or "")
    return f"{posixpath.basename(folder)}/{name}" if is_skill(name) else name


def _was_renumbered(reference: Reference, earlier: bytes, later: bytes) -> bool:
    """Whether, between two versions of a doc, the citation took the place of another of the same file.

    When `a.py:2` and `a.py:4` are mended to `a.py:4` and `a.py:6`, the new `a.py:4` is not the old one.
    """
    if not reference.lines:
        return False
    return reference.lines in _new_numbers(reference.name, earlier, later)


@lru_cache(256)
def _cited_lines(name: str, data: bytes) -> list[str]:
    found = re.finditer(re.escape(name.encode()), data)
    after = (data[each.end() : each.end() + _MAX_CITATION].decode(errors="replace") for each in found)
    return [lines[1] for text in after if (lines := re.match(LINES, text))]


def _new_numbers(name: str, earlier: bytes, later: bytes) -> set[str]:
    before, after = _cited_lines(name, earlier), _cited_lines(name, later)
    if len(before) != len(after) or sorted(before) == sorted(after):
        return set()
    return set(after) - {new for old, new in zip(before, after, strict=True) if old == new}
