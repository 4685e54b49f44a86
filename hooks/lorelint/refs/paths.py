"""refs/path: a path in code or prose resolved when it was written, and no longer does."""

import posixpath
import re
from collections.abc import Iterator

from lorelint.globs import is_inside
from lorelint.refs.judge import History
from lorelint.refs.past_paths import PastPath, PastPaths
from lorelint.refs.path_tokens import has_extension
from lorelint.refs.places import Places
from lorelint.refs.verdict import Stale, when
from lorelint.refs.wording import Mention

# Names that a doc may use of any project, whether or not this one has such a file.
_GENERIC = re.compile(
    r"(?:index|main|mod|lib|app|types|utils|config|settings|setup|conftest|__init__|readme|changelog|license"
    r"|contributing|claude|agents|gemini|skill|package|package-lock|pnpm-lock|tsconfig|pyproject|cargo|go"
    r"|requirements|yarn|bun|uv|poetry|pom|docker-compose|compose|node|next|vue|)\.(?:local\.)?\w+",
    re.IGNORECASE,
)
HINT_GONE = "Update the line, or delete it."
HINT_MOVED = "`lorelint check --fix` rewrites it."


class PathJudge:
    def __init__(self, places: Places) -> None:
        self._places = places

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        return [each for each in mentions if each.reference.kind == "path" and self._is_suspect(each)]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        repo = self._places.snapshot.repo
        past_paths = PastPaths(repo, history.timeline)
        found = {
            each: past_paths.find(each.reference.target, origin) for each, origin in history.dated(suspects)
        }
        found = {each: past for each, past in found.items() if past and self._is_lost(each, past)}
        ignored = repo.ignored({form for each, past in found.items() for form in _forms(each, past[0])})
        for mention, past in found.items():
            if ignored.isdisjoint(_forms(mention, past[0])):
                yield self._stale(mention, past)

    def _is_suspect(self, mention: Mention) -> bool:
        written = mention.reference.target
        if "/" not in written and (_GENERIC.fullmatch(written) or not has_extension(written)):
            return False
        if self._places.exact(written, mention.doc) is not None:
            return False
        return "/" in written or not self._places.by_suffix(written, mention.doc)

    def _is_lost(self, mention: Mention, past: list[PastPath]) -> bool:
        written = mention.reference.target
        if any(self._places.exists(each.path) for each in past):
            return False
        if past[0].base is not None:
            return True
        # Found only by its ending: `owner/name` may be anything, and a name that several had is generic.
        is_vague = not (has_extension(written) or written.endswith("/")) or (past[1:] and _is_bare(written))
        return not is_vague and not self._places.by_suffix(written, mention.doc)

    def _stale(self, mention: Mention, past: list[PastPath]) -> Stale:
        reference, (path, fate, base) = mention.reference, past[0]
        written = reference.target
        place = "" if past[1:] else fate.place
        subject = f"`{written}`" if written.strip("/") == path or past[1:] else f"`{written}` ({path})"
        still_found = place in self._places.by_suffix(written, mention.doc)
        outcome = f"{describe(fate.step.new_path, place)} {when(fate.step)}"
        stale = Stale(
            *mention,
            "refs/path",
            f"{subject} {outcome}, after this line was written.",
            HINT_MOVED if place else HINT_GONE,
            fate.step,
            place,
            is_doubtful="/" not in written or (base is None and _is_bare(written)) or still_found,
        )
        if not place:
            return stale
        new = self._respelled(mention, past[0]) + "/" * written.endswith("/")
        return stale._replace(rewrites=((reference.start, written, new),))

    def _respelled(self, mention: Mention, past: PastPath) -> str:
        """The new place in the writer's own style, if that leads there and nowhere else."""
        written, place = mention.reference.target, past.fate.place
        if written.startswith("../"):
            return posixpath.relpath(f"/{place}", f"/{posixpath.dirname(mention.doc)}")
        prefix = re.match(r"(?:\.?/)?", written)
        lead = prefix[0] if prefix and past.base is not None else ""
        base = (
            past.path.removesuffix(posixpath.normpath(written)).rstrip("/")
            if past.base is None
            else past.base
        )
        short = place[len(base) :].lstrip("/")
        exact = self._places.exact(short, mention.doc)
        leads_to = [exact] if exact else self._places.by_suffix(short, mention.doc)
        return lead + short if is_inside(place, base) and leads_to == [place] else place


def describe(renamed_to: str | None, place: str) -> str:
    if place:
        return f"was renamed to `{place}`"
    return "was moved away" if renamed_to else "was removed"


def _is_bare(written: str) -> bool:
    return "/" not in written.rstrip("/")


def _forms(mention: Mention, past: PastPath) -> tuple[str, ...]:
    """A pattern such as `dist/` matches a missing path only if that is spelled as a folder."""
    written = mention.reference.target.removeprefix("./")
    return (past.path, past.path + "/", written) if not has_extension(past.path) else (past.path, written)
