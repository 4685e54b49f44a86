"""The files whose references are checked. Every commit asks, so the answer is cached."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from lorelint.git.cache import fingerprint
from lorelint.knowledge.layout import is_left_out
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.judging import RuleSet

_ENDING = r"\.(?:md[cx]?|markdown)\b"
_REVERSED_NAME = r"[\w./%-]*"
_REVERSED_IN_BRACKETS = r"[\w./ -]*(?=<\(|`)"
# These tell of the past on purpose.
_RECORD = (
    r"(?i)(?:^|/)(?:change_?log|changes|history|news|release[-_]?notes|archived?|migrati(?:on|ng)|upgrad(?:e|ing))\b"
    r"|(?:^|/)(?:rfc|adr)[-_]"
    r"|(?:^|/)(?:adrs?|plans|prds?|rfcs?|proposals|audits|post-?mortems)/|\d{4}-\d\d-\d\d"
    r"|(?:proposal|\bprd|\baudit|post-?mortem|roadmap)\.\w+$"
)
# The status of a doc about work that is yet to be done, or is over.
_NOT_CURRENT = (
    r"propos|planned|draft|accepted|implemented|complete|done"
    r"|super[sc]eded|rejected|withdrawn|archived|historical|obsolete"
)
# A sentence that begins "This is a historical design note", or "This document is outdated".
_SAYS_IT_IS_OLD = (
    r"(?m)(?:^|[.:!])\W{0,9}this (?:doc\w* |page |note |file )?is (?:an? |now )?"
    r"(?:historical|outdated|obsolete|archived|kept for historical)\b"
)
_HEAD = 2000
_MIN_TICKED = 20
# What is put away, the inputs on which a skill is tried, and what it copies to other places.
_SHELVED = (
    r"^archived?/|(?:^|/)(?:skills[-_](?:deprecated|archived?)|(?:deprecated|archived?)[-_]skills)/"
    r"|(?:^|/)skills/(?:[^/]+/)+(?:evals|fixtures|templates)/"
)
_MAX_NAME = 200
# A rule that picks its own files picks among these.
_MAY_BE_READ = (".md", ".mdc", ".mdx", ".markdown", ".json", ".toml", ".yaml", ".yml")


class Watched:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._project: Project = rules.project

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """Each with the rules that read it."""
        groups = self._remembered["files"]
        return dict(sorted((path, names) for names, paths in groups for path in paths))

    @cached_property
    def instructions(self) -> set[str]:
        """Those whose links make other docs watched."""
        return set(self._remembered["instructions"])

    @cached_property
    def only_linked(self) -> set[str]:
        """Docs that an instruction file links to or names, and that no agent loads. They get warnings."""
        return set(self._remembered["only_linked"])

    @property
    def context(self) -> object:
        """How agents load the docs, on which a verdict may depend."""
        return self._project.loading_id, self._remembered["imports"]

    @property
    def is_known(self) -> bool:
        return self._last_answer is not None

    @cached_property
    def docs(self) -> set[str]:
        """Found afresh, without the parser or any rule, so some may yet prove to be records."""
        named = {path for doc in self._instructions for path in self._named_by(doc)}
        return self._living.union(filter(self._has_a_current_path, named - self._living))

    def may_be_linked(self, path: str) -> bool:
        return self._has_a_current_path(path) and not self._is_record(path)

    def _has_a_current_path(self, path: str) -> bool:
        return self._counts(path) and not re.search(_RECORD, path)

    @cached_property
    def _remembered(self) -> dict[str, Any]:
        if self._last_answer:
            return self._last_answer
        project = self._project
        groups: dict[tuple[str, ...], list[str]] = {}
        docs = {path for path in self.docs if path in self._living or not self._is_record(path)}
        for path, names in self._rules.files(docs).items():
            groups.setdefault(tuple(names), []).append(path)
        imported = set[str]().union(*project.imports.values())
        answer = {
            "files": [(list(names), paths) for names, paths in groups.items()],
            "instructions": sorted(self._instructions),
            "imports": fingerprint(project.imports),
            "only_linked": sorted(docs - imported - {each.path for each in project.layout.found}),
            "read": {path: project.reader.content_id(path) for path in sorted(self.docs)},
        }
        if not project.repo.blobs.found_missing:
            project.cache.table("refs-watched").put(self._key, answer)
        return answer

    @cached_property
    def _last_answer(self) -> dict[str, Any] | None:
        answer = self._project.cache.table("refs-watched").get(self._key)
        content_id = self._project.reader.content_id
        return (
            answer
            if answer and all(content_id(path) == oid for path, oid in answer["read"].items())
            else None
        )

    @cached_property
    def _key(self) -> str:
        project = self._project
        paths = sorted(path for path in project.snapshot.entries if path.lower().endswith(_MAY_BE_READ))
        found = [each.name for each in project.layout.found]
        return fingerprint(project.config, "\n".join(paths), found, project.snapshot.symlinks)

    @cached_property
    def _instructions(self) -> set[str]:
        found = self._project.layout.found
        own = {each.path for each in found if each.kind in ("instructions", "skill", "memory")}
        return self._living - ({each.path for each in found} - own)

    @cached_property
    def _living(self) -> set[str]:
        return set(filter(self._counts, self._project.loaded_paths))

    def _is_record(self, path: str) -> bool:
        """By its status or its own words, or as a long list of work that has been ticked off."""
        text = self._project.reader.text(path) or ""
        head = text[:_HEAD].lower()
        if text.count("- [x] ") >= _MIN_TICKED or re.search(_SAYS_IT_IS_OLD, head):
            return True
        if not re.search(rf"status\W+(?:{_NOT_CURRENT})", head):
            return False
        from lorelint.knowledge.source_doc import status

        return any(re.match(_NOT_CURRENT, status(each)) for each in self._project.documents([path]))

    def _counts(self, path: str) -> bool:
        project = self._project
        is_own = path not in project.layout.source_docs and not is_left_out(path, project.config)
        # An index and a log of contradictions quote dead references on purpose.
        is_own = is_own and not project.is_generated(path)
        is_own = is_own and not re.search(_SHELVED, path)
        return is_own and is_markdown(path) and project.snapshot.resolve(path) == path

    def _named_by(self, doc: str) -> Iterator[str]:
        from lorelint.refs.places import readings

        snapshot = self._project.snapshot
        text = self._project.reader.text(doc) or ""
        for name in _names(text):
            found = next(filter(snapshot.is_file, readings(name, doc)), None)
            if real := found and snapshot.resolve(found):
                yield real


def _names(text: str) -> set[str]:
    names = set()
    for ending in re.finditer(_ENDING, text):
        before = text[max(ending.start() - _MAX_NAME, 0) : ending.start()][::-1]
        stems = (re.match(pattern, before) for pattern in (_REVERSED_NAME, _REVERSED_IN_BRACKETS))
        names |= {stem[0][::-1].replace("%20", " ") + ending[0] for stem in stems if stem}
    return names
