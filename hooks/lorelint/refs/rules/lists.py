"""refs/list: a list named every file of a folder, and the folder has gained one since."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from lorelint.git.contents import existed, read_at
from lorelint.git.log import FileChange
from lorelint.refs.diff import Diff, added_to, last_part
from lorelint.refs.extract.lists import MIN_MEMBERS, lists_in
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.wording import is_selection
from lorelint.refs.history.history import History
from lorelint.refs.patterns import regex
from lorelint.refs.places import readings
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import Stale, when

_MAX_FOLDERS = 8
_MAX_SHOWN = 5
_WORD = regex(r"[\w-]+")
# `src/api/` in a sentence, or a plural such as "Agents", which may be a folder's name.
_FOLDER = regex(r"[\w.-]++(?:/[\w.-]++)*(?=/)(?!/\w)|[\w.-]++(?:/[\w-]++)+(?![./])|\b[A-Za-z]{3,}s\b")
# What a folder holds beside the things that a list is of.
_INCIDENTAL = regex(
    r"^[._]|^(?:index|mod|readme|types|doc|conftest|tests?|shared|claude|agents)(?:\.|$)|^test_"
    r"|[._](?:test|spec|d)\.|\.(?:png|jpe?g|gif|svg|ico)$",
    re.IGNORECASE,
)


class ListRule(ReferenceRule):
    """A reference's details are the members. Its `folder` has those that it may be of, one a line."""

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for each in lists_in(parts.document):
            if len(each.members) < MIN_MEMBERS or is_selection(each.context):
                continue
            named = [name if "/" in name else name.lower() for name in _FOLDER.findall(each.context)]
            own = ["."] if all("." in name for name in each.members) else []
            if folders := [each.folder] if each.folder else [*dict.fromkeys(named)][:_MAX_FOLDERS] + own:
                yield Reference(
                    "list", each.text, "", each.start, folder="\n".join(folders), details=tuple(each.members)
                )

    def watches(self, mention: Mention) -> Iterable[str]:
        folders = (posixpath.join(posixpath.dirname(mention.doc), each) for each in _folders(mention))
        return [added_to(last_part(posixpath.normpath(f"/{each}"))) for each in folders]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        return [each for each in mentions if not diff.added_paths.isdisjoint(self._left_out(each))]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        for mention in mentions:
            left_out = self._left_out(mention)
            step = _first_arrival(left_out, history) if left_out else None
            if step and self._was_complete(mention, left_out, step):
                names = ", ".join(f"`{last_part(path)}`" for path in left_out[:_MAX_SHOWN])
                more = f" and {len(left_out) - _MAX_SHOWN} more" if left_out[_MAX_SHOWN:] else ""
                folder = posixpath.dirname(left_out[0])
                evidence = f"It was complete until `{folder}/` grew {when(step)}."
                message = f"This list lacks {names}{more}. {evidence}"
                hint = "Add what is new, or point to the folder in place of the list."
                yield Stale(mention, message, hint, step, aspect="members")

    def _left_out(self, mention: Mention) -> list[str]:
        """What the list's folder holds of the members' kind, and the doc nowhere names."""
        members = set(mention.reference.details)
        for folder in self._candidates(mention):
            children = self._children.get(folder, [])
            # A sub-agent or a command names those of its peers that it works with.
            if mention.doc in children and mention.doc in self.project.layout.called_paths:
                continue
            listed = {each for each in children if not members.isdisjoint(_spellings(each))}
            if members.issubset(name for each in listed for name in _spellings(each)):
                kinds = set(map(self._kind, listed))
                # A list of both files and folders is a tour, which need not stop everywhere.
                if "/" in kinds and len(kinds) > 1:
                    return []
                others = [each for each in children if each not in listed and self._kind(each) in kinds]
                words = _words(self.project.reader.text(mention.doc) or "")
                # One of several lists that share the folder out. Nothing says which should take a newcomer.
                if sum(1 for path in others if _is_among(words, path)) >= len(listed):
                    return []
                left_out = [
                    path
                    for path in others
                    if not _INCIDENTAL.search(last_part(path))
                    and path != mention.doc
                    and not _is_among(words, path)
                ]
                return sorted(left_out)
        return []

    def _candidates(self, mention: Mention) -> Iterator[str]:
        for written in _folders(mention):
            if written == ".":
                yield from filter(None, [posixpath.dirname(mention.doc)])
            else:
                yield from readings(written, mention.doc)
                yield from self.places.by_suffix(written, mention.doc)

    def _was_complete(self, mention: Mention, left_out: list[str], step: FileChange) -> bool:
        """Just before the step, none of them was there, and the doc named every member that was."""
        repo = self.project.repo
        parents = step.commit.parents if step.commit else self.snapshot.commits
        if not parents or any(existed(repo, parent, path) for parent in parents for path in left_out):
            return False
        members = set(mention.reference.details)
        children = self._children[posixpath.dirname(left_out[0])]
        listed = [each for each in children if not members.isdisjoint(_spellings(each))]
        then = [path for path in listed if existed(repo, parents[0], path)]
        words = _words((read_at(repo, parents[0], mention.doc) or b"").decode(errors="replace"))
        return len(then) >= MIN_MEMBERS and all(_is_among(words, path) for path in then)

    def _kind(self, path: str) -> str:
        return "/" if path in self.snapshot.folders else posixpath.splitext(path)[1]

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for path in (*self.snapshot.entries, *self.snapshot.folders):
            children[path.rpartition("/")[0]].append(path)
        return children


def _folders(mention: Mention) -> list[str]:
    return mention.reference.folder.split("\n")


def _spellings(path: str) -> tuple[str, str]:
    name = last_part(path)
    return name, name.partition(".")[0] or name


@lru_cache(2)
def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))


def _is_among(words: set[str], path: str) -> bool:
    return words.issuperset(_WORD.findall(_spellings(path)[1]))


def _first_arrival(paths: list[str], history: History) -> FileChange | None:
    """The oldest step that put a file at one of the paths, or in it. They are all in one folder."""
    folder, names = f"{posixpath.dirname(paths[0])}/", set(map(last_part, paths))
    for step in reversed(history.timeline.steps):
        new = step.new_path or ""
        if new != step.old_path and new.startswith(folder) and new[len(folder) :].partition("/")[0] in names:
            return step
    return None


RULE = ListRule
