import pytest

from tests.harvest.harvesting import OUTBOX, TOOLKIT, approved, card, files_of, place, rule, step, toolkit

NAME = "Transactional outbox"
RULE = ".claude/rules/frozen-migrations.md"
TO_BETA = ("--used-in", "depot", "--evidence", "It worked in depot")


def test_up_and_down_again(repo):
    place(repo, approved())
    moves = [
        (("promote", NAME, *TO_BETA), "🟡 BETA", "alpha -> beta — evidence: It worked in depot"),
        (
            ("promote", NAME, "--used-in", "mill", "--score", "7"),
            "🟢 STABLE",
            "beta -> stable — validation: score 7.0",
        ),
        (
            ("demote", NAME, "--reason", "It lost events"),
            "🟡 BETA",
            "stable -> beta — reason: It lost events",
        ),
        (("demote", NAME, "--reason", "Scored 4"), "🔴 ALPHA", "beta -> alpha — reason: Scored 4"),
    ]
    for args, badge, logged in moves:
        repo.commit()
        line = f'{args[0].upper()}D: "{NAME}" {logged}\n'
        assert step(repo, *args).out.startswith(line)
        text = repo.read(TOOLKIT)
        assert f"- **Maturity:** {badge}\n" in text
        assert f"- 2026-01-02 {line}" in text
        assert (f"| {NAME} [STABLE] | patterns | {OUTBOX} |\n" in text) == ("STABLE" in badge)
        step(repo, *args)
        assert repo.read(TOOLKIT) == text
        repo.stage()
        assert repo.problems("--staged") == []
    assert "- **Used in:** shop, depot, mill\n" in text
    assert text.count("**Demotion reason:**") == text.count("- **Demotion reason:** Scored 4\n") == 1


def test_a_placed_file_by_its_name_with_a_test_case(repo):
    place(repo, rule(maturity="beta", used_in=["a", "b"]))
    repo.write({"docs/examples/frozen_case.md": "A case.\n"})
    step(repo, "promote", "frozen-migrations", "--test-case", "examples/frozen_case.md", cwd="docs")
    assert "- **Validated by:** test case docs/examples/frozen_case.md\n" in repo.read(TOOLKIT)
    assert "## Stable Findings\n" in repo.read(TOOLKIT)
    assert repo.problems("--all") == []


def test_a_card_that_a_person_wrote(repo):
    repo.write({TOOLKIT: toolkit(card(), card("Saga", "Undo each step."), section="Паттерны")})
    step(repo, "promote", NAME.upper(), *TO_BETA)
    step(repo, "promote", NAME, "--used-in", "mill", "--reviewer", "the on-call lead")
    assert card("Saga", "Undo each step.") + "\n## Стабильные находки\n" in repo.read(TOOLKIT)
    assert repo.problems("--all") == []


@pytest.mark.parametrize(
    ("fields", "args", "message"),
    [
        ({}, "promote", "say with --evidence"),
        ({}, "promote --evidence x", "beta needs use in 2 distinct projects, not 1"),
        ({}, "promote --evidence x --used-in SHOP", "not 1"),
        ({}, "promote --evidence x --used-in a,b --score 9", "are for the step from beta to stable"),
        ({}, "demote --reason x", "already alpha"),
        (
            {"Maturity": "beta"},
            "promote --used-in a --score 9",
            "stable needs use in 3 distinct projects, not 2",
        ),
        ({"Maturity": "beta"}, "promote --used-in a,b", "stable needs --score, --test-case or --reviewer"),
        ({"Maturity": "beta"}, "promote --used-in a,b --score 6.9", "not 6.9"),
        ({"Maturity": "beta"}, "promote --used-in a,b --score -8", "not -8"),
        ({"Maturity": "beta"}, "promote --used-in a,b --score nan", "stable needs a score"),
        ({"Maturity": "beta"}, "promote --used-in a,b --test-case examples/gone.md", "is not a file in"),
        ({"Maturity": "beta"}, f"promote --used-in a,b --test-case {TOOLKIT}", "is not a file in"),
        ({"Maturity": "stable"}, "promote --score 9", "already stable"),
        ({"Maturity": "proven"}, "promote", "is not alpha, beta or stable"),
        ({"Confidence": None, "Used_in": None}, "promote", "say with --evidence"),
        (
            {"Confidence": None, "Used_in": None, "Maturity": "so-so"},
            "promote",
            "is not alpha, beta or stable",
        ),
        ({"title": "Transactional inbox"}, "promote", "Did you mean `Transactional inbox`?"),
    ],
)
def test_refusals(repo, fields, args, message):
    repo.write({TOOLKIT: toolkit(card(**fields))})
    before = files_of(repo)
    command, *flags = args.split()
    assert message in step(repo, command, NAME, *flags, expect=2).err
    assert files_of(repo) == before


@pytest.mark.parametrize("log", [(), ["EXTRACTED: as alpha"]])
def test_a_step_is_logged_above_the_files_footer(repo, log):
    footer = "\n---\n\n_Kept by the platform team._\n"
    repo.write({TOOLKIT: toolkit(card(log=log)) + footer})
    step(repo, "promote", "Transactional outbox", "--used-in", "depot", "--evidence", "It worked")
    assert repo.read(TOOLKIT).endswith("evidence: It worked\n" + footer)


