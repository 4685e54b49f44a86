"""Cards keep the standards that they were admitted by, and findings files stay well formed."""

import re
from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.harvest.places import card_files, is_findings_file
from lorelint.knowledge.project import Project

# Every card has one of these labels, so a file without them needs no parsing.
_CARD_LABEL = r"(?i)\*\*(?:maturity|used.in|validated.by|extracted.from|зрелость|использ|провер|извлеч)"


def check(run: Run) -> Iterator[Diagnostic]:
    project, snapshot = run.project, run.project.snapshot
    settings = project.config.harvest
    paths = snapshot.entries if run.scope == "all" else run.touched
    for path in sorted(path for path in paths if is_findings_file(path, settings) and run.selects(path)):
        yield from _malformed(project, path)
    holding_cards = {
        path: category
        for path, category in card_files(snapshot, settings, paths).items()
        if _is_checked(project, path) and re.search(_CARD_LABEL, project.reader.text(path) or "")
    }
    if any(map(run.selects, holding_cards)):
        from lorelint.harvest.card_check import card_problems

        yield from card_problems(run, holding_cards)


def _is_checked(project: Project, path: str) -> bool:
    return project.snapshot.is_file(path) and not project.config.excludes(path)


def _malformed(project: Project, path: str) -> Iterator[Diagnostic]:
    from lorelint.harvest.findings_format import MalformedError, parse_session

    text = project.reader.text(path) if _is_checked(project, path) else None
    try:
        if text is not None:
            parse_session(path, text)
    except MalformedError as error:
        hint = "No step of `lorelint harvest` can read the file until this is mended."
        for message, line in error.faults:
            yield Diagnostic("harvest/findings", path, line, message, hint, subject=message)
