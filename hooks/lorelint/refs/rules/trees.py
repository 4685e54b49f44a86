"""refs/tree: a directory tree of this repo shows an entry that is not there."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from lorelint.git.contents import existed
from lorelint.refs.diff import Diff, gone, last_part
from lorelint.refs.extract.optional_files import is_optional
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.paths import has_extension, is_sample
from lorelint.refs.extract.wording import is_in_sample, is_marked_wrong, says_it_is_gone
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.look_alikes import is_generic, is_made_for_users, may_mean_another_repo
from lorelint.refs.places import folders_above, join, readings
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_GONE, Stale, outcome, too_late

# How many entries show which folder a tree is of, and how many of those the repo must have had.
_WITNESSES = 12
_KNOWN_SHARE = 0.6
_MAX_NAMESAKES = 8


class _Placing(NamedTuple):
    """A guess at which folder a tree shows."""

    base: str
    # The tree's root, if that only stands for the base, as a repo's name does.
    dropped: str = ""

    def path_of(self, entry: str) -> str:
        return join(self.base, entry.removeprefix(self.dropped).lstrip("/")) or ""


class TreeRule(ReferenceRule):
    """A reference's details are its tree's root, and then a sample of the tree's paths."""

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        for tree in chain(*parts.trees.values()):
            paths = [each.path for each in tree.entries if "{" not in each.path and "<" not in each.path]
            details = (tree.root, *paths[:: len(paths) // _WITNESSES + 1])
            for each in tree.entries:
                yield Reference("tree", each.name, each.path, each.start, in_fence=True, details=details)

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(last_part(path)) for path in (mention.reference.target, *mention.reference.details)]

    def may_be_broken(self, mentions: list[Mention], diff: Diff) -> list[Mention]:
        return [each for each in mentions if diff.fires([gone(each.reference.name)])]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        trees: dict[tuple[str, tuple[str, ...]], list[Mention]] = {}
        for mention in mentions:
            trees.setdefault((mention.doc, mention.reference.details), []).append(mention)
        missing: dict[Mention, str] = {}
        for (doc, (root, *witnesses)), own in trees.items():
            if not is_made_for_users(root, self.places.repo_names):
                missing |= self._missing(own, self._placings(doc, root, witnesses), history)
        ignored = self.project.repo.ignored({path + end for path in missing.values() for end in ("", "/")})
        missing = {each: path for each, path in missing.items() if ignored.isdisjoint((path, f"{path}/"))}
        origins = history.dated(each for each, path in missing.items() if history.past_paths.has_left(path))
        for mention, path in missing.items():
            stale = self._stale(mention, path, origins.get(mention), history)
            if stale and self._is_claimed(mention, path):
                yield stale
        yield from self._moved_roots([each for each in mentions if each not in missing], history)

    def _moved_roots(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        """All of a tree still fits where its root went, as when `plugins/` became `src/plugins/`."""
        for mention in mentions:
            root, doc = mention.reference.details[0], mention.doc
            if mention.reference.target != root or self.places.exact(root, doc) is not None:
                continue
            paths = readings(root, doc) if self.places.by_suffix(root, doc) else ()
            path = next(filter(history.past_paths.has_left, paths), None)
            if path is None or not self._is_claimed(mention, path):
                continue
            stale = self._stale(mention, path, history.dated([mention]).get(mention), history)
            if stale and not stale.is_doubtful:
                yield stale._replace(is_doubtful=True)

    def _placings(self, doc: str, root: str, witnesses: list[str]) -> list[_Placing]:
        """From the doc's folder or one above, and then from wherever a path ends as an entry does."""
        placings = [_Placing(folder) for folder in folders_above(doc)]
        if root and not self._is_elsewhere(root, doc):
            placings += [_Placing(folder, root) for folder in folders_above(doc)]
        for entry in witnesses:
            paths = self.places.by_suffix(entry, doc)[:_MAX_NAMESAKES]
            placings += [_Placing(path[: -len(entry) - 1]) for path in paths if path.endswith(f"/{entry}")]
        return list(dict.fromkeys(placings))

    def _is_elsewhere(self, root: str, doc: str) -> bool:
        """Whether the root is surely no name for the repo or the doc's folder."""
        name = last_part(root).lower()
        if name in (".", *doc.lower().split("/")) or name in self.places.repo_names:
            return False
        is_called = doc in self.project.layout.called_paths
        return is_called or "/" in root or root[0] in ".~" or is_sample(root)

    def _missing(self, own: list[Mention], placings: list[_Placing], history: History) -> dict[Mention, str]:
        """Nothing, unless the repo has or had most of what the tree shows."""
        witnesses, exists = own[0].reference.details[1:], self.places.exists

        def present(placing: _Placing) -> int:
            return sum(1 for each in witnesses if exists(placing.path_of(each)))

        def known(placing: _Placing) -> int:
            paths = map(placing.path_of, witnesses)
            return sum(1 for path in paths if exists(path) or history.past_paths.has_left(path))

        def fit(placing: _Placing) -> tuple[bool, int]:
            """The doc's own package comes before another that is built alike."""
            is_own = placing.base in folders_above(own[0].doc)
            return is_own and present(placing) * 2 > len(witnesses), present(placing)

        today = max(placings, key=fit)
        suspects = [each for each in own if not exists(today.path_of(each.reference.target))]
        if not suspects:
            return {}
        best = max(placings, key=lambda each: (known(each), fit(each)))
        if known(best) < max(2, len(witnesses) * _KNOWN_SHARE):
            return {}
        # A skill that draws a folder which is wholly gone may only have borrowed its name for an example.
        is_named_in_full = "/" in own[0].reference.details[0]
        if not present(best) and not is_named_in_full and own[0].doc in self.project.layout.called_paths:
            return {}
        paths = {each: best.path_of(each.reference.target) for each in suspects}
        return {each: path for each, path in paths.items() if not exists(path)}

    def _stale(self, mention: Mention, path: str, origin: Origin | None, history: History) -> Stale | None:
        if may_mean_another_repo(self.project.layout, mention.doc, path):
            return None
        if not history.past_paths.has_left(path):
            return self._misplaced(mention, path) if history.is_whole else None
        was_true = origin is not None and existed(self.project.repo, origin.commit, path)
        departure = history.departures.of(path, origin.commit if origin and was_true else None)
        if departure is None:
            return None
        message = f"`{path}` {outcome(departure)}{too_late(departure.step) if was_true else ''}."
        return Stale(mention, message, HINT_GONE, departure.step, departure.place, is_doubtful=not was_true)

    def _misplaced(self, mention: Mention, path: str) -> Stale | None:
        namesakes = self.places.namesakes(path)
        if len(namesakes) != 1 or is_sample(path) or is_generic(last_part(path)):
            return None
        kind = "file" if has_extension(path) else "folder"
        message = f"`{path}` is not in the repo. The only {kind} of that name is `{namesakes[0]}`."
        return Stale(mention, message, "Move the entry, or delete it.", is_doubtful=True)

    def _is_claimed(self, mention: Mention, path: str) -> bool:
        around = self.surroundings(mention)
        if is_optional(around.document, path):
            return False
        return not (says_it_is_gone(around) or is_marked_wrong(around) or is_in_sample(around))


RULE = TreeRule
