"""A stale reference, with its evidence."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from lorelint.diagnostic import Edit
from lorelint.git.log import Commit, FileChange
from lorelint.git.repo import Repo
from lorelint.markdown.document import Document
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules import MODULES
from lorelint.text import one_line, plural

if TYPE_CHECKING:
    from lorelint.refs.history.departures import Departure

HINT_GONE = "Update the line, or delete it."
HINT_MOVED = "`lorelint check --fix` rewrites it."
_MAX_SUBJECT = 72
_IN_STEPS = ", in steps that began"
SHALLOW, UNTRACKED = "shallow", "untracked"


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
    def is_gone(self) -> bool:
        """A change took it away, and git knows no new place."""
        return (
            self.step is not None and self.step.old_path is not None and not (self.new_place or self.aspect)
        )

    @property
    def is_dead(self) -> bool:
        """It is gone, and there is no doubt that the line meant it."""
        return self.is_gone and not self.is_doubtful

    @property
    def cause(self) -> str:
        if self.step is None:
            return ""
        return self.step.commit.id if self.step.commit else "change"

    @property
    def brief(self) -> str:
        """The message without the commit, for a list under another that names it."""
        if self.step is None:
            return ""
        without_commit = self.message.replace(f" {when(self.step)}", "")
        return without_commit.replace(_IN_STEPS, "").replace(too_late(self.step), "")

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


class Judgement(NamedTuple):
    stale: list[Stale]
    # What could not be proved, and why.
    notes: list[str]


class Gap(NamedTuple):
    """A mention that could not be judged."""

    # `SHALLOW`, `UNTRACKED`, or the whole of a note.
    reason: str
    mention: Mention


def gap_notes(repo: Repo, gaps: list[Gap]) -> list[str]:
    notes = sorted({gap.reason for gap in gaps} - {SHALLOW, UNTRACKED})
    if any(gap.reason == SHALLOW for gap in gaps):
        notes.append(
            "The clone is shallow, so paths, lines, symbols and commands in older lines could not be proved"
            " stale. Links and imports were checked. Run `git fetch --unshallow`."
        )
    if docs := {gap.mention.doc for gap in gaps if gap.reason == UNTRACKED}:
        notes.append(
            f"Some paths in {plural(len(docs), 'doc')} that git does not have, such as {min(docs)},"
            " could not be proved stale: nothing says when they were written."
        )
    if repo.blobs.found_missing:
        notes.append(
            "git cannot read some old files, as in a partial clone with no network. A reference whose proof"
            " needs one of them is not reported."
        )
    return notes


def without_repeats(found: Iterable[Stale]) -> list[Stale]:
    """One verdict for a piece of text, though an import is also a path, and a message once on a line."""
    rank = {name: number for number, name in enumerate(MODULES)}
    first: dict[tuple[str, int, str], Stale] = {}
    for stale in sorted(found, key=lambda each: (each.doc, each.reference.start, rank[each.mention.rule])):
        first.setdefault((stale.doc, stale.reference.end, stale.aspect), stale)
    repeats = defaultdict(list)
    for stale in first.values():
        repeats[stale.doc, stale.line, stale.message].append(stale)
    return [
        same[0]._replace(rewrites=tuple(rewrite for each in same for rewrite in each.rewrites))
        for same in repeats.values()
    ]


def outcome(departure: "Departure") -> str:
    if departure.parts:
        return f"was split into `{'` and `'.join(departure.parts)}` {when(departure.step)}"
    if departure.place:
        steps = _IN_STEPS if departure.is_chain else ""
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
