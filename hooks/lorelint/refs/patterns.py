"""Regexes that are compiled at their first use. A commit imports a rule far more often than it runs one."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = (source, flags)

    def __getattr__(self, name: str) -> Any:
        """Each of the pattern's methods is looked up once, and is then found without this."""
        method = getattr(re.compile(*self._arguments), name)
        setattr(self, name, method)
        return method


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """In place of `re.compile` at the top of a module. Call its methods: `re.search` would not take it."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
