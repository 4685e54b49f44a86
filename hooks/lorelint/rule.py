from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "off"]


class Rule(NamedTuple):
    severity: Severity
    summary: str
    # The problem belongs to several files, so the one it is shown on is no part of its identity.
    spans_files: bool = False
    # The problem is the whole file's even where it names a line, so an ignore comment may stand anywhere.
    is_about_file: bool = False
