"""Narrows a skill to the sections that are worth a close reading. A repo can have megabytes of skills."""

from collections.abc import Iterator
from itertools import groupby, permutations

from lorelint.markdown.prose import Prose
from lorelint.wording.claims import rough_parts

# Under what any comparison asks for, since these words are only rough.
_LEAST_SHARE = 0.75
# More than this are not tried pair by pair.
_MOST_BULLETS = 100


def sections_with_alike_bullets(prose: list[Prose], share: float) -> Iterator[Prose]:
    """Those in which a bullet has most of the words of a sentence in another."""
    for _, group in groupby(prose, lambda each: each.heading_line):
        section = list(group)
        bullets = [each.text for each in section if each.form == "bullet"]
        if len(bullets) > _MOST_BULLETS or _any_alike(bullets, min(share, _LEAST_SHARE)):
            yield from section


def _any_alike(bullets: list[str], share: float) -> bool:
    read = [rough_parts(bullet) for bullet in bullets] if len(bullets) > 1 else []
    return any(
        words and len(words & whole) >= share * len(words)
        for statements, (whole, *_) in permutations(read, 2)
        for words in statements
    )
