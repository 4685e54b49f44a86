"""refs/link and refs/import: no target today is proof enough. History adds where the target went."""

from collections.abc import Iterator
from functools import lru_cache

from lorelint.git.contents import existed
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.refs.anchors import anchors_of, has_anchor, outline
from lorelint.refs.fates import Fates
from lorelint.refs.judge import History
from lorelint.refs.link_targets import LinkTargets, is_surely_a_file
from lorelint.refs.mention import Mention
from lorelint.refs.origins import Origin
from lorelint.refs.places import Places
from lorelint.refs.respelling import respell_link
from lorelint.refs.timeline import Timeline
from lorelint.refs.verdict import HINT_MOVED, Stale, outcome, when


class LinkJudge:
    def __init__(self, project: Project, places: Places) -> None:
        self._project = project
        self._places = places
        self._targets = LinkTargets(project)

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        broken = {each: self._missing_paths(each) for each in mentions if self._targets.is_broken(each)}
        ignored = self._project.repo.ignored({path for paths in broken.values() for path in paths})
        return [each for each, paths in broken.items() if ignored.isdisjoint(paths)]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        fates = Fates(history.timeline)
        for mention in suspects:
            origin = history.origins.get(mention)
            if target := self._targets.target(mention.doc, mention.reference):
                yield _lost_anchor(mention, target, origin, history.timeline)
            elif stale := self._lost_file(mention, origin, fates):
                yield stale

    def _missing_paths(self, mention: Mention) -> list[str]:
        """An ignore pattern such as `dist/` matches a missing path only if that is spelled as a folder."""
        if self._targets.target(mention.doc, mention.reference):
            return []
        return [
            path + end
            for path in self._targets.spellings(mention.doc, mention.reference)
            for end in ("", "/")
        ]

    def _lost_file(self, mention: Mention, origin: Origin | None, fates: Fates) -> Stale | None:
        reference = mention.reference
        meant = self._meant(mention, origin) if origin else None
        if meant is None and not is_surely_a_file(reference):
            return None
        message = f"`{'@' * (reference.kind == 'import')}{reference.text}` leads to no file."
        stale = Stale(*mention, f"refs/{reference.kind}", message, "Correct it, or remove it.")
        if origin and meant and self._places.exists(meant):
            message += f" It was written in {origin.doc}, where it meant `{meant}`."
            return self._redirected(stale._replace(message=message), meant, meant)
        # A doc that moved with its package has meant the new place since.
        is_in_timeline = meant in fates.departures or meant in fates.left_folders
        path = meant if meant and is_in_timeline else self._targets.spellings(mention.doc, reference)[0]
        if fate := fates.of(path, origin.commit if origin and meant else None):
            message += f" {'It' if path == reference.target else f'`{path}`'} {outcome(fate)}."
            stale = stale._replace(message=message, step=fate.step)
            return self._redirected(stale, path, fate.place) if fate.place else stale
        if found := self._places.exact(reference.target, mention.doc):
            # An agent may well find it, though a reader on GitHub will not.
            hint = f"There is a `{found}`, but the path is read from the doc's own folder."
            return stale._replace(hint=hint, is_doubtful=reference.kind == "link")
        return stale

    def _meant(self, mention: Mention, origin: Origin) -> str | None:
        then = self._targets.spellings(origin.doc, mention.reference)
        return next((path for path in then if existed(self._project.repo, origin.commit, path)), None)

    def _redirected(self, stale: Stale, old: str, place: str) -> Stale:
        bases = self._targets.bases(stale.doc, stale.reference)
        rewrites = respell_link(
            stale.reference, bases, old, place, self._project.reader.text(stale.doc) or ""
        )
        return stale._replace(hint=HINT_MOVED, new_place=place, rewrites=tuple(rewrites))


def _lost_anchor(mention: Mention, target: str, origin: Origin | None, timeline: Timeline) -> Stale:
    @lru_cache(2)
    def has_it(data: bytes) -> bool:
        text = outline(data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
        return has_anchor(anchors_of(Document(target, text, has_frontmatter=False)), mention.reference.anchor)

    step = next(timeline.losses(target, origin.commit, has_it), None) if origin else None
    evidence = f" It was removed or reworded {when(step)}." if step else ""
    message = f"`{mention.reference.text}` leads to no heading in {target}.{evidence}"
    return Stale(*mention, "refs/link", message, "Correct the anchor, or remove it.", step)
