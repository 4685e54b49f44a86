"""Findings files and cards for tests, and the steps run on them."""

import json

from tests.models import fake_model

FINDINGS = ".keysarium/harvest/findings-shop-20260101120000.json"
REPORT = ".keysarium/harvest/report-shop-20260101120000.md"
MEMORY = ".keysarium/memory/harvest.jsonl"
TRIGGER = ".keysarium/insights/trigger-state.json"
TOOLKIT = "TOOLKIT_HARVEST.md"
DAY = "2026-01-02"
ALL_PASS = {gate: {"passed": True, "reason": "Fine."} for gate in ("G3", "G4", "G8")}

OUTBOX = "Events go to an outbox table in the transaction that causes them."
FROZEN = "Never edit a migration that has been released."


def finding(title="Transactional outbox", content=OUTBOX, **fields):
    return {
        "title": title,
        "content": content,
        "when_to_use": f"Whenever {title} would help.",
        "when_not_to_use": "In a throwaway prototype.",
        "example": "An order and its event.",
        "confidence": 0.8,
        "maturity": "alpha",
        "status": "raw",
        **fields,
    }


def approved(title="Transactional outbox", content=OUTBOX, category="patterns", **fields):
    return finding(title, content, category=category, **{"status": "approved", **fields})


def rule(title="Frozen migrations", content=FROZEN, **fields):
    return approved(title, content, "rules", **fields)


def findings_json(*findings, **session):
    numbered = {str(number): {"number": number, **each} for number, each in enumerate(findings, 1)}
    return json.dumps({"session_id": "shop-20260101120000", **session, "findings": numbered}, indent=2)


def write_findings(repo, *findings, **session):
    repo.write({FINDINGS: findings_json(*findings, **session)})


def stored(repo, key=None, path=FINDINGS):
    """The findings as the file has them, or one field of each."""
    findings = json.loads(repo.read(path))["findings"].values()
    return [each.get(key) if key else each for each in findings]


def edit_finding(repo, number, **fields):
    session = json.loads(repo.read(FINDINGS))
    session["findings"][str(number)].update(fields)
    repo.write({FINDINGS: json.dumps(session)})


def step(repo, *args, expect=0, **options):
    dated = ["--reference-date", DAY] if args[0] not in ("classify", "review", "gate") else []
    outcome = repo.lorelint("harvest", args[0], *dated, *args[1:], **options)
    assert outcome.code == expect, outcome
    return outcome


def verdicts(**by_id):
    """A judge that passes every note of a call, and adds these keys to the verdicts with these ids."""

    def answer(prompt):
        asked = json.loads(prompt)
        if "note" in asked:
            return ALL_PASS | by_id.get(asked["note"]["id"], {})
        return {
            "verdicts": [
                {"id": each["id"], **ALL_PASS, **by_id.get(each["id"], {})} for each in asked["notes"]
            ]
        }

    return answer


def gate(repo, answer=lambda prompt: ALL_PASS, expect=0):
    with fake_model(answer):
        return step(repo, "gate", expect=expect)


def place(repo, *findings, expect=0, **session):
    write_findings(repo, *findings, **session)
    return step(repo, "integrate", expect=expect)


def files_of(repo):
    paths = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repo.path).as_posix(): path.read_bytes() for path in paths}


def card(title="Transactional outbox", content=OUTBOX, log=(), level=3, **changes):
    """As a person would write it. A change of None leaves that field or part out."""
    fields = {"Category": "patterns", "Maturity": "🔴 ALPHA", "Confidence": "0.8", "Used_in": "shop"}
    parts = {
        "Description": content,
        "When_to_use": "Two writes go together.",
        "When_NOT_to_use": "Loss is fine.",
    }
    for key, value in changes.items():
        (parts if key in parts else fields)[key] = value
    parts["Changelog"] = "\n".join(f"- {line}" for line in log) or None
    head = "\n".join(f"**{key.replace('_', ' ')}:** {value}" for key, value in fields.items() if value)
    body = (f"{'#' * (level + 1)} {key.replace('_', ' ')}\n\n{text}" for key, text in parts.items() if text)
    return "\n\n".join([f"{'#' * level} {title}", head, *body]) + "\n"


def toolkit(*cards, section="Patterns"):
    """The first card's heading is on line 5."""
    return "\n".join([f"# Toolkit\n\n## {section}\n", *cards])
