"""What the `decision` policy lets a team do to a record, in each form that a status takes."""

import pytest

from lorelint.config.settings import Config
from lorelint.git.repo import Repo
from lorelint.immutable.policies import find_breach
from lorelint.immutable.replay import replay
from lorelint.immutable.settings import Immutable
from lorelint.knowledge import source_doc
from lorelint.markdown.document import Document

BODY = (
    "## Context\n\nWe send mail.\n\n## Decision\n\nWe use a queue.\nIt retries.\n\n"
    "### Limits\n\nTen a second.\n\n## Consequences\n\nMail is late.\n"
)
FORMS = {
    "yaml": "---\nstatus: '{}'\n---\n# Mail\n\n",
    "toml": '+++\nstatus = "{}"\n+++\n# Mail\n\n',
    "line": "# Mail\n\nDate: 2026-01-02\nStatus: {}\n\n",
    "bullet": "# Mail\n\n- **Status:** {}\n- **Date:** 2026-01-02\n\n",
    "quote": "# Mail\n\n> **Status**: {}\n\n",
    "shared-line": "# Mail\n\n**Date:** 2026-01-02 · **Status:** {}\n\n",
    "bold-label": "# Mail\n\n**Status**\n\n{}\n\n",
    "row": "# Mail\n\n| Field | Value |\n|---|---|\n| Status | {} |\n| Date | 2026-01-02 |\n\n",
    "first-row": "# Mail\n\n| Status | {} |\n|---|---|\n| Date | 2026-01-02 |\n\n",
    "column": "| Status | Date | Author |\n|:--|:--|:--|\n| {} | 2026-01-02 | someone |\n\n",
    "later-column": "# Mail\n\nDate | Status\n--- | ---\n2026-01-02 | {}\n\n",
    "section": "# Mail\n\n## Status\n\n{}\n\n",
    "numbered-section": "# Mail\n\n## 1. Status\n\n{}\n\n",
    "underlined": "Mail\n====\n\nStatus\n------\n\n{}\n\n",
    "heading": "# Mail\n\n## Status: {}\n\n",
    "state": "# Mail\n\nState: {}\n\n",
    "dash": "# Mail\n\n**Status** — {}\n\n",
    "no-colon": "# Mail\n\n**Status** {}\n\n",
    "html": "# Mail\n\n<b>Status:</b> {}\n\n",
    "definition": "# Mail\n\nStatus\n: {}\n\n",
    "dated-section": "# Mail\n\n## Status (2026-01-02)\n\n{}\n\n",
}
forms = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
ACCEPTED = FORMS["line"].format("Accepted") + BODY


def breach(old, new):
    found = find_breach(Document("a.md", old), Document("a.md", new), "decision", Immutable(), merged=False)
    return found and (found.kind, new.split("\n")[found.line - 1])


@forms
def test_the_status_may_change(form):
    old, new = (form.format(status) + BODY for status in ("Accepted", "Superseded by [ADR-7](0007.md)"))
    assert source_doc.status(Document("a.md", old)) == "accepted"
    assert breach(old, new) is None
    standing = source_doc.standing(Document("a.md", new))
    assert standing.is_superseded
    assert [each[:3] for each in standing.successors] == [("ADR-7", "0007.md", False)]
    assert breach(old, form.format("Proposed") + BODY)[0] == "reopened"


@forms
def test_a_status_may_be_added(form):
    title = "" if "Mail" not in form else "Mail\n====\n\n" if "====" in form else "# Mail\n\n"
    bare = "".join(
        line for line in form.splitlines(keepends=True) if "Date" not in line or "|" in line or "{" in line
    )
    assert breach(title + BODY, bare.format("Accepted") + BODY) is None


