"""What it costs to classify findings against a large toolkit, and to commit one more card to it."""

import random
from collections.abc import Iterator
from itertools import cycle

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import TODAY, commit, git, sentence, stage
from lorelint.harvest.card_text import card
from lorelint.harvest.findings import Finding, Json, Session, as_json

FINDINGS, ENTRIES = 200, 2000
_FILE = ".keysarium/harvest/findings-bench-20260404120000.json"
_CONTENT = {
    "hooks": "A pre-push hook. {0} {1}",
    "templates": "# {{NAME}}\n\n## {0}\n\n## {1}",
    "patterns": "An architecture. {0} {1}",
    "snippets": "{0}\n\n```python\ndef run():\n    return '{1}'\n```",
}


def run(bench: Bench) -> Iterator[Row]:
    rng, repo = random.Random(0), bench.folder()
    git(repo, "init", "--quiet")
    known = [_finding(rng, kind) for kind in _CONTENT for _ in range(ENTRIES // len(_CONTENT))]
    commit(repo, {"TOOLKIT_HARVEST.md": _toolkit(known)})
    # A tenth of the findings are in the toolkit already.
    found = rng.sample(known, FINDINGS // 10)
    found += [_finding(rng, kind) for kind, _ in zip(cycle(_CONTENT), range(FINDINGS - len(found)))]
    raw = as_json({"findings": {number: {**each, "category": None} for number, each in enumerate(found, 1)}})
    classify = bench.measure((LORELINT, "harvest", "classify"), repo, reset=lambda: stage(repo, {_FILE: raw}))
    yield classify.row(f"`harvest classify`, {FINDINGS} findings against {ENTRIES:,} cards", time=100)

    stage(repo, {"TOOLKIT_HARVEST.md": _toolkit([*known, _finding(rng, "snippets")])})
    check = bench.measure((LORELINT, "check", "harvest", "--staged"), repo)
    yield check.row(f"`check harvest`, one card added to {ENTRIES:,}")


def _finding(rng: random.Random, category: str) -> Json:
    return {
        "title": " ".join(sentence(rng).split()[:5]),
        "content": _CONTENT[category].format(sentence(rng), sentence(rng)),
        **{key: sentence(rng) for key in ("when_to_use", "when_not_to_use", "example")},
        "confidence": 0.8,
        "category": category,
    }


def _toolkit(findings: list[Json]) -> str:
    session = Session(_FILE, {"findings": {}})
    sections = {category: [f"## {category.title()}\n"] for category in _CONTENT}
    for each in findings:
        sections[each["category"]].append(card(session, Finding({"number": 1, **each}), str(TODAY), 3))
    return "\n".join(block for blocks in sections.values() for block in blocks)
