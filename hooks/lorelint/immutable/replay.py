"""How a policy would have treated a folder's past commits, for someone who is choosing one."""

from typing import NamedTuple

from lorelint.config.settings import Config
from lorelint.git.log import RAW, Commit, literal_pathspec, read_log
from lorelint.git.repo import Repo
from lorelint.git.snapshot import CommitSnapshot
from lorelint.immutable.audit import Audit
from lorelint.immutable.settings import CollectionSettings, Policy
from lorelint.knowledge.project import Project


class Replay(NamedTuple):
    # How many were looked at, which in a young or shallow clone is fewer than were asked for.
    commits: int
    # How many of them changed the folder.
    touching: int
    # Newest first.
    refused: list[Commit]


def replay(repo: Repo, config: Config, folder: str, policy: Policy, most: int = 100) -> Replay:
    """Judges HEAD's latest commits. A merged branch counts as one, since only the merge seals its docs."""
    line = read_log(repo, [repo.head], "--first-parent", f"--max-count={most}") if repo.head else {}
    commits = [commit for commit in line if commit.parents or not repo.is_shallow]
    if not commits:
        return Replay(0, 0, [])
    options = ("--no-walk=unsorted", "--first-parent", "-m", *RAW, "--no-renames")
    log = read_log(repo, [commit.id for commit in commits], *options, pathspecs=[literal_pathspec(folder)])
    changes = {commit.id: each for commit, each in log.items() if each}
    config = config._replace(collections={**config.collections, folder: CollectionSettings(policy)})
    editing = (commit for commit in commits if any(each.old_path for each in changes.get(commit.id, ())))
    return Replay(
        len(commits), len(changes), [each for each in editing if _is_refused(repo, config, folder, each)]
    )


def _is_refused(repo: Repo, config: Config, folder: str, commit: Commit) -> bool:
    before = Project(CommitSnapshot(repo, commit.parents[0]), config)
    after = Project(CommitSnapshot(repo, commit.id), config, sibling=before)
    return any(
        each.doc.collection == folder for each in Audit(before, after, commit.parents[:1]).violations()
    )
