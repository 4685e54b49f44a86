"""Nothing is said twice, and nothing is said both ways, and copies for two agents stay the same."""

from collections.abc import Iterable, Iterator

from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.run import Run
from lorelint.knowledge.project import Project

_MOST_SHOWN_APART = 3


def check(run: Run) -> Iterable[Diagnostic]:
    project = run.project
    if run.scope == "all":
        from lorelint.engine.remembered import remembered

        found = remembered(project, "duplicates", lambda: _with_copies_folded(project, _everything(project)))
    elif project.loaded_paths.isdisjoint(run.touched):
        return ()
    else:
        from lorelint.duplicates import change

        found = list(_with_copies_folded(project, change.introduced(run)))
    drifted = _drifted(run)
    # A copy that drifted in a number or a negation is a conflict too. The two are shown as one item.
    causes = {_ends(each, copy): each.cause for each in drifted for copy in each.related}
    return [*drifted, *(each._replace(cause=causes.get(_ends(each, each.related[0]), "")) for each in found)]


def _everything(project: Project) -> list[Diagnostic]:
    """A skill is compared only with itself, so what is found in one is kept for as long as its text is."""
    from lorelint.duplicates import pairs
    from lorelint.engine.remembered import from_json
    from lorelint.git.cache import fingerprint

    docs, table = project.living_docs, project.cache.table("duplicates")
    alone = {path: [path] for path, doc in docs.items() if pairs.stands_apart(doc)}
    groups = [*alone.values(), [path for path in docs if path not in alone]]
    settings = fingerprint(project.config)
    keys = [fingerprint(settings, group, list(map(project.reader.content_id, group))) for group in groups]
    keys[-1] += project.loading_id + fingerprint([docs[path] for path in groups[-1]])
    unknown = {key: group for key, group in zip(keys, groups, strict=True) if key not in table}
    by_path: dict[str, list[Diagnostic]] = {}
    for each in pairs.find(project, sorted(path for group in unknown.values() for path in group)):
        by_path.setdefault(each.path, []).append(each)
    for key, group in unknown.items():
        table.put(key, [each for path in group for each in by_path.get(path, ())])
    return [from_json(row) for key in keys for row in table.get(key)]


def _drifted(run: Run) -> list[Diagnostic]:
    if run.scope != "all":
        learnings = {found.path for found in run.project.layout.found if found.kind == "learnings"}
        if learnings.issuperset(run.touched & run.project.loaded_paths):
            return []
    from lorelint.duplicates import mirrors

    return mirrors.find(run)


def _ends(found: Diagnostic, other: Place) -> frozenset[Place]:
    return frozenset((Place(found.path, found.line), other))


def _with_copies_folded(project: Project, found: list[Diagnostic]) -> Iterator[Diagnostic]:
    """A rule that was copied from another is one problem, however many lines it has."""
    if not found:
        return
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
