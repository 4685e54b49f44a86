import pytest

from lorelint.harvest.categories import category_of
from lorelint.harvest.findings import Finding
from lorelint.harvest.matching import FindingWords
from tests.harvest.harvesting import (
    FINDINGS,
    FROZEN,
    OUTBOX,
    TOOLKIT,
    card,
    edit_finding,
    finding,
    step,
    stored,
    toolkit,
    write_findings,
)

STEPS = "\n1. Map it.\n2. Split it.\n3. Join it."
CODE = "```python\ndef slug(text):\n    return text.lower()\n```"


@pytest.mark.parametrize(
    ("content", "category"),
    [
        (f"A methodology for audits.{STEPS}", "skills"),
        ("/deploy ships a branch, and must never run twice.", "commands"),
        ("A CLI that takes the argument --since.", "commands"),
        ("Triggered by SessionStart, it loads the notes.", "hooks"),
        ("Secrets must not be logged.", "rules"),
        ("| Anti-pattern | Fix |\n|---|---|\n| Sleeping | Polling |", "rules"),
        ("Dear {NAME}, your order has shipped.", "templates"),
        ("A hub and spoke topology for agents.", "patterns"),
        (CODE, "snippets"),
        ("Никогда не храните пароли открыто.", "rules"),
        ("Архитектура с очередью между сервисами.", "patterns"),
        ("Шаблон отчёта с полем {ДАТА}.", "templates"),
        # Tie-breaks.
        (f"An architecture and its workflow.{STEPS}", "patterns"),
        (f"An architecture and its workflow, with modules.{STEPS}", "skills"),
        ("Layers must never call upward in this architecture pattern.", "rules"),
        ("An architecture in layers. A layer must not call upward.", "patterns"),
        ("```python\ndef {NAME}():\n    pass\n```", "templates"),
        (f"Boilerplate for slugs.\n\n{CODE}", "snippets"),
        # What only looks like a signal.
        ("/var/log fills up, so logs must be rotated.", "rules"),
        ("A React hook.\n\n```js\nconst url = `${BASE}/a`;\n```", "snippets"),
        ("A design in which each webhook gets a queue.", "patterns"),
    ],
)
def test_categories(content, category):
    assert category_of(Finding({"number": 1, "title": "Something", "content": content})) == category


@pytest.mark.parametrize(
    ("content", "category"), [("Two readers a change.", "rules"), ("A hub and spoke topology.", "patterns")]
)
def test_the_lens_is_only_a_hint(content, category):
    data = {"number": 1, "title": "Something", "content": content, "source_lens": "extractor-rules"}
    assert category_of(Finding(data)) == category


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        (("The Agent Swarm!", "A  B\n\nc\nd\nignored"), ("agent swarm", "a b\nC\nD\nother"), 1),
        (("agent swarm", "abcde"), ("agent pool", "abcde"), 0.4 * 1 / 2 + 0.6),
        (("agent swarm", "abcde"), ("agent swarm topology", "bcdef"), 0.4 * 2 / 3 + 0.6 * 2 / 4),
        (("Новый слой", "ёлка"), ("Новыи\u0306 слои\u0306", "е\u0308лка"), 1),
        (("Why?", "x"), ("How?", "y"), 0),
    ],
)
def test_the_similarity_formula(one, other, score):
    assert FindingWords.of(*one).similarity(FindingWords.of(*other)) == pytest.approx(score)


def test_a_repeat_at_exactly_the_threshold_loses_to_higher_confidence(repo):
    write_findings(
        repo,
        finding("Event outbox", confidence=0.6),
        finding("Event relay", confidence=0.9),
        finding("Event log mirror"),
    )
    assert "Dedup: #1 removed (duplicate of #2, similarity: 0.80)" in step(repo, "classify").out
    assert stored(repo, "status") == ["removed", "classified", "classified"]


def test_running_it_again_changes_nothing(repo):
    repo.write({TOOLKIT: toolkit(card())})
    write_findings(repo, finding(), finding(), finding("Transactional outbox relay", "Unlike the rest."))
    first = step(repo, "classify"), repo.read(FINDINGS)
    assert (step(repo, "classify"), repo.read(FINDINGS)) == first


def compared(repo, files, category, title="A new name", content="Nothing like the rest.", **fields):
    repo.write(files)
    write_findings(repo, finding(title, content, category=category, **fields))
    step(repo, "classify")
    (result,) = stored(repo)
    return result["duplicate_of"], result.get("merge_proposal", {}).get("entry")


SKILL = {
    ".claude/skills/audit/SKILL.md": "---\ndescription: Use before renewing vendor contracts\n---\nSteps.\n"
}
COMMAND = {".claude/commands/ship.md": "Ship it.\n"}
HOOK = {TOOLKIT: toolkit(card("Guard", "A pre-push check.", Category="hooks"))}
RULE = {".cursor/rules/db.mdc": f"# Frozen migrations\n\n{FROZEN} Ask first.\n"}
TEMPLATE = {TOOLKIT: toolkit(card("Review", "```\n# A\n## B\n## C\n## D\n```", Category="templates"))}
SNIPPET = {TOOLKIT: toolkit(card("Slug", CODE, Category="snippets"))}
PATTERN = {TOOLKIT: toolkit(card())}


