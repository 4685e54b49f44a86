"""A reference's new place, written in the way that the old one was."""

import posixpath
import re
from urllib.parse import quote

from lorelint.globs import is_inside
from lorelint.refs.history.past_paths import PastPath
from lorelint.refs.places import Places, join
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.verdict import Rewrite


def respell_path(mention: Mention, past: PastPath, places: Places) -> list[Rewrite]:
    """Nothing for a path after `$CLAUDE_PLUGIN_ROOT/` whose file has left the plugin."""
    written, place = mention.reference.target, past.departure.place
    new = _in_same_style(written, mention.doc, past, places)
    if new is None and mention.reference.folder:
        return []
    return [Rewrite(mention.reference.start, written, _ending_like(written, new or place))]


def _ending_like(written: str, new: str) -> str:
    return f"{new}/" if written.endswith("/") else new


def respell_link(reference: Reference, bases: list[str], old: str, place: str, text: str) -> list[Rewrite]:
    """`text` is the doc's. A label that only repeats the old path is a reference too."""
    written = reference.target
    if reference.kind == "url" or reference.folder:
        return _respell_after_prefix(reference, bases[0], place)
    base = next((each for each in bases if join(each, written) == old), bases[0])
    new = f"/{place}" if written[0] == "/" else _relative(place, base)
    if written.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    new = _ending_like(written, new)
    destination = reference.text.removeprefix("mdc:")
    raw = re.split(r"[#?]|:L?\d", destination)[0]
    rewrites = [Rewrite(reference.end - len(destination), raw, _escaped(new, reference))]
    start = reference.label_start
    for label, renamed in {reference.name: posixpath.basename(place), old: place, written: new}.items():
        if start >= 0 and text.startswith((f"{label}]", f"{label}`]", f"{label}:"), start):
            rewrites.append(Rewrite(start, label, renamed))
    return rewrites


def _respell_after_prefix(reference: Reference, base: str, place: str) -> list[Rewrite]:
    """The variable or the address before the path stays."""
    raw = re.split(r"[#?]", reference.text)[0]
    position = raw.rfind(reference.target)
    if position < 0 or not is_inside(place, base):
        return []
    new = _escaped(_relative(place, base), reference)
    return [Rewrite(reference.start + position, reference.target.rstrip("/"), new)]


def _in_same_style(written: str, doc: str, past: PastPath, places: Places) -> str | None:
    """From the same folder as before if that leads there and nowhere else."""
    place = past.departure.place
    if written.startswith("../"):
        return _relative(place, posixpath.dirname(doc))
    if written.endswith(f"/{past.path}"):
        return written.removesuffix(past.path) + place
    lead = next((each for each in ("./", "/", "@/") if written.startswith(each)), "")
    ending = posixpath.normpath(written.removeprefix(lead))
    base = past.path.removesuffix(ending).rstrip("/") if past.base is None else past.base
    short = place[len(base) :].lstrip("/")
    exact = places.exact(short, doc)
    if not is_inside(place, base) or ([exact] if exact else places.by_suffix(short, doc)) != [place]:
        return None
    return lead + short


def _relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def _escaped(path: str, reference: Reference) -> str:
    if reference.kind == "import":
        return path.replace(" ", "\\ ")
    return re.sub(r"[\s()<>%#?\"'|]", lambda special: quote(special[0]), path)
