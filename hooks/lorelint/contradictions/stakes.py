"""How much it would matter if two docs disagreed."""

from lorelint.contradictions.sources import Source
from lorelint.globs import is_inside


def stakes(a: Source, b: Source) -> float:
    """From 0 to 1."""
    if a is b:
        return 0.6 * reach(a) ** 2
    return reach(a) * reach(b) * (1 if _can_meet(a, b) else 0.4)


def reach(source: Source) -> float:
    """Agents obey living docs, look things up in records, and are done with a plan once it is carried out."""
    if source.living is None:
        return 0.55 if source.is_plan else 0.75
    return 0.75 if source.path.endswith("SKILL.md") else 1


def _can_meet(a: Source, b: Source) -> bool:
    """False for the instructions of two separate folders, which may well differ."""
    if a.living is None or b.living is None:
        return True
    return any(
        is_inside(one.folder, other.folder) or is_inside(other.folder, one.folder)
        for one in a.living.scopes
        for other in b.living.scopes
    )
