"""A stale reference, with its evidence."""

from typing import NamedTuple

from lorelint.diagnostic import Edit
from lorelint.git.log import Commit, FileChange
from lorelint.markdown.document import Document
from lorelint.refs.fates import Fate
from lorelint.refs.reference import Reference
from lorelint.text import one_line

HINT_GONE = "Update the line, or delete it."
HINT_MOVED = "`lorelint check --fix` rewrites it."
_MAX_SUBJECT = 72


class Rewrite(NamedTuple):
    offset: int
    old: str
    new: str


class Stale(NamedTuple):
    doc: str
    line: int
    reference: Reference
    rule: str
    message: str
    hint: str
    # The change that broke it. None for a link that has no target in the history that was read.
    step: FileChange | None = None
    new_place: str = ""
    rewrites: tuple[Rewrite, ...] = ()
    # The evidence is too weak for an error.
    is_doubtful: bool = False

    @property
    def commit(self) -> Commit | None:
        return self.step.commit if self.step else None

    @property
    def is_dead(self) -> bool:
        """git proves it gone, and knows no new place."""
        return self.step is not None and not self.new_place and self.rule != "refs/line"

    def edits(self, document: Document) -> tuple[Edit, ...]:
        """None at all if the doc spells the reference with escapes, or the new name would be markup."""
        edits = []
        for offset, old, new in self.rewrites:
            if (
                not document.text.startswith(old, offset)
                or not (old + new).isprintable()
                or set(new) & set("`|<")
            ):
                return ()
            line = document.line_at(offset)
            column = offset - document.line_starts[line - 1]
            edits.append(Edit(line, column, column + len(old), new))
        return tuple(edits)


def outcome(fate: Fate) -> str:
    if fate.parts:
        return f"was split into `{'` and `'.join(fate.parts)}` {when(fate.step)}"
    if fate.place:
        steps = ", in steps that began" if fate.is_chain else ""
        return f"was renamed to `{fate.place}`{steps} {when(fate.step)}"
    return f"was {'moved away' if fate.step.new_path else 'removed'} {when(fate.step)}"


def too_late(step: FileChange) -> str:
    return ", after this line was written" if step.commit else ""


def when(step: FileChange) -> str:
    if step.commit is None:
        return "by this change"
    subject = one_line(step.commit.subject)
    subject = subject if len(subject) <= _MAX_SUBJECT else subject[: _MAX_SUBJECT - 1].rstrip() + "…"
    return f'in {step.commit.id[:7]} ({step.commit.day}, "{subject}")'
