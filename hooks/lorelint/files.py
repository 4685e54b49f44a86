"""Finding, reading and writing files on disk, so that a crash or a full disk loses nothing."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lorelint.errors import IncompleteError, UnreadableError

MAX_FILE_BYTES = 4 * 1024 * 1024
TOO_LARGE = "is over the limit of 4 MiB a file"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
# What a clone holds in place of a file's text until that is fetched or unlocked, by its first bytes.
STAND_INS = {
    LFS_POINTER: "is only a Git LFS pointer in this clone; run `git lfs pull`",
    b"\0GITCRYPT\0": "is encrypted in this clone; run `git-crypt unlock`",
}
LOCK_SECONDS = 120
_DRAFT_SUFFIX = ".lorelint-tmp"


def read_bytes(path: str) -> bytes:
    try:
        if not os.path.isfile(path):
            raise UnreadableError("is not a file")
        if os.path.getsize(path) > MAX_FILE_BYTES:
            raise UnreadableError(TOO_LARGE)
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}") from None


def stamp(path: str) -> str:
    """It changes when the file does. Empty if there is no file."""
    try:
        status = os.lstat(path)
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def relative_path(path: str, start: str = ".") -> str:
    """With forward slashes. On Windows, a path on another drive has no relative form, and stays absolute."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:
        return os.path.abspath(path).replace(os.sep, "/")


def find_program(name: str) -> str | None:
    """On PATH, and never in the current folder, which is a repo that may be a stranger's.

    `shutil.which` looks there first on Windows, and an empty or relative entry of PATH leads there too.
    """
    suffixes = [""]
    if sys.platform == "win32":
        suffixes = os.environ.get("PATHEXT", ".EXE").split(os.pathsep)
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for suffix in suffixes:
            path = os.path.join(folder, name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def decode(data: bytes) -> str:
    """Text with LF line endings and no byte-order mark."""
    for start, reason in STAND_INS.items():
        if data.startswith(start):
            raise UnreadableError(reason)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"is not UTF-8 text (line {line}); save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if b"\r" in data else text


def encode_like(text: str, existing: bytes) -> bytes:
    """`text` in the line endings of `existing`."""
    crlf = existing.count(b"\r\n") * 2 > existing.count(b"\n")
    return (text.replace("\n", "\r\n") if crlf else text).encode(errors="backslashreplace")


def write_text(path: str, text: str) -> bool:
    """Replace a file, keeping its line endings and byte-order mark. True if anything changed."""
    existing = _existing(path)
    mark = codecs.BOM_UTF8 if existing.startswith(codecs.BOM_UTF8) else b""
    data = mark + encode_like(text, existing)
    if data == existing and os.path.exists(path):
        return False
    write_bytes(path, data)
    return True


def append_text(path: str, text: str) -> None:
    """Add lines after the existing bytes, which stay exactly as they are."""
    existing = _existing(path)
    unfinished_line = existing and not existing.endswith(b"\n")
    write_bytes(path, existing + encode_like("\n" + text if unfinished_line else text, existing))


def write_bytes(path: str, data: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}{_DRAFT_SUFFIX}")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(path).st_mode)
        try:
            os.replace(draft, path)
        except FileNotFoundError:
            # Another run took the draft for a killed one's.
            write_bytes(path, data)
    except OSError as error:
        raise IncompleteError(f"could not write {path}: {error.strerror}. It is unchanged.") from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def remove_drafts(path: str) -> None:
    """Clear away what killed runs left beside `path`."""
    folder, name = os.path.split(os.path.realpath(path))
    for sibling in os.listdir(folder):
        if sibling.startswith(f".{name}.") and sibling.endswith(_DRAFT_SUFFIX):
            with suppress(OSError):
                os.unlink(os.path.join(folder, sibling))


@contextmanager
def locked(lock_path: str) -> Iterator[None]:
    """Hold this around every read-then-write. The system releases it if the process dies."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(lock_path, timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise IncompleteError("another lorelint run is still writing; try again when it ends") from None


def _existing(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
