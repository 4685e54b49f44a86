"""Where agents stop reading."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from lorelint.knowledge.agents import Limit, Use
from lorelint.knowledge.budget import listed_description, loaded_lines
from lorelint.knowledge.layout import Found
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


class Cut(NamedTuple):
    path: str
    # The first line that the agent does not get whole.
    line: int
    size: int
    cap: int
    limit: Limit
    use: Use
    # The files above it in its chain, which use up part of the limit.
    above: tuple[str, ...] = ()


def find_cuts(project: Project, among: Iterable[Found]) -> Iterator[Cut]:
    chains: dict[Limit, dict[str, tuple[Document, Use]]] = {}
    cuts = []
    for found in among:
        for use in project.layout.uses(found):
            for limit in use.files.limits:
                document = project.document(found.path)
                if document and limit.of == "chain":
                    chains.setdefault(limit, {})[use.folder] = document, use
                elif document and (cut := _cut(project, document, use, limit)):
                    cuts.append(cut)
    # A symlink may give one file several names. The surest speaks for it.
    yield from {(cut.path, cut.limit): cut for cut in sorted(cuts, key=lambda cut: cut.use.is_sure)}.values()
    for limit, by_folder in chains.items():
        for folder, (document, use) in by_folder.items():
            parts = folder.split("/") if folder else []
            folders = ("/".join(parts[:depth]) for depth in range(len(parts)))
            above = [by_folder[each][0] for each in folders if each in by_folder]
            if cut := _cut(project, document, use, limit, sum(each.byte_count for each in above)):
                yield cut._replace(above=tuple(each.path for each in above))


def _cut(project: Project, document: Document, use: Use, limit: Limit, used: int = 0) -> Cut | None:
    if limit.of == "description":
        is_listed = document.field("disable-model-invocation").lower() != "true"
        lines = {document.field_line("description") or 1: listed_description(document)} if is_listed else {}
    else:
        lines = loaded_lines(document, use.agent.drops_comments, body_only=limit.of == "body")
    cap: int = getattr(project.config.caps_for(document.path), limit.key) if limit.key else limit.size
    if limit.of == "chain" and cap == limit.size:
        cap = project.layout.chain_limits.get(use.agent.name, cap)
    totals = [used + total for total in accumulate(_size(line, limit) for line in lines.values())]
    line = next((number for number, total in zip(lines, totals, strict=True) if total > cap), None)
    return Cut(document.path, line, totals[-1], cap, limit, use) if line else None


def _size(line: str, limit: Limit) -> int:
    if limit.unit == "lines":
        return 1
    return len(line.encode()) if limit.unit == "bytes" else len(line)
