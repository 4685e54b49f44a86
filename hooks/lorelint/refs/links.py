"""refs/link and refs/import: no target today is proof enough. History adds where the target went."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

from lorelint.git.contents import existed
from lorelint.knowledge.citations import COMMON_EXTENSIONS, is_placeholder
from lorelint.knowledge.document import Document
from lorelint.knowledge.living import import_hops
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.anchors import anchors_of, has_anchor
from lorelint.refs.judge import History
from lorelint.refs.path_tokens import has_extension
from lorelint.refs.paths import HINT_MOVED, describe
from lorelint.refs.places import Places, folders_above, join
from lorelint.refs.reference import Reference
from lorelint.refs.timeline import Fate
from lorelint.refs.verdict import Stale, when
from lorelint.refs.wording import Mention

_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$)")
# How site generators spell the page that is in `guide.md`.
_PAGE_ENDINGS = (".md", ".mdx", "/index.md")


class LinkJudge:
    def __init__(self, project: Project, places: Places) -> None:
        self._project = project
        self._places = places
        self._anchors: dict[str, set[str]] = {}

    def suspects(self, mentions: list[Mention]) -> list[Mention]:
        broken = [each for each in mentions if self.is_broken(each.doc, each.reference)]
        spelled = {
            each: self._spellings(each.doc, each.reference) for each in broken if self._is_missing(each)
        }
        ignored = self._project.repo.ignored(
            {f"{path}{end}" for each in spelled.values() for path in each if path for end in ("", "/")}
        )
        return [
            each
            for each in broken
            if not any(f"{path}{end}" in ignored for path in spelled.get(each, ()) for end in ("", "/"))
        ]

    def convict(self, suspects: list[Mention], history: History) -> Iterator[Stale]:
        for mention in suspects:
            target = self.target(mention.doc, mention.reference)
            if target is not None:
                yield self._lost_anchor(mention, target, history)
            elif stale := self._lost_file(mention, history):
                yield stale

    def is_broken(self, doc: str, reference: Reference) -> bool:
        if reference.kind not in ("link", "import") or (
            reference.kind == "import" and doc not in self._importers
        ):
            return False
        if None in self._spellings(doc, reference)[:1]:
            return False
        target = self.target(doc, reference)
        if target is None:
            return True
        is_checkable = reference.anchor and is_markdown(target) and not is_placeholder(reference.anchor)
        document = self._project.document(target) if is_checkable else None
        if document and target not in self._anchors:
            self._anchors[target] = anchors_of(document)
        return document is not None and not has_anchor(self._anchors[target], reference.anchor)

    def target(self, doc: str, reference: Reference) -> str | None:
        spellings = [path for path in self._spellings(doc, reference) if path is not None]
        if reference.kind == "link" and (
            reference.name.endswith(".html") or not has_extension(reference.name)
        ):
            spellings += [
                path.removesuffix(".html") + ending for path in spellings for ending in _PAGE_ENDINGS
            ]
        return next(filter(self._places.exists, spellings), None)

    def _is_missing(self, mention: Mention) -> bool:
        return self.target(mention.doc, mention.reference) is None

    def _spellings(self, doc: str, reference: Reference) -> list[str | None]:
        if not reference.target:
            return [doc]
        return [join(folder, reference.target) for folder in self._bases(doc, reference)]

    def _bases(self, doc: str, reference: Reference) -> list[str]:
        """The folder that GitHub or the importer starts from, then those that an agent would also try."""
        names = [doc, *self._other_names.get(doc, ())]
        own = [posixpath.dirname(name) for name in names]
        if reference.kind == "import":
            return own
        above = [folder for name in names for folder in folders_above(name)]
        if reference.text.startswith("mdc:"):
            return [f"/{doc}".partition("/.cursor/")[0][1:] if "/.cursor/" in f"/{doc}" else "", *above]
        return above

    def _lost_file(self, mention: Mention, history: History) -> Stale | None:
        reference, origin = mention.reference, history.origins.get(mention)
        written = f"@{reference.text}" if reference.kind == "import" else reference.text
        stale = Stale(
            *mention, f"refs/{reference.kind}", f"`{written}` leads to no file.", "Correct it, or remove it."
        )
        then = self._spellings(origin.doc, reference) if origin else []
        meant = next(
            (path for path in then if path and origin and existed(self._project.repo, origin.commit, path)),
            None,
        )
        if meant is None and not _is_surely_a_file(reference):
            return None
        if meant and self._places.exists(meant):
            message = f"{stale.message} It was written in {origin and origin.doc}, where it meant `{meant}`."
            return self._redirected(stale._replace(message=message), meant, meant)
        path = meant or self._spellings(mention.doc, reference)[0] or ""
        fate = history.timeline.fate(path, origin.commit if origin and meant else None)
        return self._explained(stale, path, fate) if fate else stale

    def _explained(self, stale: Stale, path: str, fate: Fate) -> Stale:
        subject = "It" if path == stale.reference.target else f"`{path}`"
        message = f"{stale.message} {subject} {describe(fate.step.new_path, fate.place)} {when(fate.step)}."
        stale = stale._replace(message=message, step=fate.step)
        return self._redirected(stale, path, fate.place) if fate.place else stale

    def _redirected(self, stale: Stale, old: str, place: str) -> Stale:
        reference = stale.reference
        written = reference.target
        bases = self._bases(stale.doc, reference)
        base = next((each for each in bases if join(each, written) == old), bases[0])
        new = f"/{place}" if written[0] == "/" else posixpath.relpath(f"/{place}", f"/{base}")
        new = (
            "./" * (written.startswith("./") and not new.startswith("../"))
            + new
            + "/" * written.endswith("/")
        )
        offset = len("mdc:") if reference.text.startswith("mdc:") else 0
        raw = re.split(r"[#?]|:L?\d", reference.text[offset:])[0]
        spelled = (
            new.replace(" ", "\\ ")
            if reference.kind == "import"
            else re.sub(r"[\s()<>%#?]", lambda each: quote(each[0]), new)
        )
        rewrites = [(reference.start + offset, raw, spelled)]
        text = self._project.reader.text(stale.doc) or ""
        for label, renamed in ((written, new), (old, place), (reference.name, posixpath.basename(place))):
            if reference.label_start >= 0 and text.startswith(
                (f"{label}]", f"{label}`]"), reference.label_start
            ):
                rewrites.append((reference.label_start, label, renamed))
                break
        return stale._replace(hint=HINT_MOVED, new_place=place, rewrites=tuple(rewrites))

    def _lost_anchor(self, mention: Mention, target: str, history: History) -> Stale:
        reference, origin = mention.reference, history.origins.get(mention)

        def has_it(data: bytes) -> bool:
            text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
            return has_anchor(anchors_of(Document(target, text, has_frontmatter=False)), reference.anchor)

        step = next(history.timeline.losses(target, origin.commit, has_it), None) if origin else None
        evidence = f" It was removed or reworded {when(step)}." if step else ""
        message = f"`{reference.text}` leads to no heading in {target}.{evidence}"
        return Stale(*mention, "refs/link", message, "Correct the anchor, or remove it.", step)

    @cached_property
    def _other_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for found in self._project.layout.found:
            if found.name != found.path:
                names.setdefault(found.path, []).append(found.name)
        return names

    @cached_property
    def _importers(self) -> set[str]:
        layout = self._project.layout
        return {each.path for each in layout.found if import_hops(each, layout)}.union(
            *self._project.imports.values()
        )


def _is_surely_a_file(reference: Reference) -> bool:
    """`[text](url)`, `[docs](/guide)`, `@someone` and `@scope/package` need history to count."""
    written = reference.target
    if is_placeholder(written) or _HOST.match(written) or re.search(r"[\[\]|^\\]", written):
        return False
    is_relative = written.startswith(("./", "../"))
    if reference.kind == "import":
        is_file = written.rpartition(".")[2] in COMMON_EXTENSIONS.split() and not re.fullmatch(
            r"\w+\.js", written
        )
        return is_relative or is_markdown(written) or (is_file and has_extension(written))
    if written[0] == "/":
        return is_markdown(written) or (
            "/" in written[1:]
            and written.rpartition(".")[2] in COMMON_EXTENSIONS.split()
            and not written.endswith(".html")
        )
    return is_relative or has_extension(written) or written.endswith("/") or reference.text.startswith("mdc:")
