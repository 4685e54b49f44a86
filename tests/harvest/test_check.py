import sys

import pytest

from tests.harvest.harvesting import FINDINGS, TOOLKIT, card, finding, findings_json, toolkit

UP = 'PROMOTED: "Transactional outbox" alpha -> beta — evidence: depot'
TOP = 'PROMOTED: "Transactional outbox" beta -> stable — validation: score 8'
BETA = {"Maturity": "🟡 Beta", "Used_in": "shop, depot"}
STABLE = {"Maturity": "[STABLE]", "Used_in": "shop, depot, mill", "Validated_by": "8.5", "log": [UP, TOP]}
SAGA = card("Saga", "Undo each step.")


def messages(repo, files, scope="--staged"):
    repo.stage(files)
    found = repo.check("harvest", scope)["diagnostics"]
    return [f"{each['rule']} {each['message'].partition(chr(34) + ' ')[2]}" for each in found]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        BETA,
        {**BETA, "log": [UP.replace("->", "→")]},
        STABLE,
        {**STABLE, "log": [TOP]},
        {**STABLE, "Validated_by": "/bto-test Layer 2: 7.5 (passed)"},
        {**STABLE, "Validated_by": "the on-call lead"},
        {"log": [UP, 'DEMOTED: "Transactional outbox" beta -> alpha — reason: it lost events']},
        {"Confidence": "0.2", "When_to_use": None, "log": ["OVERRIDDEN: G1, G5 — reason: an early idea"]},
        {"Confidence": None, "Reusability_Confidence": "85%"},
        {"When_to_use": None, "WHEN_TO_USE": "Two writes go together."},
        {"content": "```\nPROMOTED: alpha -> stable\n**Maturity:** STABLE\n```"},
    ],
)
def test_sound_cards(repo, fields):
    assert messages(repo, {TOOLKIT: toolkit(card(**fields))}) == []


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"When_to_use": None}, 'gate fails G1: "When to use" is missing'),
        ({"When_NOT_to_use": "Never."}, 'gate fails G2: "When NOT to use" is not over 10 characters'),
        ({"Confidence": "0.4"}, "gate fails G5: confidence 0.4 is under 0.5"),
        ({"Confidence": None}, "gate fails G5: it gives no confidence from 0 to 1"),
        ({"Maturity": "proven"}, "gate fails G7: its maturity is not alpha, beta or stable"),
        ({"log": ["OVERRIDDEN: G8 — reason: x"]}, "override overrides G8, which can never be overridden"),
        ({"log": ["OVERRIDDEN: G3 — reason:"]}, "override overrides G3 without a reason"),
        (
            {**BETA, "Used_in": "shop, Shop"},
            "maturity is beta, but beta needs use in 2 distinct projects, not 1",
        ),
        (
            {**BETA, "log": ["EXTRACTED: as alpha"]},
            "maturity is beta, but no step from alpha to beta is logged",
        ),
        ({**BETA, "log": [UP[:-5]]}, "maturity is beta, but its log gives no evidence for alpha -> beta"),
        ({**STABLE, "log": []}, "maturity is stable, but no step from beta to stable is logged"),
        ({**STABLE, "log": ["EXTRACTED: as stable"]}, "maturity is stable, but no card starts at stable"),
        (
            {**STABLE, "log": [UP.replace("beta", "stable")]},
            "maturity is stable, but its log has alpha -> stable, which is not one level up",
        ),
        (
            {**STABLE, "log": [UP, UP, TOP]},
            "maturity is stable, but its log has alpha -> beta where the card was beta",
        ),
        (
            {**STABLE, "Validated_by": "not yet validated"},
            "maturity is stable, but stable needs a score, a test case or a second reviewer",
        ),
        (
            {**STABLE, "Validated_by": "BTO score 5.5 (Layer 2)"},
            "maturity is stable, but stable needs a score from 7.0 to 10, not 5.5",
        ),
    ],
)
def test_faulty_cards(repo, fields, message):
    assert messages(repo, {TOOLKIT: toolkit(card(**fields))}) == [f"harvest/{message}."]


