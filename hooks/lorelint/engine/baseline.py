"""The baseline: the problems that a team has accepted, and how a run's diagnostics compare with them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lorelint.catalogue import RULES
from lorelint.diagnostic import Diagnostic, Identity
from lorelint.engine.checks import BASELINE_FILE
from lorelint.engine.run import Run
from lorelint.errors import UsageError
from lorelint.knowledge.project import Project
from lorelint.text import plural

_ENTRIES_NAMED = 5
_VERSION = 1
_HASHED = "sha256:"


class BaselineEntry(NamedTuple):
    path: str
    rule: str
    subject: str
    size: int

    @property
    def key(self) -> Identity:
        if self.rule not in RULES:
            return (self.rule, self.path, self.subject)
        return key_of(Diagnostic(self.rule, self.path, None, "", subject=self.subject))

    @property
    def is_private(self) -> bool:
        """It was found in a file that git does not have, so most clones will not see it."""
        return self.subject.startswith(_HASHED)


def key_of(diagnostic: Diagnostic) -> Identity:
    """Its identity, in a form that is the same for a subject and for that subject's hash."""
    return diagnostic._replace(subject=hashed(diagnostic.subject)).identity


def hashed(subject: str) -> str:
    if subject.startswith(_HASHED):
        return subject
    return _HASHED + hashlib.sha256(subject.encode(errors="backslashreplace")).hexdigest()[:16]


def read_entries(project: Project) -> list[BaselineEntry]:
    text = project.reader.text(BASELINE_FILE)
    if text is None and BASELINE_FILE not in project.reader.unreadable:
        return []
    try:
        if text is None:
            raise ValueError(f"it {project.reader.unreadable[BASELINE_FILE]}")
        return _parse(text)
    except (ValueError, RecursionError) as error:
        advice = "Mend it, or run `lorelint baseline` to write it afresh."
        raise UsageError(f"{BASELINE_FILE} cannot be read: {error}. {advice}") from None


def _parse(text: str) -> list[BaselineEntry]:
    if "\n<<<<<<<" in text:
        raise ValueError("it has conflict markers")
    match json.loads(text):
        case {"version": version, "problems": list(problems)} if version == _VERSION:
            return [_entry(number, fields) for number, fields in enumerate(problems, 1)]
    raise ValueError(f'it must hold `"version": {_VERSION}` and a list of `"problems"`')


def _entry(number: int, fields: object) -> BaselineEntry:
    match fields:
        case {"path": str(path), "rule": str(rule), "subject": str(subject), "size": int(size)}:
            return BaselineEntry(path, rule, subject, size)
    raise ValueError(f"problem {number} needs `path`, `rule` and `subject` as text, and `size` as a number")


def can_record(rule: str) -> bool:
    """A rewritten doc and a file that was not checked at all are never old debt.

    Nor is an outdated index: one command mends it, and its entry would hide the next doc that is left out.
    """
    return not (rule.startswith("immutable/") or rule.endswith("/unreadable") or rule == "index/outdated")


def entries_for(project: Project, diagnostics: list[Diagnostic]) -> dict[Identity, BaselineEntry]:
    entries: dict[Identity, BaselineEntry] = {}
    for diagnostic in diagnostics:
        if can_record(diagnostic.rule):
            key = key_of(diagnostic)
            entry = entries.get(key) or BaselineEntry(
                diagnostic.path, diagnostic.rule, _subject(project, diagnostic), 0
            )
            entries[key] = entry._replace(size=entry.size + diagnostic.size)
    return entries


