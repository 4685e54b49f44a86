"""Finds a passage that was edited in one agent's file, while its copy in another's was left as it was."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from lorelint import files
from lorelint.diagnostic import Diagnostic, Place
from lorelint.duplicates.edits import SIMILAR, Rewording, Wording, Wordings, closest, plain, rewordings
from lorelint.engine.run import Parent, Run
from lorelint.errors import UnreadableError
from lorelint.git.cache import fingerprint
from lorelint.git.contents import read_at
from lorelint.git.history import graft_stamp
from lorelint.git.log import RAW, Commit, literal_pathspec, read_log
from lorelint.knowledge.agents import AGENTS, CALLED_KINDS
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import loads_unasked, overlap
from lorelint.knowledge.reader import is_prose
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.markdown.sentences import sentences
from lorelint.wording.words import words

# `- `, `> `, `1. `, `- [ ] `
_LINE_START = re.compile(r"^[\s>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(?:\[[ xX]\] )?")
# Two files may have a shorter passage in common by chance, unless they have several.
_WORDS_ALONE, _WORDS_AMONG_OTHERS, _SEVERAL = 4, 2, 3
_QUOTE_WIDTH = 100


class _Drift(NamedTuple):
    path: str
    # As it reads today.
    edited: Wording
    copy_path: str
    copy: Wording
    # None for the change that is being checked, or one that is not committed.
    commit: Commit | None


def find(run: Run) -> list[Diagnostic]:
    mirrors = _Mirrors(run.project)
    if run.scope == "all":
        return _in_all(run, mirrors) if mirrors.counterparts else []
    first, *others = (set(_since(run, parent, mirrors)) for parent in run.parents)
    return _diagnostics(run.project, sorted(first.intersection(*others)))


def _in_all(run: Run, mirrors: "_Mirrors") -> list[Diagnostic]:
    """What a whole history proved is kept until one of the files changes, in a commit or on disk."""
    from lorelint.engine.remembered import from_json

    project, repo = run.project, run.project.repo
    texts = [(path, project.reader.content_id(path)) for path in mirrors.counterparts]
    pathspecs = list(map(literal_pathspec, mirrors.counterparts))
    latest = read_log(repo, [repo.head], "--max-count=1", pathspecs=pathspecs) if repo.head else {}
    table = project.cache.table("mirrors")
    key = fingerprint([each.id for each in latest], graft_stamp(repo), project.loading_id, texts, run.paths)
    if key in table:
        return list(map(from_json, table.get(key)))
    found = _diagnostics(project, _in_history(run, mirrors))
    if repo.lacks_history:
        run.note("This clone lacks part of the history, so copies that drifted apart there were not found.")
    else:
        table.put(key, found)
        project.cache.save()
    return found


def _since(run: Run, parent: Parent, mirrors: "_Mirrors") -> Iterator[_Drift]:
    old_names = {new: old for old, new in parent.renames.items()}

    def text_before(path: str) -> str:
        return parent.project.reader.text(old_names.get(path, path)) or ""

    for path in filter(run.selects, mirrors.counterparts.keys() & run.touched):
        for edit, other in mirrors.stale_copies(path, text_before(path), run.project.reader.text(path) or ""):
            yield from mirrors.drift(path, edit, other, [text_before(other)], None)


def _in_history(run: Run, mirrors: "_Mirrors") -> Iterator[_Drift]:
    """Newest first."""
    repo, paths = run.project.repo, sorted(filter(run.selects, mirrors.counterparts))
    if not paths or repo.head is None:
        return
    yield from _uncommitted(run, mirrors, paths)
    log = read_log(
        repo,
        [repo.head],
        *RAW,
        "--no-renames",
        "--diff-filter=M",
        pathspecs=list(map(literal_pathspec, paths)),
    )
    changes = [change for each in log.values() for change in each if change.path in mirrors.counterparts]
    oids = list(dict.fromkeys(oid for change in changes for oid in (change.old_oids[0], change.new_oid)))
    texts = dict(zip(oids, map(_decoded, repo.blobs.read_each(oids)), strict=True))
    for change in changes:
        commit = change.commit
        assert commit
        for edit, other in mirrors.stale_copies(
            change.path, texts[change.old_oids[0]], texts[change.new_oid]
        ):
            then = [_decoded(read_at(repo, each, other)) for each in (commit.parents[0], commit.id)]
            yield from mirrors.drift(change.path, edit, other, then, commit)


def _uncommitted(run: Run, mirrors: "_Mirrors", paths: list[str]) -> Iterator[_Drift]:
    project = run.project
    committed = Parent(project.repo.head, project).project.reader
    for path in paths:
        if committed.content_id(path) != project.reader.content_id(path):
            before, after = (reader.text(path) or "" for reader in (committed, project.reader))
            for edit, other in mirrors.stale_copies(path, before, after):
                yield from mirrors.drift(path, edit, other, [committed.text(other) or ""], None)


class _Mirrors:
    """The files as they are today."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._plain_text = cache(lambda path: plain(project.reader.text(path) or ""))
        self._holds = cache(lambda path, key: key in self._plain_text(path))
        self._lines = cache(lambda path: set(map(_plain_line, (project.reader.text(path) or "").split("\n"))))
        self._parsed = cache(_wordings)

    @cached_property
    def counterparts(self) -> dict[str, list[str]]:
        """For each file, other agents' files that may mirror it. For a command or skill, its namesakes."""
        project = self._project
        readers: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for found in project.layout.found:
            if found.kind not in ("learnings", "memory"):
                owner = project.layout.owner(found)
                # A skill in a folder such as `.agents/` is for whichever agents read that folder.
                reader = owner.agent.name if owner else found.name.partition("/")[0]
                group = _called_name(found.name, found.kind) if found.kind in CALLED_KINDS else ""
                if owner or reader.startswith(".") or found.kind == "instructions":
                    for path in (found.path, *project.imports.get(found, ())):
                        readers[group][path].add(reader)
        return {
            path: others for group in readers.values() for path, others in _read_by_others(group) if others
        }

    def stale_copies(self, path: str, before: str, after: str) -> Iterator[tuple[Rewording, str]]:
        """The edits between two texts of a file, each with a file that may still have the old words."""
        old, new = (set(text.split("\n")) for text in (before, after))
        lost = list(self._lost_from(path, old - new))
        # Parsing is kept for the few edits that took out words which another file has, and that have lasted.
        others = [other for other in self.counterparts[path] if any(self._holds(other, key) for key in lost)]
        if not others or not any(self._has_lasted(path, _plain_line(line)) for line in new - old):
            return
        for edit in rewordings(self._parsed(before), self._parsed(after)):
            keys = edit.lost_keys
            yield from ((edit, other) for other in others if any(self._holds(other, key) for key in keys))

    def drift(
        self, path: str, edit: Rewording, other: str, other_then: list[str], commit: Commit | None
    ) -> Iterator[_Drift]:
        """`other_then` is what the other file said around the edit. Nothing, if the two agree again."""
        own, theirs = (self._parsed(self._project.reader.text(each) or "") for each in (path, other))
        if (
            edit.old.key in own.passage_keys
            or edit.new.key in theirs.by_key
            or not self._may_meet(path, other)
        ):
            return
        edited = own.by_key.get(edit.new.key) or closest(edit.new, own.passages)
        if edited is None or edited.key in theirs.by_key:
            return
        several = len(own.passage_keys & theirs.passage_keys) >= _SEVERAL
        for key in edit.lost_keys:
            # Words that were only added to count where they were all of the copy.
            is_gone = key not in own.by_key or (key == edit.old.key and key in theirs.passage_keys)
            is_telling = len(words(key)) >= (_WORDS_AMONG_OTHERS if several else _WORDS_ALONE)
            if (
                is_gone
                and is_telling
                and all(key in each.by_key for each in (theirs, *map(self._parsed, other_then)))
            ):
                yield _Drift(path, edited, other, theirs.by_key[key], commit)
                return

    def _lost_from(self, path: str, lines: set[str]) -> Iterator[str]:
        """Those of the lines, and of their sentences, that the file does not have today."""
        for line in (_LINE_START.sub("", each) for each in lines):
            if " " in (key := plain(line)) and key not in self._lines(path):
                yield key
                parts = map(plain, sentences(line))
                yield from (part for part in parts if " " in part and not self._holds(path, part))

    def _has_lasted(self, path: str, key: str) -> bool:
        from rapidfuzz import fuzz, process

        if " " not in key:
            return False
        return self._holds(path, key) or bool(
            process.extractOne(key, self._lines(path), scorer=fuzz.ratio, score_cutoff=SIMILAR)
        )

    def _may_meet(self, path: str, other: str) -> bool:
        """Rules for separate folders are free to differ."""
        docs = [self._project.living_docs.get(each) for each in (path, other)]
        one, two = docs
        if one is None or two is None:
            return False
        return overlap(one, two) or not (loads_unasked(one) and loads_unasked(two))


