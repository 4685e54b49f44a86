"""Each agent's passive context, as a table with bars or as JSON."""

from collections.abc import Iterator

from lorelint.formats.json_format import dumps
from lorelint.knowledge.budget import Budget, LoadedFile
from lorelint.text import printable

_BAR_WIDTH = 20


def render_text(budgets: list[Budget]) -> str:
    tables = ["".join(printable(line) + "\n" for line in _table(budget)) for budget in budgets]
    return "\n".join(tables) or "No agent loads anything from this repo.\n"


def render_json(budgets: list[Budget], notes: list[str]) -> str:
    agents = [
        {
            "agent": budget.agent.name,
            **_sizes(budget),
            "cap_lines": budget.cap,
            "files": [
                {
                    "path": file.path,
                    **_sizes(file),
                    "imported_by": file.imported_by,
                    "hint": file.caveat or None,
                }
                for file in budget.files
            ],
        }
        for budget in budgets
    ]
    return dumps({"notes": notes, "agents": agents})


def _sizes(measured: Budget | LoadedFile) -> dict[str, int]:
    return {"lines": measured.lines, "bytes": measured.bytes, "estimated_tokens": measured.tokens}


def _table(budget: Budget) -> Iterator[str]:
    over = f" ({budget.lines - budget.cap:,} over)" if budget.lines > budget.cap else ""
    yield (
        f"{budget.agent.title}: {budget.lines:,} of {budget.cap:,} lines{over}, "
        f"{budget.bytes:,} bytes, about {budget.tokens:,} tokens"
    )
    if budget.files:
        yield f"{'lines':>7} {'bytes':>9} {'tokens':>8}"
    for file in budget.files:
        bar = "█" * -(-_BAR_WIDTH * file.lines // max(budget.files[0].lines, 1))
        origin = f" (imported by {file.imported_by})" if file.imported_by else ""
        yield f"{file.lines:>7,} {file.bytes:>9,} {file.tokens:>8,}  {bar:<{_BAR_WIDTH}}  {file.path}{origin}"
        if file.caveat:
            yield f"{'':>28}{file.caveat}"
