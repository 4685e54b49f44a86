"""Path patterns. They match whole repo-relative paths; `*` stays in one folder and `**` crosses folders."""

import re
from functools import cache

from lorelint.errors import UsageError

MAX_EXPANSIONS = 1000


def matches(path: str, patterns: tuple[str, ...]) -> bool:
    return path in patterns or compile_globs(patterns).fullmatch(path) is not None


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. The empty folder is the root."""
    return not folder or path == folder or path.startswith(folder + "/")


@cache
def compile_globs(patterns: tuple[str, ...]) -> re.Pattern[str]:
    expressions = [expression for pattern in patterns for expression in _translate(pattern)]
    return re.compile("|".join(f"(?:{expression})" for expression in expressions) or "(?!)", re.DOTALL)


def _translate(pattern: str) -> list[str]:
    # The defaults need only stars, which spares every commit the library's import.
    if re.fullmatch(r"[\w./*-]+", pattern) and not re.search(r"[^/]\*\*|\*\*(?!/)", pattern):
        return [re.escape(pattern).replace(r"\*\*/", "(?:.+/)?").replace(r"\*", "[^/]*")]

    from wcmatch import _wcparse, glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
    try:
        return glob.translate(pattern, flags=flags, limit=MAX_EXPANSIONS)[0]
    except _wcparse.PatternLimitException:
        raise UsageError(f"the glob `{pattern}` expands to over {MAX_EXPANSIONS} patterns") from None
