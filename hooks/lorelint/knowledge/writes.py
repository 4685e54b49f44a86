"""Changes to several files that a command shows as a diff, and then makes so that no text is lost."""

import difflib
from typing import NamedTuple

from lorelint.errors import IncompleteError
from lorelint.knowledge.project import Project
from lorelint.text import printable


class Write(NamedTuple):
    path: str
    # None for a file that does not exist.
    before: str | None
    after: str
    # The line ending of a new file. One that exists keeps its own.
    newline: str = "\n"


def render_diff(writes: list[Write]) -> str:
    lines: list[str] = []
    for path, before, after, _ in writes:
        old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, after))
        old_name = "/dev/null" if before is None else f"a/{path}"
        lines += difflib.unified_diff(old, new, old_name, f"b/{path}", lineterm="")
    return "".join("\t".join(map(printable, line.split("\t"))) + "\n" for line in lines)


def apply(project: Project, writes: list[Write], appended: str = "") -> None:
    """The file at `appended` only grows. Each file is read back before the next is touched."""
    with project.locked():
        for number, write in enumerate(writes):
            # All are checked each time, as an agent may add an entry at any moment.
            for pending in writes[number:]:
                if project.read_from_disk(pending.path) not in (pending.before, pending.after):
                    raise IncompleteError(
                        f"{pending.path} has changed meanwhile and was left alone. Run this again."
                    )
            if project.read_from_disk(write.path) == write.after:
                continue
            if write.path == appended:
                project.append(write.path, write.after.removeprefix(with_final_newline(write.before or "")))
            else:
                project.write(write.path, write.after.replace("\n", write.newline))
            if project.read_from_disk(write.path) != write.after:
                raise IncompleteError(f"{write.path} does not read back as it was written")


def with_final_newline(text: str) -> str:
    return f"{text}\n" if text and not text.endswith("\n") else text
