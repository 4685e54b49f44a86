"""Where cards and findings files lie, told from paths alone. Every commit imports this."""

import re

from lorelint.config.sections.harvest import Harvest
from lorelint.git.snapshot import Snapshot

# The categories that get a file of their own. The rest go in the toolkit.
TARGETS = {
    "skills": ".claude/skills/{}/SKILL.md",
    "commands": ".claude/commands/{}.md",
    "rules": ".claude/rules/{}.md",
}


def placed_files(snapshot: Snapshot) -> dict[str, str]:
    """The category of each skill, command and rule, by its path behind any symlinks."""
    found = {}
    for category, target in TARGETS.items():
        folder, _, suffix = target.partition("/{}")
        if real_folder := snapshot.resolve(folder):
            names = (name for name in snapshot.entries if name.startswith(real_folder + "/"))
            paths = (snapshot.resolve(name) for name in names if name.endswith(suffix))
            found.update({path: category for path in paths if path})
    return found


def findings_folder(settings: Harvest) -> str:
    return f"{settings.folder}/harvest"


def is_findings_file(path: str, settings: Harvest) -> bool:
    folder, _, name = path.rpartition("/")
    return folder == findings_folder(settings) and bool(re.fullmatch(r"findings-.*\.json", name))
