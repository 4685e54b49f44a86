"""loading/symlink: an agent opens a name that leads nowhere, and reads nothing."""

import posixpath
from collections.abc import Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.git.snapshot import SUBMODULE, Snapshot
from lorelint.globs import is_inside
from lorelint.knowledge.agents import PLUGIN_FOLDERS, listed_globs
from lorelint.knowledge.layout import is_left_out
from lorelint.knowledge.project import Project
from lorelint.markdown.escape import truncated
from lorelint.text import printable


def dangling_symlinks(project: Project) -> Iterator[Diagnostic]:
    snapshot, layout = project.snapshot, project.layout
    named = {*layout.dangling, *layout.outside}
    links = (link for link in snapshot.symlinks if link in named or _is_agents_folder(project, link))
    ends = {
        link: end
        for link in links
        if not is_left_out(link, project.config) and (end := _dead_end(snapshot, link)) is not None
    }
    # What git ignores is made or fetched on each machine.
    ignored = project.repo.ignored(
        {end + slash for link, end in ends.items() if end != link for slash in ("", "/")}
    )
    for link, end in ends.items():
        if ignored.isdisjoint((end, end + "/")):
            written = snapshot.symlinks[link]
            fault = "leads back to itself" if end == link else "does not exist"
            target = printable(truncated(written, 100))
            message = f"This is a symlink to `{target}`, which {fault}, so an agent reads nothing here."
            yield Diagnostic("loading/symlink", link, None, message, _hint(snapshot, link, written))


def _dead_end(snapshot: Snapshot, link: str) -> str | None:
    """The missing path that the link leads to, or the link itself if it loops."""
    end = snapshot.resolve(link)
    if end is None:
        seen = []
        while link in snapshot.symlinks and link not in seen:
            seen.append(link)
            link = posixpath.normpath(posixpath.join(posixpath.dirname(link), snapshot.symlinks[link]))
        return seen[0] if link in seen else None
    if end == "." or end in snapshot.entries or any(path.startswith(end + "/") for path in snapshot.entries):
        return None
    submodules = (path for path, (mode, _) in snapshot.entries.items() if mode == SUBMODULE)
    return None if any(is_inside(end, submodule) for submodule in submodules) else end


def _is_agents_folder(project: Project, link: str) -> bool:
    """Such as `.claude`, `.claude/skills` and `.claude/skills/ship`, or a plugin's `skills/ship`."""
    if posixpath.splitext(link)[1]:
        return False
    root = project.layout.plugin_root(link)
    if root is not None and link[len(root) :].lstrip("/").split("/")[0] in PLUGIN_FOLDERS:
        return True
    for glob in listed_globs():
        folder = posixpath.dirname(glob.removeprefix("**/").partition("*")[0])
        is_searched = "*" in glob.removeprefix("**/")
        if folder and (is_inside(folder, link) or (is_searched and f"/{folder}/" in f"/{link}/")):
            return True
    return False


def _hint(snapshot: Snapshot, link: str, written: str) -> str:
    if written != written.strip() or "\n" in written:
        return (
            "Its target holds white space or text, as when a link is edited like a file. Make the link anew."
        )
    if written in snapshot.entries or written in snapshot.folders:
        meant = posixpath.relpath(f"/{written}", f"/{posixpath.dirname(link)}")
        if meant != written:
            return f"A link's target is read from the link's own folder. Point it at `{printable(meant)}`."
    return "Point it at the new place of its target, or remove it."
