"""What `curate --apply` would write, as a unified diff."""

import difflib

from lorelint.curate.report import Write
from lorelint.text import printable


def render_diff(writes: list[Write]) -> str:
    lines: list[str] = []
    for path, before, after in writes:
        sides = ((text or "").removesuffix("\n").split("\n") if text else [] for text in (before, after))
        old = "/dev/null" if before is None else f"a/{path}"
        lines += difflib.unified_diff(next(sides), next(sides), old, f"b/{path}", lineterm="")
    return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)
