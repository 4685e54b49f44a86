"""refs/path: a path in inline code or prose leads nowhere, and git or the files show what it meant."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from lorelint.git.contents import read_at
from lorelint.git.log import Commit
from lorelint.globs import is_inside
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import gone
from lorelint.refs.extract.definitions import SOURCE_ENDINGS
from lorelint.refs.extract.optional_files import files_built, is_build_script, is_optional
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.paths import HOME, has_extension
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.extract.wording import (
    claims_it_exists,
    is_about_naming,
    is_example,
    is_in_another_script,
    is_marked_wrong,
    is_to_be_written,
    opens_an_example,
    says_it_is_gone,
)
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.history.past_paths import PastPath
from lorelint.refs.look_alikes import (
    is_generic,
    is_generic_folder,
    is_on_the_system,
    may_be_in_a_checkout,
    may_mean_another_repo,
)
from lorelint.refs.misplaced import is_deep_source_path, misplaced
from lorelint.refs.places import Places, Rooted, folders_above, meanings, rooted
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.respelling import respell_path
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Stale, outcome, too_late


class PathRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterable[Reference]:
        return parts.paths

    def watches(self, mention: Mention) -> Iterable[str]:
        reference = mention.reference
        yield gone(reference.name)
        if is_deep_source_path(reference):
            yield gone(reference.target.split("/")[-2])
            if reference.name.endswith((".js", ".jsx")):
                yield from (gone(reference.name.rpartition(".")[0] + ending) for ending in (".ts", ".tsx"))

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        suspects = [each for each in mentions if self._is_suspect(each)]
        departed = {each for each in suspects if history.past_paths.may_have_left(each.reference.target)}
        origins = history.dated(each for each in suspects if each in departed)
        proved = {each: self._when_written(each, origin, history) for each, origin in origins.items()}
        lost = {each: past for each, past in proved.items() if past and self._is_lost(each, past)}
        found = self._unless_ignored(lost, origins)

        unproved = [each for each in suspects if not proved.get(each) and self._is_about_this_repo(each)]
        earlier = {each: self._at_any_time(each, history) for each in unproved if each in departed}
        lost = {each: past for each, past in earlier.items() if past and self._was_meant(each, past, history)}
        found += self._unless_ignored(lost, {})
        if history.is_whole:
            never_there = [each for each in unproved if not earlier.get(each)]
            found += misplaced(self.project, self.places, never_there)

        built_since = cache(partial(_built_since, history))
        for stale in found:
            around = self.surroundings(stale.mention)
            if says_it_is_gone(around) or is_example(around) or is_marked_wrong(around):
                continue
            # A product may be named like a file, as Chart.js is.
            if _is_only_a_name(around) or stale.mention.reference.target.lower() in self.places.repo_names:
                continue
            if self._is_in_the_parent_item(around):
                continue
            paths = meanings(self.project, self.places, stale.mention)
            if any(is_optional(around.document, path) for path in paths):
                continue
            past = proved.get(stale.mention) or earlier.get(stale.mention)
            if past and past[0].path in built_since(past[0].departure.step.commit):
                continue
            if proved.get(stale.mention):
                is_unsure = not stale.new_place and is_to_be_written(around)
                yield stale._replace(is_doubtful=True) if is_unsure else stale
            elif claims_it_exists(around) and (stale.step or not is_in_another_script(around)):
                yield stale._replace(is_doubtful=True)

    def _is_suspect(self, mention: Mention) -> bool:
        written = mention.reference.target
        if start := self._rooted(mention):
            return not self.places.exists(start.path)
        if "/" not in written and (is_generic(written) or not has_extension(written)):
            return False
        if self.places.exact(written, mention.doc) is not None:
            return False
        return "/" in written or not self.places.by_suffix(written, mention.doc)

    def _is_in_the_parent_item(self, around: Surroundings) -> bool:
        folder, mention = around.parent_folder, around.mention
        return bool(folder) and self.places.exact(folder + mention.reference.target, mention.doc) is not None

    def _rooted(self, mention: Mention) -> Rooted | None:
        return rooted(self.project, self.places, mention)

    def _is_about_this_repo(self, mention: Mention) -> bool:
        """A source doc tells of its own day, so only what has changed since counts against it."""
        if mention.doc in self.project.layout.source_docs:
            return False
        return bool(self._rooted(mention)) or not mention.reference.folder

    def _when_written(self, mention: Mention, origin: Origin, history: History) -> list[PastPath]:
        if start := self._rooted(mention):
            past = history.past_paths.at(start.path, start.base, origin.commit)
            if past or mention.doc == origin.doc:
                return past
        return history.past_paths.find_from(mention.doc, mention.reference.target, origin)

    def _at_any_time(self, mention: Mention, history: History) -> list[PastPath]:
        if start := self._rooted(mention):
            return history.past_paths.at(start.path, start.base, None)
        return history.past_paths.find_at_any_time(mention.reference.target, mention.doc)

    def _is_lost(self, mention: Mention, past: list[PastPath]) -> bool:
        written = mention.reference.target
        if any(self.places.exists(each.path) for each in past):
            return False
        # `lib/db` names the same module once `lib/db/index.ts` has become `lib/db.ts`.
        is_module = written[-1] != "/" and not has_extension(written)
        if is_module and any(self.places.exists(past[0].path + ending) for ending in SOURCE_ENDINGS):
            return False
        # In a doc that is shipped to other repos, a bare name or a hidden folder may be anyone's.
        above = folders_above(mention.doc)
        is_near = past[0].base in above or is_inside(past[0].path, posixpath.dirname(above[0]))
        is_anyones = _is_bare(written) or (past[0].base is None and _is_hidden(written))
        if is_anyones and not is_near and self._is_shipped(mention, written):
            return False
        # Where every package has a `src/lib.rs`, a doc above them may mean any.
        namesakes = self.places.by_suffix(written, mention.doc) if _is_conventional(mention, past[0]) else []
        if namesakes[1:] and past[0].departure.place not in namesakes:
            return False
        if past[0].base is not None:
            return True
        if HOME.match(written) and not may_be_in_a_checkout(written, past[0].path):
            return False
        if is_on_the_system(written, past[0].path):
            return False
        # Found only by its ending: `owner/name` may be anything, and a name that several had is generic.
        is_shaped = has_extension(written) or written.endswith("/")
        is_common = _is_bare(written) and (past[1:] or is_generic_folder(written))
        return is_shaped and not is_common and not self.places.by_suffix(written, mention.doc)

    def _was_meant(self, mention: Mention, past: list[PastPath], history: History) -> bool:
        """With no date to tie the line to the file, the path must be one that few repos would have."""
        written = mention.reference.target
        if past[1:] or ".local." in written or self._is_shipped(mention, past[0].path):
            return False
        if not self._rooted(mention) and (
            _may_be_anyones(mention) or self.places.by_suffix(written, mention.doc)
        ):
            return False
        return self._is_lost(mention, past) and history.past_paths.was_ever_merged(past[0])

    def _is_shipped(self, mention: Mention, path: str) -> bool:
        return not self._rooted(mention) and may_mean_another_repo(self.project.layout, mention.doc, path)

    def _unless_ignored(
        self, lost: dict[Mention, list[PastPath]], origins: dict[Mention, Origin]
    ) -> list[Stale]:
        forms = {each: _forms(each, past[0]) for each, past in lost.items()}
        ignored = self.project.repo.ignored({form for each in forms.values() for form in each})
        found = []
        for mention, past in lost.items():
            origin = origins.get(mention)
            if ignored.isdisjoint(forms[mention]):
                found.append(self._stale(mention, past, origin))
            elif origin and _is_withheld_doc(past[0].path, ignored, self.places):
                hint = "git ignores it now, so a fresh clone lacks it. Say so, or delete the line."
                found.append(self._stale(mention, past, origin)._replace(hint=hint, is_doubtful=True))
        return found

    def _stale(self, mention: Mention, past: list[PastPath], origin: Origin | None) -> Stale:
        """Without an origin it is only likely that the line means this path, so nothing is rewritten."""
        written, first = mention.reference.target, past[0]
        departure = first.departure._replace(place="") if past[1:] else first.departure
        is_literal = past[1:] or posixpath.normpath(written).lstrip("/") == first.path
        is_unsure = self._is_shipped(mention, first.path) or bool(origin and self._told_apart(first, origin))
        departure = departure._replace(place="") if is_unsure else departure
        subject = f"`{written}`" if is_literal else f"`{written}` ({first.path})"
        return Stale(
            mention,
            f"{subject} {outcome(departure)}{too_late(departure.step) if origin else ''}.",
            HINT_MOVED if departure.place else HINT_GONE,
            departure.step,
            departure.place,
            tuple(respell_path(mention, first, self.places)) if departure.place and origin else (),
            is_unsure or self._is_doubtful(mention, first),
        )

    def _told_apart(self, past: PastPath, origin: Origin) -> bool:
        """The writer named both folders, as with `active/` and `done/`, so one has only run empty."""
        place, snapshot = past.departure.place, self.snapshot
        if place not in snapshot.folders or past.path.endswith(f"/{place}"):
            return False
        text = (read_at(snapshot.repo, origin.commit, origin.doc) or b"").decode(errors="replace")
        ending = r"(?![\w.-]*\w)" if "/" in place else "/"
        return place in text and re.search(rf"(?<![\w/.-]){re.escape(place)}{ending}", text) is not None

    def _is_doubtful(self, mention: Mention, past: PastPath) -> bool:
        """A bare name, or a path that a reader may still find, since another ends the same way."""
        written = mention.reference.target
        if self._rooted(mention):
            return False
        if "/" not in written or (_is_bare(written) and past.base is None):
            return True
        namesakes = self.places.by_suffix(written, mention.doc)
        is_plain = past.base in ("", posixpath.dirname(mention.doc)) and not _is_bare(written)
        is_plain = is_plain and not _is_conventional(mention, past)
        return past.departure.place in namesakes or (bool(namesakes) and not is_plain)


def _built_since(history: History, commit: Commit | None) -> set[str]:
    """The files that a commit's changed scripts write. Today's would have every path watch every script."""
    timeline = history.timeline
    scripts = (each for each in timeline.changes_in(commit) if is_build_script(each.new_path or ""))
    return {
        path for each in scripts for path in files_built(each.new_path or "", timeline.after(each) or b"")
    }


def _is_withheld_doc(path: str, ignored: set[str], places: Places) -> bool:
    """An ignored file is usually built or set up on each machine. A doc ignored by its own name is not."""
    is_shared_doc = (
        is_markdown(path) and ".local." not in path and f"{posixpath.dirname(path)}/" not in ignored
    )
    return is_shared_doc and not places.is_on_disk(path)


def _is_conventional(mention: Mention, past: PastPath) -> bool:
    written = mention.reference.target
    return past.path == written.rstrip("/") and (is_generic(mention.reference.name) or written == "src/")


def _is_bare(written: str) -> bool:
    return "/" not in written.rstrip("/")


def _is_hidden(written: str) -> bool:
    return re.match(r"\.\w", written) is not None


def _is_only_a_name(around: Surroundings) -> bool:
    """As in "For example, to edit `a.md`" and "Put them in `scripts/`", which hold with nothing there."""
    written = around.mention.reference.target
    is_convention = is_generic_folder(written) and is_to_be_written(around)
    return _is_bare(written) and (is_convention or opens_an_example(around) or is_about_naming(around))


def _may_be_anyones(mention: Mention) -> bool:
    """A bare name, unless a shell block runs it, or a program's own `.app/config.yml` or `.app/themes/`."""
    reference = mention.reference
    if _is_bare(reference.target):
        return not reference.in_fence
    return _is_hidden(reference.target) and (is_generic(reference.name) or reference.target.endswith("/"))


def _forms(mention: Mention, past: PastPath) -> tuple[str, ...]:
    """A pattern such as `dist/` matches a missing path only if that is spelled as a folder."""
    written = mention.reference.target.removeprefix("./")
    folder = posixpath.dirname(past.path) if has_extension(past.path) else past.path
    return (past.path, written, f"{folder or past.path}/")


RULE = PathRule
