"""Which docs are sealed, at which commit, and which commits have amended them on the record."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lorelint.config.load import load_config
from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.engine.run import Run
from lorelint.errors import UsageError
from lorelint.git.blobs import MISSING
from lorelint.git.log import literal_pathspec, read_log
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot, Snapshot
from lorelint.immutable.settings import Policy
from lorelint.knowledge.collection import INDEX_FILE, LOG_FILE
from lorelint.knowledge.layout import is_left_out
from lorelint.knowledge.project import Project

# `Lore-Amend: PATH: reason`. Squashing indents a message, or makes a bullet of its first line.
_AMEND_LINE = re.compile(r"^[ \t*-]*Lore-Amend:[ \t]*(.{1,1000})", re.IGNORECASE | re.MULTILINE)


class Guarded(NamedTuple):
    path: str
    policy: Policy
    # None for a CONTRADICTIONS.md.
    collection: str | None


def guarded_docs(project: Project) -> Iterator[Guarded]:
    for collection in project.collections:
        if collection.policy != "off":
            docs = (doc for doc in collection.docs if doc not in project.snapshot.symlinks)
            yield from (Guarded(doc, collection.policy, collection.path) for doc in docs)
    yield from guarded_logs(project)


def guarded_logs(project: Project) -> Iterator[Guarded]:
    configured = project.config.contradictions.living_log
    for path in project.snapshot.entries:
        is_log = path == configured or posixpath.basename(path) == LOG_FILE
        if is_log and not is_left_out(path, project.config) and path not in project.snapshot.symlinks:
            yield Guarded(path, "append-only", None)


def sealed_projects(run: Run) -> list[Project]:
    """The commits whose docs are sealed, each with its own configuration. None before the first commit."""
    repo = run.project.repo
    tips = run.parents[0].project.snapshot.commits if run.scope == "base" else run.project.snapshot.commits
    if not tips:
        return []
    nearest = run.parents[0].project.snapshot if run.parents else CommitSnapshot(repo, tips[0])
    config = _config_at(run, nearest, run.project.config)
    commits = [_seal_point(run, config.default_branch, tips)]
    if run.seals_base:
        commits.append(tips[0])
    elif run.scope == "all" and config.default_branch:
        commits += _seal_point_evaded(run, config.default_branch, commits[0])
    projects = []
    for commit in dict.fromkeys(commits):
        snapshot = nearest if commit == tips[0] else CommitSnapshot(repo, commit)
        own_config = config if commit == tips[0] else _config_at(run, snapshot, config)
        projects.append(Project(snapshot, own_config, sibling=run.project))
    return projects


def _seal_point_evaded(run: Run, configured: str, seal_point: str) -> list[str]:
    """To name itself the default, or a branch that lags, would unseal docs. So the real one must agree."""
    repo, tips = run.project.repo, run.project.snapshot.commits
    usual, named = repo.default_branch(), repo.default_branch(configured)
    if usual is None or usual == named:
        return []
    fork_point = repo.merge_base(usual, *tips)
    if fork_point is None or fork_point == seal_point:
        return []
    current = repo.run("symbolic-ref", "--quiet", "--short", "HEAD", ok=(0, 1)).strip()
    names_itself = seal_point == tips[0] or (current and f"/{configured}".endswith(f"/{current}"))
    if not names_itself and repo.merge_base(seal_point, fork_point) == fork_point:
        return []
    agreed = _config_at(run, CommitSnapshot(repo, repo.commit(usual)), Config()).default_branch
    if agreed == configured:
        return []
    name = usual.split("/", 2)[2]
    run.note(f"`default_branch: {configured}` is not set on {name}, so the docs on {name} are sealed too.")
    return [_seal_point(run, agreed, tips)]


def _seal_point(run: Run, configured: str, tips: tuple[str, ...]) -> str:
    repo = run.project.repo
    branch = repo.default_branch(configured)
    if branch is None:
        if configured:
            run.note(
                f"The default branch `{configured}` is not in this clone, so all committed docs are sealed."
            )
        return tips[0]
    commit = repo.merge_base(branch, *tips)
    if commit is None and repo.is_shallow and run.scope != "base":
        name = branch.split("/", 2)[2]
        reason = f"This shallow clone does not reach back to {name}. Run `git fetch --unshallow origin`."
        (run.give_up if run.scope == "all" else run.note)(
            f"Sealed docs were compared with HEAD only. {reason}"
        )
    return commit or tips[0]


def _config_at(run: Run, snapshot: Snapshot, if_missing: Config) -> Config:
    current = run.project.snapshot.content_id(CONFIG_FILE)
    if current and current == snapshot.content_id(CONFIG_FILE):
        return run.project.config
    try:
        return load_config(snapshot)
    except UsageError as error:
        if MISSING in str(error):
            run.note(
                f"This clone lacks the {CONFIG_FILE} of {snapshot.commits[0][:7]}, so a later one applies."
            )
            return if_missing
        # Otherwise the commit that mends a broken file could never pass.
        run.note(f"{CONFIG_FILE} is not valid at {snapshot.commits[0][:7]}, so the default policies apply.")
        return Config()


def may_have_past_edits(sealed: Project, docs: Sequence[Guarded]) -> bool:
    """False if the sealed branch has only ever added files to the docs' collections."""
    repo = sealed.repo
    places = sorted({literal_pathspec(doc.collection or doc.path) for doc in docs})
    query = ("-1", "--first-parent", "-m", "--no-renames", "--diff-filter=MDT")
    pathspecs = (*places, f":(exclude,glob)**/{INDEX_FILE}")
    return bool(read_log(repo, sealed.snapshot.commits, *query, pathspecs=pathspecs)) or repo.lacks_history


class Amendment(NamedTuple):
    commit: str
    # A doc, or a folder of them.
    path: str


def amendments_since(repo: Repo, seal_point: str, tips: Sequence[str]) -> list[Amendment]:
    """Newest first."""
    if list(tips) == [seal_point]:
        return []
    query = ("--topo-order", "--regexp-ignore-case", "--grep=Lore-Amend:")
    log = read_log(repo, [*tips, f"^{seal_point}"], *query)
    return [Amendment(commit.id, path) for commit in log for path in amended_paths(commit.message)]


def amended_paths(message: str) -> list[str]:
    """Both a path and a reason may hold a colon, so each reading of a line is given."""
    return [
        posixpath.normpath(line[: colon.start()].strip("`\"' "))
        for line in _AMEND_LINE.findall(message)
        for colon in re.finditer(r":[ \t]+\S", line)
    ]
