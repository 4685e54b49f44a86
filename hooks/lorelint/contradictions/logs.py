"""The logs on disk: what they hold today, and which one may take a new contradiction."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from lorelint.contradictions import log_format
from lorelint.contradictions.contradiction import Contradiction, Disagreement, DocQuote, as_one, grouped
from lorelint.contradictions.sources import is_superseded
from lorelint.errors import LorelintError, UnreadableError, UsageError
from lorelint.files import relative_path
from lorelint.git.worktree import WorkTree
from lorelint.globs import is_inside
from lorelint.ids import is_id
from lorelint.knowledge.collection import LOG_FILE, Collection
from lorelint.knowledge.folders import find_repo
from lorelint.knowledge.privacy import is_private
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.markdown.quotes import find_quote
from lorelint.text import plural


def usual_logs(project: Project) -> list[str]:
    paths = [collection.log_path for collection in project.layout.collections]
    return [*paths, project.config.contradictions.living_log]


class Logs:
    def __init__(self, project: Project, collections: Sequence[Collection], only_log: str | None) -> None:
        """`only_log`, a path from the current folder, takes every new entry."""
        self._project = project
        self._only_log = os.path.abspath(only_log) if only_log else None
        self._as_typed = {self._only_log: only_log} if self._only_log and only_log else {}
        named = [collection.log_path for collection in collections]
        self._paths = list(dict.fromkeys([*named, *usual_logs(project), *filter(None, [self._only_log])]))
        self.notes: list[str] = []
        # Logs that could not be read or written, and why.
        self.broken: dict[str, str] = {}
        self._read()

    @property
    def dismissed_ids(self) -> set[str]:
        return {name for each in self._contents.values() for name in each.dismissed}

    def is_dismissed(self, found: Disagreement) -> bool:
        return not _ids(found).isdisjoint(self.dismissed_ids)

    def append(self, found: Sequence[Disagreement], today: date) -> dict[str, int]:
        """Those that no log holds yet. Gives how many went to each log."""
        if not self._new_by_log(found):
            return {}
        with self._project.locked():
            self._read()
            counts = {log: self._append(log, new, today) for log, new in self._new_by_log(found).items()}
        return {self._as_typed.get(log, log): count for log, count in counts.items() if count}

    def dismiss(self, name: str, reason: str, today: date) -> tuple[str, bool]:
        """The log that holds the dismissal, and whether it is new there."""
        with self._project.locked():
            self._read()
            if done := [log for log, each in self._contents.items() if name in each.dismissed]:
                return done[0], False
            holders = [log for log, each in self._contents.items() if name in each.ids]
            if not holders and not is_id(name):
                raise UsageError(
                    f"`{name}` is not an id that lorelint gave. Copy it from the log or the output."
                )
            log = holders[0] if holders else self._only_log or self._project.config.contradictions.living_log
            lines = (log_format.dismissal_text(each, reason) for each in self._with_other_ids(name))
            self._write(log, log_format.heading(str(today), "dismissed") + "".join(lines))
        return log, True

    def _with_other_ids(self, name: str) -> list[str]:
        """An entry's first id stands for all of it."""
        logged = (entry.contradiction for each in self._contents.values() for entry in each.entries)
        names = next((each.ids for each in logged if each.id == name), (name,))
        return [each for each in names if each not in self.dismissed_ids]

    def _read(self) -> None:
        self._contents: dict[str, log_format.LogContents] = {}
        for log in self._paths:
            try:
                text = self._project.read_from_disk(log) or ""
            except UnreadableError as error:
                self.broken[log] = f"{log} {error}, so it was neither read nor written."
            except UsageError:
                # It leads out of the repo. That is said if there is something to write.
                continue
            else:
                self._contents[log] = log_format.parse_log(text, posixpath.dirname(log))

    def _new_by_log(self, found: Sequence[Disagreement]) -> dict[str, list[Disagreement]]:
        logged = {name for each in self._contents.values() for name in each.ids}
        by_log = defaultdict(list)
        for each in found:
            if logged.isdisjoint(_ids(each)):
                homes = [source.collection.log_path for source in each.sources if source.collection]
                usual = homes[0] if homes else self._project.config.contradictions.living_log
                by_log[self._only_log or usual].append(each)
        return by_log

    def _append(self, log: str, found: list[Disagreement], today: date) -> int:
        try:
            privacy = _LogPrivacy(self._project, log)
            public = [
                each for each in found if all(privacy.may_quote(source.path) for source in each.sources)
            ]
            if public:
                self._write(log, _sections(public, posixpath.dirname(log), today))
        except LorelintError as error:
            self.broken.setdefault(log, f"Nothing was added to {log}: {error}")
            return 0
        if withheld := len(found) - len(public):
            self.notes.append(
                f"{plural(withheld, 'contradiction')} kept out of {log}, for quoting a private file."
            )
        return len(grouped(public))

    def _write(self, log: str, text: str) -> None:
        project = self._project
        target = project.snapshot.resolve(log) or log
        # The repo chooses these paths, and must not steer a model's words into code or instructions.
        is_foreign = target in project.loaded_paths and posixpath.basename(target) != LOG_FILE
        if log != self._only_log and (is_foreign or not is_markdown(target)):
            raise UsageError(f"will not write {log}: {target} is not a log")
        try:
            is_new = not project.read_from_disk(log)
        except UnreadableError as error:
            raise UsageError(f"will not write {log}: it {error}") from None
        project.append(log, log_format.TITLE + text if is_new else text)


