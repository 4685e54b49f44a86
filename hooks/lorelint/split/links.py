"""Keeps links, imports and anchors leading where they did, in a section that moves and to it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from lorelint.knowledge.imports import imports_in
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.refs.extract.anchors import anchors_of, has_anchor, heading_anchors
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.places import Places
from lorelint.refs.reference import Reference
from lorelint.refs.respelling import respell_link
from lorelint.refs.rules.links import LinkTargets
from lorelint.refs.verdict import Rewrite
from lorelint.split.sections import code_spans
from lorelint.text import one_line

# `[label]: docs/a.md`, also in a quote or with the path on the next line; or a footnote with its paragraphs.
_DEFINITION = re.compile(
    r"(?m)^ {0,3}(?:> ?)*\[(?P<label>(?P<footnote>\^)?[^\[\]\n]+)\]:(?: *\n(?=\S))?.*\n"
    r"(?:[ \t]+\S.*\n)*(?(footnote)(?:(?:[ \t]*\n)*(?: {4}|\t)[ \t]*\S.*\n)*)"
)


def with_definitions(text: str, original: Document) -> str:
    """One part of `original`, with a copy of each definition that it uses and the other part took."""
    defined = {_label(each) for each in _definitions(Document(original.path, text))}
    words = one_line(text).casefold()
    needed: dict[str, str] = {}
    for each in _definitions(original):
        if _label(each) not in defined and f"[{_label(each)}]" in words:
            needed.setdefault(_label(each), each[0])
    # A line right below a footnote or a quote would be part of it.
    return "\n".join([text, *needed.values()])


class LinkMender:
    """`moved` and `kept` are the two parts of `original`, at their new paths and not yet mended."""

    def __init__(
        self, project: Project, original: Document, start: int, moved: Document, kept: Document
    ) -> None:
        """`start` is the offset in `original` of the first heading that moved."""
        self._project = project
        self._source = original.path
        self._moved, self._kept = moved, kept
        self._targets = LinkTargets(project)
        self._places = Places(project.snapshot)
        self.notes: list[str] = []
        # For each old anchor, the doc that has it now, and its name there. Headings that repeat are numbered.
        self._anchors = {each: (moved.path, each) for each in anchors_of(moved) - anchors_of(kept)}
        old, first = heading_anchors(original), len(_headings(original, start))
        stop = first + len(_headings(moved, len(moved.text)))
        parts = ((old[first:stop], moved), (old[:first] + old[stop:], kept))
        for anchors, part in parts:
            count = len(_headings(part, len(part.text)))
            pairs = zip(anchors[:count], heading_anchors(part), strict=False)
            self._anchors |= {before: (part.path, after) for before, after in pairs}

    def mended(self, document: Document) -> str:
        """The text of either part, or of any other doc."""
        written_in = self._source if document is self._moved else document.path
        # A reference's link is looked for at the first `]: path`, which may be an example.
        code = code_spans(document)
        links = (each for each in DocParts(document).links if not any(each.start in span for span in code))
        rewrites = [
            rewrite
            for link in (*links, *_defined_links(document))
            for rewrite in self._mend_link(link, written_in, document)
        ]
        if document is self._moved:
            rewrites += self._mend_imports(document)
        return self._rewritten(document, rewrites)

    def _mend_link(self, link: Reference, written_in: str, document: Document) -> Iterator[Rewrite]:
        target = self._targets.target(written_in, link)
        place = self._spelled_target(link, written_in)
        if target and link.anchor and self._project.snapshot.resolve(target) == self._source:
            known = (now for old, now in self._anchors.items() if has_anchor({old}, link.anchor))
            home, anchor = next(known, (self._source, link.anchor))
            if not has_anchor({anchor}, link.anchor):
                written = link.text.partition("#")[2]
                yield Rewrite(link.end - len(written), written, quote(anchor))
            if home == document.path and not link.target:
                return
            if home != self._source or not link.target:
                yield from self._respelled(link, document, home)
                return
        if written_in == document.path or link.folder or link.text.startswith(("/", "mdc:")):
            return
        if place is not None:
            yield from self._respelled(link, document, place)
        elif not self._targets.spellings(written_in, link):
            # It leaves the repo, as `../../issues` does.
            yield Rewrite(link.start, "", _way_back(self._source, document.path))
        else:
            self.notes.append(f"The link to `{link.text}` leads to no file, and is left as it is.")

    def _spelled_target(self, link: Reference, written_in: str) -> str | None:
        """The path that the link spells, if something is there or git ignores it. The root is empty."""
        spellings = self._targets.spellings(written_in, link)
        if spellings[:1] == [""]:
            return ""
        if target := self._targets.target(written_in, link):
            return next(each for each in spellings if target.startswith(each.removesuffix(".html")))
        is_ignored = spellings and self._project.repo.ignored({spellings[0], spellings[0] + "/"})
        return spellings[0] if is_ignored else None

    def _mend_imports(self, document: Document) -> Iterator[Rewrite]:
        for each in imports_in(Document(self._source, document.text)):
            if each.target and self._places.exists(each.target) and "." in each.written + each.target:
                path = each.written.partition("#")[0].replace("\\ ", " ")
                reference = Reference("import", each.written, path, each.offset)
                yield from self._respelled(reference, document, each.target)

    def _respelled(self, reference: Reference, document: Document, place: str) -> list[Rewrite]:
        """Only the destination: a label is the author's text, which moves as it is."""
        reference = reference._replace(target=reference.target or place, label_start=-1)
        base = "" if reference.text.startswith("mdc:") else posixpath.dirname(document.path)
        return respell_link(reference, [base], place, place, document.text)

    def _rewritten(self, document: Document, rewrites: Iterable[Rewrite]) -> str:
        text = document.text
        for offset, old, new in sorted(set(rewrites), reverse=True):
            if document.text.startswith(old, offset):
                text = text[:offset] + new + text[offset + len(old) :]
            else:
                self.notes.append(
                    f"Mend the link to `{old}` in {document.path} by hand: it is written with escapes."
                )
        return text


def _definitions(document: Document) -> list[re.Match[str]]:
    code = [range(node.start, node.end) for node in document.nodes if node.kind in ("CodeBlock", "HtmlBlock")]
    found = _DEFINITION.finditer(document.text, document.body_start)
    return [each for each in found if not any(each.start("label") in span for span in code)]


def _label(definition: re.Match[str]) -> str:
    return one_line(definition["label"]).casefold()


def _defined_links(document: Document) -> Iterator[Reference]:
    """Also those that nothing in this part uses. Each is parsed with a use of its own."""
    for each in _definitions(document):
        alone = Document(document.path, f"{each[0]}\n[{each['label']}]\n", has_frontmatter=False)
        links = (link for link in DocParts(alone).links if link.end < len(each[0]))
        yield from (link._replace(start=link.start + each.start()) for link in links)


def _headings(document: Document, before: int) -> list[int]:
    return [node.start for node in document.nodes if node.kind == "Heading" and node.start < before]


def _way_back(source: str, destination: str) -> str:
    way = posixpath.relpath(f"/{posixpath.dirname(source)}", f"/{posixpath.dirname(destination)}")
    return "" if way == "." else quote(way) + "/"
