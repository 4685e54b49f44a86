"""Paths that the repo never had, where its files show that they are slips and not examples."""

import posixpath
import re
from collections.abc import Iterator

from lorelint.knowledge.agents import is_skill
from lorelint.knowledge.project import Project
from lorelint.refs.extract.definitions import SOURCE_ENDINGS
from lorelint.refs.extract.paths import has_extension, is_sample
from lorelint.refs.look_alikes import is_generic, may_mean_another_repo
from lorelint.refs.patterns import regex
from lorelint.refs.places import Places, meanings, rooted
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.verdict import Stale

_HINT = "Correct the path, or delete the line."
_SAMPLE_FOLDER = regex(r"(?:^|/)_*(?:examples?|samples?|fixtures?|testdata|templates?|vendor)_*/")
_ONE_WORD_DOC = regex(r"[a-z]+\.md")
_SKILL_RESOURCE = regex(r"(?:\./)?(?:references|assets)/[\w./-]+")
# Such a name says how files are to be called, or not to be: `jobName.ts`, `index.ts`.
_PATTERN_OF_NAMES = regex(r"Name\.|^index\.")
_DEEP_PATH = regex(r"(?:\w[\w.-]*+/){2,}\w[\w.-]*")


def misplaced(project: Project, places: Places, mentions: list[Mention]) -> list[Stale]:
    found = [stale for each in mentions for stale in _verdict(project, places, each)]
    meant = {each: meanings(project, places, each.mention) for each in found}
    ignored = project.repo.ignored({path for paths in meant.values() for path in paths})
    return [each for each, paths in meant.items() if paths and ignored.isdisjoint(paths)]


def _verdict(project: Project, places: Places, mention: Mention) -> Iterator[Stale]:
    written = mention.reference.target
    if not has_extension(written) or is_sample(written):
        return
    namesakes = places.namesakes(written)
    namesake = namesakes[0] if len(namesakes) == 1 and project.snapshot.is_file(namesakes[0]) else ""
    start = rooted(project, places, mention)
    where = f"`{start.base}/`" if start and start.base else "the repo"
    if start and mention.reference.folder:
        is_wrong = True
    elif start:
        # `~/app/` may also be where the program keeps its data.
        is_wrong = bool(namesake) and start.path.partition("/")[0] in project.snapshot.folders
    else:
        namesake = namesake if namesake and _may_be_a_slip_for(project, places, mention, namesake) else ""
        is_wrong = bool(namesake) or _is_missing_from_its_folder(project, places, mention)
        is_wrong = is_wrong or _is_missing_from_its_skill(places, mention)
    if is_wrong:
        evidence = f" The only file of that name is `{namesake}`." if namesake else ""
        yield Stale(mention, f"`{written}` is not in {where}.{evidence}", _HINT, is_doubtful=True)


def is_deep_source_path(reference: Reference) -> bool:
    """`src/jobs/queue.py`, whose two folders few other repos have, outside a code block."""
    written = reference.target
    return written.endswith(SOURCE_ENDINGS) and not reference.in_fence and bool(_DEEP_PATH.fullmatch(written))


def _is_missing_from_its_folder(project: Project, places: Places, mention: Mention) -> bool:
    reference = mention.reference
    written, name = reference.target, reference.name
    if not is_deep_source_path(reference) or ".local." in name or _PATTERN_OF_NAMES.search(name):
        return False
    # In a command it is often a made-up argument.
    text = project.reader.text(mention.doc) or ""
    if text[reference.start - 1 : reference.start] != "`":
        return False
    # TypeScript imports `a.ts` as `a.js`.
    spellings = {written, *(re.sub(r"\.jsx?$", ending, written) for ending in (".ts", ".tsx"))}
    if any(places.by_suffix(each, mention.doc) for each in spellings):
        return False
    folder = places.exact(posixpath.dirname(written), mention.doc)
    return folder is not None and not may_mean_another_repo(project.layout, mention.doc, folder)


def _is_missing_from_its_skill(places: Places, mention: Mention) -> bool:
    """Not a script, which may as well be one of the repo that the skill works on."""
    written, name = mention.reference.target, mention.reference.name
    if not is_skill(mention.doc) or not _SKILL_RESOURCE.fullmatch(written):
        return False
    return not (is_generic(name) or is_sample(name) or places.by_suffix(written, mention.doc))


def _may_be_a_slip_for(project: Project, places: Places, mention: Mention, namesake: str) -> bool:
    written, name = mention.reference.target, mention.reference.name
    folders = set(written.lower().split("/")[:-1]) - {".", ".."}
    # With a space it may be a command, as `bin/test spec/a.rb` is.
    if not folders or written[0] in "/~@" or " " in written or is_generic(name):
        return False
    if written.endswith(f"/{namesake}") or places.by_suffix(written, mention.doc):
        return False
    # A package is imported by its name, and without its `src/`.
    is_import = f"/{namesake}".replace("/src/", "/").endswith(f"/{written}")
    if is_import and "/src/" in namesake and places.exact(written.partition("/")[0], mention.doc) is None:
        return False
    # A plugin copies its own file to a hidden folder of its user's.
    if re.match(r"\.\w", written) and may_mean_another_repo(project.layout, mention.doc, written):
        return False
    # Any project may have a `review.md`.
    if _ONE_WORD_DOC.fullmatch(name) and folders.isdisjoint(namesake.lower().split("/")):
        return False
    if _SAMPLE_FOLDER.search(namesake) and not _SAMPLE_FOLDER.search(written):
        return False
    # `team/other-repo/a.py` and `example.com/a.py` lie elsewhere.
    top, origin = written.partition("/")[0].lower(), places.origin
    if has_extension(top.lstrip(".")) or (origin and origin.name.lower().startswith(f"{top}/")):
        return False
    return not may_mean_another_repo(project.layout, mention.doc, namesake)
