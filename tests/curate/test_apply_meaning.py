"""What belongs to an entry moves with it, and no move changes what it says."""

import pytest

from tests.curate.scene import FRESH, STALE, apply, archive, column, curate, learnings, prune

OTHER = f"- Zebras gallop {FRESH}\n"


def applied(repo, text, *flags, tasks=""):
    tasks += "\nFeed the zebras"
    repo.write({learnings(): text})
    result = prune(repo, *flags, tasks=tasks)
    assert prune(repo, *flags, tasks=tasks)["written"] == []
    return result, repo.read(learnings())


WHOLE = [
    f"- Reset the queue {STALE}:\n```sh\nqueue reset\n```",
    f"- Reset the queue {STALE}\n\n```sh\nqueue reset\n```",
    f"- Reset the queue\n```sh\nqueue reset\n```\n{STALE}",
    f"Reset the queue {STALE}\n```sh\nqueue reset\n```",
    f"Reset the queue {STALE}:\n\n- drain the queue\n- stop the queue",
    f"Reset the queue {STALE}\n- drain the queue\n- stop the queue",
    f"1. Reset the queue {STALE}\n  - drain the queue",
    f"- Reset the queue {STALE}\n - drain the queue",
    f"- Reset the queue: {STALE}\n\n| queue | limit |\n|---|---|\n| mail | 3 |",
    f"- Reset the queue: {STALE}\n> queue is full",
    f"- Reset the queue {STALE}\n- However, never the mail queue",
    f"- Reset the queue {STALE}\n- **Exception:** the mail queue",
]


@pytest.mark.parametrize("entry", WHOLE)
def test_an_entry_is_archived_whole_and_comes_back_whole(repo, entry):
    _, kept = applied(repo, f"## Gotchas\n\n{entry}\n\n{OTHER}")
    assert "queue" not in kept
    assert entry in repo.read(archive())
    assert entry in applied(repo, kept, tasks="Reset the queue")[1]


def test_the_steps_of_a_procedure_stay_together(repo):
    steps = "To ship:\n1. Freeze writes\n2. Paint it\n3. Thaw writes"
    repo.write({"CLAUDE.md": "- Freeze writes\n"})
    result, kept = applied(repo, f"## Gotchas\n\n{steps}\n\n{OTHER}")
    assert column(result, "action") == ["KEEP", "KEEP"]
    assert steps in kept


def test_a_cap_never_takes_a_step_out_of_a_procedure(repo):
    steps = "## Release steps\n1. Never skip the freeze\n2. Paint it\n3. Always thaw writes\n"
    tips = "## Tips\n1. Owls hoot\n2. Zebras gallop\n"
    repo.write({".lorelint.yaml": "caps: {learnings_lines: 7}", learnings(): f"# L\n{steps}{tips}"})
    assert column(apply(repo), "action") == ["KEEP", "KEEP", "ARCHIVE"]
    assert steps in repo.read(learnings())


@pytest.mark.parametrize("entry", ["- `$?` != `$!`", "- `:=`", "- 🚀 → 🔥"])
def test_an_entry_of_symbols_is_no_placeholder(repo, entry):
    assert entry in applied(repo, f"## Core\n{entry}\n{OTHER}")[1]


@pytest.mark.parametrize(
    "above",
    ["## Never", "## Don't", "## What didn't work", "## Production only", "## Anti-patterns\n\n### Data"],
)
def test_an_entry_stays_below_a_heading_that_qualifies_it(repo, above):
    section = f"{above}\n- Mock the billing database {FRESH}\n"
    repo.write({"CLAUDE.md": "- Mock the billing database\n"})
    assert section in applied(repo, f"# Learnings\n\n{section}\n## Gotchas\n{OTHER}")[1]


def test_the_same_words_below_two_cases_both_stay(repo):
    text = "".join(f"## On {name}\n- Restart the worker {FRESH}\n\n" for name in ("staging", "production"))
    assert applied(repo, text, tasks="Restart the worker")[1].count("Restart the worker") == 2


@pytest.mark.parametrize(
    "heading", ["## NEVER push to main", "## Always run the linter", "### Use `pnpm`", "Ask Ops first\n---"]
)
def test_a_heading_that_says_something_stays(repo, heading):
    assert heading in applied(repo, f"# Learnings\n\n{heading}\n\n## Core\n{OTHER}")[1]


def test_nothing_is_moved_into_a_list_of_things_to_avoid(repo):
    avoid = f"Never do these:\n- Mock the database {FRESH}\n"
    _, kept = applied(repo, f"## Gotchas\n{OTHER}\n## Task-Relevant\n\n{avoid}")
    assert kept.endswith(avoid)
    assert OTHER in kept


