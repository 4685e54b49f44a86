"""Chooses the files that each lens reads, and says why each of the others is left out."""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lorelint import files
from lorelint.errors import UnreadableError
from lorelint.git.folder_files import folder_files
from lorelint.globs import is_inside
from lorelint.knowledge.agents import AGENTS, is_skill, uses_of
from lorelint.knowledge.folders import relative_to
from lorelint.knowledge.privacy import is_named_like_secret
from lorelint.knowledge.project import Project
from lorelint.llm.quoting import estimate_tokens

MAX_SOURCE_BYTES = 100_000
MAX_CALL_TOKENS = 30_000
_LOCK_FILE = re.compile(r".*[.-]lock(?:\.json|\.ya?ml)?|go\.sum")
_PROSE = r"\.(?:md|mdc|mdx|markdown|rst|adoc|txt)$"
# What a file is, by its path. The first that fits counts, and a file that fits none suits no lens.
_KINDS = (
    # LICENSE-MIT, CHANGELOG.md
    ("", rf"/(?:licen[cs]e|copying|notice|authors|changelog|code_of_conduct)[\w-]*(?:$|{_PROSE})"),
    # theme.css, app.min.js, api.pb.go
    ("", r"\.(?:css|s[ac]ss|less|svg|map|snap|csv|tsv|jsonl|po|gitkeep|min\.js|d\.ts|pb\.go)$|/generated/"),
    # tests/cart.py, cart.test.ts, test_cart.py
    ("tests", r"/(?:_*tests?_*|_*mocks_*|e2e|fixtures)/|[._-](?:test|spec)s?\.(?!md)\w+$|/test_[^/]*$"),
    # What lies beside a skill, which is read for it.
    ("docs", r"/\.[^/]+/skills/"),
    # .claude/commands/ship.md, .github/workflows/ci.yml, scripts/release.py, Makefile
    ("automation", r"/\.[^/]+/(?:commands|prompts|hooks|workflows)/|/(?:commands|prompts)/.*\.md$"),
    ("automation", r"^/(?:scripts?|bin)/|/\.(?:husky|githooks)/|\.(?:sh|ps1)$"),
    ("automation", r"^/(?:makefile|justfile|taskfile\.ya?ml|package\.json|\.pre-commit-config\.yaml)$"),
    ("instructions", rf"/(?:contributing|conventions|releasing){_PROSE}"),
    # docs/retro.md, myinsights/001.md
    ("lessons", rf"(?:learning|lesson|insight|retro|post-?mortem|gotcha|troubleshoot).*{_PROSE}"),
    # .github/ISSUE_TEMPLATE/bug.md, config.example.yaml, Dockerfile
    ("templates", r"[/_]templates?/|template\.md$|\.(?:example|sample|tmpl|tpl|j2)\b"),
    ("templates", r"/dockerfile[^/]*$|compose[^/]*\.ya?ml$"),
    # vite.config.ts, .eslintrc.js
    ("config", r"\.config\.\w+$|/\.[^/]+$"),
    ("source", r"\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|swift|php|cs|fs|[ch](?:pp|xx)?|cc|mm?|dart)$"),
    ("source", r"\.(?:exs?|erl|clj|hs|ml|r|jl|pl|lua|zig|nim|vue|svelte|astro|tf|gd|sol|groovy|elm)$"),
    # ARCHITECTURE.md, docs/adr/0003-queue.md
    ("design", rf"(?:architecture|design|decision|\badrs?\b).*{_PROSE}"),
    ("docs", _PROSE),
    ("config", r"\.(?:ya?ml|toml|jsonc?|ini|cfg|conf|xml|properties|prisma|proto|sql|nix)$"),
)
_HELPER = re.compile(r"(?i)util|helper|common|shared|middleware|\blib/")


class _Reading(NamedTuple):
    # Its part of the budget, against that of the other lenses.
    weight: int
    # The kinds of file that it reads, each with its rank. The lowest goes first.
    kinds: dict[str, int]


_READING = {
    "patterns": _Reading(3, {"source": 1, "design": 2}),
    "commands": _Reading(2, {"automation": 1, "instructions": 2, "docs": 3}),
    "rules": _Reading(3, {"instructions": 1, "lessons": 1, "design": 2, "docs": 3}),
    "templates": _Reading(1, {"templates": 1, "config": 2}),
    "snippets": _Reading(2, {"source": 1}),
}


class _File(NamedTuple):
    path: str
    kind: str
    # As it is sent: one JSON object.
    line: str
    tokens: int


class Sources(NamedTuple):
    # For each lens, the prompt of each of its calls.
    batches: dict[str, list[str]]
    # For each lens, the files in those prompts.
    paths: dict[str, set[str]]
    skipped: dict[str, str]


