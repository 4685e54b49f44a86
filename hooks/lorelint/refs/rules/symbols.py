"""refs/symbol: a name was defined in the repo's code when it was cited, and is nowhere in it now."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from lorelint.errors import UnreadableError
from lorelint.git.contents import words_in_files
from lorelint.knowledge.citations import COMMON_EXTENSIONS
from lorelint.refs.diff import Diff, lines_lost, lost
from lorelint.refs.extract.definitions import FEW_NAMES, defined_in, is_code, is_source, words_among, words_in
from lorelint.refs.extract.parts import NAME_IN_CODE, DocParts
from lorelint.refs.extract.wording import is_example, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.history.lost_definitions import LostDefinitions
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when

_COMPONENT = re.compile(r"<([A-Z]\w*) ?/?>")
_MAX_SPAN = 200


class SymbolRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for span in parts.code_spans:
            yield from _symbols(span.text, span.start)

    def watches(self, mention: Mention) -> Iterable[str]:
        return [lost(mention.reference.target)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        names = set()
        for path, old, new in diff.versions:
            if is_source(path, self.project.config.locations.vendored):
                names |= defined_in(lines_lost(old, new)) - {word.decode() for word in words_in(new)}
        return [each for each in mentions if each.reference.target in names]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        absent = self._absent({each.reference.target for each in mentions})
        origins = history.dated(each for each in mentions if each.reference.target in absent)
        cited = {each: (each.reference.target, origin.commit) for each, origin in origins.items()}
        removals = (
            LostDefinitions(self.project, history.timeline, set(cited.values())).removals() if cited else {}
        )
        generated = self.places.generated(step.old_path or "" for step in removals.values() if step)
        for mention, key in cited.items():
            step = removals.get(key)
            if not step or step.old_path in generated:
                continue
            around = self.surroundings(mention)
            if not says_it_is_gone(around) and not is_example(around):
                message = (
                    f"`{key[0]}` was removed from {step.old_path} {when(step)}{too_late(step)},"
                    " and is nowhere in the code now."
                )
                yield Stale(mention, message, HINT_GONE, step)

    def _absent(self, names: set[str]) -> set[str]:
        if len(names) <= FEW_NAMES:
            return names - {word for path, word in words_in_files(self.snapshot, names) if is_code(path)}
        absent = {name.encode() for name in names}
        for path in filter(is_code, self.snapshot.entries):
            with suppress(UnreadableError):
                absent -= words_among(absent, self.snapshot.read(path))
        return {name.decode() for name in absent}


def _symbols(code: str, start: int) -> Iterator[Reference]:
    """The names in `Parser.parse_line()`. A plain word counts only if it is called or capitalised."""
    match = len(code) < _MAX_SPAN and (NAME_IN_CODE.fullmatch(code) or _COMPONENT.fullmatch(code))
    if not match:
        return
    names = re.split(r"\.|::|#", match[1])
    is_called = code.rstrip(";").endswith(")")
    if "." in code and not is_called and names[-1] in COMMON_EXTENSIONS.split():
        return
    for name in dict.fromkeys(names):
        is_distinct = "_" in name.strip("_") or not name.islower() or (is_called and name == names[-1])
        if is_distinct and len(name) > 2 and name.isascii():
            yield Reference("symbol", code, name, start)


RULE = SymbolRule
