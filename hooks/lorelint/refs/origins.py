"""When each mention was written: blame for a sentence, which reflowing or moving it does not reset.

`git blame` takes a process for each file and dates a line by its last edit. This follows each doc's blobs
back through one log, and needs one more only for text that came from another file.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from lorelint.git.contents import read_object
from lorelint.git.history import commits_touching
from lorelint.git.log import Commit, CommitLog, FileChange
from lorelint.git.snapshot import Snapshot
from lorelint.refs.mention import Mention, Sentence
from lorelint.refs.renumbering import was_renumbered
from lorelint.refs.siblings import MAX_SOURCES, Siblings

_MAX_LOGS = 20
# With fewer words than this, the same sentence in two docs is chance, unless one of them lost it.
_COPIED_WORDS = 4
# Up to this many lines, a search for each beats splitting the doc.
_FEW_LINES = 8


class Origin(NamedTuple):
    commit: str
    # The doc that held the mention then.
    doc: str
    # The commit is where a shallow clone ends, so the mention may be older.
    is_cut_off: bool = False


# Each sentence with its line as last seen. While that is unchanged, nothing else need be compared.
_Sought = dict[Sentence, str]


class _Lead(NamedTuple):
    """A version of a doc that holds some of the sentences."""

    path: str
    oid: str
    sought: _Sought
    # The commit that replaced it; None if none has.
    successor: Commit | None


class Origins:
    def __init__(self, snapshot: Snapshot, uncommitted: list[FileChange]) -> None:
        self._snapshot = snapshot
        self._uncommitted: dict[str | None, list[FileChange]] = defaultdict(list)
        for step in uncommitted:
            self._uncommitted[step.new_path].append(step)
        self._siblings: dict[Commit | None, Siblings] = {None: Siblings(uncommitted)}
        self._text = lru_cache(2 * MAX_SOURCES)(self._read)
        self._found: dict[Mention, Origin] = {}

    def find(self, sentences: Iterable[Sentence], whole: CommitLog | None = None) -> dict[Mention, Origin]:
        """A mention that is not committed has no origin."""
        by_doc: dict[str, _Sought] = defaultdict(dict)
        for sentence in sentences:
            by_doc[sentence.mention.doc][sentence] = sentence.line
        leads = [lead for doc, sought in by_doc.items() for lead in self._committed(doc, sought)]
        for _ in range(_MAX_LOGS):
            unfinished = self._follow(leads, whole or self._log_for(leads)) if leads else []
            if unfinished == leads:
                break
            leads = unfinished
        return self._found

    def _committed(self, doc: str, sought: _Sought) -> list[_Lead]:
        steps = self._uncommitted.get(doc, [])
        oids = [oid for step in steps if step.old_path == doc for oid in step.old_oids]
        if len(steps) < len(self._snapshot.commits):
            oids.append(self._snapshot.entries[doc][1])
        today = next(iter(sought)).document.text
        leads = [lead for oid in oids if (lead := self._take(_Lead(doc, oid, sought, None), today))]
        return leads + (self._take_moved(steps[0], sought) if steps else [])

    def _log_for(self, leads: list[_Lead]) -> CommitLog:
        starts = (lead.successor.parents if lead.successor else self._snapshot.commits for lead in leads)
        return commits_touching(self._snapshot.repo, set().union(*starts), {lead.path for lead in leads})

    def _follow(self, leads: list[_Lead], log: CommitLog) -> list[_Lead]:
        """Dates what it can from one log, and returns the leads that go beyond it."""
        ages: dict[Commit | None, int] = {commit: age for age, commit in enumerate(log)}
        makers = defaultdict(list)
        for step in chain.from_iterable(log.values()):
            makers[step.new_path, step.new_oid].append(step)
        pending, unfinished = leads[::-1], []
        while pending:
            lead = pending.pop()
            # A revert makes the same blob twice.
            newest = ages.get(lead.successor, -1)
            maker = next((each for each in makers.get(lead[:2], ()) if ages[each.commit] > newest), None)
            if maker and maker.commit:
                pending += self._step_back(maker, maker.commit, log[maker.commit], lead.sought)
            else:
                unfinished.append(lead)
        return unfinished

    def _step_back(
        self, step: FileChange, commit: Commit, beside: list[FileChange], sought: _Sought
    ) -> list[_Lead]:
        earlier = (_Lead(step.old_path or "", oid, sought, commit) for oid in step.old_oids)
        later = self._text(step.new_oid) if any(each.mention.reference.lines for each in sought) else ""
        leads = [lead for each in earlier if (lead := self._take(each, later))]
        if sought:
            self._siblings[commit] = self._siblings.get(commit) or Siblings(beside)
            leads += self._take_moved(step, sought)
        origin = Origin(commit.id, step.new_path or "", self._snapshot.repo.is_shallow and not commit.parents)
        self._found.update((sentence.mention, origin) for sentence in sought)
        return leads

    def _take(self, lead: _Lead, later: str) -> _Lead | None:
        """Moves the sentences that the version holds out of `lead.sought`, into a lead of their own."""
        text = self._text(lead.oid) if lead.sought else ""
        lines = set(text.split("\n")) if len(lead.sought) > _FEW_LINES else None
        held = {}
        for sentence, line in list(lead.sought.items()):
            if later and was_renumbered(sentence.mention.reference, text, later):
                continue
            is_unchanged = f"\n{line}\n" in text if lines is None else line in lines
            if seen := line if is_unchanged else sentence.line_in(text):
                held[sentence] = seen
                del lead.sought[sentence]
        return lead._replace(sought=held) if held else None

    def _take_moved(self, step: FileChange, sought: _Sought) -> list[_Lead]:
        leads = []
        for source in self._siblings[step.commit].sources_of(step):
            text = self._text(source.old_oids[0]) if sought else ""
            held = {
                each: line for each in sought if (line := each.line_in(text)) and self._gave(source, each)
            }
            for sentence in held:
                del sought[sentence]
            leads += [_Lead(source.old_path or "", source.old_oids[0], held, step.commit)] if held else []
        return leads

    def _gave(self, source: FileChange, sentence: Sentence) -> bool:
        if source.new_path != source.old_path or len(sentence.words) >= _COPIED_WORDS:
            return True
        return sentence.line_in(self._text(source.new_oid)) is None

    def _read(self, oid: str) -> str:
        return read_object(self._snapshot.repo, oid).decode("utf-8-sig", errors="replace")