def gather(
    project: Project, folder: str, lenses: Sequence[str], budget: int, tokens_per_call: int
) -> Sources:
    """`budget` is for all calls together, of which each takes `tokens_per_call` before any file."""
    readable, skipped = _readable_files(project, folder)
    # In a folder with nothing of its own kind, a lens may still find something in the rest.
    suited = {
        lens: [each for each in readable if each.kind in _READING[lens].kinds] or readable for lens in lenses
    }
    needs = {lens: sum(each.tokens for each in found) for lens, found in suited.items()}
    needs = {lens: need + tokens_per_call * (1 + 2 * need // MAX_CALL_TOKENS) for lens, need in needs.items()}
    shares = _shares(needs, budget)
    batches: dict[str, list[str]] = {}
    paths: dict[str, set[str]] = {}
    read: set[str] = set()
    for lens in lenses:
        calls = _calls(
            _in_reading_order(lens, suited[lens], shares[lens], read), shares[lens], tokens_per_call
        )
        batches[lens] = ["".join(each.line for each in call) for call in calls]
        paths[lens] = {each.path for call in calls for each in call}
        read |= paths[lens]
    wanted = {each.path for found in suited.values() for each in found}
    for each in readable:
        if each.path not in read:
            skipped[each.path] = (
                "does not fit in the token budget" if each.path in wanted else "suits no lens"
            )
    return Sources(batches, paths, skipped)


def kind_of(path: str) -> str:
    """Empty for a file that teaches nothing, such as a licence or a stylesheet."""
    if is_skill(path) or any(path in agent.hook_files for agent in AGENTS.values()):
        return "automation"
    for use in uses_of(path):
        if use.files.kind in ("instructions", "rule", "memory") and not use.is_borrowed:
            return "lessons" if use.files.kind == "memory" else "instructions"
    return next((kind for kind, pattern in _KINDS if re.search(pattern, f"/{path.lower()}")), "")


def _readable_files(project: Project, folder: str) -> tuple[list[_File], dict[str, str]]:
    listing = folder_files(folder)
    readable, skipped = [], dict.fromkeys(listing.ignored, "is ignored by git")
    prefix = relative_to(project.root, folder)
    for path in sorted(listing.visible):
        try:
            _refuse_by_name(project, path, None if prefix is None else f"{prefix}/{path}".lstrip("/"))
            line = json.dumps({"path": path, "text": _read(folder, path)}, ensure_ascii=False) + "\n"
        except UnreadableError as error:
            skipped[path] = str(error)
            continue
        if kind := kind_of(path):
            readable.append(_File(path, kind, line, estimate_tokens(line)))
        else:
            skipped[path] = "suits no lens"
    return readable, skipped


def _shares(needs: dict[str, int], budget: int) -> dict[str, int]:
    """By weight, and what one lens does not need goes to the others."""
    shares = {}
    weights = sum(_READING[lens].weight for lens in needs)
    for lens in sorted(needs, key=lambda lens: needs[lens] / _READING[lens].weight):
        shares[lens] = min(needs[lens], budget * _READING[lens].weight // weights)
        budget, weights = budget - shares[lens], weights - _READING[lens].weight
    return shares


def _in_reading_order(lens: str, suited: list[_File], share: int, read: Collection[str]) -> list[_File]:
    """The folders take turns, so that a sample of a large project is not all from one."""

    def group(file: _File) -> tuple[int, bool, bool, bool]:
        rank = _READING[lens].kinds.get(file.kind, 0)
        crowds_out_others = file.kind != "instructions" and file.tokens > share // 4
        is_helper = lens == "snippets" and bool(_HELPER.search(file.path))
        return rank, crowds_out_others, file.kind == "source" and file.path in read, not is_helper

    by_folder = defaultdict(list)
    # A folder's largest files say most about it.
    for each in sorted(suited, key=lambda each: (group(each), -each.tokens)):
        by_folder[posixpath.dirname(each.path)].append(each)
    places = {}
    for folder in by_folder.values():
        for turn, each in enumerate(folder):
            # The main code is where most of it is, and the main docs are near the top.
            remoteness = -len(folder) if each.kind == "source" else each.path.count("/")
            places[each.path] = (group(each), turn, remoteness)
    return sorted(suited, key=lambda each: places[each.path])


def _calls(ordered: list[_File], budget: int, tokens_per_call: int) -> list[list[_File]]:
    calls: list[list[_File]] = []
    room = 0
    for each in ordered:
        needs_new_call = each.tokens > room
        cost = each.tokens + tokens_per_call if needs_new_call else each.tokens
        if cost > budget:
            continue
        if needs_new_call:
            calls.append([])
            room = MAX_CALL_TOKENS
        calls[-1].append(each)
        budget, room = budget - cost, room - each.tokens
    return calls


def _refuse_by_name(project: Project, path: str, from_root: str | None) -> None:
    config = project.config
    *folders, name = path.split("/")
    if is_named_like_secret(path):
        raise UnreadableError("may hold a secret")
    if _LOCK_FILE.fullmatch(name) or any(folder in config.locations.vendored for folder in folders):
        raise UnreadableError("is vendored or generated")
    if from_root and config.excludes(from_root):
        raise UnreadableError("is excluded by the configuration")
    if from_root and (from_root == config.harvest.toolkit or is_inside(from_root, config.harvest.folder)):
        raise UnreadableError("was written by a harvest")


def _read(folder: str, path: str) -> str:
    on_disk = os.path.join(os.path.realpath(folder), os.path.normpath(path))
    # A link could lead to an ignored file, or out of the folder.
    if os.path.realpath(on_disk) != on_disk:
        raise UnreadableError("is a symlink")
    if os.path.isdir(on_disk):
        raise UnreadableError("is another repository")
    if os.path.isfile(on_disk) and os.path.getsize(on_disk) > MAX_SOURCE_BYTES:
        raise UnreadableError("is over 100 KB")
    data = files.read_bytes(on_disk)
    if b"\0" in data:
        raise UnreadableError("is binary")
    return files.decode(data)
