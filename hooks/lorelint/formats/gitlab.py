"""GitLab's Code Quality report."""

import hashlib
import json
from collections import Counter

from lorelint.diagnostic import Identity
from lorelint.engine.checks import Result
from lorelint.text import one_line, printable

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(result: Result) -> str:
    repeats: Counter[Identity] = Counter()
    issues = []
    for diagnostic in result.diagnostics:
        repeats[diagnostic.identity] += 1
        issues.append(
            {
                "type": "issue",
                "check_name": diagnostic.rule,
                "description": printable(one_line(f"{diagnostic.message} {diagnostic.hint}")),
                "severity": _SEVERITIES[diagnostic.severity or "error"],
                "fingerprint": _fingerprint(diagnostic.identity, repeats[diagnostic.identity]),
                "location": {"path": diagnostic.path, "lines": {"begin": diagnostic.line or 1}},
            }
        )
    return json.dumps(issues, indent=2) + "\n"


def _fingerprint(identity: Identity, repeat: int) -> str:
    """GitLab shows one issue for each, and tells new from old by it, so it must survive moved lines."""
    return hashlib.sha256(json.dumps([*identity, repeat]).encode()).hexdigest()
