"""The repo's files at one moment: in a commit or in git's index."""

import os
import posixpath
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from lorelint import files
from lorelint.errors import IncompleteError, UnreadableError
from lorelint.git.blobs import MissingObjectError
from lorelint.git.repo import MAX_PATH_LENGTH, Repo

SYMLINK = "120000"
SUBMODULE = "160000"
LIST_STAGED = ("ls-files", "--stage", "-z")
_MAX_LINK_HOPS = 40
EMPTY_BLOBS = ("e69de29bb2d1d6434b8b", "473a0f4c3be8a93681a2")  # SHA-1 and SHA-256
_DOC_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", "lorelint.yaml", "lorelint-baseline.json")

# Mode and blob id. A plain tuple, since a large repo has one for each of its files on every commit.
TreeEntry = tuple[str, str]


class Snapshot:
    """Paths are relative to the root, with forward slashes."""

    # The commits whose history leads to this snapshot.
    commits: tuple[str, ...]

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.root = repo.root

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        raise NotImplementedError

    def is_tracked(self, path: str) -> bool:
        return path in self.entries

    def is_symlink(self, path: str) -> bool:
        return path in self.symlinks

    def content_id(self, path: str) -> str | None:
        """Equal ids mean equal bytes. None where that cannot be told without reading."""
        return self.entries[path][1] if path in self.entries else None

    def read(self, path: str) -> bytes:
        real = self.resolve(path)
        if real is None:
            raise UnreadableError("is behind a symlink that leaves the repo")
        if not self.is_file(real):
            raise UnreadableError("does not exist")
        return self._read_file(real)

    def is_file(self, path: str) -> bool:
        """Whether `path`, with symlinks followed, is a file."""
        real = self.resolve(path)
        return real is not None and real in self.entries and self.entries[real][0] != SUBMODULE

    def resolve(self, path: str) -> str | None:
        """`path` with symlinks followed, or None if they leave the repo or loop."""
        for _ in range(_MAX_LINK_HOPS):
            link = self._first_link(path)
            if link is None:
                return path
            target = posixpath.join(posixpath.dirname(link), self.symlinks[link])
            path = posixpath.normpath(target + path[len(link) :])
            if path.split("/")[0] in ("", "..") or "\\" in path or path[1:2] == ":":
                return None
        return None

    @cached_property
    def symlinks(self) -> dict[str, str]:
        """Each symlink's target, as written."""
        links = {}
        for path, (mode, oid) in self.entries.items():
            if mode == SYMLINK:
                # One that a partial clone lacks counts as a file that cannot be read.
                with suppress(MissingObjectError):
                    links[path] = self.repo.blobs.read(oid).decode(errors="replace")
        return links

    @cached_property
    def filtered_docs(self) -> set[str]:
        """Those that git stores in another form than the disk shows, as LFS and git-crypt do."""
        names = [path for path in self.entries if path.endswith(".gitattributes")]
        places = [os.path.join(self.root, name) for name in {".gitattributes", *names}]
        for place in [*places, os.path.join(self.repo.git_dir, "info", "attributes")]:
            with suppress(UnreadableError):
                if b"filter=" in files.read_bytes(place):
                    return self.repo.filtered(
                        [path for path in self.entries if path.lower().endswith(_DOC_ENDINGS)]
                    )
        return set()

    @cached_property
    def folders(self) -> set[str]:
        found: set[str] = set()
        for path in self.entries:
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
        return found

    def _read_file(self, path: str) -> bytes:
        oid = self.entries[path][1]
        return self.repo.smudged(path, oid) if path in self.filtered_docs else self.repo.blobs.read(oid)

    def _first_link(self, path: str) -> str | None:
        # Nothing that git has lies below a symlink.
        if not self.symlinks or (self.content_id(path) and path not in self.symlinks):
            return None
        folder = path[:MAX_PATH_LENGTH].rpartition("/")[0]
        if folder not in self._links_above:
            folders = accumulate(folder.split("/"), "{}/{}".format)
            self._links_above[folder] = next(filter(self.symlinks.__contains__, folders), None)
        return self._links_above[folder] or (path if path in self.symlinks else None)

    @cached_property
    def _links_above(self) -> dict[str, str | None]:
        """For each folder that was asked about, the first symlink on the way to it."""
        return {}


class CommitSnapshot(Snapshot):
    def __init__(self, repo: Repo, commit: str | None) -> None:
        """With no commit, the emptiness before the first one."""
        super().__init__(repo)
        self.commits = (commit,) if commit else ()

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        records = self.repo.records("ls-tree", "-r", "-z", *self.commits) if self.commits else []
        fields = (record.partition("\t") for record in records)
        return {path: (header[:6], header.rpartition(" ")[2]) for header, _, path in fields}


class StagedSnapshot(Snapshot):
    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self.commits = (repo.head, *repo.merge_heads) if repo.head else ()

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        entries = {}
        listing = self.repo.run(*LIST_STAGED)
        for record in listing.split("\0")[:-1]:
            header, _, path = record.partition("\t")
            if header[-1] != "0":
                raise IncompleteError(f"{path} has a merge conflict. Resolve it and stage it first.")
            entries[path] = (header[:6], header[7:-2])
        # `git add -N` lists a file as empty, but leaves it out of the commit.
        if any(oid in listing for oid in EMPTY_BLOBS) and self._may_have_intents():
            for _, path in self._differing("--ita-visible-in-index") ^ self._differing(
                "--ita-invisible-in-index"
            ):
                entries.pop(path, None)
        return entries

    def _may_have_intents(self) -> bool:
        """Version 2 of the index has no room for that mark, and git writes it whenever it can."""
        path = os.environ.get("GIT_INDEX_FILE") or os.path.join(self.repo.git_dir, "index")
        is_split = any(name.startswith("sharedindex.") for name in os.listdir(self.repo.git_dir))
        with suppress(OSError), open(os.path.join(self.root, path), "rb") as index:
            return is_split or index.read(8) != b"DIRC\0\0\0\2"
        return True

    def _differing(self, option: str) -> set[tuple[str, str]]:
        """The kind of change and the path, for each file that differs from HEAD."""
        query = ("diff-index", "--cached", option, "-z", "--name-status", "--no-renames")
        fields = self.repo.records(*query, self.repo.head or self.repo.empty_tree, "--")
        return set(zip(fields[::2], fields[1::2], strict=True))
