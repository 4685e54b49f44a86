"""Sentences that name a thing without claiming that it exists."""

import re
from functools import lru_cache

from lorelint.markdown.document import Document
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.extract.surroundings import Surroundings

_ENDED = r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|reverted|moved|merged into|gone)"
_SAYS_GONE = re.compile(
    rf"\b(?:was|were|been|got|we|now|since|being|will be|to be) (?:\w+ly |also |later |all |both )?{_ENDED}\b"
    r"|\b(?:is|are) (?:gone|obsolete|retired|removed|deleted)\b(?! (?:when|if|by|after|on|from|at)\b)"
    r"|\bno longer (?:exist|used|present|available|there|ship|ha[sv])|\bused to (?:be|live|have|exist)"
    r"|\b(?:re-?introduce|re-?add|resurrect|bring back)\b|\bdo(?:es)?(?: not|n't) exist\b(?! yet)",
    re.IGNORECASE,
)
_GONE_BEFORE = re.compile(
    rf"\b(?:{_ENDED}|removal of|replaces|supersedes|formerly|former|previously|originally|old|legacy|was"
    r"|(?:migrated|extracted|ported|split|converted) (?:out )?(?:of|from)|there is no)"
    r"(?: (?:the|from|in|at|as|called|named))*[ :*_`\[(]*$",
    re.IGNORECASE,
)
_GONE_AFTER = re.compile(
    rf"^[`*_)\]]*(?: \w+)?[ *_:(|—–-]+(?:{_ENDED}|obsolete)\b(?: *[).,;|*]| *$| (?:in|to|by|on)\b)",
    re.IGNORECASE,
)
_GONE_HEADING = re.compile(
    r"^\W*(?:removed|deleted|retired|change ?log|(?:version |change )?history)\b", re.I
)
# The cue, then nothing but other examples up to the reference.
_EXAMPLE = re.compile(
    r"(?:\be\.g\.?|\beg\b|\blike|\bsuch as|\bfor (?:example|instance)|\bexamples?(?: \w+){0,2}\W{0,2}:"
    r"|\bnaming(?: \w+){0,2} ?[:(])"
    r"(?:[\s,:*_\"'(/]|`[^`]*`|\[[^\]]*\]\([^)]*\)|\bor\b|\band\b)*(?:\[[^\]]*\]\(|`[^`]*)?$",
    re.IGNORECASE,
)
_UP_TO_PLACE = r"(?: (?:the|a|an|new|file|folder|directory|called|named))*[ :*_`]*$"
_WRITES_FILE = re.compile(
    r"\b(?:(?:create|generate|write|produce|output|emit)s?"
    rf"|(?:writes?|written|save[sd]?|outputs?|dump(?:s|ed)?)\b[^,;]{{0,40}} (?:to|into)){_UP_TO_PLACE}",
    re.IGNORECASE,
)
_FILLS_FOLDER = re.compile(
    r"\b(?:add|put|place|drop|go|goes|save[sd]?|writes?|written|create[sd]?|generate[sd]?)\b"
    rf"[^,;]{{0,40}} (?:to|in|into|under){_UP_TO_PLACE}",
    re.IGNORECASE,
)
# Its arguments are whatever the user types.
_SLASH_COMMAND = re.compile(r"(?:^ ?|`)/[\w:-]+ (?:[^`\s]+ ){0,2}$")


def says_it_is_gone(sentence: Surroundings) -> bool:
    before, after = _flowed(sentence.before), _flowed(sentence.after)
    clause = f"{before.rpartition('; ')[2]}/{after.partition('; ')[0]}"
    if _GONE_BEFORE.search(before) or _GONE_AFTER.match(after) or _SAYS_GONE.search(clause):
        return True
    return any(sentence.mention.line in lines for lines in _sections_on_the_past(sentence.document))


def is_example(sentence: Surroundings) -> bool:
    before = _flowed(sentence.before)
    return bool(_EXAMPLE.search(before) or _SLASH_COMMAND.search(before))


def is_to_be_written(sentence: Surroundings) -> bool:
    """The line holds with nothing there yet. git forgets a folder when its last file goes."""
    before, is_file = _flowed(sentence.before), has_extension(sentence.mention.reference.target)
    return bool(_WRITES_FILE.search(before) or (not is_file and _FILLS_FOLDER.search(before)))


@lru_cache(1)
def _sections_on_the_past(document: Document) -> list[range]:
    return [section.lines for section in document.sections if _GONE_HEADING.match(section.title)]


def _flowed(text: str) -> str:
    return re.sub(r"\s[\s>]*", " ", text)
