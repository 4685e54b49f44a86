import pytest

DOC = "thoughts/shared/research/cache.md"
PLAN = "thoughts/shared/plans/cache.md"
LOG = "thoughts/shared/research/CONTRADICTIONS.md"
HEAD = "---\ndate: 2026-01-05\ntopic: Cache\ngit_commit: 0123456\nstatus: complete\n---\n"
TEXT = HEAD + "# Cache\n\nEntries expire\nafter a minute.\n"
STEPS = "# Plan\n\n- [x] Measure\n- [ ] Tune\n"
ENTRIES = "# Contradictions\n\n## 2026-01-05 — cache\n\n- [[a]] ↔ [[b]]: one\n"


def after(repo, before, change):
    repo.commit(before)
    repo.stage(change)
    staged = repo.problems("immutable", "--staged")
    assert repo.problems("immutable", "--all") == staged
    repo.commit()
    assert repo.problems("immutable", "--base", "HEAD~") == staged
    return staged


ALLOWED = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "byte-order-mark": "\ufeff" + TEXT,
    "no-final-newline": TEXT.rstrip(),
    "reflowed": TEXT.replace("expire\n", "expire  ") + "\n\n",
    "status": TEXT.replace("complete", "superseded"),
    "new-key": TEXT.replace("status:", "last_updated_by: @claude\nstatus:"),
    "quoted": TEXT.replace("0123456", '"0123456"').replace("2026-01-05", "'2026-01-05'"),
    "missing-title-filled-in": TEXT.replace("status:", "title: Cache\nstatus:"),
}
REFUSED = {
    "word": (TEXT.replace("a minute", "an hour"), "edited", 10),
    "appended": (TEXT + "\nFollow-up.\n", "edited", 12),
    "truncated": (TEXT.removesuffix("after a minute.\n"), "edited", 9),
    "ignore-comment": (TEXT + "<!-- lorelint-ignore immutable/edited -->\n", "edited", 11),
    "body-hidden-in-frontmatter": (TEXT.replace("---\n# Cache\n", "# Cache\n---\n"), "edited", 9),
    "date": (TEXT.replace("01-05", "01-06"), "frontmatter", 2),
    "topic": (TEXT.replace("topic: Cache", "topic: Queue"), "frontmatter", 3),
    "commit": (TEXT.replace("0123456", "123456"), "frontmatter", 4),
    "date-dropped": (TEXT.replace("date: 2026-01-05\n", ""), "frontmatter", None),
    "reopened": (TEXT.replace("complete", "In Progress"), "reopened", 5),
    "not-text": (b"\xff\xfe", "edited", None),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_always_allowed(repo, name):
    assert after(repo, {DOC: TEXT}, {DOC: ALLOWED[name]}) == []


@pytest.mark.parametrize("name", REFUSED)
def test_frozen_refuses(repo, name):
    text, rule, line = REFUSED[name]
    found = after(repo, {DOC: TEXT}, {DOC: text})
    assert [each for each in found if each[0] != "immutable/unreadable"] == [(f"immutable/{rule}", DOC, line)]


@pytest.mark.parametrize("status", ["draft", "WIP", "in_progress", "in-progress", "Draft (second pass)"])
def test_open_doc_may_change_or_go(repo, status):
    draft = TEXT.replace("complete", status)
    assert after(repo, {DOC: draft, PLAN: draft}, {DOC: TEXT + "More.\n", PLAN: None}) == []


def test_open_statuses_are_configurable(repo):
    before = {".lorelint.yaml": "immutable: {open_statuses: [complete]}", DOC: TEXT}
    assert after(repo, before, {DOC: TEXT + "More.\n"}) == []


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (STEPS, STEPS.replace("[ ]", "[X]"), None),
        (STEPS, STEPS.replace("[x]", "[ ]"), None),
        (STEPS, STEPS.replace("[ ] Tune", "[x] Tuned"), 4),
        (STEPS.replace("[x]", "[ ]"), "# Another plan\n", None),
        (HEAD + STEPS.replace("[x]", "[ ]"), HEAD + "# Another plan\n", 7),
        ("# Plan\n\nNo boxes.\n", "# Plan\n\nStill none.\n", 3),
    ],
    ids=["tick", "untick", "reword", "not-started", "finished-unticked", "no-boxes"],
)
def test_checklist(repo, old, new, line):
    assert after(repo, {PLAN: old}, {PLAN: new}) == [("immutable/edited", PLAN, line)] * bool(line)


def test_research_boxes_are_frozen(repo):
    assert after(repo, {DOC: STEPS}, {DOC: STEPS.replace("[ ]", "[x]")}) == [("immutable/edited", DOC, 4)]