def _read_by_others(readers: dict[str, set[str]]) -> Iterator[tuple[str, list[str]]]:
    """Each file, with those that another set of agents reads."""
    others = {
        own: sorted(path for path, theirs in readers.items() if theirs != own)
        for own in set(map(frozenset, readers.values()))
    }
    return ((path, others[frozenset(own)]) for path, own in readers.items())


def _called_name(name: str, kind: str) -> str:
    """`ship` for `.claude/commands/ship.md`, `ship.prompt.md` and `ship/SKILL.md`."""
    if kind == "skill-file":
        return name.rpartition("skills/")[2]
    return posixpath.basename(posixpath.dirname(name) if kind == "skill" else name).partition(".")[0] or name


def _plain_line(line: str) -> str:
    return plain(_LINE_START.sub("", line))


def _wordings(text: str) -> Wordings:
    try:
        return Wordings(Document("", text))
    except UnreadableError:
        return Wordings(Document("", ""))


def _decoded(data: bytes | None) -> str:
    try:
        return files.decode(data or b"")
    except UnreadableError:
        return ""


def _diagnostics(project: Project, drifts: Iterable[_Drift]) -> list[Diagnostic]:
    """One for each edited passage, with all its copies."""
    by_passage: dict[tuple[str, Wording], dict[str, _Drift]] = defaultdict(dict)
    for drift in drifts:
        by_passage[drift.path, drift.edited].setdefault(drift.copy_path, drift)
    return [_diagnostic(project, list(each.values())) for each in by_passage.values()]


