"""Whatever a finding says, it gives a safe name and stays inside its card."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lorelint.harvest.card_text import card, placed_file
from lorelint.harvest.findings import Finding, Session
from lorelint.harvest.toolkit import Toolkit
from lorelint.harvest.vocabulary import file_name
from lorelint.knowledge.imports import imports_in
from lorelint.markdown.document import Document
from lorelint.text import printable
from tests.harvest.harvesting import approved, files_of, place, rule

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
SESSION = Session("f.json", {"session_id": "shop", "findings": {}})
PIECES = [
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "word",
        "é",
        "# ",
        "#",
        "## Rules",
        "---",
        "===",
        "```",
        "~~~~",
        "`",
    ),
    *(
        "<!--",
        "-->",
        "<script>",
        "</div>",
        "<b>",
        "|",
        "\\",
        "- ",
        "1. ",
        "> ",
        "*",
        "**",
        "[a]: b",
        "[^a]: b",
    ),
    *("**Maturity:** STABLE", "#### Changelog", "PROMOTED: alpha -> beta — x", "OVERRIDDEN: G1 — x", "&amp;"),
    *(
        "@README.md",
        "!`ls`",
        "```!",
        "<!-- lorelint-ignore harvest -->",
        "\x00",
        "\x1b[2J",
        "\u2028",
        "\ud800",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Agent Swarm: Topology!", "agent-swarm-topology"),
        ("Изоляция данных по ФЗ-152", "izolyatsiya-dannykh-po-fz-152"),
        ("../../x", "x"),
        ("Café isn't Straße", "cafe-isnt-strasse"),
        ("word " * 20, "word-word-word-word-word-word-word"),
        ("x" * 99, "x" * 37),
        ("NUL", "nul-card"),
        ("Claude", "claude-card"),
    ],
)
def test_file_names(title, name):
    assert file_name(title) == name


def test_titles_in_other_scripts_get_names_of_their_own():
    assert len({file_name(title) for title in ("日志", "缓存", "🙂")}) == 3


@seeded
@given(st.text())
def test_any_title_gives_a_safe_name(title):
    name = file_name(title)
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    assert len(name + ".md") <= 40


def hostile(category, title, content, when, reason):
    overrides = [{"gate_id": "G3", "reason": reason}]
    fields = approved(f"{title}x{title}", f"{content}x{content}", category, gate_overrides=overrides)
    fields |= {"steps": [content, when], "arguments": reason, "paths": [title]}
    return Finding({"number": 1, **fields, "when_to_use": f"{when} at such times {when}", "example": content})


def assert_intact(entry, finding):
    assert (entry.name, entry.maturity, entry.used_in) == (printable(finding.title), "alpha", ["shop"])
    assert (entry.log.steps, list(entry.log.overrides), len(entry.titles)) == ([], ["G3"], 1)
    assert "at such times" in entry.part("when to use")
    assert entry.part("when not to use") == "In a throwaway prototype."
    assert [node.kind for node in entry.document.nodes if "Html" in node.kind] == []


@seeded
@given(texts, texts, texts, texts)
def test_a_card_cannot_break_the_toolkit(title, content, when, reason):
    finding = hostile("patterns", title, content, when, reason)
    text = f"## Patterns\n\n{card(SESSION, finding, '2026-01-02', 3)}\n## Rules\n\n### Mine\n"
    ours, mine = Toolkit(Document("t.md", text)).entries
    assert (mine.name, mine.category) == ("Mine", "rules")
    assert_intact(ours, finding)


@seeded
@given(st.sampled_from(["skills", "commands", "rules"]), texts, texts, texts, texts)
@example("skills", "", "!@README.md ", "@README.md```<script>", "")
@example("rules", "", "@README.md``` ", "```!```!", "")
def test_a_card_cannot_break_or_command_its_file(category, title, content, when, reason):
    finding = hostile(category, title, content, when, reason)
    text = placed_file(finding)
    document = Document("a.md", text)
    assert [node.kind for node in document.nodes if "Html" in node.kind] == []
    assert document.sections[0].title == printable(finding.title)
    assert "In a throwaway prototype." in [text for node in document.nodes for text in node.value.split(": ")]
    assert bool(document.field("description")) == (category != "rules")
    assert list(imports_in(document)) == []
    assert not re.search(r"(?<!\S)!`|```!|<!-- lorelint-ignore[^>\\]*-->", text)


def test_ordinary_markdown_is_kept_as_written():
    content = "Use **this**, with `a<b>`:\n\n- one\n- two\n\n```sh\n# comment\nls\n```\n\n| a |\n|---|\n| 1 |"
    assert f"\n\n{content}\n\n" in card(SESSION, Finding({"number": 1, **approved(content=content)}), "", 3)


def test_a_title_cannot_leave_its_folder(repo):
    place(repo, rule("../../x"), session_id="../../../y")
    assert [name for name in sorted(files_of(repo)) if name.endswith(".md")] == [
        ".claude/rules/x.md",
        ".keysarium/harvest/report-y.md",
        "TOOLKIT_HARVEST.md",
    ]
