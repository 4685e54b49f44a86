"""Paths that match one of this repo's, and may mean something else all the same."""

import re

from lorelint.globs import is_inside
from lorelint.knowledge.agents import PLUGIN_FOLDERS, instruction_stems
from lorelint.knowledge.layout import Layout
from lorelint.refs.extract.paths import HOME
from lorelint.refs.patterns import regex

# Names that a doc may use of any project, whether or not this one has such a file.
_GENERIC = regex(
    r"(?:index|main|mod|lib|app|types|utils|config|settings|setup|conftest|__init__|readme|changelog|license"
    rf"|{'|'.join(instruction_stems())}"
    r"|contributing|skill|package|package-lock|pnpm-lock|tsconfig|pyproject|cargo|go"
    r"|requirements|yarn|bun|uv|poetry|pom|docker-compose|compose|node|next|vue)\.(?:local\.)?\w+"
    r"|\.(?:env|gitignore|mcp\.json)",
    re.IGNORECASE,
)
# What a folder holds beside the things that a doc lists or counts.
_INCIDENTAL = regex(
    r"^[._]|^(?:index|mod|readme|types|doc|conftest|tests?|shared|agents)(?:\.|$)|^test_"
    rf"|^(?:{'|'.join(instruction_stems())})\.(?:\w+\.)?md$"
    r"|[._](?:test|spec|d)\.|\.(?:png|jpe?g|gif|svg|ico)$",
    re.IGNORECASE,
)
_SYSTEM_FOLDERS = ("/etc/", "/var/", "/usr/", "/opt/", "/tmp/", "/proc/", "/run/", "/Library/")
_PLUGIN_PARTS = (*PLUGIN_FOLDERS, "hooks", "rules")
_GENERIC_FOLDERS = (
    "api app bin build components config dist docs lib public scripts src test tests types utils"
)


def is_generic(name: str) -> bool:
    return _GENERIC.fullmatch(name) is not None


def is_incidental(name: str) -> bool:
    return _INCIDENTAL.search(name) is not None


def is_generic_folder(name: str) -> bool:
    return name.rstrip("/") in _GENERIC_FOLDERS.split()


def may_mean_another_repo(layout: Layout, doc: str, path: str) -> bool:
    """What a plugin ships is read in the repos that install it. Only its own parts go with it."""
    top, plugin = doc.partition("/")[0], layout.plugin_root(doc)
    is_called = doc in layout.called_paths
    if plugin and is_called and not plugin.startswith("."):
        return not is_inside(path, plugin.partition("/")[0])
    is_shipped = top == "rules" or (is_called and top in (*_PLUGIN_PARTS, "plugin", "plugins"))
    return is_shipped and path.partition("/")[0] not in (top, *_PLUGIN_PARTS)


def is_made_for_users(path: str, repo_names: set[str]) -> bool:
    """A program called `app` keeps an `.app/` in its users' repos, and its docs draw theirs."""
    return path.startswith(".") and path[1:].partition("/")[0].lower() in repo_names


def is_on_the_system(written: str, path: str) -> bool:
    """`/etc/nginx/conf.d/app.conf` is not our `conf.d/app.conf`, though it may be `image/etc/nginx/...`."""
    return written.startswith(_SYSTEM_FOLDERS) and not f"/{path}".endswith(written.rstrip("/"))


def may_be_in_a_checkout(written: str, path: str) -> bool:
    """`~/code/app/src/a.py` may be our `src/a.py`. `~/src/a.py` and `~/.cache/app/src/a.py` are not."""
    folders = HOME.sub("", written, 1).rstrip("/").removesuffix(path)
    return "/" in path and folders.endswith("/") and "/." not in f"/{folders}"
