"""refs/count: a doc says how many files a folder has. That was right once, and is not now."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from lorelint.git.contents import existed, read_at
from lorelint.git.log import FileChange
from lorelint.globs import is_inside
from lorelint.knowledge.agents import is_skill
from lorelint.refs.diff import ANY, Diff, added, gone, last_part
from lorelint.refs.look_alikes import is_incidental
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule

# Adding any file loads this module, and seldom gets as far as a verdict.
if TYPE_CHECKING:
    from lorelint.refs.extract.parts import DocParts
    from lorelint.refs.history.history import History
    from lorelint.refs.verdict import Stale

# After a folder: `/   # 15 review agents`, `/  # Reviews (15 files)`. Not `15+ agents` or `~15 agents`.
_COUNT = regex(
    r"/[`*]*+[ \t#(:—–|←-]++(?:[^\n()/`]{1,80}+\()?"
    r"(?P<claim>(?P<number>\d{1,3}) (?:[\w-]+ ){0,3}?(?P<noun>[\w-]+s))\b"
)
# What any folder may be said to hold. Otherwise the noun must be the name of the folder, or of one above.
_ANY_FOLDERS = ("files", "modules", "packages", "crates")
_MIN_COUNT = 3
_MAX_COMMITS = 50


class CountRule(ReferenceRule):
    """A reference's details are the folders that it may be of."""

    def extract(self, parts: "DocParts") -> Iterator[Reference]:
        counts = {each.start() + 1: each for each in _COUNT.finditer(parts.text)}
        for end, folders, is_tree in _folders_in(parts) if counts else ():
            count = counts.get(end)
            if not count or int(count["number"]) < _MIN_COUNT:
                continue
            if count["noun"].lower() in (*_ANY_FOLDERS, *folders[0].lower().split("/")):
                start = count.start("claim")
                yield Reference("count", count["claim"], "", start, in_fence=is_tree, details=tuple(folders))

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(ANY), added(ANY)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        moved = diff.added_paths | diff.gone_paths
        folders = {each: self._folder(each) for each in mentions}
        return [
            each
            for each, folder in folders.items()
            if folder and any(is_inside(path, folder) for path in moved)
        ]

    def judge(self, mentions: list[Mention], history: "History") -> Iterator["Stale"]:
        from lorelint.refs.extract.wording import is_example, is_in_sample, tells_of_the_past
        from lorelint.refs.verdict import Stale, when

        for mention in mentions:
            folder, stated = self._folder(mention), int(mention.reference.text.split()[0])
            files = {path for path in self.snapshot.entries if is_inside(path, folder)} if folder else set()
            today = _counts(folder, files)
            if not files or stated in today:
                continue
            around = self.surroundings(mention)
            if is_example(around) or is_in_sample(around) or tells_of_the_past(around):
                continue
            for step, then in self._earlier_counts(mention, folder, files, history):
                if stated in then:
                    message = (
                        f"`{folder}/` has {today[then.index(stated)]}, not {mention.reference.text}."
                        f" The number was right until files were added or removed {when(step)}."
                    )
                    yield Stale(
                        mention, message, "Correct the number, or leave it out.", step, aspect="count"
                    )
                    break

    def _folder(self, mention: Mention) -> str:
        folders = (self.places.folders(each, mention.doc) for each in mention.reference.details)
        return next(chain.from_iterable(folders), "")

    def _earlier_counts(
        self, mention: Mention, folder: str, files: set[str], history: "History"
    ) -> Iterator[tuple[FileChange, list[int]]]:
        """Each change to the folder, newest first, with the counts before it, while the doc had the claim."""
        repo = self.project.repo
        moves = (step for step in history.timeline.steps if step.old_path != step.new_path)
        steps = [step for step in moves if any(is_inside(path, folder) for path in _paths(step))]
        ever = files.union(path for step in steps for path in _paths(step) if is_inside(path, folder))
        for commit, step in islice({step.commit: step for step in steps}.items(), _MAX_COMMITS):
            for parent in (commit.parents if commit else self.snapshot.commits)[:1]:
                if mention.reference.text.encode() in (read_at(repo, parent, mention.doc) or b""):
                    yield step, _counts(folder, {path for path in ever if existed(repo, parent, path)})


def _folders_in(parts: "DocParts") -> Iterator[tuple[int, list[str], bool]]:
    """Where each name ends, the paths that it may stand for, and whether it is in a tree."""
    for path in parts.paths:
        if not path.folder:
            yield path.end, [path.target.rstrip("/")], False
    for tree in chain(*parts.trees.values()):
        for entry in tree.entries:
            yield entry.start + len(entry.name), tree.spellings(entry.path), True


def _paths(step: FileChange) -> list[str]:
    return [path for path in (step.old_path, step.new_path) if path]


def _counts(folder: str, files: set[str]) -> list[int]:
    """A writer may count its skills, its folders, its children or all files, with a README or without."""
    below = [path[len(folder) + 1 :].partition("/") for path in files]
    folders = {name for name, slash, _ in below if slash}
    names = list(map(last_part, files))
    groups = (list(filter(is_skill, names)), list(folders), list({name for name, _, _ in below}), names)
    return [sum(1 for name in group if not is_incidental(name)) for group in groups] + list(map(len, groups))


RULE = CountRule
