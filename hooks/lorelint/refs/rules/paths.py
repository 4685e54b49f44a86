"""refs/path: a path in code or prose resolved when it was written, and no longer does."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from lorelint.git.contents import read_at
from lorelint.knowledge.agents import instruction_stems, is_skill
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import gone
from lorelint.refs.extract.definitions import SOURCE_ENDINGS
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.extract.wording import is_example, is_to_be_written, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.history.past_paths import PastPath
from lorelint.refs.places import Places
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.respelling import respell_path
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, HINT_MOVED, Stale, outcome, too_late

# Names that a doc may use of any project, whether or not this one has such a file.
_GENERIC = re.compile(
    r"(?:index|main|mod|lib|app|types|utils|config|settings|setup|conftest|__init__|readme|changelog|license"
    rf"|{'|'.join(instruction_stems())}"
    r"|contributing|skill|package|package-lock|pnpm-lock|tsconfig|pyproject|cargo|go"
    r"|requirements|yarn|bun|uv|poetry|pom|docker-compose|compose|node|next|vue)\.(?:local\.)?\w+"
    r"|\.(?:env|gitignore)",
    re.IGNORECASE,
)
_PLUGIN_PARTS = ("agents", "commands", "hooks", "rules", "skills")
_GENERIC_FOLDERS = (
    "api app bin build components config dist docs lib public scripts src test tests types utils"
)


class PathRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterable[Reference]:
        return parts.paths

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(mention.reference.name)]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        for stale in self._lost([each for each in mentions if self._is_suspect(each)], history):
            around = self.surroundings(stale.mention)
            if not says_it_is_gone(around) and not is_example(around):
                is_unsure = not stale.new_place and is_to_be_written(around)
                yield stale._replace(is_doubtful=True) if is_unsure else stale

    def _lost(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        repo = self.project.repo
        origins = history.dated(
            each for each in suspects if history.past_paths.may_have_left(each.reference.target)
        )
        found = {
            each: history.past_paths.find_from(each.doc, each.reference.target, origin)
            for each, origin in origins.items()
        }
        found = {each: past for each, past in found.items() if past and self._is_lost(each, past)}
        ignored = repo.ignored({form for each, past in found.items() for form in _forms(each, past[0])})
        for mention, past in found.items():
            if ignored.isdisjoint(_forms(mention, past[0])):
                yield self._stale(mention, past, origins[mention])
            elif _is_withheld_doc(past[0].path, ignored, self.places):
                hint = "git ignores it now, so a fresh clone lacks it. Say so, or delete the line."
                stale = self._stale(mention, past, origins[mention])
                yield stale._replace(hint=hint, is_doubtful=True)

    def _is_suspect(self, mention: Mention) -> bool:
        written = mention.reference.target
        if "/" not in written and (_GENERIC.fullmatch(written) or not has_extension(written)):
            return False
        if self.places.exact(written, mention.doc) is not None:
            return False
        return "/" in written or not self.places.by_suffix(written, mention.doc)

    def _is_lost(self, mention: Mention, past: list[PastPath]) -> bool:
        written = mention.reference.target
        if any(self.places.exists(each.path) for each in past):
            return False
        # `lib/db` names the same module once `lib/db/index.ts` has become `lib/db.ts`.
        is_module = written[-1] != "/" and not has_extension(written)
        if is_module and any(self.places.exists(past[0].path + ending) for ending in SOURCE_ENDINGS):
            return False
        if past[0].base is not None:
            return True
        # Found only by its ending: `owner/name` may be anything, and a name that several had is generic.
        is_shaped = has_extension(written) or written.endswith("/")
        is_generic = _is_bare(written) and (past[1:] or written.rstrip("/") in _GENERIC_FOLDERS.split())
        return is_shaped and not is_generic and not self.places.by_suffix(written, mention.doc)

    def _stale(self, mention: Mention, past: list[PastPath], origin: Origin) -> Stale:
        written, first = mention.reference.target, past[0]
        departure = first.departure._replace(place="") if past[1:] else first.departure
        is_literal = past[1:] or posixpath.normpath(written).lstrip("/") == first.path
        is_unsure = _may_mean_another_repo(mention.doc, first.path) or self._told_apart(first, origin)
        departure = departure._replace(place="") if is_unsure else departure
        subject = f"`{written}`" if is_literal else f"`{written}` ({first.path})"
        return Stale(
            mention,
            f"{subject} {outcome(departure)}{too_late(departure.step)}.",
            HINT_MOVED if departure.place else HINT_GONE,
            departure.step,
            departure.place,
            tuple(respell_path(mention, first, self.places)) if departure.place else (),
            is_unsure or self._is_doubtful(mention, first),
        )

    def _told_apart(self, past: PastPath, origin: Origin) -> bool:
        """The writer named both folders, as with `active/` and `done/`, so one has only run empty."""
        place, snapshot = past.departure.place, self.snapshot
        if place not in snapshot.folders or past.path.endswith(f"/{place}"):
            return False
        text = (read_at(snapshot.repo, origin.commit, origin.doc) or b"").decode(errors="replace")
        ending = r"(?![\w.-]*\w)" if "/" in place else "/"
        return re.search(rf"(?<![\w/.-]){re.escape(place)}{ending}", text) is not None

    def _is_doubtful(self, mention: Mention, past: PastPath) -> bool:
        """A bare name, or a path that a reader may still find, since another ends the same way."""
        written = mention.reference.target
        if "/" not in written or (_is_bare(written) and past.base is None):
            return True
        namesakes = self.places.by_suffix(written, mention.doc)
        is_plain = past.base in ("", posixpath.dirname(mention.doc)) and not _is_bare(written)
        return past.departure.place in namesakes or (bool(namesakes) and not is_plain)


def _may_mean_another_repo(doc: str, path: str) -> bool:
    """A plugin's rules and skills are read in the repos that install it. Only its own parts go with it."""
    top = doc.partition("/")[0]
    is_shipped = top == "rules" or (is_skill(doc) and top in ("skills", "plugin", "plugins"))
    return is_shipped and path.partition("/")[0] not in (top, *_PLUGIN_PARTS)


def _is_withheld_doc(path: str, ignored: set[str], places: Places) -> bool:
    """An ignored file is usually built or set up on each machine. A doc ignored by its own name is not."""
    is_shared_doc = (
        is_markdown(path) and ".local." not in path and f"{posixpath.dirname(path)}/" not in ignored
    )
    return is_shared_doc and not places.is_on_disk(path)


def _is_bare(written: str) -> bool:
    return "/" not in written.rstrip("/")


def _forms(mention: Mention, past: PastPath) -> tuple[str, ...]:
    """A pattern such as `dist/` matches a missing path only if that is spelled as a folder."""
    written = mention.reference.target.removeprefix("./")
    folder = posixpath.dirname(past.path) if has_extension(past.path) else past.path
    return (past.path, written, f"{folder or past.path}/")


RULE = PathRule
