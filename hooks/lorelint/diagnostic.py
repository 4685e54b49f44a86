"""One problem that a check reports."""

from typing import NamedTuple

from lorelint.catalogue import RULES
from lorelint.rule import Severity

Identity = tuple[str, str, str]


class Place(NamedTuple):
    path: str
    line: int | None = None


class Edit(NamedTuple):
    """A proved repair: replace characters `start` to `end` of a line. Columns count from 0."""

    line: int
    start: int
    end: int
    replacement: str


class Diagnostic(NamedTuple):
    rule: str
    path: str
    line: int | None
    message: str
    hint: str = ""
    related: tuple[Place, ...] = ()
    # Tells this problem from others of its rule in its file. It must survive moved lines.
    subject: str = ""
    # A problem that a parent already had is reported again only if this rose.
    size: int = 1
    # None takes the rule's default. Configuration outranks both.
    severity: Severity | None = None
    edits: tuple[Edit, ...] = ()
    # Where on its line the problem starts and ends, counted as in an edit.
    columns: tuple[int, int] | None = None
    # Problems that share a cause, such as one commit, are shown as one item. All but the first are
    # then told by `brief`, which is the message without the evidence that they share.
    cause: str = ""
    brief: str = ""

    @property
    def spans_files(self) -> bool:
        return RULES[self.rule].spans_files

    @property
    def identity(self) -> Identity:
        return (self.rule, "" if self.spans_files else self.path, self.subject)
