"""refs/list: a list of a folder's files lacks one that is new, or names one that the folder does not hold."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lorelint.git.contents import existed, read_at
from lorelint.git.log import FileChange
from lorelint.refs.diff import Diff, added_to, gone, last_part
from lorelint.refs.extract.paths import has_extension, is_sample
from lorelint.refs.look_alikes import is_incidental, is_made_for_users, may_mean_another_repo
from lorelint.refs.patterns import regex
from lorelint.refs.places import folder_name, readings
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule

# Adding a file to a listed folder loads this module, and seldom gets as far as a verdict.
if TYPE_CHECKING:
    from lorelint.refs.extract.parts import DocParts
    from lorelint.refs.history.history import History
    from lorelint.refs.verdict import Stale

_MIN_MEMBERS = 3
_MAX_SHOWN = 5
# How many of a list's members must be in a folder for the list to be of that folder.
_KNOWN_SHARE = 0.75
_WITNESSES = 12
_WORD = regex(r"[\w-]+")


class _Match(NamedTuple):
    folder: str
    # The paths in it that the list names.
    listed: set[str]


class ListRule(ReferenceRule):
    """A reference is of a whole `list`, or of one `member` that is a file.

    Its details are the members, or a sample of them. Its `folder` has those that it may be of, one a line.
    """

    def extract(self, parts: "DocParts") -> Iterator[Reference]:
        from lorelint.refs.extract.lists import lists_in

        for items, folders, is_tree in lists_in(parts, _MIN_MEMBERS):
            members = tuple(dict.fromkeys(each.member for each in items))
            if len(members) < _MIN_MEMBERS:
                continue
            whole = Reference("list", items[0].text, "", items[0].start, in_fence=is_tree, details=members)
            whole = whole._replace(folder="\n".join(folders))
            yield whole
            row = whole._replace(kind="member", details=members[:: len(members) // _WITNESSES + 1])
            for text, start, member in items if len(members) > _MIN_MEMBERS else ():
                if has_extension(member) and text.endswith(member):
                    yield row._replace(text=text, target=member, start=start)

    def watches(self, mention: Mention) -> Iterable[str]:
        events = [added_to(folder_name(each, mention.doc)) for each in _folders(mention)]
        return [*events, gone(mention.reference.target)] if mention.reference.kind == "member" else events

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        """A member that a change takes away is reported as a path."""
        lists = (each for each in mentions if each.reference.kind == "list")
        return [each for each in lists if not diff.added_paths.isdisjoint(self._left_out(each))]

    def judge(self, mentions: list[Mention], history: "History") -> Iterator["Stale"]:
        for mention in mentions:
            is_member = mention.reference.kind == "member"
            yield from self._stray(mention) if is_member else self._outgrown(mention, history)

    def _stray(self, mention: Mention) -> Iterator["Stale"]:
        """The other members show which folder is meant, and that the names are not made up."""
        from lorelint.refs.extract.optional_files import is_optional
        from lorelint.refs.extract.wording import claims_it_exists, says_it_is_gone
        from lorelint.refs.verdict import Stale

        name = mention.reference.target
        match = None if self.places.namesakes(name) or is_sample(name) else self._match(mention)
        if match is None or self._kind(name) not in map(self._kind, match.listed):
            return
        path = posixpath.join(match.folder, name)
        if may_mean_another_repo(self.project.layout, mention.doc, path) or self.project.repo.ignored({path}):
            return
        around = self.surroundings(mention)
        if (
            claims_it_exists(around)
            and not says_it_is_gone(around)
            and not is_optional(around.document, path)
        ):
            message = (
                f"`{name}` is listed among the files of `{match.folder or '.'}/`, and is nowhere in the repo."
            )
            yield Stale(mention, message, "Correct the name, or delete the line.")

    def _outgrown(self, mention: Mention, history: "History") -> Iterator["Stale"]:
        from lorelint.refs.extract.wording import is_in_sample
        from lorelint.refs.verdict import Stale, when

        left_out = self._left_out(mention)
        match = self._match(mention) if left_out else None
        if match is None:
            return
        # A member under its new name is no newcomer.
        departures = (history.departures.of(each) for each in _absent_paths(mention, match))
        renamed = {each.place for each in departures if each}
        left_out = [path for path in left_out if path not in renamed]
        if mention.doc in match.listed:
            left_out = [path for path in left_out if not self._began_as_a_copy(path, mention.doc, history)]
        step = _first_arrival(left_out, history) if left_out else None
        if not step or not self._was_complete(mention, match, left_out, step):
            return
        if mention.reference.in_fence and is_in_sample(self.surroundings(mention)):
            return
        names = ", ".join(f"`{last_part(path)}`" for path in left_out[:_MAX_SHOWN])
        more = f" and {len(left_out) - _MAX_SHOWN} more" if left_out[_MAX_SHOWN:] else ""
        evidence = f"It was complete until `{match.folder or '.'}/` grew {when(step)}."
        message = f"This list lacks {names}{more}. {evidence}"
        hint = "Add what is new, or point to the folder in place of the list."
        yield Stale(mention, message, hint, step, aspect="members")

    def _began_as_a_copy(self, path: str, doc: str, history: "History") -> bool:
        """Such as the doc's twin for another agent, which lists itself in the doc's place."""
        step = _first_arrival([path], history) if self._kind(path) == self._kind(doc) else None
        if step is None:
            return False
        if step.commit:
            original = read_at(self.project.repo, step.commit.id, doc) or b""
        else:
            original = self.snapshot.read(doc)
        lines = set(original.splitlines())
        shared = lines.intersection((history.timeline.after(step) or b"").splitlines())
        return len(shared) > len(lines) * _KNOWN_SHARE

    def _match(self, mention: Mention) -> _Match | None:
        """The folder that holds most of the members, if it holds enough."""
        members, doc = set(mention.reference.details), mention.doc
        best = _Match("", set())
        for folder in self._possible_folders(mention):
            children = self.places.children(folder)
            # A sub-agent or a command names those of its peers that it works with.
            if doc in children and doc in self.project.layout.called_paths:
                continue
            listed = {each for each in children if not members.isdisjoint(_spellings(each))}
            if len(_named(members, listed)) > len(_named(members, best.listed)):
                best = _Match(folder, listed)
        if mention.reference.in_fence and is_made_for_users(best.folder, self.places.repo_names):
            return None
        return (
            best
            if len(_named(members, best.listed)) >= max(_MIN_MEMBERS, len(members) * _KNOWN_SHARE)
            else None
        )

    def _possible_folders(self, mention: Mention) -> list[str]:
        first, *others = _folders(mention)
        found = list(self.places.folders(first, mention.doc))
        for written in others:
            further = list(self.places.folders(written, mention.doc))
            # A tree whose root is a real folder does not draw some other package's `src/`.
            if found and mention.reference.in_fence:
                further = [each for each in further if each in readings(written, mention.doc)]
            found += further
        return found

    def _left_out(self, mention: Mention) -> list[str]:
        """What the list's folder holds of the members' kind, and the doc nowhere names."""
        match = self._match(mention)
        others = self._peers(mention, match) if match else []
        if not match or not others:
            return []
        words = _words(self.project.reader.text(mention.doc) or "")
        unnamed = [path for path in others if not _is_among(words, path)]
        # One of several lists that share the folder out. Nothing says which should take a newcomer.
        if len(others) - len(unnamed) >= len(match.listed):
            return []
        left_out = [path for path in unnamed if not is_incidental(last_part(path)) and path != mention.doc]
        # A list that the folder has far outgrown is read as a selection.
        return sorted(left_out) if len(left_out) <= 2 * len(match.listed) else []

    def _peers(self, mention: Mention, match: _Match) -> list[str]:
        """The folder's other children of the members' kind."""
        kinds = Counter(map(self._kind, match.listed))
        children = self.places.children(match.folder)
        others = [each for each in children if each not in match.listed and self._kind(each) in kinds]
        if "/" not in kinds:
            # A tree shows a folder's odd files too, and the root's files are all odd.
            least = _MIN_MEMBERS if mention.reference.in_fence else 1
            return [each for each in others if match.folder and kinds[self._kind(each)] >= least]
        # A list of both files and folders is a tour, which need not stop everywhere.
        if len(kinds) > 1:
            return []
        if not mention.reference.in_fence and match.folder not in ("", posixpath.dirname(mention.doc)):
            return others
        # An overview of folders is a list only if they are built alike, as with a `pom.xml` in each.
        shared = set.intersection(*map(self._names_in, match.listed))
        return [each for each in others if shared and shared <= self._names_in(each)]

    def _was_complete(self, mention: Mention, match: _Match, left_out: list[str], step: FileChange) -> bool:
        """Just before the step, none of them was there, and the doc named every member that was."""
        repo = self.project.repo
        parents = step.commit.parents if step.commit else self.snapshot.commits
        if not parents or any(existed(repo, parent, path) for parent in parents for path in left_out):
            return False
        then = [path for path in match.listed if existed(repo, parents[0], path)]
        words = _words((read_at(repo, parents[0], mention.doc) or b"").decode(errors="replace"))
        return len(then) >= _MIN_MEMBERS and all(_is_among(words, path) for path in then)

    def _names_in(self, folder: str) -> set[str]:
        return set(map(last_part, self.places.children(folder)))

    def _kind(self, path: str) -> str:
        return "/" if path in self.snapshot.folders else posixpath.splitext(path)[1]


def _named(members: set[str], paths: set[str]) -> set[str]:
    return members.intersection(name for each in paths for name in _spellings(each))


def _absent_paths(mention: Mention, match: _Match) -> list[str]:
    """Where the members that the folder lacks would be. A member may be written without its ending."""
    members = set(mention.reference.details)
    endings = {"", *(posixpath.splitext(each)[1] for each in match.listed)}
    absent = members - _named(members, match.listed)
    return [posixpath.join(match.folder, name + ending) for name in absent for ending in endings]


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


def _first_arrival(paths: list[str], history: "History") -> FileChange | None:
    """The oldest step that put a file at one of the paths, or in it. They are all in one folder."""
    folder, names = posixpath.join(posixpath.dirname(paths[0]), ""), set(map(last_part, paths))
    for step in reversed(history.timeline.steps):
        new = step.new_path or ""
        if new != step.old_path and new.startswith(folder) and new[len(folder) :].partition("/")[0] in names:
            return step
    return None


RULE = ListRule
