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
    assert "- **Validated by:** test case docs/examples/frozen_case.md\n" in repo.read(RULE)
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
        ({"Confidence": None, "Used_in": None}, "promote", "is not a card"),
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
