"""The slash commands, skills and sub-agents that a doc tells an agent to call."""

import re
from collections.abc import Iterator

from lorelint.refs.extract.parts import DocParts
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

_NAME = r"[a-z][\w-]*+(?::[a-z][\w-]*+){0,3}"
# Not the start of a path, a file's name or a pattern.
_SLASH = regex(rf"(?<![^\s`(\"'*])/({_NAME})(?<!-)(?![/:{{<\[]\S|\.\w|\*(?!\*)|/)")
_QUALIFIED = regex(r"[a-z][\w-]*:[a-z][\w-]*\w")
# `subagent_type="reviewer"`, `Skill("ship")`, `Skill(skill="ship")`, `@agent-reviewer`.
_CALL = regex(
    rf"(?:subagent_type\"? *[:=] *[\"'`]?|\bSkill\((?:skill *[:=] *)?[\"']|@agent-)({_NAME})(?<!-)(?![{{$<:])"
)
_KIND = r"(?:skill|(?:sub-?)?agent|slash command)"
_DESCRIPTIONS = (
    # "the `ship` skill", "the **reviewer** agent".
    regex(rf"(?:`|\*\*)({_NAME})(?:`|\*\*) {_KIND}\b"),
    # "the code-reviewer agent". Without markup, only a dash tells a name from an adjective.
    regex(rf"he (?<=[Tt]he )([a-z]++(?:-[a-z]++)++) {_KIND}\b"),
    # "the sub-agent `reviewer`".
    regex(rf"he (?<=[Tt]he ){_KIND} `({_NAME})`"),
)
_CALLING_VERB = regex(r"(?i)\b(?:run|invoke|type|use) \Z")
_HTTP_METHOD = regex(r"(?:GET|POST|PUT|PATCH|DELETE|cd|ls) +\Z")
_PLAIN_BLOCKS = ("", "text", "txt", "bash", "sh", "shell", "console")


def invocations_in(parts: DocParts) -> Iterator[Reference]:
    """A reference's kind is `command`, which may be a skill, `sub-agent`, or `qualified` for `a:b`."""
    text = parts.text
    for piece in parts.pieces:
        if "/" in piece.text:
            found = _SLASH.finditer(text, piece.start, piece.end)
            yield from (
                _reference("command", each)
                for each in found
                if (each.start() == piece.start if piece.is_code else _is_called_in_prose(each))
                and not _HTTP_METHOD.search(text[max(each.start() - 9, 0) : each.start()])
            )
        elif piece.is_code and _QUALIFIED.fullmatch(piece.text):
            yield Reference("qualified", piece.text, piece.text, piece.start)
    for language, block in parts.code_blocks:
        for each in _SLASH.finditer(text, block.start, block.end) if language in _PLAIN_BLOCKS else ():
            if not text[text.rfind("\n", 0, each.start()) + 1 : each.start()].strip(" \t>$"):
                yield _reference("command", each)._replace(in_fence=True)
    if "subagent_type" in text or "Skill(" in text or "@agent-" in text:
        for each in _CALL.finditer(text, parts.document.body_start):
            yield _reference("command" if each[0].startswith("Skill") else "sub-agent", each)
    yield from _described(parts)


def _described(parts: DocParts) -> Iterator[Reference]:
    for pattern in _DESCRIPTIONS:
        for each in pattern.finditer(parts.text, parts.document.body_start):
            words = each[0].replace(each[1], "", 1)
            yield _reference("sub-agent" if "agent" in words else "command", each)


def _is_called_in_prose(slash: re.Match[str]) -> bool:
    """`/docs` is as often a folder or a route."""
    before = slash.string[max(slash.start() - 9, 0) : slash.start()]
    return bool(re.search(r"[:_-]", slash[1]) or _CALLING_VERB.search(before))


def _reference(kind: str, match: re.Match[str]) -> Reference:
    start = match.start() if match[0].startswith("/") else match.start(1)
    return Reference(kind, match.string[start : match.end(1)], match[1], start)