@pytest.mark.parametrize(
    ("files", "category", "fields", "result"),
    [
        (SKILL, "skills", {"title": "Audit"}, ("audit", None)),
        (SKILL, "skills", {"when_to_use": "Use it before renewing the vendor contracts."}, ("audit", None)),
        (SKILL, "skills", {"when_to_use": "Use before renewing vendor licences."}, (None, "audit")),
        (SKILL, "skills", {}, (None, None)),
        (COMMAND, "commands", {"content": "/ship sends it."}, ("ship", None)),
        (COMMAND, "commands", {"content": "/ship-it sends it."}, (None, None)),
        (
            HOOK,
            "hooks",
            {"content": "On pre-push.", "when_to_use": "Two writes go together"},
            ("Guard", None),
        ),
        (HOOK, "hooks", {"content": "On pre-commit.", "when_to_use": "Two writes go together"}, (None, None)),
        (HOOK, "hooks", {"content": "On pre-push."}, (None, None)),
        (
            RULE,
            "rules",
            {"title": "Freeze migrations", "content": f"{FROZEN} More."},
            ("Frozen migrations", None),
        ),
        (RULE, "rules", {"content": FROZEN}, (None, "Frozen migrations")),
        (TEMPLATE, "templates", {"content": "# a\n# d\n# c\n# b"}, ("Review", None)),
        (TEMPLATE, "templates", {"content": "# A\n# B\n# C\n# E"}, (None, "Review")),
        (TEMPLATE, "templates", {"content": "# A\n# E"}, (None, None)),
        (
            SNIPPET,
            "snippets",
            {"content": "```py\ndef slug( text ):\n\n  return text.lower()\n```"},
            ("Slug", None),
        ),
        (SNIPPET, "snippets", {"content": CODE.replace("python", "ruby")}, (None, None)),
        (PATTERN, "patterns", {"content": OUTBOX.upper()}, ("Transactional outbox", None)),
        ({".claude/rules/a.md": "## Usage\n\nText.\n"}, "rules", {"title": "Usage"}, (None, None)),
        (PATTERN, "rules", {"content": OUTBOX}, (None, None)),
        (PATTERN, "rules", {"title": "The outbox, transactional"}, ("Transactional outbox", None)),
    ],
)
def test_keys_against_what_is_in_place(repo, files, category, fields, result):
    assert compared(repo, files, category, **fields) == result


@pytest.mark.parametrize(
    ("shared", "result"), [(17, (0, None)), (16, (None, 0)), (14, (None, 0)), (13, (None, None))]
)
def test_the_bands_against_the_toolkit(repo, shared, result):
    name = " ".join(f"w{number}" for number in range(20))
    found = compared(repo, {TOOLKIT: toolkit(card(name))}, "rules", " ".join(name.split()[:shared]))
    assert found == tuple(name if each == 0 else None for each in result)


def test_ignored_files_in_place_count(repo):
    files = {**PATTERN, ".gitignore": "*.md\n"}
    assert compared(repo, files, "patterns", content=OUTBOX) == ("Transactional outbox", None)


def test_a_toolkit_that_cannot_be_read_stops_the_step(repo):
    repo.write({TOOLKIT: b"caf\xe9"})
    write_findings(repo, finding())
    assert "TOOLKIT_HARVEST.md is not UTF-8" in step(repo, "classify", expect=2).err


def test_our_verdict_follows_an_edit_but_a_persons_stays(repo):
    repo.write(PATTERN)
    write_findings(repo, finding(), finding("Other", "Other text.", duplicate_of="Something elsewhere"))
    step(repo, "classify")
    edit_finding(repo, 1, title="Saga", content="Each step has an undo.")
    step(repo, "classify")
    assert stored(repo, "duplicate_of") == [None, "Something elsewhere"]


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"maturity": None}, "alpha"),
        ({"maturity": "beta"}, "alpha"),
        ({"maturity": "beta", "used_in": ["a", "A"]}, "alpha"),
        ({"maturity": "beta", "used_in": ["a", "b"]}, "beta"),
        ({"maturity": "stable", "used_in": ["a", "b", "c"]}, "beta"),
    ],
)
def test_initial_maturity(repo, fields, level):
    write_findings(repo, finding(**fields))
    step(repo, "classify")
    assert stored(repo, "maturity") == [level]


def test_a_copy_of_a_proven_entry_inherits_its_level_and_is_a_merge(repo):
    files = {TOOLKIT: toolkit(card(Maturity="BETA", Used_in="a, b"))}
    assert compared(repo, files, "patterns", content=OUTBOX) == (None, "Transactional outbox")
    assert stored(repo, "maturity") == ["beta"]


def test_cross_references(repo):
    repo.write({**PATTERN, **SKILL, **COMMAND})
    write_findings(
        repo,
        finding(content="It extends the transactional outbox. Ship it after the audit skill.", title="Relay"),
    )
    step(repo, "classify")
    assert [(each["relation"], each["path"]) for each in stored(repo, "see_also")[0]] == [
        ("extends", TOOLKIT),
        ("mentions", ".claude/skills/audit/SKILL.md"),
    ]


@pytest.mark.parametrize(
    ("categories", "warns"), [("rules rules hooks", True), ("rules hooks", False), ("rules", False)]
)
def test_over_half_in_one_category(repo, categories, warns):
    write_findings(repo, *(finding(f"N{at}", category=each) for at, each in enumerate(categories.split())))
    assert (
        step(repo, "classify").err
        == "warning: 2 of 3 findings are rules: over half in one category.\n" * warns
    )


def test_a_repeat_with_another_use_is_pointed_out(repo):
    write_findings(repo, finding(), finding(when_to_use="Audit trails for regulators."))
    assert "`review --keep 2` brings it back" in step(repo, "classify").err
