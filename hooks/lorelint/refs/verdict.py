"""A stale reference, with its evidence."""

from typing import NamedTuple

from lorelint.diagnostic import Edit
from lorelint.git.log import Commit, FileChange
from lorelint.markdown.document import Document
from lorelint.refs.history.departures import Departure
from lorelint.refs.reference import Mention, Reference
from lorelint.text import one_line

HINT_GONE = "Update the line, or delete it."
HINT_MOVED = "`lorelint check --fix` rewrites it."
_MAX_SUBJECT = 72


class Rewrite(NamedTuple):
    offset: int
    old: str
    new: str


class Stale(NamedTuple):
    mention: Mention
    message: str
    hint: str
    # The change that broke it. None for a link that has no target in the history that was read.
    step: FileChange | None = None
    new_place: str = ""
    rewrites: tuple[Rewrite, ...] = ()
    # The evidence is too weak for an error.
    is_doubtful: bool = False
    # A piece of text gets one verdict, and one more for each other aspect of it, such as its line numbers.
    aspect: str = ""

    @property
    def rule(self) -> str:
        return f"refs/{self.mention.rule}"

    @property
    def doc(self) -> str:
        return self.mention.doc

    @property
    def line(self) -> int:
        return self.mention.line

    @property
    def reference(self) -> Reference:
        return self.mention.reference

    @property
    def commit(self) -> Commit | None:
        return self.step.commit if self.step else None

    @property
    def is_dead(self) -> bool:
        """git proves it gone, and knows no new place."""
        return self.step is not None and not self.new_place and not self.aspect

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


def outcome(departure: Departure) -> str:
    if departure.parts:
        return f"was split into `{'` and `'.join(departure.parts)}` {when(departure.step)}"
    if departure.place:
        steps = ", in steps that began" if departure.is_chain else ""
        return f"was renamed to `{departure.place}`{steps} {when(departure.step)}"
    return f"was {'moved away' if departure.step.new_path else 'removed'} {when(departure.step)}"


def too_late(step: FileChange) -> str:
    return ", after this line was written" if step.commit else ""


def when(step: FileChange) -> str:
    if step.commit is None:
        return "by this change"
    subject = one_line(step.commit.subject)
    subject = subject if len(subject) <= _MAX_SUBJECT else subject[: _MAX_SUBJECT - 1].rstrip() + "…"
    return f'in {step.commit.id[:7]} ({step.commit.day}, "{subject}")'
