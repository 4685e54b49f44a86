"""refs/link: no target today is proof enough. History adds where the target went."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from urllib.parse import quote

from lorelint.git.contents import existed
from lorelint.knowledge.agents import MDC_AGENT, is_skill
from lorelint.knowledge.citations import COMMON_EXTENSIONS, is_placeholder
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import edited, gone
from lorelint.refs.extract.anchors import anchors_in, anchors_of, as_in_mkdocs, has_anchor
from lorelint.refs.extract.optional_files import is_optional
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.extract.wording import (
    is_example,
    is_marked_wrong,
    is_promised,
    is_quoted_example,
    may_be_in_a_template,
)
from lorelint.refs.history.departures import Departures
from lorelint.refs.history.history import History
from lorelint.refs.history.origins import Origin
from lorelint.refs.history.timeline import Timeline
from lorelint.refs.patterns import regex
from lorelint.refs.places import Places, folders_above, join, variable_folder
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.respelling import respell_link
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_MOVED, Stale, outcome, when

_HOST = regex(r"[\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$)")
# Site generators spell the page in `guide.md` as `guide` or `guide.html`.
_PAGE_ENDINGS = (".md", ".mdx", "/index.md")
# In the order in which GitHub prefers them.
_READMES = ("README.markdown", "readme.markdown", "README.md", "Readme.md", "readme.md")
_MKDOCS = "mkdocs.yml"
# `../../issues` is how a README links to its host's own pages.
_HOST_PAGE = regex(
    r"(?:\.\./)+(?:-/)?(?:(?:actions|blob|branches|commits?|compare|discussions|fork|graphs|issues|labels|milestones?"
    r"|merge_requests|network|packages|projects|pulls?|pulse|raw|releases|security|settings|stargazers|tags|tree"
    r"|wikis?)(?:/|$)|$)"
)


class LinkRule(ReferenceRule):
    def extract(self, parts: DocParts) -> Iterable[Reference]:
        return [*parts.links, *parts.urls]

    def watches(self, mention: Mention) -> Iterator[str]:
        reference = mention.reference
        name = reference.name or posixpath.basename(mention.doc)
        for each in (
            name,
            *(name.removesuffix(".html") + ending for ending in _PAGE_ENDINGS if _is_page(name)),
        ):
            yield gone(posixpath.basename(each))
            if reference.anchor:
                yield edited(posixpath.basename(each))
        if reference.anchor:
            yield gone(_MKDOCS)
        if reference.anchor and not is_markdown(name):
            yield from (event(readme) for readme in _READMES for event in (gone, edited))

    def judge(self, mentions: list[Mention], history: History) -> Iterable[Stale]:
        broken = {
            each: self._missing_paths(each)
            for each in mentions
            if (each.reference.kind != "url" or self._is_own_url(each)) and self._targets.is_broken(each)
        }
        ignored = self.project.repo.ignored({path for paths in broken.values() for path in paths})
        suspects = [each for each, paths in broken.items() if ignored.isdisjoint(paths)]
        origins = history.dated(suspects)
        for mention in suspects:
            if target := self._targets.target(mention.doc, mention.reference):
                page = self._targets.page_of(target)
                stale: Stale | None = self._lost_anchor(mention, page, origins.get(mention), history.timeline)
            else:
                stale = self._lost_file(mention, origins.get(mention), history.departures)
            if stale and not self._is_only_shown(stale, origins.get(mention), history.timeline):
                yield stale

    def _is_own_url(self, mention: Mention) -> bool:
        host, name, branch = mention.reference.details
        origin = self.places.origin
        if mention.doc in self.project.layout.source_docs or origin is None:
            return False
        return (origin.host, origin.name.lower()) == (host, name) and branch in self._default_branch_names

    @cached_property
    def _default_branch_names(self) -> tuple[str, ...]:
        """A checkout for CI may have no branch but the one being checked."""
        if self._default_branch is None:
            return ("HEAD", self.project.config.default_branch or "main")
        return ("HEAD", posixpath.basename(self._default_branch))

    @cached_property
    def _default_branch(self) -> str | None:
        return self.project.repo.default_branch(self.project.config.default_branch)

    def _is_only_shown(self, stale: Stale, origin: Origin | None, timeline: Timeline) -> bool:
        """A link that worked when it was written is there to be followed, unless it is quoted."""
        around = self.surroundings(stale.mention)
        is_broken_since = stale.step and origin and timeline.is_after(stale.step, origin.commit)
        if is_quoted_example(around) or is_marked_wrong(around):
            return True
        if any(is_optional(around.document, path) for path in self._missing_paths(stale.mention)):
            return True
        if is_broken_since:
            return False
        return is_example(around) or is_promised(around) or (not stale.step and may_be_in_a_template(around))

    @cached_property
    def _targets(self) -> "LinkTargets":
        return LinkTargets(self.project)

    def _missing_paths(self, mention: Mention) -> list[str]:
        """An ignore pattern such as `dist/` matches a missing path only if that is spelled as a folder."""
        if self._targets.target(mention.doc, mention.reference):
            return []
        return [
            path + end
            for path in self._targets.spellings(mention.doc, mention.reference)
            for end in ("", "/")
        ]

    def _lost_file(self, mention: Mention, origin: Origin | None, departures: Departures) -> Stale | None:
        reference = mention.reference
        meant = self._meant(mention, origin) if origin else None
        if meant is None and not is_surely_a_file(reference):
            return None
        shown = f"@{reference.text}" if reference.kind == "import" else reference.text
        message = f"`{shown}` leads to no file."
        stale = Stale(mention, message, "Correct it, or remove it.")
        spellings = self._targets.spellings(mention.doc, reference)
        if origin and meant and self.places.exists(meant):
            message += f" It was written in {origin.doc}, where it meant `{meant}`."
            return self._redirected(stale._replace(message=message), meant, meant)
        if not spellings:
            return stale._replace(message=f"{message} It climbs above the root of the repo.")
        # A doc that moved with its package has meant the new place since.
        is_in_timeline = meant in departures.files or meant in departures.folders
        path = meant if meant and is_in_timeline else spellings[0]
        if departure := departures.of(path, origin.commit if origin and meant else None):
            subject = "It" if path == reference.target else f"`{path}`"
            if path in departures.files and departure.step.old_path != path:
                subject += f" became `{departure.step.old_path}`, which"
            message += f" {subject} {outcome(departure)}."
            stale = stale._replace(message=message, step=departure.step)
            return self._redirected(stale, path, departure.place) if departure.place else stale
        if reference.kind == "url":
            # The default branch may have gained the file since this one left it.
            tip = self._default_branch and self.project.repo.commit(self._default_branch)
            return None if tip and existed(self.project.repo, tip, path) else stale._replace(is_doubtful=True)
        if inside := self.places.in_checkout(reference.target):
            return stale._replace(hint=f"It is a path on one machine. From the root it is `{inside}`.")
        if reference.folder:
            return stale
        if found := self.places.exact(reference.target, mention.doc):
            # An agent may well find it, though a reader on GitHub will not.
            hint = f"There is a `{found}`, but the path is read from the doc's own folder."
            return stale._replace(hint=hint, is_doubtful=reference.kind == "link")
        return stale

    def _meant(self, mention: Mention, origin: Origin) -> str | None:
        then = self._targets.spellings(origin.doc, mention.reference)
        return next((path for path in then if existed(self.project.repo, origin.commit, path)), None)

    def _redirected(self, stale: Stale, old: str, place: str) -> Stale:
        bases = self._targets.bases(stale.doc, stale.reference)
        rewrites = respell_link(stale.reference, bases, old, place, self.project.reader.text(stale.doc) or "")
        return stale._replace(hint=HINT_MOVED, new_place=place, rewrites=tuple(rewrites))

    def _lost_anchor(self, mention: Mention, page: str, origin: Origin | None, timeline: Timeline) -> Stale:
        anchor = mention.reference.anchor

        @lru_cache(2)
        def has_it(data: bytes) -> bool:
            text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
            return has_anchor(anchors_in(text), anchor)

        if fence := self._fence_around(page, anchor):
            message = f"`{mention.reference.text}` leads to no heading in {page}: a code block holds it."
            return Stale(mention, message, f"Close the code block that opens at {page}:{fence}.")
        step = next(timeline.losses(page, origin.commit, has_it), None) if origin else None
        evidence = f" It was removed or reworded {when(step)}." if step else ""
        message = f"`{mention.reference.text}` leads to no heading in {page}.{evidence}"
        alike = sorted(
            each for each in self._targets.anchors(page) or () if _letters(each) == _letters(anchor)
        )
        hint = f"GitHub spells it `#{quote(alike[0])}`." if alike else "Correct the anchor, or remove it."
        return Stale(mention, message, hint, step)

    def _fence_around(self, page: str, anchor: str) -> int | None:
        """The first line of a code block that has the heading. With one `#` it is more likely a comment."""
        (document,) = self.project.documents([page])
        for _, block in DocParts(document).code_blocks:
            headings = re.findall(r"(?m)^##.*", document.text[block.start : block.end])
            if headings and has_anchor(anchors_in("\n".join(headings)), anchor):
                return document.line_at(block.start)
        return None


def _letters(anchor: str) -> str:
    return "".join(filter(str.isalnum, anchor.lower()))


class LinkTargets:
    """Where a link or an import leads, as GitHub and the agents read it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._places = Places(project.snapshot)
        self._anchors: dict[str, set[str] | None] = {}

    def is_broken(self, mention: Mention) -> bool:
        doc, reference = mention.doc, mention.reference
        bases = self.bases(doc, reference)
        if not bases or (join(bases[0], reference.target) is None and _HOST_PAGE.match(reference.target)):
            return False
        target = self.target(doc, reference)
        if target is None:
            return True
        anchors = self.anchors(self.page_of(target)) if reference.anchor else None
        return not (
            anchors is None or is_placeholder(reference.anchor) or has_anchor(anchors, reference.anchor)
        )

    def page_of(self, target: str) -> str:
        """A folder shows its README."""
        readmes = (posixpath.join(target, name) for name in _READMES)
        return next(filter(self._project.snapshot.is_file, readmes), target)

    def anchors(self, page: str) -> set[str] | None:
        """None where they cannot be known."""
        if page not in self._anchors:
            document = self._project.document(page) if is_markdown(page) else None
            anchors = anchors_of(document) if document else None
            if anchors and self._is_in_mkdocs(page):
                anchors |= set(map(as_in_mkdocs, anchors))
            self._anchors[page] = anchors
        return self._anchors[page]

    def _is_in_mkdocs(self, page: str) -> bool:
        """A site's pages lie in a folder beside its settings."""
        settings = (posixpath.join(folder, _MKDOCS) for folder in folders_above(page)[1:])
        return any(map(self._project.snapshot.is_file, settings))

    def target(self, doc: str, reference: Reference) -> str | None:
        spellings = self.spellings(doc, reference)
        if reference.kind == "link" and _is_page(reference.name):
            spellings += [path.removesuffix(".html") + end for path in spellings for end in _PAGE_ENDINGS]
        return next(filter(self._places.exists, spellings), None)

    def spellings(self, doc: str, reference: Reference) -> list[str]:
        if not reference.target:
            return [doc]
        paths = (join(folder, reference.target) for folder in self.bases(doc, reference))
        return [path for path in paths if path is not None]

    def bases(self, doc: str, reference: Reference) -> list[str]:
        """The folder that GitHub, Cursor or the importer starts from, then those an agent would also try."""
        if reference.kind == "url":
            return [""]
        if reference.folder:
            folder = variable_folder(self._project, reference.folder, doc)
            return [] if folder is None else [folder]
        names = [doc, *self._other_names.get(doc, ())]
        if reference.kind == "import":
            return [posixpath.dirname(name) for name in names]
        above = [folder for name in names for folder in folders_above(name)]
        if reference.text.startswith("mdc:"):
            return [f"/{doc}".rpartition(f"/{MDC_AGENT.home}/")[0][1:], *above]
        # Rules and skills are read as if from the project's or the skill's root. Other docs are pages.
        is_page = not any(
            is_skill(name) or re.search(r"(?:^|/)(?:\.\w|(?:skills|rules|memory)/)", name) for name in names
        )
        return [posixpath.dirname(name) for name in names] if is_page else above

    @cached_property
    def _other_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = defaultdict(list)
        for found in self._project.layout.found:
            names[found.path] += [found.name] if found.name != found.path else []
        return names


def _is_page(name: str) -> bool:
    return name.endswith(".html") or not has_extension(name)


def is_surely_a_file(reference: Reference) -> bool:
    """`[text](url)`, `[docs](/guide)`, `@someone` and `@scope/package` need history to count."""
    written = reference.target
    if is_placeholder(written) or _HOST.match(written) or re.search(r"[\[\]|^\\%]", written):
        return False
    if (
        is_markdown(written)
        or reference.kind == "url"
        or reference.folder
        or written.startswith(("./", "../"))
    ):
        return True
    is_source = has_extension(written) and written.rpartition(".")[2] in COMMON_EXTENSIONS.split()
    if reference.kind == "import":
        # `@example.sh` may be a domain: any two letters can be a country's.
        return is_source and not re.fullmatch(r"[\w.-]+\.\w\w", written)
    if written[0] == "/":
        return is_source and "/" in written[1:] and not written.endswith(".html")
    return has_extension(written) or written.endswith("/")


RULE = LinkRule
