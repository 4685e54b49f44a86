"""Nothing is said twice, and nothing is said both ways."""

from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Run
from lorelint.knowledge.project import Project

_MOST_SHOWN_APART = 3


def check(run: Run) -> Iterable[Diagnostic]:
    if run.scope != "all" and run.project.loaded_paths.isdisjoint(run.touched):
        return ()
    from lorelint.duplicates import change, pairs

    if run.scope == "all":
        found = list(pairs.find(run.project, list(run.project.living_docs)))
    else:
        found = change.introduced(run)
    return _with_copies_folded(run.project, found) if found else ()


def _with_copies_folded(project: Project, found: list[Diagnostic]) -> Iterator[Diagnostic]:
    """A rule that was copied from another is one problem, however many lines it has."""
    from lorelint.engine.ignore_comments import is_ignored

    by_files: dict[tuple[str, str], list[Diagnostic]] = {}
    for each in found:
        source = each.related[0].path
        is_rule = project.living_docs[each.path].kind != "learnings"
        if (
            each.rule == "duplicates/repeat"
            and is_rule
            and source != each.path
            and not is_ignored(project, each)
        ):
            by_files.setdefault((each.path, source), []).append(each)
        else:
            yield each
    for (_, source), repeats in by_files.items():
        if len(repeats) <= _MOST_SHOWN_APART:
            yield from (each._replace(subject=source) for each in repeats)
        else:
            lines = ", ".join(str(each.line) for each in repeats[1:11]) + (", …" if repeats[11:] else "")
            hint = (
                f"So do {len(repeats) - 1} more passages (lines {lines}). Keep them in one of the two files."
            )
            yield repeats[0]._replace(hint=hint, subject=source, size=len(repeats))
