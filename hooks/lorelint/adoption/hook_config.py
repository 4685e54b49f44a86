"""Adds the hook to the configuration of pre-commit or prek. No other byte of that file changes."""

import json
import re
from typing import Any, NamedTuple

import yaml
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from lorelint.adoption.source import HookSource
from lorelint.config.yaml_nodes import compose
from lorelint.errors import UsageError
from lorelint.knowledge.project import Project

PRE_COMMIT_FILE = ".pre-commit-config.yaml"
MERGE_TYPE = "pre-merge-commit"
# Unless the configuration names them, `pre-commit install` sets up the first alone, and merges go unchecked.
HOOK_TYPES = ("pre-commit", MERGE_TYPE)
_TYPES_KEY = "default_install_hook_types"
_PREK_FILES = ("prek.toml", ".pre-commit-config.yml")
_MANIFESTS = ("pyproject.toml", "Cargo.toml")
_PREK_TABLE = re.compile(r"^\s*\[+((?:tool|(?:package|workspace)\.metadata)\.prek)[.\]]", re.MULTILINE)
_PREK_MERGE_TYPE = re.compile(rf"^\s*{_TYPES_KEY}[^\]]*pre-merge-commit", re.MULTILINE)
_PREK_HOOK = re.compile(r"""\bid\s*[:=]\s*["']?lorelint(?!-contradictions)|\blorelint check\b""")


def has_hook(text: str) -> bool:
    """Whether some hook runs lorelint's checks, from its repo or as a local command."""
    hooks = (hook for repo in _listed(_load(text), "repos") for hook in _listed(repo, "hooks"))
    return any(
        re.fullmatch(r"lorelint(?!-contradictions)[\w-]*", str(hook.get("id")))
        or re.search(r"\blorelint check\b", str(hook.get("entry")))
        for hook in hooks
    )


def with_hook(text: str, source: HookSource) -> str:
    """It goes last, so that it sees what formatters have written."""
    text = text if text.endswith("\n") or not text else text + "\n"
    before = _load(text)
    try:
        edited = _insert(text, compose(text, PRE_COMMIT_FILE), source)
        is_faithful = _load(edited) == {**before, "repos": [*(before.get("repos") or []), _entry(source)]}
    except (UsageError, TypeError, IndexError):
        is_faithful = False
    if not is_faithful:
        advice = [
            f"{PRE_COMMIT_FILE} cannot be edited safely. Add this under `repos:`",
            *entry_lines(source, 2),
        ]
        raise UsageError("\n".join(advice))
    return edited


def missing_hook_types(text: str) -> list[str]:
    listed = _load(text).get(_TYPES_KEY)
    return [name for name in HOOK_TYPES if not isinstance(listed, list) or name not in listed]


def with_hook_types(text: str) -> str:
    """The same text, if the setting is written in a way that cannot be added to safely."""
    before, missing = _load(text), missing_hook_types(text)
    listed = before.get(_TYPES_KEY, [])
    root = compose(text, PRE_COMMIT_FILE)
    if not missing or not isinstance(listed, list) or not isinstance(root, MappingNode):
        return text
    at, addition = _hook_types_addition(text, root, missing)
    edited = text[:at] + addition + text[at:]
    try:
        return edited if _load(edited) == {**before, _TYPES_KEY: listed + missing} else text
    except UsageError:
        return text


def _hook_types_addition(text: str, root: MappingNode, missing: list[str]) -> tuple[int, str]:
    """Where to insert, and what."""
    pairs = {key.value: (key, value) for key, value in root.value}
    names = ", ".join(missing)
    if _TYPES_KEY not in pairs:
        start = pairs.get("repos", root.value[0])[0].start_mark
        separator = ", " if root.flow_style else "\n" + " " * start.column
        return start.index, f"{_TYPES_KEY}: [{names}]{separator}"
    types = pairs[_TYPES_KEY][1]
    if not types.value:
        return types.end_mark.index - 1, names
    last = types.value[-1]
    if types.flow_style:
        return last.end_mark.index, f", {names}"
    bullet = text[last.start_mark.index - last.start_mark.column : last.start_mark.index]
    return text.index("\n", last.end_mark.index), "".join(f"\n{bullet}{name}" for name in missing)