def test_a_further_project_is_not_dropped_as_a_repeat(repo):
    place(repo, approved())
    step(repo, "promote", NAME, *TO_BETA)
    assert "stays beta" in step(repo, "promote", NAME, *TO_BETA, "--used-in", "mill", expect=2).err


@pytest.mark.parametrize(
    "guidance", [" Losing an event now\nand then is fine.", "\n- Losing an event is fine."]
)
def test_a_new_field_does_not_part_a_label_from_its_text(repo, guidance):
    last = f"**When NOT to use:**{guidance}\n"
    repo.commit({TOOLKIT: toolkit(card(When_NOT_to_use=None).replace("shop\n", f"shop\n{last}"))})
    step(repo, "promote", NAME, *TO_BETA)
    assert last in repo.read(TOOLKIT)
    assert repo.problems("harvest", "--all") == []


ROWS = """\
# Toolkit Harvest Report

**Source Project:** Shop (a web shop)

### Patterns (2)

| # | Pattern | Maturity | Description |
|---|---|---|---|
| 1 | Signed webhooks | 🔴 Alpha | Compare the signature in constant time |
| 2 | Look it up first | 🟡 Beta | Search the known errors before debugging |

### Hooks

- [x] Lock guard [ALPHA] — Fails a push whose lock file is stale
- [x] #H2: Size guard — Fails a large push | Source: `hooks/` | Maturity: 🔴 Experimental
"""
SECTIONS = """\
# Toolkit Harvest: Shop

### 1. Patterns

#### P1: Signed webhooks
**Category:** Integration Pattern
**Maturity:** experimental
**Description:** Compare the signature in constant time.

---

#### P2: Look it up first
**Maturity:** production

---

#### P3: Lock guard
```
check the lock
```
"""


@pytest.mark.parametrize(
    ("text", "name", "changed"),
    [
        (
            ROWS,
            "Signed webhooks",
            "| 1 | Signed webhooks | 🟡 Beta | Compare the signature in constant time |",
        ),
        (ROWS, "lock-guard", "- [x] Lock guard [BETA] — Fails a push whose lock file is stale"),
        (
            ROWS,
            "Size guard",
            "- [x] #H2: Size guard — Fails a large push | Source: `hooks/` | Maturity: 🟡 Beta",
        ),
        (SECTIONS, "P1", "**Maturity:** beta"),
        (SECTIONS, "P3: Lock guard", "- **Maturity:** 🟡 BETA"),
    ],
)
def test_an_entry_that_is_no_card_is_adopted(repo, text, name, changed):
    repo.commit({TOOLKIT: text})
    for _ in range(2):
        step(repo, "promote", name, *TO_BETA)
    after = repo.read(TOOLKIT)
    assert changed in after.split("\n")
    assert (after.count("**Used in:** Shop, depot\n"), after.count("ADOPTED: as alpha\n")) == (1, 1)
    assert len([line for line in text.split("\n") if line not in after.split("\n")]) <= 1
    repo.stage()
    assert repo.problems("--staged") == repo.problems("--all") == []
    step(repo, "promote", name, "--used-in", "mill", "--score", "8")
    assert "[STABLE] |" in repo.read(TOOLKIT)
    assert repo.problems("--all") == []


@pytest.mark.parametrize(("text", "logged"), [(ROWS, "beta -> alpha"), (SECTIONS, "stable -> beta")])
def test_the_level_that_an_entry_came_with_needs_no_evidence(repo, text, logged):
    repo.commit({TOOLKIT: text})
    assert logged in step(repo, "demote", "Look it up first", "--reason", "It misled").out
    repo.stage()
    assert repo.problems("--staged") == []
    assert "stays" in step(repo, "promote", "Look it up first", "--evidence", "Fine again", expect=2).err


def test_a_plain_rule_gets_its_card_in_the_toolkit(repo):
    repo.commit({RULE: "# Frozen migrations\n\nNever edit one.\n"})
    step(repo, "promote", RULE, *TO_BETA)
    assert repo.read(RULE) == "# Frozen migrations\n\nNever edit one.\n"
    assert f"- **Placed in:** [{RULE}]({RULE})\n" in repo.read(TOOLKIT)
    assert repo.problems("--all") == []


def test_each_card_of_a_placed_file_can_be_moved(repo):
    repo.commit({RULE: card(level=1) + "\n" + card("Saga", "Undo each step.", level=1)})
    step(repo, "promote", "Saga", *TO_BETA)
    assert repo.read(RULE).startswith(card(level=1))
    assert repo.problems("--all") == []


def test_two_entries_of_one_name_are_not_guessed_between(repo):
    repo.write({TOOLKIT: SECTIONS + "\n#### P4: Lock guard\nAnother.\n"})
    assert "several entries answer" in step(repo, "promote", "Lock guard", *TO_BETA, expect=2).err
    before = repo.read(TOOLKIT)
    step(repo, "promote", "P4", *TO_BETA)
    assert repo.read(TOOLKIT).startswith(before.removesuffix("Another.\n"))
