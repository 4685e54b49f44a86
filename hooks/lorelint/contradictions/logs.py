"""The logs on disk: which one a contradiction belongs in, and what they already hold."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from lorelint.contradictions import log_format
from lorelint.contradictions.contradiction import is_id
from lorelint.contradictions.evidence import Evidence
from lorelint.contradictions.privacy import LogPrivacy
from lorelint.errors import LorelintError, UnreadableError, UsageError
from lorelint.knowledge.collection import LOG_FILE, Collection
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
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

    def is_dismissed(self, found: Evidence) -> bool:
        return any(not _ids(found).isdisjoint(each.dismissed) for each in self._contents.values())

    def append(self, found: Sequence[Evidence], today: date) -> dict[str, int]:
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
                    f"`{name}` is not the id of a contradiction. Copy it from the log or the output."
                )
            log = holders[0] if holders else self._only_log or self._project.config.contradictions.living_log
            self._write(
                log, log_format.heading(str(today), "dismissed") + log_format.dismissal_text(name, reason)
            )
        return log, True

    def _read(self) -> None:
        self._contents: dict[str, log_format.Contents] = {}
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

    def _new_by_log(self, found: Sequence[Evidence]) -> dict[str, list[Evidence]]:
        logged = {name for each in self._contents.values() for name in each.ids}
        by_log = defaultdict(list)
        for each in found:
            if logged.isdisjoint(_ids(each)):
                homes = [source.collection.log_path for source in each.sources if source.collection]
                by_log[self._only_log or [*homes, self._project.config.contradictions.living_log][0]].append(
                    each
                )
        return by_log

    def _append(self, log: str, found: list[Evidence], today: date) -> int:
        try:
            privacy = LogPrivacy(self._project, log)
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
        return len(public)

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


def _ids(found: Evidence) -> set[str]:
    """Its own, and the one that it has if research-curate logged it."""
    slugs = [source.slug for source in found.sources]
    return {found.contradiction.id, log_format.id_without_quotes(slugs, found.explanation)}


def _sections(found: list[Evidence], folder: str, today: date) -> str:
    by_topic: dict[str, str] = defaultdict(str)
    for each in found:
        slugs = [source.slug for source in each.sources]
        by_topic[each.contradiction.topic] += log_format.entry_text(each.contradiction, slugs, folder)
    return "".join(log_format.heading(str(today), topic) + text for topic, text in by_topic.items())
