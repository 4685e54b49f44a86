"""The model's replacements as a diff for `git apply`. Nothing here edits a doc."""

import codecs
import difflib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lorelint import files
from lorelint.errors import UsageError
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.project import Project
from lorelint.verify.findings import FalseStatement
from lorelint.verify.review import Review

_OPENING = b"diff --git "


def refuse_to_overwrite(path: str, disk: Project) -> None:
    """Asked before any token is spent. `--patch CLAUDE.md` is an easy slip."""
    # A sparse checkout may have left the file off the disk.
    relative = relative_to(disk.root, os.path.realpath(path))
    if relative and disk.snapshot.is_tracked(relative):
        raise UsageError(f"will not write the patch to {path}: git tracks that file")
    if os.path.isdir(path or "."):
        raise UsageError(f"will not write the patch to {path}: it is a folder")
    if os.path.exists(path):
        is_patch = os.path.isfile(path) and _opening_of(path) in (b"", _OPENING)
        if not is_patch:
            raise UsageError(f"will not write the patch to {path}: it exists and is not a patch")


def write_patch(path: str, findings: Sequence[FalseStatement], review: Review) -> int:
    """Gives the number of replacements. With none, the file is left empty, so that no old patch stays."""
    chosen: list[FalseStatement] = []
    for found in findings:
        overlaps = chosen and chosen[-1].path == found.path and found.start < chosen[-1].stop
        if found.replacement and not overlaps:
            chosen.append(found)
    diffs = (
        _diff(doc, review.bytes_of(doc), list(group))
        for doc, group in groupby(chosen, lambda each: each.path)
    )
    files.write_bytes(path, b"".join(line for diff in diffs for line in diff))
    return len(chosen)


def _opening_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(len(_OPENING))


def _diff(path: str, before: bytes, findings: list[FalseStatement]) -> Iterator[bytes]:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    yield _OPENING + old + b" " + new + b"\n"
    sides = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (before, _replaced(before, findings)))
    for line in difflib.diff_bytes(difflib.unified_diff, next(sides), next(sides), old, new):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _replaced(data: bytes, findings: list[FalseStatement]) -> bytes:
    """Every other byte stays as it is, whatever the file's line endings."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text = data.decode("utf-8-sig")
    starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
    for found in reversed(findings):
        line_starts = found.document.line_starts
        start = starts[found.line - 1] + found.start - line_starts[found.line - 1]
        stop = starts[found.last_line - 1] + found.stop - line_starts[found.last_line - 1]
        text = text[:start] + files.encode_like(found.replacement, data).decode() + text[stop:]
    return mark + text.encode()


def _quoted(path: str) -> bytes:
    """As git writes a name that holds anything unusual."""
    name = path.encode(errors="surrogateescape")
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name and b" " not in name else b'"' + escaped + b'"'