def _insert(text: str, root: Node | None, source: HookSource) -> str:
    lines = text.split("\n")[:-1]
    pairs = root.value if isinstance(root, MappingNode) else []
    key, repos = next(((key, value) for key, value in pairs if key.value == "repos"), (None, None))
    if key is None or repos is None:
        lines += ["repos:", *entry_lines(source, 2)]
    elif not isinstance(repos, SequenceNode) or not repos.value:
        number = key.start_mark.line
        lines[number : number + 1] = [
            re.sub(r":\s*(?:\[\s*\]|~|null)", ":", lines[number]),
            *entry_lines(source, 2),
        ]
    elif repos.flow_style:
        end = repos.value[-1].end_mark.index
        return f"{text[:end]}, {json.dumps(_entry(source))}{text[end:]}"
    else:
        _append_item(lines, repos, source)
    return "".join(line + "\n" for line in lines)


def _append_item(lines: list[str], repos: SequenceNode, source: HookSource) -> None:
    """In the indentation and spacing of the items before it."""
    start, end = repos.start_mark.line, repos.end_mark.line
    bullets = [match for line in lines[start:end] if (match := re.match(r"( *)(-(?: +|$))", line))]
    dash, step = len(bullets[0][1]), max(len(bullets[0][2]), 2)
    hook_dash = next((len(each[1]) for each in bullets if len(each[1]) >= dash + step), None)
    # Comments that are no deeper than the dash are about what follows.
    while re.fullmatch(rf"\s*| {{0,{dash}}}#.*", lines[end - 1]):
        end -= 1
    gap = [""] if len(repos.value) == 1 or "" in lines[start:end] else []
    lines[end:end] = gap + entry_lines(source, dash, step, hook_dash)


def entry_lines(source: HookSource, dash: int, step: int = 2, hook_dash: int | None = None) -> list[str]:
    item, keys = "-".ljust(step), " " * (dash + step)
    return [
        f"{' ' * dash}{item}repo: {yaml_scalar(source.url)}",
        f"{keys}rev: {yaml_scalar(source.rev)}",
        f"{keys}hooks:",
        f"{' ' * (hook_dash or dash + step + 2)}{item}id: lorelint",
    ]


def yaml_scalar(text: str) -> str:
    """Quoted unless YAML is sure to read it as this text: a commit id can look like a number."""
    is_plain = re.fullmatch(r"[A-Za-z/.][\w./@+-]*(?::[\w./@+-]+)*", text) and re.search(
        r"/|[A-Za-z]\d", text
    )
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _entry(source: HookSource) -> dict[str, object]:
    return {"repo": source.url, "rev": source.rev, "hooks": [{"id": "lorelint"}]}


def _load(text: str) -> dict[str, Any]:
    """As pre-commit reads it."""
    compose(text, PRE_COMMIT_FILE)  # for its limits, and its messages with lines
    try:
        settings = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{PRE_COMMIT_FILE}: not valid YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{PRE_COMMIT_FILE} must hold `repos:`. Run `pre-commit migrate-config`.")
    return settings


def _listed(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = fields.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


class PrekConfig(NamedTuple):
    """A configuration that prek reads and pre-commit does not.

    A new .pre-commit-config.yaml would be ignored beside a prek.toml, and would switch off the others.
    """

    path: str
    # What the names of its tables start with, in a manifest.
    prefix: str
    has_hook: bool
    checks_merges: bool

    def entry(self, source: HookSource) -> list[str]:
        if not self.path.endswith(".toml"):
            return [f"{_TYPES_KEY}: [{', '.join(HOOK_TYPES)}]", "repos:", *entry_lines(source, 2)]
        url, rev = (json.dumps(each, ensure_ascii=False) for each in source)
        types = f"{_TYPES_KEY} = {json.dumps(HOOK_TYPES)}"
        setting = f"# Under [{self.prefix[:-1]}]: {types}" if self.prefix else f"{types}  # above all tables"
        return [
            setting,
            f"[[{self.prefix}repos]]",
            f"repo = {url}",
            f"rev = {rev}",
            'hooks = [{ id = "lorelint" }]',
        ]


def find_prek_config(project: Project) -> PrekConfig | None:
    for path in (*_PREK_FILES, *_MANIFESTS):
        text = project.reader.text(path)
        table = _PREK_TABLE.search(text or "")
        if text is not None and (table or path in _PREK_FILES):
            return PrekConfig(
                path,
                f"{table[1]}." if table else "",
                bool(_PREK_HOOK.search(text)),
                bool(_PREK_MERGE_TYPE.search(text)),
            )
    return None
