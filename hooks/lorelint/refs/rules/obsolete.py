"""refs/obsolete: most of what a doc refers to is gone, so it is the doc that needs a decision."""

from collections import defaultdict
from collections.abc import Iterable

from lorelint.knowledge.project import Project
from lorelint.refs.judging import Files, RuleSet
from lorelint.refs.recheck import find_stale
from lorelint.refs.reference import Mention
from lorelint.refs.verdict import Stale

HINT = "Rewrite the doc or delete it, rather than mend each line."
_MIN_DEAD = 3
# Most of what these extract turns out to be about other programs, or is counted as a link or a path.
_GUESSING_RULES = ("cli", "version", "superseded")


def obsolete_docs(project: Project, docs: Iterable[str]) -> dict[str, str]:
    """Those of `docs` that are obsolete, each with a sentence that says why."""
    if not project.in_repo:
        return {}
    rules = RuleSet(project)
    paths = list(docs)
    return obsolete_among(rules, rules.files_among(paths), find_stale(project, paths).stale)


def obsolete_among(rules: RuleSet, files: Files, stale: Iterable[Stale]) -> dict[str, str]:
    gone: dict[str, set[str]] = defaultdict(set)
    for each in stale:
        if each.is_gone:
            gone[each.doc].add(_subject(each.mention))
    obsolete = {}
    for doc, dead in gone.items():
        if len(dead) >= _MIN_DEAD and doc in files:
            real = {_subject(each) for each in rules.extract({doc: files[doc]}) if _is_real(rules, each)}
            total = len(real | dead)
            if len(dead) * 2 > total:
                obsolete[doc] = (
                    f"This doc is obsolete: {len(dead)} of the {total} things it refers to are gone."
                )
    return obsolete


def _subject(mention: Mention) -> str:
    return mention.reference.target or mention.reference.text


def _is_real(rules: RuleSet, mention: Mention) -> bool:
    """Many words are only shaped like paths. Any other reference counts, which errs toward silence."""
    if mention.rule in _GUESSING_RULES:
        return False
    if mention.reference.kind not in ("path", "import"):
        return bool(mention.reference.text)
    written, places = mention.reference.target, rules.places
    return places.exact(written, mention.doc) is not None or bool(places.by_suffix(written, mention.doc))
