from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "off"]


class Rule(NamedTuple):
    severity: Severity
    summary: str
    # The problem belongs to several files, so the one it is shown on is no part of its identity.
    spans_files: bool = False
