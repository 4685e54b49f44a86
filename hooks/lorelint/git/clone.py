"""Where others can get a clone's commit from."""

from lorelint.git.repo import Repo


def published_url(repo: Repo) -> str | None:
    """origin's URL, if origin is known to have HEAD."""
    if not repo.head or not repo.run(
        "for-each-ref", "--count=1", "--contains", repo.head, "refs/remotes/origin"
    ):
        return None
    return repo.run("config", "--get", "remote.origin.url", ok=(0, 1)).strip() or None