def _ids(found: Disagreement) -> set[str]:
    """Its own, and the one that it has if research-curate logged it."""
    slugs = [source.slug for source in found.sources]
    return {found.id, log_format.id_without_quotes(slugs, found.explanation)}


def _sections(found: list[Disagreement], folder: str, today: date) -> str:
    by_topic: dict[str, str] = defaultdict(str)
    for group in grouped(found):
        report, slugs = as_one(group), [source.slug for source in group[0].sources]
        by_topic[report.topic] += log_format.entry_text(report, slugs, folder)
    return "".join(log_format.heading(str(today), topic) + text for topic, text in by_topic.items())


class Logged(NamedTuple):
    # With the paths and lines that its quotes have today.
    contradiction: Contradiction
    date: str
    log: str
    # At most one of its quotes still stands in a doc that is not superseded.
    is_resolved: bool


def logged_contradictions(project: Project) -> list[Logged]:
    """In the order of the logs, without the dismissed ones."""
    logs = {
        log: log_format.parse_log(_text(project, log), posixpath.dirname(log)) for log in usual_logs(project)
    }
    passed_over = {name for contents in logs.values() for name in contents.dismissed}
    found = []
    for log, contents in logs.items():
        for entry in contents.entries:
            if not passed_over.issuperset(entry.contradiction.ids):
                passed_over.update(entry.contradiction.ids)
                found.append(_today(project, log, entry))
    return found


def _text(project: Project, log: str) -> str:
    if isinstance(project.snapshot, WorkTree):
        project.snapshot.include(log)
    return project.reader.text(log) or ""


def _today(project: Project, log: str, entry: log_format.LogEntry) -> Logged:
    then = entry.contradiction
    today = [_follow(project, quote) for quote in then.quotes]
    a, b, *others = (now or before for now, before in zip(today, then.quotes, strict=True))
    is_resolved = len(today) - today.count(None) < 2
    return Logged(then._replace(a=a, b=b, other_quotes=tuple(others)), entry.date, log, is_resolved)


def _follow(project: Project, claim: DocQuote) -> DocQuote | None:
    """A source doc that was moved is known by its file name."""
    paths = [claim.path]
    if not project.snapshot.is_file(claim.path):
        paths = sorted(
            doc for doc in project.layout.source_docs if doc.endswith("/" + posixpath.basename(claim.path))
        )
    for document in project.documents(paths):
        if is_superseded(document):
            continue
        if claim.line is None:
            return claim._replace(path=document.path)
        if lines := [(abs(each.line - claim.line), each.line) for each in find_quote(document, claim.quote)]:
            return DocQuote(document.path, min(lines)[1], claim.quote)
    return None


class _LogPrivacy:
    """Keeps the words of ignored and untracked files out of a log that git holds, or is about to.

    It asks the repo that really holds the log, which is another one where `thoughts/` is a symlink.
    """

    def __init__(self, project: Project, log: str) -> None:
        self._project = project
        self._log = os.path.realpath(project.writable_path(log))

    def may_quote(self, doc: str) -> bool:
        if not is_private(self._project.snapshot, doc) or self._tree is None or self._is_ignored:
            return True
        path = _path_in(self._tree, os.path.join(self._project.root, doc))
        if self._tree.is_tracked(path):
            return True
        # In a folder that is all new to git, the docs and their log will be added together or not at all.
        folder = self._new_folder
        return folder is not None and is_inside(path, folder) and path in self._tree.entries

    @cached_property
    def _tree(self) -> WorkTree | None:
        folder = os.path.dirname(self._log)
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        repo = find_repo(folder)
        return WorkTree(repo) if repo else None

    @cached_property
    def _is_ignored(self) -> bool:
        assert self._tree
        log = _path_in(self._tree, self._log)
        return not self._tree.is_tracked(log) and bool(self._tree.repo.ignored([log]))

    @cached_property
    def _new_folder(self) -> str | None:
        assert self._tree
        tree = self._tree
        folder = _path_in(tree, self._log).rpartition("/")[0]
        return (
            None
            if any(is_inside(path, folder) and tree.is_tracked(path) for path in tree.entries)
            else folder
        )


def _path_in(tree: WorkTree, path: str) -> str:
    return relative_path(os.path.realpath(path), os.path.realpath(tree.root))
