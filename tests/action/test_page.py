"""The Markdown of the comment and the summary."""

import html
import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.action.comment import MAX_BYTES
from lorelint.action.job import Job
from lorelint.action.render import render_page
from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.checks import Result
from lorelint.markdown.escape import escape_for_github
from lorelint.text import printable

URL = "https://git.example/acme/app"
PIECES = [
    *"`\\*_[]()<>!#-+=|~$&@: \n\t.1aé",
    "```",
    "<!--",
    "&amp;",
    "@team",
    "#12",
    "GH-3",
    "www.",
    "://",
    ":x:",
]
OPTIONS = (
    pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH
)


def page(diagnostics, max_bytes=MAX_BYTES, **fields):
    result = Result(diagnostics, [], [], [], "base", "b")
    return render_page(Job(commit="c0ffee", checks=result, **fields), URL, max_bytes)


def diagnostic(severity="error", **fields):
    return Diagnostic("refs/path", "CLAUDE.md", 3, "Gone.", severity=severity)._replace(**fields)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Use `a_b*c` and snake_case.", "Use `a_b*c` and snake_case."),
        ("Ask @acme/team about #12", "Ask `@acme/team` about `#12`"),
        ("![x](http://tracker.example/p.png)", "`![x](http://tracker.example/p.png)`"),
        ("<img src=x> **b**", r"\<img src=x\> \*\*b\*\*"),
        ("# Title\n\nmore", r"\# Title more"),
        ("12. Item", r"12\. Item"),
    ],
)
def test_text_from_docs_is_escaped(text, markdown):
    assert escape_for_github(text) == markdown


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip))
def test_any_text_stays_text_and_notifies_no_one(text):
    rendered = pyromark.html(escape_for_github(text), options=OPTIONS)

    outside_code = re.sub(r"<code>.*?</code>", " ", rendered)
    assert re.findall(r"<.*?>", outside_code) == ["<p>", "</p>"]
    assert not re.search(r"@|#\d|GH-\d|://|www\.|:x:", outside_code)
    shown = html.unescape(re.sub(r"<.*?>", "", rendered))
    assert re.sub(r"[`\s]", "", shown) == re.sub(r"[`\s]", "", text)


def test_a_long_message_is_cut():
    assert f" {'a' * 599}…\n" in page([diagnostic(message="a" * 1_000_000)])


def test_a_diagnostic():
    found = diagnostic(path="my docs/[é](1).md", hint="Do this.\nOr `that`.", related=(Place("old.py"),))

    assert page([found], absent={"old.py": "ba5e"}, notes=["A note."]) == (
        "## lorelint: 1 error\n\n### Errors\n\n"
        f"- [my docs/\\[é\\](1).md:3]({URL}/blob/c0ffee/my%20docs/%5B%C3%A9%5D%281%29.md?plain=1#L3)"
        f" `refs/path` Gone.\\\n  See [old.py]({URL}/blob/ba5e/old.py)\\\n"
        "  Do this.\\\n  Or `that`.\n\n"
        "### Notes\n\n- A note.\n\n<sub>Lines are those of commit `c0ffee`.</sub>\n"
    )


@pytest.mark.parametrize("key", ['"CLAUDE.md"', "```", "\r```\r<b>"])
def test_settings_in_a_hint_can_be_copied_as_they_are(key):
    settings = f"overrides:\n  {key}\n    caps: 1"

    rendered = pyromark.html(page([diagnostic(hint=f"Allow it:\n{settings}"), diagnostic()]))

    [block] = re.findall(r"(?s)Allow it:\s*<pre><code>(.*?)\n</code></pre>\s*</li>\s*<li>", rendered)
    assert html.unescape(block).split("\n") == list(map(printable, settings.split("\n")))


@pytest.mark.parametrize("message", ["Gone.", "Пропал 🙂 " * 100], ids=["short", "wide"])
def test_2000_results_fit_and_the_rest_are_counted(message):
    text = page([diagnostic(message=message)] * 2000 + [diagnostic("warning")], notes=["Skipped."])

    [left_out] = re.findall(r"\*\*([\d,]+) more left out", text)
    assert MAX_BYTES - 5_000 < len(text.encode()) <= MAX_BYTES
    assert text.count("\n- [") + int(left_out.replace(",", "")) == 2001
    assert text.startswith("## lorelint: 2,000 errors, 1 warning\n")
    assert "### Warnings\n\n- [" in text
    assert "- Skipped." in text
