"""The commit at which a run's docs count as sealed, read with its own configuration."""

from lorelint.config.load import load_config
from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.engine.run import Run
from lorelint.errors import UsageError
from lorelint.git.snapshot import CommitSnapshot, Snapshot
from lorelint.knowledge.project import Project


def sealed_project(run: Run) -> Project | None:
    """None before the first commit."""
    repo = run.project.repo
    tips = run.parents[0].project.snapshot.commits if run.scope == "base" else run.project.snapshot.commits
    if not tips:
        return None
    nearest = run.parents[0].project.snapshot if run.parents else CommitSnapshot(repo, tips[0])
    config = _config_at(run, nearest)
    commit = _seal_point(run, config.default_branch, tips)
    if commit == tips[0]:
        return Project(nearest, config, sibling=run.project)
    snapshot = CommitSnapshot(repo, commit)
    return Project(snapshot, _config_at(run, snapshot), sibling=run.project)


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


def _config_at(run: Run, snapshot: Snapshot) -> Config:
    current = run.project.snapshot.content_id(CONFIG_FILE)
    if current and current == snapshot.content_id(CONFIG_FILE):
        return run.project.config
    try:
        return load_config(snapshot)
    except UsageError:
        # Otherwise the commit that mends a broken file could never pass.
        run.note(f"{CONFIG_FILE} is not valid at {snapshot.commits[0][:7]}, so the default policies apply.")
        return Config()
