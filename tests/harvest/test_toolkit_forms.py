"""The shapes in which real toolkits list their entries."""

import pytest

from lorelint.harvest.toolkit import Toolkit
from lorelint.markdown.document import Document
from tests.harvest.harvesting import card, toolkit


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (
            "## Extracted\n### 2. Rules\n#### R1: Lock it\nText.\n```\n## Fenced\n```\n",
            [("Lock it", "rules")],
        ),
        (
            "## Found (1)\n### Pattern 1: Lock it\n**Category:** Snippet | **Maturity:** Alpha\n",
            [("Lock it", "snippets")],
        ),
        ("## Found\n### ART-001: Lock it\n**Category:** Growth Pattern\n", [("Lock it", "patterns")]),
        (
            "### Patterns (8)\n| # | Pattern |\n|-|-|\n| 1 | Lock it |\n\n**Pattern 1**\n\n- **Use:** x\n",
            [("Lock it", "patterns")],
        ),
        (
            "## Хуки\n- [x] #H1: Lock it — Text | Source: a\n- [ ] A wish\n- [ ] <!-- hint -->\n",
            [("Lock it", "hooks")],
        ),
        (
            "## ПАТТЕРНЫ / Patterns\n### Lock it\n#### Problem\nx\n#### Solution\ny\n",
            [("Lock it", "patterns")],
        ),
        ("## [Rules] — Lock it\n**Maturity:** ALPHA\n**Confidence:** 0.9\n", [("Lock it", "rules")]),
        ("Patterns\n--------\n### Step 1: Lock it\n", [("Step 1: Lock it", "patterns")]),
        ("# Notes\n## Lock it\nText.\n", [("Lock it", "")]),
        (toolkit(card("Rules"), card("P1: x", level=4)), [("Rules", "patterns"), ("P1: x", "patterns")]),
        ("## Skills\n- [x] [Lock it](.claude/skills/lock-it/SKILL.md)\n", []),
        ("## Excluded (not extracted)\n### Lock it\n", []),
        ("## Stable Findings\n| Finding |\n|-|\n| Lock it [STABLE] |\n", []),
    ],
)
def test_entries(text, entries):
    assert [(each.name, each.category) for each in Toolkit(Document("t.md", text)).entries] == entries
