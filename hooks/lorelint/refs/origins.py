"""When each mention was written: blame for a sentence, which reflowing or moving it does not reset.

`git blame` takes a process for each file and dates a line by its last edit. This follows each doc's blobs
back through one log, and needs one more only for text that came from another file.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from lorelint.git import trail
from lorelint.git.contents import read_object
from lorelint.git.snapshot import Snapshot
from lorelint.git.trail import Commit, Step
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.wording import Mention, Wording

# How many of a commit's other docs are searched for a sentence that is new in one.
_MAX_SOURCES = 40
# With fewer words than this, the same sentence in two docs is chance, unless one of them lost it.
_COPIED_WORDS = 5


class Origin(NamedTuple):
    commit: str
    # The doc that held the mention then.
    doc: str
    # The commit is where a shallow clone ends, so the mention may be older.
    is_cut_off: bool = False


class Sought(NamedTuple):
    mention: Mention
    # The whole line: while it is unchanged, nothing else need be compared.
    line: str
    wording: Wording


class _Version(NamedTuple):
    path: str
    oid: str
    # Commits from which the log reaches the one that made this version.
    tips: tuple[str, ...]


_Trails = list[tuple[_Version, list[Sought]]]


class Origins:
    def __init__(self, snapshot: Snapshot, uncommitted: list[Step]) -> None:
        self._snapshot = snapshot
        self._siblings: dict[Commit | None, _Siblings] = {None: _Siblings(uncommitted)}
        self._text = lru_cache(2 * _MAX_SOURCES)(self._read)
        self._found: dict[Mention, Origin] = {}

    def find(self, by_doc: Mapping[str, list[Sought]]) -> dict[Mention, Origin]:
        """A mention that is not committed has no origin."""
        trails = [trail for doc, sought in by_doc.items() for trail in self._committed(doc, sought)]
        while trails:
            tips = {tip for version, _ in trails for tip in version.tips}
            log = trail.commits_touching(self._snapshot.repo, tips, {version.path for version, _ in trails})
            makers = defaultdict(list)
            for step in chain.from_iterable(log.values()):
                makers[step.new_path, step.new_oid].append(step)
            trails = [moved for each in trails for moved in self._follow(each, makers, log)]
        return self._found

    def _committed(self, doc: str, sought: list[Sought]) -> _Trails:
        tips = self._snapshot.commits
        siblings = self._siblings[None]
        steps = siblings.by_path.get(doc, [])
        oids = [oid for step in steps if step.old_path == doc for oid in step.old_oids]
        if len(steps) < len(tips):
            oids.append(self._snapshot.entries[doc][1])
        trails, new = self._split([_Version(doc, oid, tips) for oid in oids], sought)
        return trails + (self._moved(siblings, steps[0], new, tips)[0] if steps and new else [])

    def _follow(
        self,
        start: tuple[_Version, list[Sought]],
        makers: Mapping[tuple[str | None, str], list[Step]],
        log: trail.Log,
    ) -> Iterator[tuple[_Version, list[Sought]]]:
        """Dates what began in this file, and yields what came from another."""
        pending = [(*start, frozenset[str]())]
        while pending:
            version, sought, passed = pending.pop()
            # A revert makes the same blob twice.
            made = makers.get(version[:2], [])
            step = next((each for each in made if each.commit and each.commit.id not in passed), None)
            if step is None or step.commit is None:
                continue
            commit = step.commit
            passed |= {commit.id} if len(made) > 1 or commit.parents[1:] else set()
            kept, new = self._split([_Version(version.path, oid, ()) for oid in step.old_oids], sought)
            pending += [(*each, passed) for each in kept]
            if new:
                if commit not in self._siblings:
                    self._siblings[commit] = _Siblings(log[commit])
                moved, new = self._moved(self._siblings[commit], step, new, commit.parents)
                yield from moved
            is_cut_off = self._snapshot.repo.is_shallow and not commit.parents
            self._found.update((each.mention, Origin(commit.id, version.path, is_cut_off)) for each in new)

    def _split(self, versions: Iterable[_Version], sought: list[Sought]) -> tuple[_Trails, list[Sought]]:
        """The mentions that each version holds, and those that none does."""
        trails = []
        for version in versions:
            text, lines = self._text(version.oid)
            held: dict[bool, list[Sought]] = {True: [], False: []}
            for each in sought:
                held[each.line in lines or each.wording.is_in(text)].append(each)
            trails += [(version, held[True])] if held[True] else []
            sought = held[False]
        return trails, sought

    def _moved(
        self, siblings: "_Siblings", step: Step, sought: list[Sought], tips: tuple[str, ...]
    ) -> tuple[_Trails, list[Sought]]:
        trails: _Trails = []
        for source in siblings.sources_of(step):
            if not sought:
                break
            version = _Version(source.old_path or "", source.old_oids[0], tips)
            held = [each for _, found in self._split([version], sought)[0] for each in found]
            if taken := [each for each in held if self._came_from(source, each.wording)]:
                trails.append((version, taken))
                sought = [each for each in sought if each not in set(taken)]
        return trails, sought

    def _came_from(self, source: Step, wording: Wording) -> bool:
        if (
            source.new_path != source.old_path
            or len(f"{wording.before} {wording.after}".split()) >= _COPIED_WORDS
        ):
            return True
        return not wording.is_in(self._text(source.new_oid)[0])

    def _read(self, oid: str) -> tuple[str, frozenset[str]]:
        text = read_object(self._snapshot.repo, oid).decode("utf-8-sig", errors="replace")
        return text, frozenset(text.splitlines())


class _Siblings:
    """The docs that one commit changed, any of which may be where a sentence came from."""

    def __init__(self, steps: list[Step]) -> None:
        self.by_path: dict[str | None, list[Step]] = defaultdict(list)
        for step in steps:
            self.by_path[step.new_path].append(step)
        docs = (step for step in steps if step.old_path and is_markdown(step.old_path))
        self._docs = sorted(docs, key=lambda step: step.new_path == step.old_path)
        self._by_oid = {step.old_oids[0]: step for step in self._docs}
        self._by_name = {_last_parts(step.old_path): step for step in self._docs}

    def sources_of(self, step: Step) -> list[Step]:
        """The likeliest first."""
        likely = [step, self._by_oid.get(step.new_oid), self._by_name.get(_last_parts(step.new_path))]
        sources = dict.fromkeys(chain(likely, islice(self._docs, _MAX_SOURCES)))
        return [each for each in sources if each and each.old_path not in (None, step.new_path)]


def _last_parts(path: str | None) -> str:
    """Every skill is called SKILL.md, so its folder is part of its name."""
    folder, name = posixpath.split(path or "")
    return f"{posixpath.basename(folder)}/{name}" if name == "SKILL.md" else name
