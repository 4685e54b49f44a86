"""What makes two entries of one category the same, beyond their titles."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from lorelint.harvest.entry import Entry
from lorelint.harvest.names import kebab
from lorelint.harvest.signals import EVENT, FENCE, SLASH_COMMAND, first_sentence
from lorelint.wording.words import content_words, words

# Comparing strings takes time in the product of their lengths.
_LONGEST_TEXT = 400
_LANGUAGES = {"js": "javascript", "ts": "typescript", "py": "python", "sh": "bash", "shell": "bash"}


class Key(NamedTuple):
    # Names of which one must be equal.
    exact: frozenset[str] = frozenset()
    # A set that is compared by its overlap.
    tokens: frozenset[str] = frozenset()
    # A string that is compared by edit distance, within one language.
    text: str = ""
    language: str = ""


def key_of(entry: Entry) -> Key:
    return _KEYS[entry.category][0](entry) if entry.category else Key()


def what_matches(category: str, is_exact: bool) -> str:
    return "name" if is_exact and category == "skills" else _KEYS[category][1]


def _skill(entry: Entry) -> Key:
    return Key(exact=_names(entry), tokens=frozenset(content_words(entry.when_to_use)))


def _command(entry: Entry) -> Key:
    calls = (SLASH_COMMAND.match(text) for text in (entry.name, entry.content))
    return Key(exact=_names(entry) | {kebab(call[1]) for call in calls if call})


def _hook(entry: Entry) -> Key:
    event = EVENT.search(f"{entry.name} {entry.content} {entry.when_to_use}")
    condition = " ".join(words(entry.when_to_use))
    return Key(exact=frozenset([f"{''.join(words(event[0]))} {condition}"] if event and condition else []))


def _rule(entry: Entry) -> Key:
    return Key(text=_normalised(f"{entry.name} {first_sentence(entry.content)}"))


def _template(entry: Entry) -> Key:
    for text in (
        entry.content,
        entry.part("example"),
        "" if entry.is_card else entry.source.partition("\n")[2],
    ):
        headings = frozenset(map(_normalised, re.findall(r"^ *#{1,6} +(.+)", text, re.MULTILINE)))
        # One heading in common is chance.
        if len(headings) > 1:
            return Key(tokens=headings)
    return Key()


def _pattern(entry: Entry) -> Key:
    stated = re.search(r"(?im)^\W*(?:problem|проблема)\W*:(.+)", entry.content[: 10 * _LONGEST_TEXT])
    problem = entry.part("problem") or (stated[1] if stated else entry.content)
    return Key(text=_normalised(problem.partition("\n\n")[0]))


def _snippet(entry: Entry) -> Key:
    fence = FENCE.search(entry.content) or FENCE.search(entry.source)
    language, code = (fence["language"].lower(), fence["code"]) if fence else ("", entry.content)
    lines = ["".join(line.split()) for line in code.split("\n") if line.strip()]
    return Key(text="".join(lines[:5])[:_LONGEST_TEXT], language=_LANGUAGES.get(language, language))


def _names(entry: Entry) -> frozenset[str]:
    """A card's file name may be its title cut short, which two different titles can share."""
    title = kebab(entry.name)
    is_cut = entry.is_card and title.startswith(entry.file_name)
    return frozenset(filter(None, [title if is_cut else kebab(entry.file_name) or title]))


def _normalised(text: str) -> str:
    return " ".join(words(unicodedata.normalize("NFC", text[:_LONGEST_TEXT])))


_KEYS: dict[str, tuple[Callable[[Entry], Key], str]] = {
    "skills": (_skill, "trigger"),
    "commands": (_command, "command name"),
    "hooks": (_hook, "event and condition"),
    "rules": (_rule, "title and first sentence"),
    "templates": (_template, "headings"),
    "patterns": (_pattern, "problem statement"),
    "snippets": (_snippet, "code"),
}
