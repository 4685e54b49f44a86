"""refs/cli: one of the repo's own programs does not have a subcommand or a flag that a doc gives it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from lorelint.git.log import FileChange
from lorelint.globs import is_inside
from lorelint.refs.diff import Diff, edited, gone, undeclared
from lorelint.refs.extract.arguments import arguments_in
from lorelint.refs.extract.definitions import NameFinder, is_built, is_source, is_test, occurrences
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.programs import (
    PROGRAM_MANIFESTS,
    Program,
    declares_flag,
    flag_spellings,
    installed_programs,
    is_script,
    is_shell,
    is_wrapper,
    may_have_subcommand,
    subcommands_in,
)
from lorelint.refs.extract.shell import SHELLS
from lorelint.refs.extract.uses import code_that_may_hold, readable, role_of
from lorelint.refs.extract.wording import (
    claims_it_exists,
    is_example,
    is_marked_wrong,
    says_it_is_gone,
    tells_of_the_past,
)
from lorelint.refs.history.history import History
from lorelint.refs.history.lost_definitions import LostDefinitions, Search
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, when

# A script that says so hands no unknown flag on to another program.
_REFUSES_FLAGS = rb"(?i)(?:unknown|unrecogni[sz]ed|invalid) (?:option|flag|arg)|\.parse_args\(\)"
_SHARES_A_PARSER = rb"parents *= *\["


class ProgramCode:
    """One program's source files today."""

    def __init__(self, files: dict[str, bytes], name: str) -> None:
        self.files = files
        self._name = name
        self._declaring: dict[str, list[str]] = {}

    @cached_property
    def subcommands(self) -> dict[str, set[str]]:
        """Those that each file declares."""
        return {path: subcommands_in(path, data) - {self._name} for path, data in self.files.items()}

    def has(self, reference: Reference) -> bool:
        """A flag counts if its subcommand's file declares it, or a file that all subcommands may share."""
        name = _name(reference)
        if reference.kind == "subcommand":
            if any(name in each for each in self.subcommands.values()):
                return True
            return any(may_have_subcommand(path, data, name) for path, data in self.files.items())
        own = self.files_of(reference)
        # The subcommand is what is wrong, if anything is.
        if reference.details and not own and any(self.subcommands.values()):
            return True
        declaring = self.declaring(name)
        return any(
            not own or path in own or not self.subcommands[path] or self._is_root(path) for path in declaring
        )

    def files_of(self, reference: Reference) -> tuple[str, ...]:
        """Those that declare a subcommand which stands before the reference."""
        return tuple(
            path for path, names in self.subcommands.items() if not names.isdisjoint(reference.details)
        )

    def declaring(self, flag: str) -> list[str]:
        if flag not in self._declaring:
            files = self.files.items()
            self._declaring[flag] = [path for path, data in files if declares_flag(path, data, flag)]
        return self._declaring[flag]

    def _is_root(self, path: str) -> bool:
        return b"PersistentFlags" in self.files[path] or bool(
            re.search(r"(?:^|/)(?:main|root|cli|index)\.", path)
        )


class CliRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for span in parts.code_spans:
            if " " in span.text:
                yield from arguments_in(parts.text, span.start, span.end, in_fence=False)
        for language, block in parts.code_blocks:
            if language in SHELLS:
                found = arguments_in(parts.text, block.start, block.end, in_fence=True)
                # A block with no language is as often prose.
                yield from (each for each in found if language or each.kind == "flag" or not each.details)

    def watches(self, mention: Mention) -> Iterator[str]:
        reference = mention.reference
        name = _name(reference)
        yield from map(undeclared, {name, name.removeprefix("no-"), reference.tool})
        yield from (gone(reference.tool), edited(reference.tool))

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        claims = {(each.reference.kind, _name(each.reference)) for each in mentions}
        broken = set()
        for path, old, new, lost_lines in diff.versions:
            removed = b"\n".join(lost_lines).lower() if self._is_own(path) else b""
            for kind, name in claims:
                is_on_a_lost_line = all(word in removed for word in name.encode().split(b"-"))
                if (
                    is_on_a_lost_line
                    and _DECLARES[kind](path, old, name)
                    and not _DECLARES[kind](path, new, name)
                ):
                    broken.add((kind, name))
        return [each for each in mentions if (each.reference.kind, _name(each.reference)) in broken]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        by_name = defaultdict(list)
        for mention in mentions:
            by_name[mention.reference.tool].append(mention)
        for name, own in by_name.items():
            program = self._program(name)
            if program is None:
                continue
            paths = (
                [program.place]
                if program.is_script
                else filter(self._home_test(program, ()), self.snapshot.entries)
            )
            code = ProgramCode(dict(readable(self.snapshot, paths)), name)
            if program.is_script and any(map(_hands_flags_on, code.files.values())):
                continue
            distinct = {_claim(each.reference): each.reference for each in own}
            lacking = {claim for claim, reference in distinct.items() if not code.has(reference)}
            suspects = [each for each in own if _claim(each.reference) in lacking and self._is_claimed(each)]
            yield from self._judge_program(program, code, suspects, history)

    def _judge_program(
        self, program: Program, code: ProgramCode, suspects: list[Mention], history: History
    ) -> Iterator[Stale]:
        flags = {_name(each.reference) for each in suspects if each.reference.kind == "flag"}
        undeclared = {flag for flag in flags if not code.declaring(flag)}
        spelled = _spelled_in(code.files.items(), undeclared)
        suspects = [
            each for each in suspects if each.reference.kind != "flag" or _name(each.reference) not in spelled
        ]
        removals = self._removals(program, code, suspects, history)
        unheard_of = self._unheard_of(program, code, undeclared - spelled)
        for mention in suspects:
            reference = mention.reference
            command = " ".join((reference.tool, *reference.details))
            lacks = f"`{command}` has no {reference.kind} `{reference.text}`"
            if step := removals.get(mention):
                yield Stale(
                    mention, f"{lacks}: it was removed from {step.old_path} {when(step)}.", HINT_GONE, step
                )
            elif (
                reference.kind == "flag"
                and _name(reference) in unheard_of
                # After a subcommand that is not known, this may be another program of the same name.
                and (program.is_script or not reference.details or code.files_of(reference))
                and claims_it_exists(self.surroundings(mention))
            ):
                yield Stale(
                    mention,
                    f"{lacks}: its code, in {program.place or 'this repo'}, does not name it.",
                    HINT_GONE,
                )

    def _removals(
        self, program: Program, code: ProgramCode, suspects: list[Mention], history: History
    ) -> dict[Mention, FileChange]:
        """A flag that other subcommands still have must have left the files of this one."""
        groups = defaultdict(list)
        for each in suspects:
            is_shared = each.reference.kind == "flag" and code.declaring(_name(each.reference))
            groups[each.reference.kind, code.files_of(each.reference) if is_shared else ()].append(each)
        origins = {each: origin.commit for each, origin in history.dated(suspects).items()}
        removals = {}
        for (kind, homes), own in groups.items():
            cited = {each: (_name(each.reference), origins.get(each, "")) for each in own}
            search = Search(
                self._home_test(program, homes),
                _DECLARES[kind],
                is_spelled_out=not program.is_script and any(path.endswith(".go") for path in code.files),
            )
            found = LostDefinitions(history.timeline, search, set(cited.values())).removals()
            for mention, key in cited.items():
                if (step := found.get(key)) and _is_at_its_depth(mention.reference, step, history):
                    removals[mention] = step
        return removals

    def _home_test(self, program: Program, homes: tuple[str, ...]) -> Callable[[str], bool]:
        if homes or program.is_script:
            return lambda path: path in (homes or (program.place,))
        return lambda path: is_inside(path, program.place) and self._is_own(path)

    def _unheard_of(self, program: Program, code: ProgramCode, flags: set[str]) -> set[str]:
        """Those that no other part of the repo can have brought to the program."""
        if not flags or not code.files:
            return set()
        if program.is_script:
            (data,) = code.files.values()
            return flags if re.search(_REFUSES_FLAGS, data) else set()
        spellings = {each for flag in flags for each in flag_spellings(flag)}
        files = code_that_may_hold(self.snapshot, spellings, self._is_own)
        return flags - _spelled_in(files, flags, is_strict=False)

    def _is_claimed(self, mention: Mention) -> bool:
        around = self.surroundings(mention)
        return not (
            says_it_is_gone(around)
            or is_example(around)
            or is_marked_wrong(around)
            or tells_of_the_past(around)
        )

    def _program(self, name: str) -> Program | None:
        """What a manifest installs comes before a script of the same name."""
        programs = self._installed.get(name) or [
            Program(path, is_script=True)
            for path in self.places.namesakes(name)
            if is_script(self.snapshot, path) and self._is_own(path)
        ]
        # Go's program is often installed by a package that only wraps it.
        programs = [each for each in programs if "cmd" in each.place.split("/")] or programs
        return programs[0] if len(programs) == 1 else None

    def _is_own(self, path: str) -> bool:
        return (
            is_source(path, self.project.config.locations.vendored)
            and not is_test(path)
            and not is_built(path)
        )

    @cached_property
    def _installed(self) -> dict[str, list[Program]]:
        vendored = set(self.project.config.locations.vendored)
        paths = (path for path in self.snapshot.entries if path.endswith((*PROGRAM_MANIFESTS, "/main.go")))
        own = [path for path in paths if vendored.isdisjoint(path.split("/")) and not is_test(path)]
        return installed_programs(self.snapshot, own)


