"""Where a link or an import leads, as GitHub and the agents read it."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from lorelint.knowledge.citations import COMMON_EXTENSIONS, is_placeholder
from lorelint.knowledge.living import import_hops
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.anchors import anchors_of, has_anchor
from lorelint.refs.mention import Mention
from lorelint.refs.path_tokens import has_extension
from lorelint.refs.places import Places, folders_above, join
from lorelint.refs.reference import Reference

_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$)")
# Site generators spell the page in `guide.md` as `guide` or `guide.html`.
_PAGE_ENDINGS = (".md", ".mdx", "/index.md")


class LinkTargets:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._places = Places(project.snapshot)
        self._anchors: dict[str, set[str]] = {}

    def is_broken(self, mention: Mention) -> bool:
        doc, _, reference = mention
        is_followed = reference.kind == "link" or (reference.kind == "import" and doc in self._importers)
        # `../../issues` is how a README links to GitHub's own pages.
        if not is_followed or join(self.bases(doc, reference)[0], reference.target) is None:
            return False
        target = self.target(doc, reference)
        return target is None or self._lacks_anchor(target, reference.anchor)

    def target(self, doc: str, reference: Reference) -> str | None:
        spellings = self.spellings(doc, reference)
        if reference.kind == "link" and (
            reference.name.endswith(".html") or not has_extension(reference.name)
        ):
            spellings += [path.removesuffix(".html") + end for path in spellings for end in _PAGE_ENDINGS]
        return next(filter(self._places.exists, spellings), None)

    def spellings(self, doc: str, reference: Reference) -> list[str]:
        if not reference.target:
            return [doc]
        paths = (join(folder, reference.target) for folder in self.bases(doc, reference))
        return [path for path in paths if path is not None]

    def bases(self, doc: str, reference: Reference) -> list[str]:
        """The folder that GitHub, Cursor or the importer starts from, then those an agent would also try."""
        names = [doc, *self._other_names.get(doc, ())]
        if reference.kind == "import":
            return [posixpath.dirname(name) for name in names]
        above = [folder for name in names for folder in folders_above(name)]
        if reference.text.startswith("mdc:"):
            return [f"/{doc}".rpartition("/.cursor/")[0][1:], *above]
        # Rules and skills are read as if from the project's or the skill's root. Other docs are pages.
        is_page = not any(
            re.search(r"(?:^|/)(?:\.\w|(?:skills|rules|memory)/)|SKILL\.md$", name) for name in names
        )
        return [posixpath.dirname(name) for name in names] if is_page else above

    def _lacks_anchor(self, target: str, anchor: str) -> bool:
        is_checkable = anchor and is_markdown(target) and not is_placeholder(anchor)
        document = self._project.document(target) if is_checkable else None
        if document is None:
            return False
        if target not in self._anchors:
            self._anchors[target] = anchors_of(document)
        return not has_anchor(self._anchors[target], anchor)

    @cached_property
    def _other_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = defaultdict(list)
        for found in self._project.layout.found:
            names[found.path] += [found.name] if found.name != found.path else []
        return names

    @cached_property
    def _importers(self) -> set[str]:
        layout = self._project.layout
        own = {each.path for each in layout.found if import_hops(each, layout)}
        return own.union(*self._project.imports.values())


def is_surely_a_file(reference: Reference) -> bool:
    """`[text](url)`, `[docs](/guide)`, `@someone` and `@scope/package` need history to count."""
    written = reference.target
    if is_placeholder(written) or _HOST.match(written) or re.search(r"[\[\]|^\\%]", written):
        return False
    if is_markdown(written) or written.startswith(("./", "../")):
        return True
    is_source = has_extension(written) and written.rpartition(".")[2] in COMMON_EXTENSIONS.split()
    if reference.kind == "import":
        return is_source and not re.fullmatch(r"\w+\.js", written)
    if written[0] == "/":
        return is_source and "/" in written[1:] and not written.endswith(".html")
    return has_extension(written) or written.endswith("/")