def test_only_added_or_changed_cards_are_judged(repo):
    weak = card(Confidence="0.1")
    base = repo.commit({TOOLKIT: toolkit(weak)})
    repo.stage({TOOLKIT: toolkit(SAGA, weak)})
    assert repo.problems("harvest", "--staged") == []
    assert repo.problems("harvest", "--all") == [("harvest/gate", TOOLKIT, 28)]
    repo.commit({TOOLKIT: toolkit(weak.replace("Loss is fine", "Loss is all right"))})
    assert repo.problems("harvest", "--base", base) == [("harvest/gate", TOOLKIT, 9)]


def test_a_level_raised_by_hand_needs_its_logged_step(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    unlogged = "harvest/maturity is beta, but no step from alpha to beta is logged."
    assert messages(repo, {TOOLKIT: toolkit(card(**BETA))}) == [unlogged]
    assert messages(repo, {TOOLKIT: toolkit(card(**{**STABLE, "log": [TOP]}))}) != []
    assert messages(repo, {TOOLKIT: toolkit(card(**STABLE))}) == []


def test_the_new_card_is_the_duplicate_wherever_it_stands(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    twin = card("Events table", log=["OVERRIDDEN: G6 — reason: mine"])
    repo.stage({TOOLKIT: toolkit(twin, card())})
    assert repo.problems("harvest", "--staged") == [
        ("harvest/gate", TOOLKIT, 5),
        ("harvest/override", TOOLKIT, 5),
    ]


def test_of_two_new_twins_one_is_reported(repo):
    repo.stage({TOOLKIT: toolkit(card()), ".claude/rules/outbox.md": card(level=1)})
    (found,) = repo.check("harvest", "--staged")["diagnostics"]
    assert (found["path"], found["related"]) == (".claude/rules/outbox.md", [{"path": TOOLKIT, "line": 5}])


def test_a_cards_own_entries_are_no_duplicates(repo):
    listing = "## Rules\n\n- [x] Transactional outbox\n\n| Name |\n|---|\n| Transactional outbox [ALPHA] |\n"
    assert messages(repo, {TOOLKIT: listing, ".claude/rules/outbox.md": card(level=1)}) == []


def test_a_card_below_its_files_own_title(repo):
    repo.stage({".claude/commands/a.md": f"# /a\n\n$ARGUMENTS\n\n---\n\n{card(Confidence='0.1')}\n---\n"})
    assert repo.problems("harvest", "--staged") == [("harvest/gate", ".claude/commands/a.md", 11)]


@pytest.mark.parametrize(
    ("path", "before"),
    [
        (".claude/rules/a.md", card("Saga", "Undo each step.", level=1)),
        (".claude/rules/a.md", "# Rules\n\n## Style\n\nUse tabs.\n\n## Data\n"),
        (".claude/skills/a/SKILL.md", f"# A\n\n{SAGA}"),
        (TOOLKIT, "# Kit\n\n## Stable Findings\n"),
        (TOOLKIT, toolkit(card("Saga", "Undo each step.", level=1), "## More\n")),
    ],
)
def test_every_card_of_a_file_is_judged(repo, path, before):
    repo.stage({path: f"{before}\n{card(Confidence='0.1')}"})
    assert repo.problems("harvest", "--staged") == [("harvest/gate", path, before.count("\n") + 6)]


def test_the_cards_of_a_file_do_not_share_a_log(repo):
    excused = card("Saga", "Undo each step.", ["OVERRIDDEN: G5 — reason: early"], 1, Confidence="0.1")
    repo.stage({".claude/rules/a.md": f"{card(level=1, Confidence='0.1')}\n{excused}"})
    assert repo.problems("harvest", "--staged") == [("harvest/gate", ".claude/rules/a.md", 5)]


def test_a_harvested_card_cannot_pass_as_adopted(repo):
    weak = card(Confidence="0.1", log=["ADOPTED: as alpha", "EXTRACTED: as alpha", "ADOPTED: as alpha"])
    assert messages(repo, {TOOLKIT: toolkit(weak)}) == ["harvest/gate fails G5: confidence 0.1 is under 0.5."]


def test_a_renamed_file_is_not_a_changed_card(repo):
    repo.commit({".claude/rules/a.md": card(level=1, Confidence="0.1")})
    repo.git("mv", ".claude/rules/a.md", ".claude/rules/b.md")
    assert repo.problems("harvest", "--staged") == []


def test_a_merge_is_not_blamed_for_the_other_sides_card(repo):
    repo.commit({TOOLKIT: toolkit()})
    repo.git("switch", "--quiet", "--create", "side")
    repo.commit({TOOLKIT: toolkit(card(Confidence="0.1"))})
    repo.git("switch", "--quiet", "main")
    repo.commit({"a.py": ""})
    repo.git("merge", "--no-commit", "side")
    assert repo.problems("harvest", "--staged") == []


@pytest.mark.parametrize(
    "files",
    [
        {".claude/rules/style.md": "# Style\n\nUse tabs.\n"},
        {".claude/rules/learned.md": "# Tabs\n\n**Category:** style\n**Confidence:** 0.3\n"},
        {".claude/skills/a/SKILL.md": "# A\n\n**Maturity:** stable\n\n## When to use\n\nNow.\n"},
        {".claude/commands/new-card.md": f"# New card\n\n```\n{card(Confidence='0')}```\n"},
        {TOOLKIT: toolkit("#### P1: Saga\n**Category:** Design\n**Maturity:** production\n")},
        {"docs/card.md": card(Confidence="0"), "findings-a.json": "{"},
        {FINDINGS: findings_json(finding())},
        {TOOLKIT: toolkit(card(Confidence="0")), ".lorelint.yaml": f"exclude: [{TOOLKIT}]"},
        {TOOLKIT: toolkit(card(Confidence="0.3")), ".lorelint.yaml": "harvest: {min_confidence: 0.3}"},
        {TOOLKIT: toolkit("<!-- lorelint-ignore harvest/gate -->", card(When_to_use=None))},
        {TOOLKIT: "\ufeff" + toolkit(card()).replace("\n", "\r\n").rstrip()},
    ],
)
def test_what_is_left_alone(repo, files):
    assert messages(repo, files) == messages(repo, {}, "--all") == []


def test_malformed_and_unreadable_files(repo):
    broken = ".keysarium/harvest/findings-b.json"
    repo.stage({FINDINGS: findings_json(finding(confidence="high")), broken: "{\n,", TOOLKIT: b"\xff"})
    assert repo.problems("harvest", "--staged") == [
        ("harvest/findings", broken, 2),
        ("harvest/findings", FINDINGS, None),
        ("harvest/unreadable", TOOLKIT, None),
    ]
    repo.commit()
    repo.stage({broken: None, "a.py": ""})
    assert repo.problems("harvest", "--staged") == []


def test_a_commit_without_cards_loads_no_parser(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    repo.stage({"a.py": "", ".claude/rules/style.md": "Use tabs.\n"})
    outcome = repo.run(sys.executable, "-X", "importtime", "-m", "lorelint", "check", "harvest", "--staged")
    assert "lorelint.harvest.places" in outcome.err
    assert [name for name in ("pyromark", "rapidfuzz", "harvest.entry") if name in outcome.err] == []


@pytest.mark.parametrize(
    ("link", "target", "path"),
    [
        (".claude/rules", "../shared", "shared/a.md"),
        (".claude/rules/b.md", "../../shared/a.md", "shared/a.md"),
    ],
)
def test_a_card_edited_behind_a_symlink(repo, link, target, path):
    repo.symlink(link, target)
    repo.commit({path: card(level=1)})
    repo.stage({path: card(level=1, Confidence="0.1")})
    assert repo.problems("harvest", "--staged") == [("harvest/gate", path, 5)]


WEAK = card(Confidence="0.1", log=["EXTRACTED: as alpha"])
WEAK_RULE = card(level=1, Confidence="0.1")
RULE = ".claude/rules/outbox.md"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({TOOLKIT: toolkit(WEAK)}, {TOOLKIT: toolkit(WEAK, "---\n", SAGA)}),
        ({TOOLKIT: toolkit(WEAK)}, {TOOLKIT: toolkit(WEAK, "<!-- lorelint-ignore harvest/gate -->", SAGA)}),
        ({TOOLKIT: toolkit(WEAK, "---\n\n_2 cards_\n")}, {TOOLKIT: toolkit(WEAK, "---\n\n_3 cards_\n")}),
        ({TOOLKIT: toolkit(WEAK.replace("\n", "  \n"))}, {TOOLKIT: toolkit(WEAK)}),
        (
            {TOOLKIT: toolkit(WEAK)},
            {TOOLKIT: toolkit(WEAK.replace("\n- ", "\n* ").replace(" in the", "\nin the"))},
        ),
        ({TOOLKIT: toolkit(WEAK)}, {TOOLKIT: toolkit(WEAK.replace("### ", "#### "))}),
        ({TOOLKIT: toolkit(WEAK)}, {TOOLKIT: toolkit(WEAK).replace("\n", "\r\n")}),
        ({TOOLKIT: toolkit(card(Confidence="0.1"))}, {TOOLKIT: toolkit(), RULE: WEAK_RULE}),
        ({RULE: WEAK_RULE}, {RULE: WEAK_RULE + "\n# Tabs\n\nUse tabs.\n"}),
        ({RULE: WEAK_RULE}, {RULE: "---\npaths: [src/**]\n---\n" + WEAK_RULE}),
    ],
)
def test_a_commit_is_not_refused_for_a_card_that_it_did_not_change(repo, before, after):
    repo.commit(before)
    assert messages(repo, after) == []
    assert messages(repo, {}, "--all") == ["harvest/gate fails G5: confidence 0.1 is under 0.5."]


@pytest.mark.parametrize(
    ("old", "new"), [("#### When to use", "When to use"), ("**Confidence:**", "Confidence:"), ("0.8", "-0.8")]
)
def test_an_edit_to_markup_that_breaks_a_card_is_an_edit(repo, old, new):
    repo.commit({TOOLKIT: toolkit(card())})
    repo.stage({TOOLKIT: toolkit(card().replace(old, new))})
    assert [rule for rule, _, _ in repo.problems("harvest", "--staged")] == ["harvest/gate"]


def test_a_pasted_copy_is_a_new_card(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    repeated = 'harvest/gate fails G6: it is a duplicate of "Transactional outbox".'
    assert messages(repo, {TOOLKIT: toolkit(card(), card())}) == [repeated]


def test_an_edited_card_is_not_the_duplicate_of_a_new_one(repo):
    repo.commit({TOOLKIT: toolkit(card())})
    repo.stage({TOOLKIT: toolkit(card("Events table"), card(Confidence="0.9"))})
    assert repo.problems("harvest", "--staged") == [("harvest/gate", TOOLKIT, 5)]


@pytest.mark.parametrize("spaces", ["# ", "When ", "Used ", ":** ", " "])
@pytest.mark.parametrize("path", [TOOLKIT, RULE])
def test_no_break_spaces_read_as_spaces(repo, path, spaces):
    text = (toolkit(SAGA, WEAK) if path == TOOLKIT else WEAK_RULE).replace("\n**", "\n- **")
    typed = text.replace(spaces, spaces.replace(" ", "\xa0"))
    assert messages(repo, {path: typed}) == ["harvest/gate fails G5: confidence 0.1 is under 0.5."]


@pytest.mark.parametrize(
    ("signal", "is_evidence"),
    [
        ("Passed /bto-test with 8.5.", True),
        ("Noor Nottingham", True),
        ("Passed /bto-test with 5.0", False),
        ("Layer 2 (score 4)", False),
        ("not validated", False),
        ("Not yet", False),
        ("pending review", False),
        ("_unvalidated_", False),
        ("не проверено", False),
        ("—", False),
    ],
)
def test_what_counts_as_validation(repo, signal, is_evidence):
    found = messages(repo, {TOOLKIT: toolkit(card(**{**STABLE, "Validated_by": signal}))})
    assert [each.partition(" needs")[0] for each in found] == (
        [] if is_evidence else ["harvest/maturity is stable, but stable"]
    )


@pytest.mark.parametrize(
    ("projects", "expected"),
    [
        ("\n- shop\n- `depot`", []),
        (
            "shop (web, mobile)",
            ["harvest/maturity is beta, but beta needs use in 2 distinct projects, not 1."],
        ),
    ],
)
def test_projects_as_people_list_them(repo, projects, expected):
    assert messages(repo, {TOOLKIT: toolkit(card(**{**BETA, "Used_in": projects}))}) == expected
