"""Pieces that curate's report and its checklist share."""

import re
from collections.abc import Iterator

from lorelint.curate.report import Gap, Item, Pattern, Report
from lorelint.knowledge.budget import AGENT_TITLES
from lorelint.markdown.escape import escape_markdown
from lorelint.text import one_line, plural, printable

_CODE_SPAN = re.compile(r"((?<![`\\])`[^`]{1,500}`(?!`))")


def inline(text: str) -> str:
    """One line in which only code spans are still markup."""
    parts = _CODE_SPAN.split(one_line(text))
    return "".join(printable(part) if n % 2 else _escaped(part) for n, part in enumerate(parts))


def gap_sentence(report: Report, gap: Gap) -> str:
    lack = {
        "learnings": "no entry covers it and there is none to add. Record what the next task there teaches.",
        "bootstrap": "no other agent has an entry on it. Record what the first task there teaches.",
        "rules": "no rule covers it.",
    }
    candidates = "".join(f" Promote candidate: {pattern_phrase(each)}." for each in gap.promote)
    return f"{inline(gap.reason)}, but {lack[report.mode]}{candidates}"


def pattern_phrase(pattern: Pattern) -> str:
    return f"“{inline(pattern.title)}”, learned by {inline(', '.join(pattern.agents))}"


def rule_lines(items: list[Item], *levels: str) -> tuple[int, int]:
    """Lines and files, of all rules or of those at these levels."""
    chosen = [item for item in items if not levels or item.relevance.level in levels]
    return sum(item.lines or 0 for item in chosen), len(chosen)


def across(lines: int, files: int) -> str:
    return f"{plural(lines, 'line')} across {plural(files, 'file')}"


def always_loaded(report: Report) -> Iterator[tuple[str, str]]:
    for budget in report.budgets:
        yield f"Always loaded by {AGENT_TITLES[budget.agent]}", f"{budget.lines:,} of {budget.cap:,} lines"


def _escaped(text: str) -> str:
    """Keeps the spaces at its ends, which part it from a code span."""
    return " " * text.startswith(" ") + escape_markdown(text) + " " * (text.endswith(" ") and text != " ")
