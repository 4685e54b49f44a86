"""The lines in which a harvested card records its own state. They tell an agent nothing to do."""

import re

_LABELS = (
    "Category|Maturity|(?:Reusability )?Confidence|Used in|Validated by|Extracted from|Last updated"
    "|Demotion reason|Extends|See also"
)
_LOG = r"(?:\d{4}-\d\d-\d\d\S* )?(?:EXTRACTED|OVERRIDDEN|PROMOTED|DEMOTED|MERGED):"
_BOOKKEEPING = rf"(?i:\*\*(?:{_LABELS}):\*\*)|{_LOG}"


def is_bookkeeping(text: str) -> bool:
    """`text` is a paragraph or a list item, without its bullet."""
    return re.match(_BOOKKEEPING, text) is not None
