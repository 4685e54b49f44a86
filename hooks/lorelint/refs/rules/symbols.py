"""refs/symbol: the repo's code once defined a name, and no longer defines or uses it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from lorelint.git.log import FileChange
from lorelint.knowledge.agents import built_in_names
from lorelint.knowledge.citations import COMMON_EXTENSIONS
from lorelint.refs.diff import Diff, gone, lost, undeclared
from lorelint.refs.extract.definitions import (
    Definition,
    NameFinder,
    Occurrence,
    defines,
    definition_in,
    is_built,
    is_code,
    is_settings,
    is_source,
    is_test,
    kind_of_definition,
    occurrences,
    sets,
)
from lorelint.refs.extract.examples import imported_names
from lorelint.refs.extract.optional_files import is_optional
from lorelint.refs.extract.parts import NAME_IN_CODE, DocParts
from lorelint.refs.extract.programs import is_wrapper
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.extract.uses import code_that_may_hold, is_imported, role_of
from lorelint.refs.extract.wording import (
    follows_a_denial,
    is_about_naming,
    is_doubted,
    is_example,
    is_in_sample,
    is_marked_wrong,
    reports_a_change,
    says_it_is_gone,
    tells_of_the_past,
)
from lorelint.refs.history.history import History
from lorelint.refs.history.lost_definitions import LostDefinitions, Search
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, too_late, when

_COMPONENT = regex(r"<([A-Z]\w*) ?/?>")
# `RETRIES=3`, `export RETRIES=3`, `maxRetries: 3`, `"max_retries": 3`, `${RETRIES}`.
_SETTING = regex(r"(?:export )?\"?([A-Za-z][\w.-]*)\"?(?:: | ?=(?![=>])).*|\$\{(\w+)\}")
# `job.finished`, `list-jobs`.
_JOINED_WORDS = regex(r"[a-z][a-z_]+(?:[.-][a-z][a-z_]+)+")
# `job:done`. Scripts and skills are named so too, so it counts only on a line that speaks of events.
_EVENT = regex(r"[a-z][a-z_-]+(?::[a-z][a-z_-]+)+")
_SPEAKS_OF_EVENTS = regex(r"(?i)\b(?:events?|emits?|emitted)\b")
# `export RETRY_LIMIT=3` on a line of a code block.
_EXPORT = regex(r"(?m)^[ \t$]*export ([A-Z][A-Z0-9]*_[A-Z0-9_]+)=")
# Such a file exports nothing, so no doc can teach its names.
_TEST_CASES = regex(r"[.-](?:test|spec)\.\w+$")
# "Replaces `a` and `b`", "Must remove `a`".
_TAKES_AWAY = regex(r"(?i)\b(?:replaces?|removes?|drops?|renames?)(?:[\s,*]|`[^`]*`|and\b|or\b|the\b)*`$")
# A language or its library calls these, so to write one is not to own the name.
_OVERRIDDEN = regex(
    r"__\w+__|method_missing|respond_to_missing|to_(?:s|str|h|a|json|proc|string)|toString|toJSON|hashCode"
    r"|compareTo|ToString|GetHashCode|ServeHTTP|(?:Unm|M)arshal(?:JSON|YAML|Text)|from_str|try_from"
    r"|componentDid\w+|componentWill\w+|setUp|tearDown"
)
_WITH_BLOCKS = (".kt", ".kts", ".swift", ".scala", ".groovy", ".rb")
_MAX_SPAN = 200


class Traces:
    """What is left of a name that the code does not use."""

    def __init__(self) -> None:
        self.anywhere: list[str] = []
        self.in_messages = False
        self.in_tests = False
        # In configuration, as in `omit = ["*/load_plan.py"]`.
        self.as_file_name = False
        # The endings of the files that have it after a prefix, as in `tracker__list_jobs`.
        self.prefixed_in: set[str] = set()


class SymbolRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for span in parts.code_spans:
            if len(span.text) < _MAX_SPAN:
                for name in dict.fromkeys(_names(span.text)):
                    yield Reference("symbol", span.text, name, span.start)
            if _EVENT.fullmatch(span.text) and _SPEAKS_OF_EVENTS.search(_line_at(parts, span.start)):
                yield Reference("symbol", span.text, span.text, span.start)
        yield from _exported_variables(parts)
        yield from (each for each in imported_names(parts) if each.text in _names(each.text))

    def watches(self, mention: Mention) -> Iterable[str]:
        name = _name(mention)
        event = undeclared(name) if _JOINED_WORDS.fullmatch(name) else lost(name)
        return [event, gone(name)] if _may_name_a_file(name) else [event]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        names = NameFinder(map(_name, mentions))
        lost_names = {
            name
            for path, old, new, lost_lines in diff.versions
            if self._is_home(path)
            for name in names.in_text(b"\n".join(lost_lines))
            if _defines(path, old, name) and not _defines(path, new, name)
        }
        return [each for each in mentions if _name(each) in lost_names]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        # Most names are in the main code. Tests and configuration are searched only for the few that fail.
        traces: dict[str, Traces] = defaultdict(Traces)
        unused = self._unused(set(map(_name, mentions)), traces, self._is_main_code)
        suspects = [each for each in mentions if _name(each) in unused and self._may_be_ours(each)]
        if not any(map(self._is_claimed, suspects)):
            return
        # Most are a library's, which history shows for less than it costs to read each sentence.
        removals = {
            each: how for each, how in self._removals(suspects, history).items() if self._is_claimed(each)
        }
        failed = set(map(_name, removals))
        unused = self._unused(failed, traces, lambda path: is_code(path) and not self._is_main_code(path))
        for mention, (step, is_later) in removals.items():
            name = _name(mention)
            if name not in unused:
                continue
            around = self.surroundings(mention)
            home = step.old_path or ""
            if is_optional(around.document, home) or _is_from_a_library(mention.reference, home):
                continue
            # `t.Fatal` is a library's, though the repo had a `Fatal` before the line was written.
            if not is_later and traces[name].in_tests:
                continue
            if not _speaks_of_today(around, is_later, traces[name]):
                continue
            old = history.timeline.before(step) or b""
            definition = definition_in(old, name) or Definition("key", name)
            if definition.kind == "symbol" and _was_a_namesake(name, home, old, around.document.text):
                continue
            # The program that the script now runs may read the variable.
            if name.isupper() and is_wrapper(history.timeline.after(step) or b""):
                continue
            if not _may_live_on(name, definition, step, traces[name]):
                yield _stale(mention, step, is_later, traces[name])

    def _removals(self, mentions: list[Mention], history: History) -> dict[Mention, tuple[FileChange, bool]]:
        """Each with whether it came after the line."""
        origins = {each: origin.commit for each, origin in history.dated(mentions).items()}
        cited = {each: (_name(each), origins.get(each, "")) for each in mentions}
        timeline = history.timeline
        steps = LostDefinitions(timeline, Search(self._is_home, _defines), set(cited.values())).removals()
        generated = self.places.generated(step.old_path or "" for step in steps.values())
        return {
            mention: (step, mention in origins and timeline.is_after(step, origins[mention]))
            for mention, key in cited.items()
            if (step := steps.get(key)) and step.old_path not in generated
        }

    def _is_main_code(self, path: str) -> bool:
        return is_source(path, ()) and is_code(path) and not is_test(path) and not is_built(path)

    def _may_be_ours(self, mention: Mention) -> bool:
        if mention.reference.target in built_in_names() or _OVERRIDDEN.fullmatch(_name(mention)):
            return False
        return not (_may_name_a_file(_name(mention)) and self.places.namesakes(_name(mention)))

    def _is_claimed(self, mention: Mention) -> bool:
        around = self.surroundings(mention)
        if _is_own_variable(around.document.text, mention.reference.target):
            return False
        return not (says_it_is_gone(around) or is_example(around) or is_marked_wrong(around))

    def _is_home(self, path: str) -> bool:
        vendored = self.project.config.locations.vendored
        if _TEST_CASES.search(path) or is_built(path):
            return False
        return is_source(path, vendored) or (is_settings(path) and set(vendored).isdisjoint(path.split("/")))

    def _unused(self, names: set[str], traces: dict[str, Traces], counts: Callable[[str], bool]) -> set[str]:
        finder = NameFinder(names)
        for path, data in code_that_may_hold(self.snapshot, names, counts):
            for name in finder.in_text(data):
                if _is_used(name, path, data, traces[name]):
                    del finder.names[name]
            if not finder.names:
                break
        return set(finder.names)


def _line_at(parts: DocParts, offset: int) -> str:
    return parts.document.lines[parts.document.line_at(offset) - 1]


def _exported_variables(parts: DocParts) -> Iterator[Reference]:
    for _, block in parts.code_blocks:
        for each in _EXPORT.finditer(parts.text, block.start, block.end):
            yield Reference("symbol", each[1], each[1], each.start(1), in_fence=True)


def _is_own_variable(text: str, name: str) -> bool:
    """The doc both sets it and reads it."""
    return f"{name}=" in text and (f"${name}" in text or f"${{{name}" in text)


def _speaks_of_today(around: Surroundings, is_later: bool, traces: Traces) -> bool:
    """The less git proves, the plainer the sentence must be."""
    if reports_a_change(around) or is_about_naming(around):
        return False
    if is_later and not traces.anywhere:
        return True
    if tells_of_the_past(around) or _TAKES_AWAY.search(around.before):
        return False
    if is_later:
        return True
    return not (
        _may_mean_another_name(around)
        or is_doubted(around)
        or follows_a_denial(around)
        or is_in_sample(around)
    )


def _may_mean_another_name(around: Surroundings) -> bool:
    """`Domain` and `USER` may be anyone's words, and `DB_URL` may be short for the doc's `APP_DB_URL`."""
    name = around.reference
    if name.isalpha():
        return name.istitle() or name.isupper()
    return name.isupper() and re.search(rf"[A-Z]_{re.escape(name)}\b", around.document.text) is not None


def _was_a_namesake(name: str, home: str, old: bytes, doc: str) -> bool:
    """What `home` defined was another kind of thing than the doc means."""
    places = [each for each in occurrences(old, name) if kind_of_definition(each, name)]
    if all(role_of(each, home, old) == "comment" or _is_a_call(each, home) for each in places):
        return True
    word = re.escape(name)
    if (
        re.search(rf"`{word}`[*_]*\s+tool\b", doc)
        and b"tool" not in old.lower()
        and "tool" not in home.lower()
    ):
        return True
    # A parameter in the doc's own example: `def run(job, dry_run: false)`.
    return bool(re.search(rf"\b(?:def|fn|func|function) [\w.]+\((?:[^()]{{0,200}},)?\s*{word}\s*[,:=)]", doc))


def _is_a_call(place: Occurrence, path: str) -> bool:
    """`repeat(times) {` defines a method in JavaScript, and passes a block in these languages."""
    return path.endswith(_WITH_BLOCKS) and not place.before.strip() and place.after.startswith("(")


def _is_from_a_library(reference: Reference, home: str) -> bool:
    """An example imports it from a package that its former home was no part of."""
    return any(package not in re.split(r"[/.]", home) for package in reference.details)


def _names(code: str) -> Iterator[str]:
    """Those in `Parser.parse_line()`. A plain word counts only if it is called or capitalised."""
    if setting := _SETTING.fullmatch(code):
        code = setting[1] or setting[2]
    is_called = code.rstrip(";").endswith(")")
    if "." in code and not is_called and code.rpartition(".")[2] in COMMON_EXTENSIONS.split():
        return
    if _JOINED_WORDS.fullmatch(code):
        yield code
    match = NAME_IN_CODE.fullmatch(code) or _COMPONENT.fullmatch(code)
    names = re.split(r"\.|::|#", match[1]) if match else []
    for name in names:
        is_distinct = "_" in name.strip("_") or not name.islower() or (is_called and name == names[-1])
        if is_distinct and len(name) > 2 and name.isascii():
            yield name


def _name(mention: Mention) -> str:
    """An agent calls a server's tool `mcp__SERVER__TOOL`."""
    name = mention.reference.target
    return re.sub(r"^mcp__\w+__(?=[a-z]+_[a-z])", "", name) if name.startswith("mcp__") else name