@pytest.mark.parametrize("log", [LOG, ".claude/CONTRADICTIONS.md"])
def test_log_only_grows(repo, log):
    assert after(repo, {log: ENTRIES}, {log: ENTRIES + "- [[c]] ↔ [[d]]: two\n"}) == []
    assert after(repo, {}, {log: ENTRIES.replace("one", "1")}) == [("immutable/edited", log, 5)]
    assert after(repo, {}, {log: None}) == [("immutable/removed", log, None)]


@pytest.mark.parametrize("policy", ["append-only", "off"])
def test_policy_by_configuration(repo, policy):
    config = f"collections:\n  thoughts/shared/research: {{policy: {policy}}}\n"
    assert after(repo, {".lorelint.yaml": config, DOC: TEXT}, {DOC: TEXT + "Follow-up.\n"}) == []
    assert bool(after(repo, {}, {DOC: TEXT})) == (policy == "append-only")


@pytest.mark.parametrize(
    "config",
    [
        "collections: {thoughts/shared/research: {policy: off}}",
        "severity: {immutable: off}",
        "exclude: [thoughts]",
        "immutable: {open_statuses: complete}",
        "locations: {vendored: [research, cache.md]}",
    ],
)
def test_a_change_cannot_lift_its_own_guard(repo, config):
    change = {".lorelint.yaml": config, DOC: TEXT + "More.\n"}
    assert after(repo, {DOC: TEXT}, change) == [("immutable/edited", DOC, 11)]


MOVED = "thoughts/shared/research/old/cache.md"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({MOVED: TEXT}, []),
        ({MOVED: TEXT.replace("\n", "\r\n")}, []),
        ({MOVED: TEXT + "More.\n"}, [("immutable/edited", MOVED, 11)]),
        ({}, [("immutable/removed", DOC, None)]),
        ({"docs/cache.md": TEXT}, [("immutable/removed", DOC, None)]),
        ({PLAN: TEXT}, [("immutable/removed", DOC, None)]),
        ({DOC + ".txt": TEXT}, [("immutable/removed", DOC, None)]),
    ],
    ids=["within", "within-crlf", "edited", "deleted", "out", "other-collection", "renamed-to-non-doc"],
)
def test_moves(repo, change, expected):
    assert after(repo, {DOC: TEXT}, {DOC: None, **change}) == expected


def test_only_a_doc_that_was_already_superseded_may_be_deleted(repo):
    assert after(repo, {DOC: TEXT.replace("complete", "superseded")}, {DOC: None}) == []


def test_swap_for_a_symlink(repo):
    repo.commit({DOC: TEXT})
    repo.write({DOC: None, "copy.md": TEXT})
    repo.symlink(DOC, "../../../copy.md")
    repo.stage()
    for scope in ("--staged", "--all"):
        assert repo.problems("immutable", scope) == [("immutable/removed", DOC, None)]


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("01/02/2026", "2026-02-01", True),
        ("01/02/2026", "2026-02-03", False),
        ("2026-02-01", "01/02/2026", False),
        ("YYYY-MM-DD", "2026-02-01", True),
        ("2026-02-01", "soon", False),
    ],
)
def test_a_date_may_be_spelled_out_as_the_index_asks(repo, old, new, passes):
    found = after(repo, *({DOC: TEXT.replace("2026-01-05", day)} for day in (old, new)))
    assert found == ([] if passes else [("immutable/frontmatter", DOC, 2)])


def test_frontmatter_may_open_with_a_key_of_several_words(repo):
    text = TEXT.replace("date:", "Last updated: today\ndate:")
    assert after(repo, {DOC: text}, {DOC: text.replace("complete", "superseded")}) == []


def test_the_status_of_one_phase_does_not_open_the_doc(repo):
    text = "# Cache\n\n## Phase 2\n\n### Status\n\nPending a reply.\n"
    assert after(repo, {DOC: text}, {DOC: text + "More.\n"}) == [("immutable/edited", DOC, 8)]


@pytest.mark.parametrize("nothing", ["", "null", "[]", "none", "N/A", "false"])
def test_an_unfilled_superseded_by_frees_no_doc(repo, nothing):
    text = TEXT.replace("status:", f"superseded_by: {nothing}\nstatus:")
    assert after(repo, {DOC: text}, {DOC: None}) == [("immutable/removed", DOC, None)]


@pytest.mark.parametrize(
    "line", ["[ ] a", "> 1. [ ] a", "- - [ ] a", "**[ ] a**", "### [ ] a", "| a | [ ] |"]
)
def test_boxes_as_people_write_them(repo, line):
    assert after(repo, {PLAN: STEPS + line}, {PLAN: STEPS + line.replace("[ ]", "[x]")}) == []


def test_brackets_in_code_are_no_box(repo):
    found = after(repo, {PLAN: STEPS + "a = b[ ]"}, {PLAN: STEPS + "a = b[x]"})
    assert found == [("immutable/edited", PLAN, 5)]