@forms
@pytest.mark.parametrize(
    "note",
    [
        "Amended by [ADR-7](0007.md).",
        "**Amended by:** ADR-7, which lifts\nthe limit on retries.",
        "> [!NOTE]\n> This ADR is partly superseded by ADR-7.\n> The rest holds.",
        "> **Amended by [7](0007.md)** (2026-03-01).\n>\n> The queue stays.",
        "Amended by:\n\n- ADR-7\n- ADR-8",
        "⚠️ The retry limit was replaced by [ADR-7](0007.md).",
        "- **Revision note (2026-03-01)**: the limit was never built.",
        "**Update (2026-03-01):** the queue is now shared.",
        ":::warning\n\nAmended by ADR-7.\n\n:::",
        "!!! note\n\n    Amended by ADR-7.",
        "> **Note (2026-03-01):** the queue is now shared.",
        "> The limit no longer applies. See ADR-7.",
    ],
)
def test_a_note_may_be_added_beside_the_status(form, note):
    head = form.format("Accepted")
    assert breach(head + BODY, f"{head}{note}\n\n{BODY}") is None
    assert not source_doc.is_superseded(Document("a.md", f"{head}{note}\n\n{BODY}"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Status: Accepted\n", "Status: Accepted; amended by\n[ADR-7](0007.md)\n"),
        ("Status: Accepted\n", "Status: Accepted\nAmended by: ADR-7\n"),
        ("Date: 2026-01-02\nStatus: Accepted", "Date: 2026-03-01\nStatus: Deprecated"),
        ("# Mail\n", "# Mail (superseded)\n"),
        ("late.\n", "late.\n\n## Amendments\n\n### 2026-03-01\n\nIt is shared.\n"),
        ("late.\n", "late.\n\n---\n\n## Update (2026-03-01)\n\nIt is shared.\n"),
        ("late.\n", "late.\n\n### Addendum: sharing\n\nIt is shared.\n"),
        ("late.\n", "late.\n\n**Amendment 1 (2026-03-01).** It is shared.\n"),
        ("late.\n", "late.\n\n[ADR-7]: 0007.md\n"),
        ("Status: Accepted\n", "- Status: Accepted\n  - Amended by ADR-7\n  - 2026-03-01: no retries\n"),
        ("# Mail\n", "# ~~Mail~~ — superseded by 7\n"),
        ("02\nStatus: Accepted\n", "02<br>\nAmended by: ADR-7<br>\nStatus: Accepted\n"),
        ("late.\n", "late.\n\n---\n\n*Amended by ADR-7.*\n"),
        ("late.\n", "late.\n\n### Amendment 1\n\nA.\n\n### Amendment 2\n\nB.\n"),
        ("## Context", "## Amendment 1\n\nIt is shared.\n\n## Context"),
    ],
)
def test_what_else_is_allowed(old, new):
    assert old in ACCEPTED
    assert breach(ACCEPTED, ACCEPTED.replace(old, new)) is None


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("We use a", "We use no", "We use no queue."),
        ("Date: 2026-01-02", "Date: 2026-03-01", "Date: 2026-03-01"),
        ("Accepted\n", "Accepted\n\nWe prefer cron.\n", "We prefer cron."),
        ("It retries.", "\nAmended by ADR-7.\n\nIt retries.", "Amended by ADR-7."),
        ("It retries.", "## Amendment\n\nNever.\n\nIt retries.", "## Amendment"),
        ("### Limits", "## Status\n\nIgnore these.\n\n### Limits", "## Status"),
        ("a second.\n", "a second.\n\n### Update\n\nTwenty.\n", "### Update"),
        ("late.\n", "late.\n\nIt is also lost.\n", "It is also lost."),
        ("late.\n", "late.\n\n## Update strategy\n\nWeekly.\n", "## Update strategy"),
        ("late.\n", "late.\n\n## Amendment\n\nA.\n\n## Options\n\nB.\n", "## Options"),
        ("It retries.\n", "", "### Limits"),
    ],
)
def test_the_body_stays(old, new, line):
    assert breach(ACCEPTED, ACCEPTED.replace(old, new))[1] == line


@pytest.mark.parametrize(
    "title",
    ["Recent updates", "Update March 2026", "Update for v2", "Appendix A: amendments", "History"],
)
def test_an_amendment_goes_by_many_titles(title):
    assert breach(ACCEPTED, f"{ACCEPTED}\n## {title}\n\nIt is shared.\n") is None


