"""refs/skill: a slash command, skill or sub-agent of this repo is gone, or is not in the plugin named."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from lorelint.git.contents import files_with_text, message_of
from lorelint.git.log import FileChange
from lorelint.git.repo import Repo
from lorelint.knowledge.agents import MANIFESTS, PLUGIN_WORKFLOWS, SKILL_FILE, built_in_names, is_skill
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import ANY_DOC, Diff, edited, gone, undeclared
from lorelint.refs.extract.definitions import is_source, is_test
from lorelint.refs.extract.invocations import invocations_in
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.uses import readable
from lorelint.refs.extract.wording import is_example, is_marked_wrong, says_it_is_gone, tells_of_the_past
from lorelint.refs.history.history import History
from lorelint.refs.patterns import regex
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, when

_PLACEHOLDER = regex(r"(?:^|[_-])(?:name|foo|bar|xxx?|my|your|example)(?:$|[_-])|^(?:skill|command|agent|x)$")
_PLUGIN_WORD = regex(r"(?i)\b(?:plugins?|marketplace|installed)\b")
# "the bundled `ship` skill" comes from outside the repo.
_FROM_OUTSIDE = regex(r"(?i)\b(?:bundled|built-?in|global|external|upstream|user-level|installed)\W+\Z")
# `export const meta = { name: 'ship',`.
_WORKFLOW_NAME = regex(r"\bmeta\s*=\s*\{[^{}]{0,2000}?\bname:\s*[\"']([\w-]+)")
_NAME_FIELD = regex(r"\A\ufeff?---\s*\n(?:(?!---).*\n){0,40}?name: *[\"']?([\w:-]+)")


class SkillRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterator[Reference]:
        # What comes with an agent still works when the repo's own version has gone.
        return (each for each in invocations_in(parts) if each.target not in built_in_names())

    def watches(self, mention: Mention) -> Iterator[str]:
        name = _last(mention.reference.target)
        yield from (
            gone(name),
            gone(f"{name}.md"),
            gone(f"{name}.toml"),
            edited(f"{name}.md"),
            gone(SKILL_FILE),
        )
        if mention.reference.text.startswith("/") and (name.isalpha() or ":" in mention.reference.target):
            yield undeclared(name)
        if ":" in mention.reference.target:
            yield gone(PLUGIN_WORKFLOWS)
            yield from (event(manifest) for manifest in MANIFESTS for event in (edited, gone))
        # A sub-agent's file may have any name.
        if mention.reference.kind == "sub-agent":
            yield gone(ANY_DOC)

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        if any(self._is_workflow(each.old_path or "") for each in diff.changes):
            return mentions
        paths = filter(is_markdown, diff.gone_paths)
        return mentions if any(map(self.project.layout.invocable_name, paths)) else []

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        unknown = [each for each in mentions if not self._homes(each, self._by_file_name)]
        suspects = [each for each in unknown if not self._homes(each, self._by_own_name)]
        removals = self._removals(suspects, history) if suspects else {}
        for mention in suspects:
            stale = self._verdict(mention, removals)
            if stale and self._is_claimed(mention):
                yield stale

    def _verdict(self, mention: Mention, removals: dict[str, list[FileChange]]) -> Stale | None:
        reference = mention.reference
        roots, name = self._split(reference.target)
        steps = (
            step for step in removals.get(name, ()) if self._may_mean(mention, roots, step.old_path or "")
        )
        step = next(steps, None)
        if roots and (elsewhere := self._by_file_name.get(name)):
            message = f"`{reference.text}` is not in that plugin. The repo has it in {elsewhere[0]}."
            return Stale(mention, message, "Name the plugin that has it.", new_place=elsewhere[0])
        if step and _gave_way_to_a_plugin(self.snapshot.repo, step):
            return None
        if step and not self.places.generated([step.old_path or ""]) and not self._is_in_the_code(reference):
            moved = step.new_path if step.new_path and self.snapshot.is_file(step.new_path) else ""
            fate = f"was renamed to {moved}" if moved else "was removed"
            return Stale(
                mention,
                f"`{reference.text}` is gone: {step.old_path} {fate} {when(step)}.",
                HINT_GONE,
                step,
                moved,
            )
        if roots and reference.kind != "qualified" and not _PLACEHOLDER.search(name):
            place = f"in {min(roots)}/" if min(roots) else "this repo"
            return Stale(mention, f"`{reference.text}` is not in that plugin, which is {place}.", HINT_GONE)
        return None

    def _is_in_the_code(self, reference: Reference) -> bool:
        """`/reset` may also be a route, or a command of the repo's own chat bot."""
        if not re.fullmatch(r"/[a-z]+", reference.text):
            return False
        quoted = {quote + reference.text + end for quote in "\"'`" for end in (quote, " ", "/")}
        return any(
            is_source(path, ()) and not is_test(path) for path in files_with_text(self.snapshot, quoted, ())
        )

    def _is_claimed(self, mention: Mention) -> bool:
        around = self.surroundings(mention)
        if says_it_is_gone(around) or is_example(around) or is_marked_wrong(around):
            return False
        return not (tells_of_the_past(around) or _FROM_OUTSIDE.search(around.before))

    def _split(self, written: str) -> tuple[set[str], str]:
        """The roots of the repo's plugin that it names, if any, and the rest."""
        qualifier, _, rest = written.partition(":")
        return (self._plugins[qualifier], rest) if rest and qualifier in self._plugins else (set(), written)

    def _homes(self, mention: Mention, by_name: dict[str, list[str]]) -> list[str]:
        roots, name = self._split(mention.reference.target)
        paths = by_name.get(name) or by_name.get(mention.reference.target) or []
        return [path for path in paths if self._is_in(roots, path)]

    def _is_in(self, roots: set[str], path: str) -> bool:
        """A name that gives no plugin may be anywhere."""
        return not roots or self.project.layout.plugin_root(path) in roots

    def _may_mean(self, mention: Mention, roots: set[str], path: str) -> bool:
        found = self.project.layout.invocable_name(path)
        if not found or not self._is_in(roots, path):
            return False
        return mention.reference.kind == "qualified" or (found[0] == "sub-agent") == (
            mention.reference.kind == "sub-agent"
        )

    def _removals(self, suspects: list[Mention], history: History) -> dict[str, list[FileChange]]:
        """For each name, the steps that took away a file of that name, newest first."""
        wanted = {_last(each.reference.target) for each in suspects}
        timeline, removals = history.timeline, defaultdict(list)
        for path, age in sorted(history.departures.files.items(), key=lambda item: item[1]):
            stem = posixpath.basename(posixpath.dirname(path) if is_skill(path) else path).partition(".")[0]
            is_likely = is_markdown(path) and (stem in wanted or "agents/" in path)
            found = self.project.layout.invocable_name(path) if is_likely else None
            if not found or self.snapshot.is_file(path):
                continue
            text = (timeline.before(timeline.steps[age]) or b"") if found[0] == "sub-agent" else b""
            for name in {found[1], *_NAME_FIELD.findall(text.decode(errors="replace"))}:
                if _last(name) in wanted:
                    removals[name].append(timeline.step(age))
        return removals

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        """A command in a sub-folder answers to its name with and without the folder."""
        layout, paths = self.project.layout, defaultdict(list)
        called = (each.name for each in layout.found if each.kind != "skill-file")
        for path in dict.fromkeys([*called, *filter(is_skill, self.snapshot.entries)]):
            if found := layout.invocable_name(path):
                for name in {found[1], _last(found[1])}:
                    paths[name].append(path)
        return dict(paths)

    @cached_property
    def _by_own_name(self) -> dict[str, list[str]]:
        """By the `name` in their frontmatter, or in a workflow's code."""
        paths = defaultdict(list)
        for path in sorted({path for own in self._by_file_name.values() for path in own}):
            for name in _NAME_FIELD.findall(self.project.reader.text(path) or ""):
                paths[name].append(path)
        for path, data in readable(self.snapshot, filter(self._is_workflow, self.snapshot.entries)):
            for name in _WORKFLOW_NAME.findall(data.decode(errors="replace")):
                paths[name].append(path)
        return dict(paths)

    def _is_workflow(self, path: str) -> bool:
        folder = posixpath.dirname(path)
        if not path.endswith(".js") or posixpath.basename(folder) != PLUGIN_WORKFLOWS:
            return False
        return posixpath.dirname(folder) in self.project.layout.plugins

    @cached_property
    def _plugins(self) -> dict[str, set[str]]:
        return self.project.layout.plugin_names()


def _gave_way_to_a_plugin(repo: Repo, step: FileChange) -> bool:
    """A repo often drops its own copy of a skill for one that is installed from elsewhere, and says so."""
    is_for_this_repo = (step.old_path or "").startswith(".") and not step.new_path
    return bool(is_for_this_repo and step.commit and _PLUGIN_WORD.search(message_of(repo, step.commit.id)))


def _last(name: str) -> str:
    return name.rpartition(":")[2]


RULE = SkillRule
