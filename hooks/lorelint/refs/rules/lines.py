"""refs/line: the text that a citation pointed at is no longer on those lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lorelint.errors import UnreadableError
from lorelint.git.contents import read_at
from lorelint.git.log import FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.knowledge.citations import is_placeholder
from lorelint.refs.diff import Diff, edited, gone, last_part, text_after, text_before
from lorelint.refs.extract.links import citation_in_label
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.wording import is_example, is_late_argument, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.history.past_paths import PastPaths
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_MOVED, Rewrite, Stale, when

_Lines = tuple[bytes, ...]


class LineRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterable[Reference]:
        links = (link if link.lines else citation_in_label(parts.text, link) for link in parts.links)
        return [each for each in (*links, *parts.paths) if each and each.lines and each.target]

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(mention.reference.name), edited(mention.reference.name)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        by_name = defaultdict(list)
        for change in diff.changes:
            by_name[last_part(change.old_path or "")].append(change)
        return [
            mention
            for mention in mentions
            if any(self._touches(change, mention) for change in by_name[mention.reference.name])
        ]

    def _touches(self, change: FileChange, mention: Mention) -> bool:
        if change.old_path != change.new_path:
            return True
        old, new = _before_and_after(self.snapshot, change)
        return any(old[span] != new[span] for span in _spans(mention.reference.lines))

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        located = []
        for mention, origin in history.dated(mentions).items():
            if paths := self._file_then_and_now(mention, origin, history.past_paths):
                located.append((*paths, mention, origin))
        # Citations of one file compare the same versions of it.
        for then, now, mention, origin in sorted(located, key=lambda each: each[0]):
            for stale in self._compare(mention, origin, then, now, history):
                around = self.surroundings(mention)
                if not (says_it_is_gone(around) or is_example(around) or is_late_argument(around)):
                    yield stale._replace(aspect="lines")

    def _file_then_and_now(self, mention: Mention, origin: Origin, past: PastPaths) -> tuple[str, str] | None:
        written = mention.reference.target
        exact = self.places.exact(written, mention.doc)
        moved = [] if exact else past.find(written, origin)
        if moved:
            return (
                (moved[0].path, moved[0].departure.place)
                if len(moved) == 1 and moved[0].departure.place
                else None
            )
        if not exact and is_placeholder(written):
            return None
        found = [exact] if exact else self.places.by_suffix(written, mention.doc)
        real = self.snapshot.resolve(found[0]) if len(found) == 1 else None
        return (real, real) if real and self.snapshot.is_file(real) else None

    def _compare(
        self, mention: Mention, origin: Origin, then: str, now: str, history: History
    ) -> Iterator[Stale]:
        old = _lines(read_at(self.snapshot.repo, origin.commit, then) or b"")
        spans = _spans(mention.reference.lines)
        cited = [old[span] for span in spans]
        # A citation that was wrong from the start proves nothing.
        if not all(re.search(rb"\w", b"".join(block)) for block in cited):
            return

        # The index counts every edit to what a source doc cites.
        is_lenient = mention.doc not in self.project.layout.source_docs

        def in_place(data: bytes) -> bool:
            blocks = zip(cited, (_lines(data)[span] for span in spans), strict=True)
            return all(
                now[: len(block)] == block or (is_lenient and _is_the_same_passage(block, now))
                for block, now in blocks
            )

        try:
            current = self.snapshot.read(now)
        except UnreadableError:
            return
        step = (
            None if in_place(current) else next(history.timeline.losses(then, origin.commit, in_place), None)
        )
        if step is None:
            return
        found = [_starts(block, _lines(current), span) for span, block in zip(spans, cited, strict=True)]
        was_unique = all(len(_starts(block, old)) == 1 for block in cited)
        yield _stale(mention, step, now, found, was_unique, self.surroundings(mention).document.text)


def _stale(
    mention: Mention, step: FileChange, path: str, found: list[list[int]], was_unique: bool, text: str
) -> Stale:
    """`found` has, for each cited range, where its text starts now. `text` is the doc's."""
    reference = mention.reference
    subject = f"The text that `{reference.text}` cited"
    hint = "Read the code again, and cite a name rather than a line."
    if not all(found):
        return Stale(
            mention,
            f"{subject} has changed or gone; it left those lines {when(step)}.",
            hint,
            step,
        )
    if not was_unique or any(starts[1:] for starts in found):
        return Stale(
            mention,
            f"{subject} moved {when(step)}, and is not unique in the file.",
            hint,
            step,
            path,
        )
    rewrites = [_renumbered(reference, found)]
    label = citation_in_label(text, reference)
    if label and _spans(label.lines) == _spans(reference.lines):
        rewrites.append(_renumbered(label, found))
    place = f"{path}:{rewrites[0].new.replace('L', '')}"
    return Stale(
        mention,
        f"{subject} moved {when(step)}, and is now at {place}.",
        HINT_MOVED,
        step,
        place,
        tuple(rewrites),
    )


def _renumbered(reference: Reference, found: list[list[int]]) -> Rewrite:
    lines = ",".join(map(_starting_at, reference.lines.split(","), (starts[0] + 1 for starts in found)))
    return Rewrite(reference.end - len(reference.lines), reference.lines, lines)


@lru_cache(32)
def _before_and_after(snapshot: Snapshot, change: FileChange) -> tuple[_Lines, _Lines]:
    """Docs often cite one file many times."""
    return _lines(text_before(snapshot, change) or b""), _lines(text_after(snapshot, change) or b"")


@lru_cache(32)
def _lines(data: bytes) -> _Lines:
    """Indentation and line endings are no part of what was cited."""
    return tuple(map(bytes.strip, data.removeprefix(b"\xef\xbb\xbf").splitlines()))


def _is_the_same_passage(cited: _Lines, now: _Lines) -> bool:
    """A range still leads a reader to the right code if it starts as it did, and most of it is left."""
    telling = [line for line in cited if re.search(rb"\w", line)]
    left = set(now)
    return (
        telling[0] in left
        and cited[:1] == now[:1]
        and 3 * sum(map(left.__contains__, telling)) > 2 * len(telling)
    )


def _spans(lines: str) -> list[slice]:
    numbers = ([int(number[:9]) for number in re.findall(r"\d+", part)] for part in lines.split(","))
    return [slice(each[0] - 1, each[-1]) if each[0] else slice(0, 0) for each in numbers]


def _starts(block: _Lines, lines: _Lines, cited_at: slice | None = None) -> list[int]:
    """Where `block` is in `lines`. If it is still where it was cited, only there."""
    if cited_at and lines[cited_at][: len(block)] == block:
        return [cited_at.start]
    starts = (start for start, line in enumerate(lines) if line == block[0])
    return [start for start in starts if lines[start : start + len(block)] == block]


def _starting_at(cited: str, first: int) -> str:
    shift = first - int(re.split(r"\D", cited)[0])
    return re.sub(r"\d+", lambda number: str(int(number[0]) + shift), cited)


RULE = LineRule