def _may_name_a_file(name: str) -> bool:
    return name.endswith("file") or bool(_JOINED_WORDS.fullmatch(name))


def _defines(path: str, data: bytes, name: str) -> bool:
    return sets(data, name) if is_settings(path) else defines(data, name)


def _is_used(name: str, path: str, data: bytes, traces: Traces) -> bool:
    """Anything less than a use is added to `traces`."""
    for place in occurrences(data, name):
        role = role_of(place, path, data)
        if role == "code" and _is_in_a_configured_path(place, path):
            traces.as_file_name = True
        elif role == "code" and is_test(path):
            if kind_of_definition(place, name) == "symbol" or is_imported(place, data):
                return True
            traces.in_tests = True
        elif role == "code":
            if not place.prefix or kind_of_definition(place, name):
                return True
            traces.prefixed_in.add(_ending(path))
        elif role == "message" and not is_test(path):
            traces.in_messages = True
        traces.anywhere.append(path)
    return False


def _is_in_a_configured_path(place: Occurrence, path: str) -> bool:
    return place.before.endswith("/") and bool(re.match(r"\.\w", place.after)) and not is_source(path, ())


def _may_live_on(name: str, definition: Definition, step: FileChange, traces: Traces) -> bool:
    home = step.old_path or ""
    # Configuration often keeps the path of a file that went with the name. Another file may be meant.
    if traces.as_file_name and (step.new_path or posixpath.basename(home) != name + _ending(home)):
        return True
    # A program may put the name of a variable or a key together, and spell it out only to users or in tests.
    if definition.kind in ("variable", "key") and (traces.in_messages or traces.in_tests):
        return True
    if is_test(home):
        return definition.kind != "symbol" or traces.in_tests
    return _ending(home) in traces.prefixed_in


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1]


def _stale(mention: Mention, step: FileChange, is_later: bool, traces: Traces) -> Stale:
    today = f"is only mentioned now, as in {min(traces.anywhere)}" if traces.anywhere else ""
    message = (
        f"`{mention.reference.target}` was removed from {step.old_path} {when(step)}"
        f"{too_late(step) if is_later else ''}, and {today or 'is nowhere in the code now'}."
    )
    return Stale(mention, message, HINT_GONE, step)


RULE = SymbolRule
