"""Whatever the doc, a move loses no line, and the proposals do what they say."""

import re
import shutil
from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lorelint.markdown.document import Document
from tests.split.test_split import DOC, NEW, commands

BLOCKS = [
    "# Title",
    "## Setup",
    "## Setup ##",
    "### Déjà vu",
    "Setext\n---",
    "## Rules",
    "Plain text.  ",
    "- A bullet\n  that goes on",
    "1. A step\n\n   ```\n   ## not a heading\n   ```",
    "```sh\n# a comment\n\n[x]: a.py\n```",
    "    indented code",
    "> ## Quoted\n> text",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "<!-- A comment\n## hidden\n-->",
    "<!-- END tool -->",
    "See [the code](a.py), [setup](#setup) and [this][x].",
    "[x]: a.py",
    "@notes.md",
    "For **Old**, read [old.md](notes.md).",
    "---",
    "<details>\n<summary>More</summary>",
    "</details>",
    '<a id="here"></a>',
    "a\u2028b\x0cc",
]
docs = st.builds(
    lambda head, parts: head + "".join(block + gap for block, gap in parts),
    st.sampled_from(["", "---\ntitle: x\n---\n"]),
    st.lists(st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n", "\n\n", "\n \n\n"])), max_size=16),
)
examples = settings(
    max_examples=50, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def written_lines(*texts):
    """Without blank lines, and with the parts that mending changes left out."""
    plain = (re.sub(r"\]\([^)]*\)|(?<=^@)\S+|(?<=^\[x\]: )\S+", "", text, flags=re.M) for text in texts)
    return [line for text in plain for line in text.split("\n") if line.strip()]


def reset(repo, files):
    shutil.rmtree(repo.path / "docs", ignore_errors=True)
    repo.write({"a.py": "", "notes.md": "", **files})


@examples
@given(docs, st.integers(0, 15))
def test_no_line_is_lost_and_the_order_is_kept(repo, text, choice):
    text += "\n## Last\n"
    sections = Document(DOC, text).sections
    section = sections[choice % len(sections)]
    reset(repo, {DOC: text})
    name = f"{section.title}:{section.heading_line}"
    assert repo.lorelint("split", DOC, f"--section={name}", "--to", NEW, "--apply", "--yes").code == 0
    before, kept, moved = (written_lines(each) for each in (text, repo.read(DOC), repo.read(NEW)))
    assert Counter(before) <= Counter(kept + moved)
    # With the new file put back in place of the pointer, all the old lines are there in their order.
    [at] = [number for number, line in enumerate(kept) if f"[{NEW}" in line]
    rejoined = iter(kept[:at] + moved + kept[at + 1 :])
    assert all(line in rejoined for line in before)
    headings = [Document(path, repo.read(path)).sections for path in (DOC, NEW)]
    assert Counter(each.title for part in headings for each in part) == Counter(
        each.title for each in sections
    )


@examples
@given(docs)
def test_the_proposals_can_be_pasted_and_leave_no_more_than_they_say(repo, text):
    reset(repo, {DOC: text, ".lorelint.yaml": "caps: {always_loaded_lines: 12}"})
    promised = re.search(r"would leave (\d+) of", repo.lorelint("split", DOC).out)
    for command in commands(repo):
        assert repo.lorelint(*command, "--yes").code == 0
    [claude] = repo.lorelint("budget", "--format", "json").json["agents"]
    [lines] = [file["lines"] for file in claude["files"] if file["path"] == DOC]
    assert promised is None or lines <= int(promised[1])
