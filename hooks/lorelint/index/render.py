"""What `lorelint index` prints."""

from collections.abc import Mapping
from typing import get_args

from lorelint.formats.json_format import dumps
from lorelint.index.refresh import Refreshed
from lorelint.index.scoring import ScoredDoc, Status
from lorelint.refs.evidence import BrokenReference, DocEvidence
from lorelint.text import printable


def summary_line(refreshed: Refreshed) -> str:
    scores = refreshed.scores
    counts = " ".join(f"{status}={len(scores.having(status))}" for status in get_args(Status))
    return printable(f"{scores.collection.path or '.'}: {counts} → {refreshed.written_to or 'not written'}")


def render_json(results: list[Refreshed], evidence: Mapping[str, DocEvidence]) -> str:
    collections = [
        {
            "path": scores.collection.path or ".",
            "docs": [_fields(doc, evidence[doc.path]) for doc in scores.docs],
        }
        for scores, _, _ in results
    ]
    return dumps({"collections": collections})


def _fields(doc: ScoredDoc, evidence: DocEvidence) -> dict[str, object]:
    return {
        "path": doc.path,
        "date": doc.date.isoformat(),
        "topic": doc.topic,
        "tags": doc.tags,
        "word_count": doc.word_count,
        "age_days": doc.age_days,
        "broken_refs": len(doc.broken),
        "topic_activity_30d": doc.activity,
        "status": doc.status,
        "reasons": doc.reasons,
        "broken_references": [each.reference for each in doc.broken],
        "stated_status": doc.standing.status or None,
        "successors": [
            {"name": each.name, "is_partial": each.is_partial} for each in doc.standing.successors
        ],
        "progress": doc.progress and {"done": doc.progress[0], "total": doc.progress[1]},
        "evidence": {
            "broken": [_broken_fields(each) for each in evidence.broken],
            "moved_citations": evidence.moved_citations,
            "changed_citations": evidence.changed_citations,
        },
    }


def _broken_fields(broken: BrokenReference) -> dict[str, object]:
    commit = broken.since
    return {
        "reference": broken.reference,
        "line": broken.line,
        "since": commit and {"commit": commit.id, "date": commit.day.isoformat(), "subject": commit.subject},
        "new_place": broken.new_place or None,
    }