def _diagnostic(project: Project, drifts: list[_Drift]) -> Diagnostic:
    path, edited, copy_path, copy, commit = drifts[0]
    now, still = _around_the_difference(edited.text, copy.text)
    places = ", ".join(f"{each.copy_path}:{each.copy.line}" for each in drifts)
    when = f" in {commit.id[:7]}" if commit else ""
    return Diagnostic(
        "duplicates/mirror",
        path,
        edited.line,
        f"This was edited{when} and says “{now}”, but its copy at {places} still says “{still}”",
        _remedy(project, path, copy_path),
        tuple(Place(each.copy_path, each.copy.line) for each in drifts),
        subject=shortened(copy.key, 120),
        cause=f"mirror:{path}:{copy_path}",
        brief=f"“{now}”, but {places} says “{still}”",
    )


def _around_the_difference(edited: str, copy: str) -> tuple[str, str]:
    """Long texts are shown from a little before where they part. The copy may be one sentence of the two."""
    if len(sentences(copy)) == 1 and copy not in edited:
        parts = [Wording(each, 0, plain(each)) for each in sentences(edited)]
        nearest = closest(Wording(copy, 0, plain(copy)), parts, least=0)
        edited = nearest.text if nearest else edited
    same = len(posixpath.commonprefix([edited, copy]))
    start = edited.rfind(" ", 0, same - _QUOTE_WIDTH // 4) + 1 if same > _QUOTE_WIDTH // 2 else 0
    opening = "…" if start else ""
    return opening + shortened(edited[start:], _QUOTE_WIDTH), opening + shortened(copy[start:], _QUOTE_WIDTH)


def _remedy(project: Project, path: str, other: str) -> str:
    """It names no way to share the text by which an agent would lose it."""
    ways = [*islice(_ways_to_import(project, path, other), 1)]
    # One file cannot have the frontmatter, or the format, of both.
    heads = {each.text[: each.body_start] for each in project.documents([path, other])}
    if len(heads) == 1 and is_prose(path) == is_prose(other):
        ways.append("make one file a symlink to the other")
    sharing = f", or keep one copy: {', or '.join(ways)}" if ways else ""
    return f"Make the same edit there{sharing}."


def _ways_to_import(project: Project, path: str, other: str) -> Iterator[str]:
    for importer, imported in ((other, path), (path, other)):
        ways = [AGENTS[scope.agent].imports for scope in project.living_docs[importer].scopes if scope.agent]
        if not ways or not all(way and way.syntax != "brackets" for way in ways):
            continue
        if any(imported in closure for found, closure in project.imports.items() if found.path == importer):
            yield f"{importer} imports {imported} already"
        else:
            target = posixpath.relpath(imported, posixpath.dirname(importer) or ".")
            yield f"import it with `@{target}` in {importer}"
