"""The files on disk: tracked ones, untracked ones, and the ignored ones that a caller asks for."""

import os
from collections.abc import Iterator
from functools import cached_property

from lorelint import files
from lorelint.git.blobs import MissingObjectError
from lorelint.git.repo import NotARepositoryError, Repo
from lorelint.git.snapshot import SYMLINK, Snapshot, TreeEntry

_UNTRACKED: TreeEntry = ("100644", "")


class WorkTree(Snapshot):
    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self.commits = (repo.head, *repo.merge_heads) if repo.head else ()
        # Tracked files that are not on disk. Reading `entries` fills both.
        self._sparse: set[str] = set()
        self._deleted: set[str] = set()

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        entries: dict[str, TreeEntry] = {}
        query = ("ls-files", "-z", "-t", "--stage", "--deleted", "--others", "--exclude-standard")
        for record in self.repo.records(*query):
            if record[0] == "?":
                # A nested repository is listed as a folder.
                if not record.endswith("/"):
                    entries[record[2:]] = _UNTRACKED
                continue
            header, _, path = record.partition("\t")
            entries[path] = (header[2:8], header[9:-2])
            if record[0] == "R":
                self._deleted.add(path)
            elif record[0] == "S" and not os.path.lexists(self.disk_path(path)):
                self._sparse.add(path)
        return {path: entry for path, entry in entries.items() if path not in self._deleted}

    def disk_path(self, path: str) -> str:
        return os.path.join(self.root, path)

    def is_tracked(self, path: str) -> bool:
        return self.entries.get(path, _UNTRACKED) is not _UNTRACKED

    def is_absent(self, path: str) -> bool:
        """Whether git has a file that the disk lacks: it was deleted, or a sparse checkout left it out."""
        is_known = self.is_sparse(path) or path in self._deleted
        return is_known and not os.path.lexists(self.disk_path(path))

    def is_sparse(self, path: str) -> bool:
        return path in self.entries and path in self._sparse

    def how_to_bring(self, path: str) -> str:
        """Why a tracked file is not on disk, and the command that puts it there."""
        import shlex

        name = shlex.quote(path)
        if not self.is_sparse(path):
            ways = f"`git restore -- {name}`, or `git rm -- {name}` to start afresh"
            return f"git has it, but the disk does not. Run {ways}."
        if not self._is_set("core.sparseCheckout"):
            command = f"git update-index --no-skip-worktree -- {name} && git restore -- {name}"
        else:
            place = path.rpartition("/")[0] if self._is_set("core.sparseCheckoutCone") else f"/{path}"
            command = (
                f"git sparse-checkout add {shlex.quote(place)}" if place else "git sparse-checkout reapply"
            )
        return f"git has it, but this sparse checkout leaves it out. Run `{command}`."

    @property
    def has_sparse_files(self) -> bool:
        return bool(self.entries and self._sparse)

    def is_symlink(self, path: str) -> bool:
        return path in self.symlinks or os.path.islink(self.disk_path(path))

    def content_id(self, path: str) -> str | None:
        """A filter may drop text on the way into git, so only git can say that such a doc is unchanged."""
        is_known = self.is_tracked(path) and path in self.filtered_docs and path not in self._modified
        return self.entries[path][1] if is_known else None

    def include(self, path: str) -> None:
        """Add a file, or the files below a folder, even if git ignores them."""
        real = self.resolve(path)
        if real is None:
            return
        for found in self._walk(real):
            if found not in self.entries and self.resolve(found) == found:
                self.entries[found] = _UNTRACKED
                if link := self._untracked_link(found):
                    self.symlinks.update(link)
                    self._links_above.clear()
        self.__dict__.pop("folders", None)

    @cached_property
    def symlinks(self) -> dict[str, str]:
        links = {}
        for path, entry in self.entries.items():
            if entry is _UNTRACKED:
                links.update(self._untracked_link(path))
            elif entry[0] == SYMLINK:
                links.update(self._tracked_link(path, entry[1]))
        return links

    @cached_property
    def _modified(self) -> set[str]:
        return set(self.repo.records("ls-files", "-z", "--modified"))

    def _is_set(self, setting: str) -> bool:
        return self.repo.run("config", "--bool", setting, ok=(0, 1)).strip() == "true"

    def _tracked_link(self, path: str, oid: str) -> dict[str, str]:
        if os.path.islink(self.disk_path(path)):
            return {path: os.readlink(self.disk_path(path)).replace(os.sep, "/")}
        # Where git cannot make symlinks, it writes the target into a plain file.
        try:
            target = self.repo.blobs.read(oid)
        except MissingObjectError:
            return {}
        if path in self._sparse or os.path.getsize(self.disk_path(path)) == len(target):
            return {path: target.decode(errors="replace")}
        return {}

    def _untracked_link(self, path: str) -> dict[str, str]:
        """One that leaves the repo is the user's own choice, and is read like a plain file."""
        on_disk = self.disk_path(path)
        if os.path.isabs(path) or not os.path.islink(on_disk):
            return {}
        target = os.path.realpath(on_disk)
        if not target.startswith(os.path.join(os.path.realpath(self.root), "")):
            return {}
        return {path: files.relative_path(target, os.path.dirname(on_disk))}

    def _read_file(self, path: str) -> bytes:
        return super()._read_file(path) if path in self._sparse else files.read_bytes(self.disk_path(path))

    def _walk(self, path: str) -> Iterator[str]:
        top = self.disk_path(path)
        if os.path.isfile(top):
            yield path
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            prefix = path + folder[len(top) :].replace(os.sep, "/")
            yield from (f"{prefix}/{name}".lstrip("" if path else "/") for name in names)


class PlainFolder(WorkTree):
    """A folder outside any repository. It holds only what is included."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.commits = ()
        self.entries = {}
        self.filtered_docs = set()
        self._sparse = set()
        self._deleted = set()

    @property
    def repo(self) -> Repo:  # type: ignore[override]
        raise NotARepositoryError(f"{self.root} is not in a git repository")
