"""Where names that are now gone were defined, and which step removed each.

To read every version of every file would take minutes. Those read are the ones that were current when a name
was cited, and a sample of those from the year before it on. Of a file that is often changed, only
the sample is read.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from functools import cache, cached_property
from typing import NamedTuple

from lorelint.git.log import Commit, FileChange
from lorelint.git.side_job import SideJob
from lorelint.refs.diff import last_part
from lorelint.refs.extract.definitions import NameFinder, is_test
from lorelint.refs.history.past_words import PastWords
from lorelint.refs.history.timeline import Timeline

# A name, and the commit in which it was cited; empty if that is not known.
Cited = tuple[str, str]
# Of one file: the age of each step, and the blob that it began from.
_Versions = dict[int, str]

# A history with more versions than this is sampled: each file's first version, and then one in every few.
_SHORT_HISTORY = 500
_STRIDE = 10
# Past this many versions of a file, only the sample is read. Such files hold most of a history's bytes.
_MANY_VERSIONS = 20
# So many versions are worth a second process.
MANY_TO_READ = 1000
_MEMORY = timedelta(days=365)


class Search(NamedTuple):
    """What counts as a definition."""

    is_home: Callable[[str], bool]
    # Given a path, its text and a name.
    defines: Callable[[str, bytes, str], bool]
    # Whether a definition holds the name as it is cited. That of `--dry-run` may be `dry_run`.
    is_spelled_out: bool = True


class LostDefinitions:
    def __init__(self, timeline: Timeline, search: Search, cited: set[Cited]) -> None:
        self._timeline = timeline
        self._is_home = cache(search.is_home)
        self._defines = search.defines
        self._past_words = PastWords(timeline.snapshot.repo)
        self._origins: dict[str, list[str]] = defaultdict(list)
        for name, origin in cited:
            self._origins[name].append(origin)
        self._finder = NameFinder(self._origins) if search.is_spelled_out else None
        self._arrivals: dict[tuple[Commit, str], list[str]] = {}

    def removals(self) -> Mapping[Cited, FileChange]:
        homes: dict[Cited, int] = {}
        for cited, age in self._homes():
            homes[cited] = min(age, homes.get(cited, age))
        removal = cache(self._removal)
        return {cited: step for cited, age in homes.items() if (step := removal(cited[0], age))}

    def _homes(self) -> Iterator[tuple[Cited, int]]:
        """The ages of steps that began from a version with the definition."""
        timeline = self._timeline
        paths = (path for path in timeline.ages if path and self._is_home(path))
        steps = ((age, timeline.steps[age]) for path in paths for age in timeline.ages[path])
        ages = [age for age, step in steps if step.old_oids and not step.is_submodule]
        sample, later = self._sample(ages)
        current_at = self._current_at(ages) | dict.fromkeys(later - sample, 0)
        since = {origin: self._first_day(origin) for own in self._origins.values() for origin in own}
        earliest = min(since.values())
        sample = {age for age in sample if _day(timeline.steps[age]) >= earliest}
        wanted = [age for age in ages if age in sample or current_at[age]]
        for age, name in self._definitions(wanted):
            for origin in self._origins[name]:
                is_sampled = age in sample and _day(timeline.steps[age]) >= since[origin]
                if is_sampled or (origin and timeline.bit(origin) & current_at[age]):
                    yield (name, origin), age

    def _definitions(self, ages: list[int]) -> list[tuple[int, str]]:
        """Each name that a version defines. A file whose cached words have none of the names is not read."""
        steps, repo = self._timeline.steps, self._timeline.snapshot.repo
        by_path: dict[str, _Versions] = defaultdict(dict)
        for age in ages:
            by_path[steps[age].old_path or ""][age] = steps[age].old_oids[0]
        known = {
            path: self._names_among(words)
            for path, versions in by_path.items()
            if (words := self._past_words.known(path, list(versions.values()))) is not None
        }
        files = [(path, each) for path, each in by_path.items() if path not in known or known[path]]
        if sum(len(versions) for _, versions in files) < MANY_TO_READ:
            return list(self._search(files, known))
        ours, theirs = files[::2], files[1::2]
        with SideJob(repo, lambda: list(self._search(theirs, known))) as job:
            found = list(self._search(ours, known))
            more = job.finish()
        return found + list(self._search(theirs, known) if more is None else map(tuple, more))

    def _search(
        self, files: list[tuple[str, _Versions]], known: dict[str, list[str]]
    ) -> Iterator[tuple[int, str]]:
        """`known` has, for some files, the only names that they may define."""
        oids = [oid for _, versions in files for oid in versions.values()]
        blobs = self._timeline.snapshot.repo.blobs.read_each(oids)
        for path, versions in files:
            texts = [_as_source(next(blobs)) for _ in versions]
            new_lines = list(_new_lines(texts))
            for name in known.get(path) or self._names_in_file(path, versions, b"\n".join(new_lines)):
                was_defined = False
                for age, text, lines in zip(versions, texts, new_lines, strict=True):
                    if (was_defined or self._may_hold(lines, name)) and self._defines(path, text, name):
                        was_defined = True
                        yield age, name

    def _names_in_file(self, path: str, versions: _Versions, lines: bytes) -> list[str]:
        if not self._past_words.is_worth_adding_to:
            return self._names_in(lines)
        return self._names_among(self._past_words.add(path, list(versions.values()), lines))

    def _first_day(self, origin: str) -> date:
        """Nobody cites by mistake what went long before."""
        day = self._days.get(origin) or max(self._days.values(), default=date.min + _MEMORY)
        return day - _MEMORY

    @cached_property
    def _days(self) -> dict[str, date]:
        return {commit.id: commit.day for commit in self._timeline.by_commit if commit}

    def _names_in(self, text: bytes) -> list[str]:
        if self._finder:
            return self._finder.in_text(text)
        return [name for name in self._origins if self._may_hold(text, name)]

    def _names_among(self, words: bytes) -> list[str]:
        return self._finder.in_pieces(words) if self._finder else self._names_in(words)

    def _may_hold(self, text: bytes, name: str) -> bool:
        if self._finder:
            return name.encode() in text
        lowered = text.lower()
        return all(word in lowered for word in name.encode().split(b"-"))

    def _current_at(self, ages: list[int]) -> dict[int, int]:
        """For the version that each step began from, the bits of the origins that had it."""
        timeline = self._timeline
        origins = {each for own in self._origins.values() for each in own if each}
        wanted = sum(map(timeline.bit, origins))
        homes = {timeline.steps[age].old_path for age in ages}
        makers = (step for step in timeline.steps if step.new_path in homes and step.commit)
        made = {(step.new_path, step.new_oid): timeline.seen_by(step) for step in makers}
        bits = {}
        for age in ages:
            step = timeline.steps[age]
            # A version from before the timeline was there for all.
            had_version = made.get((step.old_path, step.old_oids[0]), wanted) if step.commit else wanted
            bits[age] = wanted & had_version & ~timeline.seen_by(step)
        return bits

    def _sample(self, ages: list[int]) -> tuple[set[int], set[int]]:
        """The sample, and the later versions of files that have many. Tests are in neither.

        Both count from the oldest, so that later commits leave them as they are.
        """
        steps = self._timeline.steps
        by_path = defaultdict(list)
        for age in reversed(ages):
            by_path[steps[age].old_path or ""].append(age)
        stride = 1 if len(ages) <= _SHORT_HISTORY else _STRIDE
        arrivals = cache(self._new_file_names)
        sample: set[int] = set()
        later: set[int] = set()
        for path, own in by_path.items():
            if not is_test(path):
                last = steps[own[-1]]
                is_deleted = not last.new_path and last_part(path) not in arrivals(last.commit)
                sample.update(own[::stride], own[-1:] if is_deleted or not last.commit else ())
                later.update(own[_MANY_VERSIONS:])
        return sample, later

    def _new_file_names(self, commit: Commit | None) -> set[str]:
        return {last_part(step.path) for step in self._timeline.by_commit[commit] if not step.old_path}

    def _removal(self, name: str, age: int) -> FileChange | None:
        """The last step that lost the definition, following it from file to file."""
        start = self._timeline.steps[age]
        since = start.commit.parents if start.commit else self._timeline.snapshot.commits
        path = start.old_path or ""
        removal, homes = None, [path]
        for home in homes:
            for removal in self._timeline.losses(
                home, since[0], lambda data: self._defines(path, data, name)
            ):
                homes += [each for each in self._defined_by(removal.commit, name) if each not in homes]
        return removal

    def _defined_by(self, commit: Commit | None, name: str) -> list[str]:
        """The files that a commit changed and left with the definition."""
        if commit is None:
            return []
        if (commit, name) not in self._arrivals:
            self._arrivals.update(((commit, each), []) for each in self._origins)
            for step in self._timeline.by_commit[commit]:
                if step.new_path and self._is_home(step.new_path):
                    text = self._timeline.after(step) or b""
                    for each in self._names_in(text):
                        if self._defines(step.new_path, text, each):
                            self._arrivals[commit, each].append(step.new_path)
        return self._arrivals[commit, name]


def _as_source(data: bytes | None) -> bytes:
    """A file with no ending may be a compiled program. Like git, this tells by a NUL near the start."""
    return b"" if data is None or b"\0" in data[:8000] else data


def _new_lines(versions: list[bytes]) -> Iterator[bytes]:
    """For each version, the lines that none before it has. Whole paragraphs are quicker to rule out."""
    if len(versions) == 1:
        yield versions[0]
        return
    seen: set[bytes] = set()
    for text in versions:
        blocks = set(text.split(b"\n\n")) - seen
        lines = set(b"\n".join(blocks).split(b"\n")) - seen
        seen.update(blocks, lines)
        yield b"\n".join(lines)


def _day(step: FileChange) -> date:
    return step.commit.day if step.commit else date.max
