"""Where cards and findings files lie, told from paths alone. Every commit imports this."""

import re
from collections.abc import Collection

from lorelint.git.snapshot import Snapshot
from lorelint.harvest.settings import Harvest
from lorelint.knowledge.agents import HOST, SKILL_FILE

# The categories that get a file of their own. The rest go in the toolkit.
TARGETS = {
    "skills": HOST.home + "/skills/{}/" + SKILL_FILE,
    "commands": HOST.home + "/commands/{}.md",
    "rules": HOST.home + "/rules/{}.md",
}


def placed_files(snapshot: Snapshot, among: Collection[str] | None = None) -> dict[str, str]:
    """The category of each skill, command and rule, by its path behind any symlinks.

    With `among`, the cost is in those paths and not in all of the repo's.
    """
    candidates = snapshot.entries if among is None else [*among, *snapshot.symlinks]
    found = {}
    for category, target in TARGETS.items():
        folder, _, suffix = target.partition("/{}")
        if real_folder := snapshot.resolve(folder):
            names = (name for name in candidates if name.startswith(real_folder + "/"))
            paths = (snapshot.resolve(name) for name in names if name.endswith(suffix))
            found.update({path: category for path in paths if path and (among is None or path in among)})
    return found


def card_files(snapshot: Snapshot, settings: Harvest, among: Collection[str]) -> dict[str, str]:
    """Those of the paths that may hold cards, each with its category, which is empty for the toolkit."""
    toolkit = snapshot.resolve(settings.toolkit)
    return placed_files(snapshot, among) | ({toolkit: ""} if toolkit and toolkit in among else {})


def findings_folder(settings: Harvest) -> str:
    return f"{settings.folder}/harvest"


def is_findings_file(path: str, settings: Harvest) -> bool:
    folder, _, name = path.rpartition("/")
    return folder == findings_folder(settings) and bool(re.fullmatch(r"findings-.*\.json", name))