@pytest.mark.parametrize("flags", [(), ("--keep-headings",)])
def test_nothing_is_added_to_a_list_of_things_to_avoid(repo, flags):
    avoid = f"Never do these:\n- Mock the database {FRESH}\n"
    repo.write({learnings("db"): f"- Webhooks arrive twice {FRESH}\n"})
    _, kept = applied(
        repo, f"# Learnings\n\n## Task-Relevant\n\n{avoid}", *flags, tasks="Webhooks arrive twice\nMock it"
    )
    assert kept.index("Webhooks") < kept.index(avoid)


@pytest.mark.parametrize(
    ("above", "under"),
    [
        ("## Never", "Never"),
        ("# Never do these", "Never do these"),
        ("## Learnings that proved wrong", "Learnings that proved wrong"),
        ("<details><summary>Failed approaches</summary>\n", "Failed approaches"),
        ("Do none of the following on staging.", "Do none of the following on staging."),
    ],
)
def test_the_archive_says_what_an_entry_stood_under_and_does_not_offer_it_bare(repo, above, under):
    _, kept = applied(repo, f"{above}\n- Mock the database {STALE}\n\n## Core\n{OTHER}")
    assert f"under: {under}, reason: relevance low" in repo.read(archive())
    assert "Mock" not in applied(repo, kept, tasks="Mock the database")[1]


def test_what_another_agent_avoids_is_not_copied_as_advice(repo):
    repo.write({learnings("db"): f"## Don't\n- Mock the database {FRESH}\n"})
    assert "Mock" not in applied(repo, OTHER, tasks="Mock the database")[1]


@pytest.mark.parametrize(
    "above",
    [
        "Do NOT do any of the following things:",
        "## Never\n\n### Data",
        "## What didn't work",
        "## Deprecated",
    ],
)
def test_what_a_rule_rejects_covers_no_entry(repo, above):
    repo.write({"CLAUDE.md": f"# Shop\n\n{above}\n- Mock the billing database\n"})
    result, _ = applied(repo, f"- Mock the billing database {FRESH}\n", tasks="Billing")
    assert column(result, "action") == ["KEEP"]


def test_bullets_stay_below_the_statement_that_they_explain(repo):
    section = f"### Use pnpm\n- Lockfiles diverge {FRESH}\n"
    assert section in applied(repo, f"# Learnings\n\n{section}", tasks="Merge lockfiles")[1]


def test_the_same_words_under_another_heading_are_archived_too(repo):
    repo.write({archive(): f"- Mock the database {STALE} (archived: 2026-02-01, reason: old)\n"})
    applied(repo, f"{OTHER}\n## Never\n- Mock the database {STALE}\n")
    assert repo.read(archive()).count("Mock the database") == 2


def test_no_heading_is_written_into_an_open_fence(repo):
    text = f"- Mock the database {STALE}\n\nTry this\n```\nmake\n"
    repo.write({learnings(): text})
    outcome = curate(repo, "--prune", "--apply", "--yes", tasks="Mock it")
    assert (outcome.code, repo.read(learnings())) == (3, text)
    assert "never closed" in outcome.err


STRIPE = f"### Stripe webhooks arrive twice\n\n- Dedupe them by id {STALE}"


def test_a_heading_that_carries_the_lesson_goes_to_the_archive_and_comes_back(repo):
    _, kept = applied(repo, f"# Learnings\n\n## Core\n\n{OTHER}\n{STRIPE}\n")
    assert ("Stripe" in kept, STRIPE in repo.read(archive())) == (False, True)
    assert STRIPE in applied(repo, kept, tasks="Upgrade Stripe")[1]


def test_an_entry_is_relevant_by_its_heading_and_is_not_sorted_away_from_it(repo):
    assert STRIPE in applied(repo, f"# Learnings\n\n{STRIPE}\n", tasks="Upgrade Stripe")[1]


def test_a_heading_is_in_both_files_while_it_has_entries_in_both(repo):
    repo.write({learnings(): f"## Billing\n{STRIPE}\n- Log each one\n", "CLAUDE.md": "- Dedupe them by id\n"})
    apply(repo)
    assert repo.read(learnings()) == "## Billing\n### Stripe webhooks arrive twice\n\n- Log each one\n"
    assert "\n### Billing / Stripe webhooks arrive twice\n\n- Dedupe" in repo.read(archive())


def test_a_short_entry_under_another_heading_is_no_repeat(repo):
    repo.write({learnings(): "# L\n## Stripe\n- Retry three times\n## PayPal\n- Retry three times\n"})
    assert column(apply(repo), "action") == ["KEEP", "KEEP"]
