"""Where a repo can be browsed, if its origin is on a host whose addresses we know."""

import re
from typing import NamedTuple
from urllib.parse import quote

from lorelint.git.repo import Repo

# For each host: the address of a file, and what makes it show one line of the file's source.
_ADDRESSES = {
    "github.com": ("blob/{commit}/{path}", "?plain=1#L{line}"),
    "gitlab.com": ("-/blob/{commit}/{path}", "?plain=1#L{line}"),
    "bitbucket.org": ("src/{commit}/{path}", "#lines-{line}"),
    "codeberg.org": ("src/commit/{commit}/{path}", "?display=source#L{line}"),
}
# https://user:key@github.com/team/app.git, ssh://git@github.com:22/team/app or git@github.com:team/app.git
_REMOTE = (
    r"(?:[a-z+]+://)?(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+/|[:/]/?)"
    r"(?P<name>[\w.-]+(?:/[\w.-]+)+)/?"
)
# https://github.com/team/app/blob/main/a.md, https://gitlab.com/team/app/-/tree/main/docs,
# https://raw.githubusercontent.com/team/app/refs/heads/main/a.sh
_FILE_URL = (
    r"https?://(?:www\.)?(?:raw\.githubusercontent\.com/(?P<raw>[\w.-]+/[\w.-]+)"
    r"|(?P<host>[\w.]+)/(?P<name>[\w.-]+(?:/[\w.-]+)+?)(?:/-)?/(?:blob|tree|raw|src)(?:/branch)?)"
    r"(?:/refs/heads)?/(?P<branch>[\w.-]+)/(?P<path>.+)"
)


class HostedRepo(NamedTuple):
    host: str
    # As in `team/app`.
    name: str

    def url(self, commit: str, path: str, line: int | None = None) -> str:
        of_file, of_line = _ADDRESSES[self.host]
        address = of_file.format(commit=commit, path=quote(path, errors="surrogateescape"))
        return f"https://{self.host}/{self.name}/{address}{of_line.format(line=line) if line else ''}"


def hosted_origin(repo: Repo) -> HostedRepo | None:
    remote = repo.run("config", "--get", "remote.origin.url", ok=(0, 1)).strip()
    match = re.fullmatch(_REMOTE, remote)
    if match and match["host"].lower() in _ADDRESSES:
        return HostedRepo(match["host"].lower(), match["name"].removesuffix(".git"))
    return None


def file_at(url: str) -> tuple[HostedRepo, str, str] | None:
    """The repo, in lower case, the branch and the rest of an address that leads to a file or folder."""
    match = re.fullmatch(_FILE_URL, url)
    host = match and (match["host"] or "github.com").lower()
    if match and host in _ADDRESSES:
        return HostedRepo(host, (match["name"] or match["raw"]).lower()), match["branch"], match["path"]
    return None
