"""Generated learnings files, in the shapes that people write."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.curate.scene import AGING, FRESH, STALE, distinct

SUBJECTS = ["`src/api/pay.py`", "`src/db/schema.sql`", "webhooks", "naïve façade", "`parseInvoice`", ""]
_FORMS = [
    *["- {}"] * 5,
    "* {}",
    "7. {}",
    "- {}\n  - a detail\n    - deeper",
    "- {}\n  ```sh\n  - not an entry\n\n  ## nor a heading\n  ```",
    "- {}\n```sh\n- at the margin\n```",
    "- {}\nwrapped lazily",
    "- {}\n\n  A second paragraph.",
    "<!-- lorelint-ignore refs -->\n- {}",
]
_HEADINGS = [
    "## Core",
    "## Task-Relevant — this sprint",
    "## Gotchas",
    "### Detail",
    "## core",
    "## Never",
    "### Stripe pays late",
]
_PROSE = [
    "Some prose {}.",
    "Some code.\n```\n- code {}\n```",
    "| a | b |\n|---|---|\n| {} | 2 |",
    "Mind these {}:",
    "> Quote {}",
]


class File(NamedTuple):
    text: str
    entries: list[str]
    prose: list[str]


@st.composite
def files(draw, first=0, most=30):
    parts, entries, prose = ["# Learnings"], [], []
    for number, words in enumerate(distinct(first + draw(st.integers(0, most)), "")[first:]):
        kind = draw(st.sampled_from(["entry"] * 8 + ["heading"] * 2 + ["prose", "paragraph", "placeholder"]))
        if kind == "heading":
            parts.append("\n" + draw(st.sampled_from(_HEADINGS)))
        elif kind == "prose":
            prose.append(draw(st.sampled_from(_PROSE)).format(number))
            parts.append(f"\n{prose[-1]}\n")
        elif kind == "placeholder":
            parts.append("- (none yet)")
        elif kind == "paragraph":
            entries.append(f"{words} {STALE}")
            parts.append(f"\n{entries[-1]}\n")
        else:
            note = draw(st.sampled_from([FRESH, AGING, STALE, ""]))
            said = f"{words} {draw(st.sampled_from(SUBJECTS))} {note}"
            entries.append(draw(st.sampled_from(_FORMS)).format(said.strip()))
            parts.append("\n" * draw(st.integers(0, 1)) + entries[-1])
    return File("\n".join(parts) + draw(st.sampled_from(["", "\n"])), entries, prose)