class Comparison:
    def __init__(self, run: Run, diagnostics: list[Diagnostic], checks: Sequence[str] = ()) -> None:
        self._run = run
        self._checks = checks
        self.found = entries_for(run.project, diagnostics)
        entries = [entry for entry in read_entries(run.project) if can_record(entry.rule)]
        self.recorded = {entry.key: entry for entry in entries}
        self.accepted = {entry.key: entry for entry in self._after_renames(entries)}

    def covers(self, diagnostic: Diagnostic) -> bool:
        key = key_of(diagnostic)
        return key in self.accepted and self.found[key].size <= self.accepted[key].size

    def unjudged(self) -> list[BaselineEntry]:
        """Entries that this run did not find, but that a fuller run or another clone may."""
        return [
            entry
            for key, entry in self.accepted.items()
            if key not in self.found and not self._can_judge(entry)
        ]

    def pruned(self) -> list[BaselineEntry]:
        """The baseline without what has been mended. It accepts nothing that it did not accept before."""
        kept = (
            found._replace(size=min(found.size, self.accepted[key].size))
            for key, found in self.found.items()
            if key in self.accepted
        )
        return sorted([*kept, *self.unjudged()])

    def slack(self) -> Iterator[str]:
        """What pruning would change."""
        for key, entry in self.accepted.items():
            name = f"{entry.rule} in {entry.path}"
            name += f" ({entry.subject[:60]})" if entry.subject and not entry.is_private else ""
            if key not in self.found:
                if self._can_judge(entry):
                    yield f"{name} is no longer needed"
            elif self.found[key].size < entry.size:
                yield f"{name} has shrunk from {entry.size:,} to {self.found[key].size:,}"
            elif key not in self.recorded:
                yield f"{name} is listed under the file's old name"

    def _can_judge(self, entry: BaselineEntry) -> bool:
        project = self._run.project
        has_run = entry.rule in RULES and (not self._checks or entry.rule.partition("/")[0] in self._checks)
        saw_all = not (self._run.is_incomplete or project.repo.lacks_history)
        is_out_of_sight = entry.is_private and not project.snapshot.is_file(entry.path)
        was_read = self._run.selects(entry.path) and entry.path not in project.reader.unreadable
        return has_run and saw_all and was_read and not is_out_of_sight

    def _after_renames(self, entries: list[BaselineEntry]) -> list[BaselineEntry]:
        snapshot = self._run.project.snapshot
        departed = {entry.path for entry in entries if entry.path not in snapshot.entries}
        if not departed or self.found.keys() <= self.recorded.keys():
            return entries
        from lorelint.git.history import renames_since_change_of

        renames = renames_since_change_of(snapshot.repo, BASELINE_FILE)
        return [entry._replace(path=renames.get(entry.path, entry.path)) for entry in entries]


def without_accepted(run: Run, diagnostics: list[Diagnostic], checks: Sequence[str]) -> list[Diagnostic]:
    comparison = Comparison(run, diagnostics, checks)
    shown = []
    for diagnostic in diagnostics:
        # The user must hear why a file is being rewritten.
        is_mended = run.fix and diagnostic.edits
        if is_mended or not comparison.covers(diagnostic):
            shown.append(diagnostic if is_mended else _with_growth(diagnostic, comparison))
    if hidden := len(diagnostics) - len(shown):
        known = plural(hidden, "known problem is", "known problems are")
        run.note(f"{known} in {BASELINE_FILE}. `--no-baseline` shows all.")
    _note_slack(run, list(comparison.slack()))
    return shown


def _with_growth(diagnostic: Diagnostic, comparison: Comparison) -> Diagnostic:
    key = key_of(diagnostic)
    if key not in comparison.accepted:
        return diagnostic
    before, now = comparison.accepted[key].size, comparison.found[key].size
    growth = f"It has grown from {before:,} in the baseline to {now:,}."
    return diagnostic._replace(hint=f"{growth}\n{diagnostic.hint}".rstrip())


def _note_slack(run: Run, slack: list[str]) -> None:
    for each in slack[:_ENTRIES_NAMED]:
        run.note(f"The baseline entry for {each}.")
    if slack:
        more = f", and {len(slack) - _ENTRIES_NAMED:,} more like them" if len(slack) > _ENTRIES_NAMED else ""
        run.note(f"`lorelint baseline --prune` updates {'that' if len(slack) == 1 else 'those'}{more}.")


def _subject(project: Project, diagnostic: Diagnostic) -> str:
    """The baseline is committed, so it must not quote a file that is kept out of git."""
    paths = {diagnostic.path, *(place.path for place in diagnostic.related)}
    snapshot = project.snapshot
    is_private = any(path in snapshot.entries and not snapshot.is_tracked(path) for path in paths)
    return hashed(diagnostic.subject) if is_private else diagnostic.subject