def _hands_flags_on(script: bytes) -> bool:
    return is_wrapper(script) or re.search(_SHARES_A_PARSER, script) is not None


def _name(reference: Reference) -> str:
    return reference.target.removeprefix("--")


def _claim(reference: Reference) -> tuple[str, tuple[str, ...]]:
    return reference.target, reference.details


def _declares_subcommand(path: str, data: bytes, name: str) -> bool:
    return name in subcommands_in(path, data)


_DECLARES = {"flag": declares_flag, "subcommand": _declares_subcommand}


def _is_at_its_depth(reference: Reference, step: FileChange, history: History) -> bool:
    """A second word is a subcommand only of one that was declared beside it. It may be any argument."""
    if reference.kind == "flag" or not reference.details:
        return True
    path, parent = step.old_path or "", reference.details[0]
    return parent in re.split(r"[/_.]", path) or parent in subcommands_in(
        path, history.timeline.before(step) or b""
    )


def _spelled_in(files: Iterable[tuple[str, bytes]], flags: set[str], is_strict: bool = True) -> set[str]:
    """Those that code may declare in a way that no pattern knows. If `is_strict`, Go has no such way."""
    meanings = defaultdict(set)
    for flag in flags:
        for spelling in flag_spellings(flag):
            meanings[spelling].add(flag)
    finder = NameFinder(meanings)
    spelled: set[str] = set()
    for path, data in files if flags else ():
        for name in () if is_strict and path.endswith(".go") else finder.in_text(data):
            if not meanings[name] <= spelled and _is_in_code(name, path, data):
                spelled |= meanings[name]
        if spelled == flags:
            break
    return spelled


def _is_in_code(name: str, path: str, data: bytes) -> bool:
    """Not as a part of a longer flag. A usage text counts, since some libraries read the flags from it."""
    for place in occurrences(data, name):
        if not place.after.startswith("-") and not re.search(r"\w-\Z", place.before):
            if is_shell(path, data) and not place.before.endswith("--"):
                continue
            if role_of(place, path, data) != "comment" or place.before.lstrip().startswith("-"):
                return True
    return False


RULE = CliRule
