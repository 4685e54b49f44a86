"""The configurations that prek reads and pre-commit does not.

A new .pre-commit-config.yaml would be ignored beside a prek.toml, and would switch off the hooks of the rest.
"""

import json
import re
from typing import NamedTuple

from lorelint.adoption.origin import Origin
from lorelint.adoption.pre_commit_config import entry_lines
from lorelint.knowledge.project import Project

_OWN_FILES = ("prek.toml", ".pre-commit-config.yml")
_MANIFESTS = ("pyproject.toml", "Cargo.toml")
_TABLE = re.compile(r"^\s*\[+((?:tool|(?:package|workspace)\.metadata)\.prek)[.\]]", re.MULTILINE)
_HOOK = re.compile(r"""\bid\s*[:=]\s*["']?lorelint(?!-contradictions)|\blorelint check\b""")


class PrekConfig(NamedTuple):
    path: str
    # What the names of its tables start with, in a manifest.
    prefix: str
    has_hook: bool

    def entry(self, origin: Origin) -> list[str]:
        if not self.path.endswith(".toml"):
            return ["repos:", *entry_lines(origin, 2)]
        url, rev = (json.dumps(each, ensure_ascii=False) for each in origin)
        return [f"[[{self.prefix}repos]]", f"repo = {url}", f"rev = {rev}", 'hooks = [{ id = "lorelint" }]']


def find_prek_config(project: Project) -> PrekConfig | None:
    for path in (*_OWN_FILES, *_MANIFESTS):
        text = project.reader.text(path)
        table = _TABLE.search(text or "")
        if text is not None and (table or path in _OWN_FILES):
            return PrekConfig(path, f"{table[1]}." if table else "", bool(_HOOK.search(text)))
    return None
