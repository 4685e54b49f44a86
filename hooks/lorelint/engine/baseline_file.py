"""What .lorelint-baseline.json holds, and how it is read."""

import hashlib
import json
from typing import NamedTuple

from lorelint.catalogue import RULES
from lorelint.diagnostic import Diagnostic, Identity
from lorelint.engine.checks import BASELINE_FILE
from lorelint.errors import UsageError
from lorelint.knowledge.project import Project

_VERSION = 1
_HASHED = "sha256:"


class Entry(NamedTuple):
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


def read_entries(project: Project) -> list[Entry]:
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


def _parse(text: str) -> list[Entry]:
    if "\n<<<<<<<" in text:
        raise ValueError("it has conflict markers")
    match json.loads(text):
        case {"version": version, "problems": list(problems)} if version == _VERSION:
            return [_entry(number, fields) for number, fields in enumerate(problems, 1)]
    raise ValueError(f'it must hold `"version": {_VERSION}` and a list of `"problems"`')


def _entry(number: int, fields: object) -> Entry:
    match fields:
        case {"path": str(path), "rule": str(rule), "subject": str(subject), "size": int(size)}:
            return Entry(path, rule, subject, size)
    raise ValueError(f"problem {number} needs `path`, `rule` and `subject` as text, and `size` as a number")
