"""A text reduced to the words that decide what it says, in their order."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lorelint.wording.negation import REVERSING_SIGNS, REVERSING_WORDS
from lorelint.wording.words import stem

NOT = "not"
MAX_CHARACTERS = 4000

# Without these a statement says the same. `use` is one, so that "avoid X" is "never use X".
_FILLERS = """
a an the is are be been being to of that this these those it its it's you your we our always must should
shall will can do does please ensure remember all every each any ever and in on at for by with via into as
use uses used using prefer also just then has have всегда нужно надо и в на
"""
_SAME_AS = {
    **dict.fromkeys(REVERSING_WORDS, NOT),
    **dict.fromkeys(_FILLERS.split(), ""),
    **{word: str(n) for n, word in enumerate(["two", "three", "four", "five", "six", "seven"], 2)},
    "eight": "8",
    "nine": "9",
    "ten": "10",
    "whenever": "when",
    "while": "when",
    "prior": "before",
}
# What a claim may hold in place of the word that was written.
_STAND_INS = frozenset(_SAME_AS.values())
_UNITS = {
    **dict.fromkeys(("ms", "msec", "millisecond"), (0.001, "s")),
    **dict.fromkeys(("s", "sec", "second"), (1.0, "s")),
    **dict.fromkeys(("min", "minute"), (60.0, "s")),
    **dict.fromkeys(("h", "hr", "hour"), (3600.0, "s")),
    **dict.fromkeys(("%", "percent"), (1.0, "%")),
}
_NUMBER = r"(?P<number>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,12})?)"
_UNIT = rf"(?P<unit>(?i:{'|'.join(_UNITS)}))s?"
# `30`, `1,000`, `1.5 s` or the start of `3-way`, and no part of `1.2.3`, `2026-01-05` or `e2e`.
_AMOUNT = rf"{_NUMBER}(?:[ -]?{_UNIT}(?!\w)|(?![\w-]|[./:]\w)|(?=-?[a-zA-Z]{{2,}}\b))"
# `--force`, `src/a.py`, `don't`, `C++`, `main()`
_WORD = r"(?<![\w-])--?\w[\w-]*|\w+(?:[./'’:-]\w+)*[+#]*(?:\(\))?"
# A claim's sentences also end at a semicolon, and before a small letter.
_STOP = re.compile(r"[.!?;](?=[*_\"”)]*(?:\s|$))")
_REASON = re.compile(r"[—–]|\s--?\s|\b(?:because|so that)\b")
_LETTERS = re.compile(r"[^\W\d_]{2,}(?!['’]t)\b")
_PROSE = re.compile(
    rf"(?P<code>`[^`]+`)|(?P<name>https?://[^\s<>)]*[\w/]|#\d+\b)"
    rf"|(?P<reason>{_REASON.pattern})|{_AMOUNT}"
    # A word takes the space after it, which would else be tried as the start of everything here.
    rf"|(?P<word>{_WORD})(?: (?!-))?|(?P<stop>{_STOP.pattern})"
    rf"|(?P<pause>[,:()])|(?P<sign>(?<![-=])[<>]=?(?= ?\d)|[≤≥≠]|[!=]==?|[{REVERSING_SIGNS}])"
)
_CODE = re.compile(rf"{_AMOUNT}|(?P<word>{_WORD})|(?P<sign>(?!\.\w)[^\w\s`'\",;()]+)")
# "Before merging, squash" is "squash before merging".
_OPENING_CONDITION = re.compile(
    r"(^|[.;!?] )((?:before|after|when|whenever|if|in|for|on) [^,.;:`]{1,60}), "
    r"([^.;!?`]{1,200})(?=[.;!?](?: |$)|$)",
    re.IGNORECASE,
)
_ASIDES = re.compile(r"<!--.*?-->|~~[^~]+~~|\b(?:make|be) sure\b|\b(?:e\.g|i\.e)\.|^\[[ x]\]", re.IGNORECASE)
_SIGNS_OF_ASIDES = ("<!--", "~~", " sure", "e.g.", "i.e.", "[ ]", "[x]")


class Claim(NamedTuple):
    # Stems, numbers, code as written, and NOT for every negation.
    words: tuple[str, ...]
    # Those of them that are code, names or numbers.
    literals: frozenset[str]
    # Positions in `words`. The end of a sentence also ends a clause.
    sentence_ends: tuple[int, ...]
    clause_ends: tuple[int, ...]
    # After a dash or a "because".
    reason_starts: tuple[int, ...]

    @property
    def sentences(self) -> list[range]:
        return list(map(range, (0, *self.sentence_ends), self.sentence_ends))

    def part(self, span: range) -> "Claim":
        marks = (self.sentence_ends, self.clause_ends, self.reason_starts)
        within = (tuple(at - span.start for at in each if span.start < at <= span.stop) for each in marks)
        return Claim(self.words[span.start : span.stop], self.literals, *within)


def claim_of(text: str) -> Claim:
    text = " ".join(text.split())
    if len(text) > MAX_CHARACTERS:
        return Claim((text,), frozenset([text]), (1,), (1,), ())
    words: list[str] = []
    literals: set[str] = set()
    ends: dict[str, set[int]] = {"stop": set(), "pause": set(), "reason": set()}
    for kind, word in _tokens(_straightened(text), _PROSE):
        if kind in ends:
            ends[kind].add(len(words))
        else:
            words.append(word)
            if kind == "literal":
                literals.add(word)
    stops = (ends["stop"] | {len(words)}) - {0}
    clauses = (stops | ends["pause"] | ends["reason"]) - {0}
    return Claim(
        tuple(words), frozenset(literals), *(tuple(sorted(each)) for each in (stops, clauses, ends["reason"]))
    )


def is_number(word: str) -> bool:
    return word[0].isdigit() and re.fullmatch(r"[\d.]+[s%]?", word) is not None


def spelled_as_in_text(claim: Claim, sentence: range) -> list[str]:
    """Those of the words that any text with the same words must contain, once lower-cased."""
    words = (claim.words[position] for position in sentence)
    return [word.lower() for word in words if word not in _STAND_INS and not is_number(word)]


def rough_parts(text: str) -> list[set[str]]:
    """Near enough the words of its claim, and then of each sentence with and without its reason.

    Negations and amounts are left out. It takes a fraction of the time of `claim_of`.
    """
    parts = []
    for sentence in _STOP.split(text):
        clause, *reason = _REASON.split(sentence, maxsplit=1)
        words = _rough_words(clause)
        if reason and len(clause.split()) > 2:
            parts.append(words)
        parts.append(words.union(*map(_rough_words, reason)))
    return [set().union(*parts), *parts]


def _rough_words(text: str) -> set[str]:
    return set(map(_rough, _LETTERS.findall(text.lower()))) - {""}


def _straightened(text: str) -> str:
    """Without asides, and with an opening condition at the end. A plain search rules most texts out."""
    lowered = text.lower()
    if any(sign in lowered for sign in _SIGNS_OF_ASIDES):
        text = _ASIDES.sub("", text)
    return _OPENING_CONDITION.sub(r"\1\3 \2", text) if ", " in text else text


@cache
def _rough(word: str) -> str:
    return "" if word in _SAME_AS or word.removesuffix("s") in _UNITS else stem(word)


def _tokens(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    for match in pattern.finditer(text):
        kind = match.lastgroup
        if kind == "word":
            yield from _word(match[kind], pattern is _CODE)
        elif kind == "code":
            yield from _tokens(match[0], _CODE)
        elif kind in ("number", "unit"):
            factor, unit = _UNITS.get((match["unit"] or "").lower(), (1, ""))
            amount = f"{float(match['number'].replace(',', '')) * factor:.12g}" if unit else match["number"]
            yield "literal", amount.replace(",", "") + unit
        elif kind == "name":
            yield "literal", match[0]
        elif kind == "sign":
            yield ("word", NOT) if match[0] in REVERSING_SIGNS else ("literal", match[0])
        else:
            # A question asserts nothing.
            if match[0] == "?":
                yield "literal", "?"
            yield str(kind), ""


@cache
def _word(written: str, in_code: bool) -> tuple[tuple[str, str], ...]:
    word = written.lower().replace("’", "'")
    if written[0] == "-":
        return (("literal", written),)
    if not in_code:
        word = word.strip("_") or word
        word = NOT if word.endswith("n't") else word if word in _SAME_AS else word.removesuffix("'s")
    parts = word.split("-")
    if not "".join(parts).isalpha() or re.search("[a-z][A-Z]", written) or word.startswith(("no-", "not-")):
        return (("literal", word.removesuffix("()")),)
    if in_code:
        return tuple(("literal", "`not`" if part == NOT else part) for part in parts)
    return tuple(("word", each) for part in parts if (each := _SAME_AS.get(part, stem(part))))
