"""Applies the proved repairs that diagnostics carry, and changes no other byte."""

import codecs
from itertools import groupby

from lorelint import files
from lorelint.diagnostic import Diagnostic, Edit
from lorelint.engine.run import Run
from lorelint.errors import UnreadableError
from lorelint.knowledge.project import AbsentFileError, Project


def apply_fixes(run: Run, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """`diagnostics` are sorted by path. Those that were mended say so in their hint."""
    result = []
    with run.project.locked():
        for path, group in groupby(diagnostics, key=lambda diagnostic: diagnostic.path):
            in_file = list(group)
            edits = {edit for diagnostic in in_file for edit in diagnostic.edits}
            if edits and _rewrite(run, path, edits):
                hint = "Fixed. Review the change, and stage the file."
                in_file = [each._replace(hint=hint, edits=()) if each.edits else each for each in in_file]
            result += in_file
    return result


def _is_as_checked(project: Project, path: str) -> bool:
    """Line endings aside, which git may convert on checkout."""
    try:
        return project.read_from_disk(path) == project.reader.text(path)
    except UnreadableError:
        return False


def _rewrite(run: Run, path: str, edits: set[Edit]) -> bool:
    project = run.project
    try:
        if not _is_as_checked(project, path):
            run.note(f"{path} was not fixed: the file on disk differs from the one that was checked.")
            return False
    except AbsentFileError as error:
        run.note(f"{path} was not fixed: {error.reason}")
        return False
    on_disk = project.writable_path(path)
    data = files.read_bytes(on_disk)
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data.removeprefix(mark).splitlines(keepends=True)
    for edit in sorted(edits, reverse=True):
        line = lines[edit.line - 1].decode()
        lines[edit.line - 1] = (line[: edit.start] + edit.replacement + line[edit.end :]).encode()
    files.write_bytes(on_disk, mark + b"".join(lines))
    run.rewritten.append(path)
    return True
