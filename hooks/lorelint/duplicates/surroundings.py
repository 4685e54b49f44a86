"""Whether two alike passages speak of the same case, going by the headings and lines that introduce them.

"Never squash" under "Release branches" does not contradict "Always squash" under "Feature branches", and
a step that two procedures share is not said twice.
"""

import re

from lorelint.knowledge.passages import Passage
from lorelint.wording.words import content_words, stem

_GENERAL = """
rule convention guideline guide note general important critical key project overview style code coding
practice best principle gotcha tip misc other instruction standard workflow git commit policy reminder
pattern preference requirement don t dont not never always avoid must claude agent md configuration default
setting codebase core task relevant learning lesson cross process
"""
_CASES = """
production prod staging development dev local ci frontend backend client server mobile desktop web test unit
e2e integration release feature hotfix legacy old new windows linux macos ios android exception except
unless when if before after v1 v2 public private internal external generated python typescript javascript
java kotlin swift rust ruby php golang sql yaml css shell
"""
# Headings with only these words file a statement away without narrowing it.
_GENERAL_WORDS = frozenset(map(stem, _GENERAL.split()))
_CASE_WORDS = frozenset(map(stem, _CASES.split()))
# A link in a list of links, or one field of a record.
_POINTER = re.compile(
    r"(?:(?:\*\*[^*]{1,40}\*\*|see(?: also)?):? ?)?(?:`[^`]+`|\[[^\]]+\]\([^)]+\))\.?", re.IGNORECASE
)
# How many words a passage needs to mean the same wherever it stands.
_STANDS_ALONE = {"entry": 2, "bullet": 3, "paragraph": 4, "step": 8}


def stands_alone(passage: Passage) -> bool:
    is_pointer = passage.form != "entry" and _POINTER.fullmatch(passage.text)
    return not (passage.is_label or is_pointer) and len(passage.claim.words) >= _STANDS_ALONE[passage.form]


def are_side_by_side(passage: Passage, other: Passage) -> bool:
    """Entries of one file, or bullets of one list or section."""
    if {passage.form, other.form} == {"entry"}:
        return passage.lead_ins == other.lead_ins
    return passage.context == other.context and {passage.form, other.form} == {"bullet"}


def are_introduced_apart(passage: Passage, other: Passage) -> bool:
    """Two lists of one section, each after a paragraph that may name its subject."""
    openings = {passage.opening, other.opening}
    return passage.context == other.context and len(openings - {""}) > 1


def share_a_setting(passage: Passage, other: Passage) -> bool:
    if passage.context == other.context:
        return True
    mine, theirs = _narrowing_words(passage, other), _narrowing_words(other, passage)
    if passage.path == other.path:
        # An entry that its heading narrows has that in its claim already.
        return not (mine and theirs) and (passage.form == "entry" or _CASE_WORDS.isdisjoint(mine | theirs))
    # Two files seldom head the same topic alike, so only the signs of a special case count.
    return _CASE_WORDS.isdisjoint(mine | theirs) or not (mine and theirs) or mine == theirs


def _narrowing_words(passage: Passage, other: Passage) -> set[str]:
    own = (above for above in passage.context if above not in other.context)
    stems = {stem(word) for above in own for word in content_words(above)}
    return stems - _GENERAL_WORDS - set(passage.claim.words)
