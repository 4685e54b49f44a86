"""refs/sealed: source docs cannot be mended, so a change that breaks them hears of it once."""

import re
from collections.abc import Callable, Iterator

from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.run import Run
from lorelint.refs.diff import Diff
from lorelint.refs.places import Places
from lorelint.text import plural

# Past this many, splitting a doc into words is faster than searching it for each.
_FEW_NAMES = 30


def broken_source_docs(run: Run, diff: Diff) -> Iterator[Diagnostic]:
    project, parents = run.project, [parent.project for parent in run.parents]
    if not project.layout.source_docs:
        return
    names = {path.rpartition("/")[2] for path in diff.gone_paths}
    now, before = Places(project.snapshot), [Places(parent.snapshot) for parent in parents]
    has_name = name_finder(names)
    lost: dict[str, list[Place]] = {}
    for doc in sorted(project.layout.source_docs):
        if not all(doc in parent.snapshot.entries for parent in parents):
            continue
        for line, written in _cited(project.reader.text(doc) or "", names, has_name):
            meant = [] if _resolve(now, written, doc) else [_resolve(each, written, doc) for each in before]
            if meant and all(meant):
                lost.setdefault(meant[0], []).append(Place(doc, line))
    if paths := sorted(lost.keys() - project.repo.ignored(lost)):
        docs = plural(len({place.path for path in paths for place in lost[path]}), "source doc")
        more = f" and {plural(len(paths) - 1, 'other path')}" if paths[1:] else ""
        message = f"This change takes away `{paths[0]}`{more}, cited in {docs}."
        yield Diagnostic(
            "refs/sealed", *lost[paths[0]][0], message, "They are records: leave them as they are."
        )


def name_finder(names: set[str]) -> Callable[[str], bool]:
    """Tells whether a text has any of the files' names. It may say yes in error, never no."""
    # A link may spell a space or an accent as `%20`, so only what follows the last of them is certain.
    endings = {re.split(r"[^A-Za-z0-9_.-]", name)[-1] for name in names}
    if len(endings) <= _FEW_NAMES:
        return lambda text: any(each in text for each in endings)
    words = {max(re.split(r"[^A-Za-z0-9_]", each), key=len) for each in endings}
    return lambda text: "" in words or not words.isdisjoint(re.split(r"%\w\w|[^A-Za-z0-9_%]+|%", text))


def _cited(text: str, names: set[str], has_name: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
    """Raw lines are read, code blocks too: parsing hundreds of docs would be felt."""
    for number, line in enumerate(text.split("\n") if has_name(text) else (), 1):
        if has_name(line):
            from lorelint.refs.extract.paths import paths_in

            plain = re.sub(r"\]\(", " ", line)
            found = paths_in(plain, 0, len(plain), is_code=False)
            yield from ((number, each.target) for each in found if each.name in names)


def _resolve(places: Places, written: str, doc: str) -> str:
    return places.exact(written, doc) or next(iter(places.by_suffix(written, doc)), "")
