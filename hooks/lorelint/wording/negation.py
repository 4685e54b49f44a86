"""Whether a text says no, and whether a heading or an introducing line forbids what is listed below it."""

import re
from functools import cache

# Each of these reverses the statement that it is in.
_REVERSING = "not no never cannot dont avoid avoids avoiding without neither nor не нельзя никогда без"
REVERSING_WORDS = frozenset(_REVERSING.split())
REVERSING_SIGNS = "❌✗✘🚫"
_PROHIBITING = ("forbidden", "prohibited", "banned")
# Every word that says no in some way. `t` is what `words` leaves of "don't".
NEGATIONS = REVERSING_WORDS.union(_PROHIBITING, ("none", "nothing", "t", "нет"))

_NEGATED = re.compile(rf"\b(?:not|no|never|avoid)\b|n['’]t\b|[{REVERSING_SIGNS}]", re.IGNORECASE)
_FORBIDDING = rf"don['’]?ts?|never|avoid|anti-?patterns?|{'|'.join(_PROHIBITING)}"
# Any other "not" states a fact, as in "Workflow not found".
_NOT_TO_DO = r"(?:do|does|must|should|shall|may) not|not (?:to|allowed|permitted|acceptable)|not(?=\W*$)"
# "Don'ts", "What not to do", "Banned imports"
_FORBIDDING_TITLE = re.compile(
    rf"\W*(?:\w+ ){{0,3}}(?:{_FORBIDDING}|{_NOT_TO_DO})(?: \w+){{0,2}}\W*", re.IGNORECASE
)
# What follows is to be done: "If it does not exist:", "How to avoid deadlocks", "Never forget"
_ADVISING = r"(?i)^\W*(?:if|unless|(?:how |ways |tips )?to avoid \w+)\b|\b(?:forget|until|unless|without)\b"
# "When you write a migration, you must not:"
_FORBIDDING_END = re.compile(rf"\b(?:{_FORBIDDING}|do not|must not|not to do)[*_:! ]*$", re.IGNORECASE)
# "Do's and Don'ts", "Do / Don't", "Always and never"
_BOTH_WAYS = re.compile(r"\bdo['’]?s?(?:\W+don| ?[&/])|\b(?:always|and)\b", re.IGNORECASE)
_REJECTING = re.compile(
    rf"\b(?:{_FORBIDDING}|deprecated|obsolete|outdated|superseded|rejected|failed|wrong|bad|mistakes"
    r"|dead ends)\b",
    re.IGNORECASE,
)
_MAX_TITLE = 60


def is_negated(text: str) -> bool:
    return _NEGATED.search(text) is not None


@cache
def forbids(above: str) -> bool:
    """Whether each item below this heading or line is a thing not to do."""
    if _FORBIDDING_TITLE.fullmatch(above[:_MAX_TITLE]):
        return not (_BOTH_WAYS.search(above) or re.search(_ADVISING, above))
    last_clause = re.split(r"[,.;] ", above[-_MAX_TITLE:])[-1]
    return bool(_FORBIDDING_END.search(last_clause)) and not _BOTH_WAYS.search(last_clause)


@cache
def rejects(above: str) -> bool:
    """Whether it casts doubt on the items below it, as "Failed approaches" does."""
    return is_negated(above) or _REJECTING.search(above) is not None