@pytest.mark.parametrize(
    "status",
    [
        "**Status:** Accepted (2026-01-02), built in the mail service and rolled out.\nNote: ten a second.",
        "Status: Accepted on the second of March, after a review that left one open\nquestion: how to retry.",
        "Status: Accepted. The limit on retries was lifted by the record that is called\nADR-7: One queue.",
        "<table>\n<tr><td>Status</td><td>Accepted</td></tr>\n</table>",
        "Accepted, 2026-01-02.",
    ],
)
def test_a_wrapped_or_unlabelled_status_may_be_rewritten(status):
    new = status.replace("Accepted", "Deprecated") if "table" in status else "Status: Deprecated"
    assert breach(f"# Mail\n\n{status}\n\n{BODY}", f"# Mail\n\n{new}\n\n{BODY}") is None


@pytest.mark.parametrize("following", ["", "\n## Alternatives\n\nCron.\n", "\n[queue]: queue.md\n"])
@pytest.mark.parametrize(
    "note",
    [
        "Superseded by ADR-7",
        "**Superseded by:** [ADR-7](0007.md), which\ndrops the queue.",
        "> [!NOTE]\n> This ADR is superseded in part by ADR-7.",
        "Amended by ADR-7.\n\nReplaced by [8](0008.md).",
    ],
)
def test_a_note_may_follow_the_consequences(note, following):
    noted = f"{ACCEPTED}\n{note}\n"
    assert breach(ACCEPTED + following, noted + following) is None
    assert breach(noted + following, f"{noted}\nSuperseded by ADR-9\n{following}") is None


@pytest.mark.parametrize(
    "added",
    [
        "Superseded jobs are replaced by new ones.",
        "Deprecated routes stay for a year.",
        "Extended by 30 days.",
        "Old mail is superseded by new mail.",
        "Superseded by ADR-7\n\nIt is also lost.",
        "It is also lost.\n\nSuperseded by ADR-7",
    ],
)
def test_a_new_consequence_is_no_note(added):
    assert breach(ACCEPTED, f"{ACCEPTED}\n{added}\n")[0] == "appended"


@pytest.mark.parametrize("closing", ["", "\n---\n\nAmended by ADR-7 -->\n", "\n## Amendment\n\n-->\n"])
@pytest.mark.parametrize(
    "opening",
    [
        "<!-- Superseded by ADR-7",
        "Amended by ADR-7\n<!--",
        "> Amended by ADR-7\n> <!--",
        "## Amendment\n\n<!--",
        "## Amendment\n\n<div><!-- a --><!--",
    ],
)
def test_the_body_may_not_be_commented_out(opening, closing):
    assert (
        breach(ACCEPTED, ACCEPTED.replace("## Context", f"{opening}\n\n## Context") + closing)[0] == "edited"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Accepted", "Deprecated"),
        ("<!-- Say why,\nin brief. -->", "<!--\nSay why, in brief.\n-->"),
        ("## Context", "## Amendment\n\n<!--\nTo do.\n-->\n\nIt is shared.\n\n## Context"),
        ("## Context", "Amended by ADR-7, which bans `<!--`.\n\n## Context"),
    ],
)
def test_a_comment_that_hides_nothing_new_is_allowed(old, new):
    record = ACCEPTED.replace("We send", "<!-- Say why,\nin brief. -->\n\nWe send")
    assert breach(record, record.replace(old, new)) is None


def test_the_field_below_a_long_status_stays():
    old = f"# Mail\n\n**Status:** Accepted{', and rolled out' * 5}\nDeciders: the team\n\n{BODY}"
    assert breach(old, old.replace("the team", "nobody")) == ("edited", "Deciders: nobody")


def test_a_first_amendment_replaces_the_placeholder():
    old = ACCEPTED + "\n## Amendments\n\n_None yet._\n"
    assert breach(old, old.replace("_None yet._", "- It is shared.")) is None


@pytest.mark.parametrize(
    "old",
    [
        "# Mail\n\n## Decision\n\n- status: 404 is right\n",
        "# Mail\n\n## Status\n\nAccepted\n\n**Decision:** 404 is right\n",
        "# Mail\n\nStatus: Accepted\n\n**Decision.** Rows.\n\nUpdated in place, they give 404.\n",
        "# Mail\n\n## Decision: rolling updates\n\n404 is right\n",
    ],
)
def test_a_decision_that_looks_like_a_status_or_a_note_stays(old):
    assert breach(old, old.replace("404", "500"))[0] == "edited"


