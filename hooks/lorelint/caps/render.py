"""What each agent loads, as a table with bars or as JSON."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from lorelint.caps.limits import file_caps
from lorelint.formats.json_format import dumps
from lorelint.knowledge.budget import AgentContext, Budget, Description, LoadedFile, costliest, working_paths
from lorelint.knowledge.cut_off import find_cuts
from lorelint.knowledge.project import Project
from lorelint.text import plural, printable

_BAR_WIDTH = 20
_LARGEST_DESCRIPTIONS = 3


class BudgetView:
    """One agent's budget, with all that is shown beside it."""

    def __init__(self, project: Project, context: AgentContext, paths: Sequence[str]) -> None:
        self.budget = context.budget(paths)
        self.descriptions = context.descriptions(paths)
        config = project.config
        self.cap_tokens = max(
            (config.caps_for(path).path_budget_tokens for path in paths),
            default=config.caps.path_budget_tokens,
        )
        tokens = {} if paths else context.tokens_by_path(working_paths(project))
        self.costliest_path = costliest(tokens) if tokens else None
        self.costliest = context.budget([self.costliest_path]) if self.costliest_path else None
        cuts = (cut for cut in find_cuts(project, project.layout.found) if cut.use.agent is context.agent)
        self.cut_lines = {cut.path: cut.line for cut in sorted(cuts, key=lambda cut: -cut.line)}
        docs = [
            project.living_docs[each.path] for each in self.budget.files if each.path in project.living_docs
        ]
        # The caps that each file is over, by their keys.
        self.over: dict[str, dict[str, int]] = {}
        for doc, document in zip(docs, project.documents([doc.path for doc in docs]), strict=True):
            caps = config.caps_for(doc.path)
            keys = (each.subject for each in file_caps(project, doc, document))
            self.over[doc.path] = {key: getattr(caps, key) for key in keys}


def render_text(views: list[BudgetView], named: Sequence[str]) -> str:
    """`named` holds the paths that were asked about."""
    tables = ["".join(printable(line) + "\n" for line in _table(view, named)) for view in views]
    return "\n".join(tables) or "No agent loads anything from this repo.\n"


def render_json(views: list[BudgetView], named: Sequence[str], notes: list[str]) -> str:
    return dumps({"notes": notes, "paths": list(named), "agents": [_agent_fields(view) for view in views]})


def _agent_fields(view: BudgetView) -> dict[str, object]:
    files = [
        {
            "path": file.path,
            **_sizes(file),
            "imported_by": file.imported_by,
            "hint": file.caveat or None,
            "matched": file.matched or None,
            "over_caps": list(view.over.get(file.path, ())),
            "cut_off_at_line": view.cut_lines.get(file.path),
        }
        for file in view.budget.files
    ]
    descriptions = [
        {
            "path": each.path,
            "kind": each.kind,
            "estimated_tokens": each.tokens,
            "plugin": None if each.plugin is None else each.plugin or ".",
            "is_cut_off": each.path in view.cut_lines,
        }
        for each in view.descriptions
    ]
    return {
        "agent": view.budget.agent.name,
        **_sizes(view.budget),
        "cap_lines": view.budget.cap,
        "cap_path_tokens": view.cap_tokens,
        "files": files,
        "descriptions": descriptions,
        "costliest_path": {"path": view.costliest_path, **_sizes(view.costliest)} if view.costliest else None,
    }


def _sizes(measured: Budget | LoadedFile) -> dict[str, int]:
    return {"lines": measured.lines, "bytes": measured.bytes, "estimated_tokens": measured.tokens}


def _table(view: BudgetView, named: Sequence[str]) -> Iterator[str]:
    budget = view.budget
    if named:
        yield (
            f"{budget.agent.title}, working on {', '.join(named)}: {plural(budget.lines, 'line')}, "
            f"{budget.bytes:,} bytes, about {_against(budget.tokens, view.cap_tokens, 'tokens')}"
        )
    else:
        yield (
            f"{budget.agent.title}: {_against(budget.lines, budget.cap, 'lines')}, "
            f"{budget.bytes:,} bytes, about {plural(budget.tokens, 'token')}"
        )
    yield from _rows(view)
    for plugin in sorted(
        {each.plugin for each in view.descriptions}, key=lambda root: (root is not None, root)
    ):
        yield from _descriptions(view, [each for each in view.descriptions if each.plugin == plugin])
    if view.costliest and view.costliest_path:
        tokens = view.costliest.tokens
        over = f", which is over the cap of {view.cap_tokens:,}" if tokens > view.cap_tokens else ""
        more = plural(len(view.costliest.files) - len(budget.files), "more file")
        yield f"  The costliest path loads {more}, for about {tokens:,} tokens in all{over}:"
        yield f"    lorelint budget {shlex.quote(view.costliest_path)}"


def _against(size: int, cap: int, unit: str) -> str:
    return f"{size:,} of {cap:,} {unit}" + (f" ({size - cap:,} over)" if size > cap else "")


def _rows(view: BudgetView) -> Iterator[str]:
    files = view.budget.files
    marks = [_mark(view, file.path) for file in files]
    width = max(map(len, marks), default=0)
    if files:
        yield f"{'lines':>7} {'bytes':>9} {'tokens':>8}"
    for file, mark in zip(files, marks, strict=True):
        bar = "█" * -(-_BAR_WIDTH * file.lines // max(files[0].lines, 1))
        sizes = f"{file.lines:>7,} {file.bytes:>9,} {file.tokens:>8,}"
        yield f"{sizes}  {mark:<{width}}{bar:<{_BAR_WIDTH}}  {file.path}{_reason(file)}"
        if file.caveat:
            yield f"{'':>28}{file.caveat}"


def _mark(view: BudgetView, path: str) -> str:
    if path in view.cut_lines:
        return f"cut off at line {view.cut_lines[path]:,}  "
    caps = view.over.get(path, {}).items()
    return next((f"over {cap:,} {key.rpartition('_')[2]}  " for key, cap in caps), "")


def _reason(file: LoadedFile) -> str:
    if file.imported_by:
        return f" (imported by {file.imported_by})"
    return f" (for {file.matched})" if file.matched else ""


def _descriptions(view: BudgetView, descriptions: list[Description]) -> Iterator[str]:
    counts = Counter(each.kind for each in descriptions)
    what = ", ".join(plural(count, kind) for kind, count in counts.most_common())
    tokens = sum(each.tokens for each in descriptions)
    plugin = descriptions[0].plugin
    if plugin is None:
        yield f"  The descriptions of {what} add about {tokens:,} tokens:"
    else:
        name = f"the plugin in {plugin}" if plugin else "this repo's plugin"
        yield f"  Where {name} is installed, the descriptions of {what} add about {tokens:,} tokens."
    for position, each in enumerate(descriptions):
        if each.path in view.cut_lines:
            yield f"{each.tokens:>26,}  {each.path} (cut off)"
        elif plugin is None and position < _LARGEST_DESCRIPTIONS:
            yield f"{each.tokens:>26,}  {each.path}"