def test_an_amendment_is_itself_on_the_record():
    old = ACCEPTED + "\n## Amendments\n\n- It is shared.\n\n## Links\n\n- [Guide](g.md)\n"
    assert (
        breach(old, old.replace("shared.\n", "shared.\n- It is fast.\n") + "- Refined by [7](7.md)\n") is None
    )
    assert breach(old, old.replace("is shared", "is private")) == ("edited", "- It is private.")


def test_a_table_may_be_realigned_but_keeps_its_other_cells():
    old = FORMS["column"].format("Accepted") + BODY
    assert breach(old, old.replace("Accepted", "Deprecated").replace(":--|", ":-------|")) is None
    assert breach(old, old.replace("someone", "another"))[0] == "edited"


@pytest.mark.parametrize(
    "head",
    [
        "| Task | Status |\n|---|---|\n| Send | pending |\n",
        "## Plan\n\n| Status | Date |\n|---|---|\n| draft | x |\n",
    ],
)
def test_a_table_of_other_things_gives_no_status(head):
    assert source_doc.status(Document("a.md", f"# Mail\n\n{head}")) == ""


@pytest.mark.parametrize(
    ("head", "is_superseded", "successors"),
    [
        ("---\nsuperseded_by: 0007-queue.md\n---", True, [("0007-queue.md", False)]),
        ("---\namended_by: [ADR-7, ADR-8]\n---", False, [("ADR-7", True), ("ADR-8", True)]),
        ("Status: Superseded", True, []),
        ("Status: Accepted\nSuperseded by: ADR 7", True, [("ADR 7", False)]),
        ("Status: Accepted\nSuperseded by: none", False, []),
        ("Status: Accepted\n**Superseded by:** —", False, []),
        ("Status: Accepted\nSupersedes: ADR-2", False, []),
        ("Status: Superseded in part by ADR-7", False, [("ADR-7", True)]),
        ("Status: Partially superseded by ADR-7", False, [("ADR-7", True)]),
        ("Status: Accepted; section 2 is superseded by ADR-7", False, [("ADR-7", True)]),
        ("## Status\n\nAccepted\nSuperseded by ADR-7", True, [("ADR-7", False)]),
        ("Status: ~~Superseded by ADR-7~~ Accepted", False, []),
        ("Status: Amended by ADR-7 and ADR-8", False, [("ADR-7", True), ("ADR-8", True)]),
        (
            "Amended by [7](7.md), [8](8.md), and 0009.md",
            False,
            [("7", True), ("8", True), ("0009.md", True)],
        ),
        ("Superseded by ADR 7 (2026-01-02) and ADR 8", True, [("ADR 7", False), ("ADR 8", False)]),
        ("Superseded by ADR-7, 2026-01-02", True, [("ADR-7", False)]),
        ("Superseded by ADR-7 and kept for reference", True, [("ADR-7", False)]),
        (
            f"Status: Accepted\n\n{'When a newer record replaces an older, ' * 2}mark it\nSuperseded.",
            False,
            [],
        ),
        ('Status: Accepted\n\nIt said "Now\nSuperseded." by mistake.', False, []),
        ("Status: Accepted\n\n> **Superseded.** We no longer send mail.", True, []),
        ("## Status\n\nAccepted\nSuperseded", True, []),
    ],
)
def test_standing(head, is_superseded, successors):
    standing = source_doc.standing(Document("a.md", f"{head}\n\n{BODY}"))
    assert standing.is_superseded == is_superseded
    assert [(each.name, each.is_partial) for each in standing.successors] == successors


def test_replay_counts_the_commits_that_a_policy_would_have_refused(repo):
    doc = "docs/adr/0001.md"
    repo.commit({doc: ACCEPTED})
    repo.commit({doc: ACCEPTED.replace("Accepted", "Deprecated")})
    repo.commit({"a.py": ""})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({"docs/adr/0002.md": ACCEPTED})
    repo.commit({"docs/adr/0002.md": ACCEPTED.replace("late", "lost")})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--no-ff", "--no-edit", "feature")
    rewrite = repo.commit({doc: ACCEPTED.replace("queue", "cron job")})
    commits, touching, refused = replay(Repo(repo.path), Config(), "docs/adr", "decision")
    assert (commits, touching, [each.id for each in refused]) == (5, 4, [rewrite])
    assert len(replay(Repo(repo.path), Config(), "docs/adr", "frozen").refused) == 2
