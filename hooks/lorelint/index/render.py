"""What `lorelint index` prints."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, get_args

from lorelint.formats.json_format import dumps
from lorelint.index.refresh import Refreshed
from lorelint.index.scoring import ScoredDoc, Status
from lorelint.text import printable

if TYPE_CHECKING:
    from lorelint.refs.evidence import Broken, Evidence


def summary_line(refreshed: Refreshed) -> str:
    scores = refreshed.scores
    counts = " ".join(f"{status}={len(scores.having(status))}" for status in get_args(Status))
    return printable(f"{scores.collection.path or '.'}: {counts} → {refreshed.written_to or 'not written'}")


def render_json(results: list[Refreshed], evidence: Mapping[str, "Evidence"]) -> str:
    collections = [
        {
            "path": scores.collection.path or ".",
            "docs": [_fields(doc, evidence[doc.path]) for doc in scores.docs],
        }
        for scores, _, _ in results
    ]
    return dumps({"collections": collections})


def _fields(doc: ScoredDoc, evidence: "Evidence") -> dict[str, object]:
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
        "evidence": {
            "broken": [_broken_fields(each) for each in evidence.broken],
            "moved_citations": evidence.moved_citations,
            "changed_citations": evidence.changed_citations,
        },
    }


def _broken_fields(broken: "Broken") -> dict[str, object]:
    commit = broken.since
    return {
        "reference": broken.reference,
        "line": broken.line,
        "since": commit and {"commit": commit.id, "date": commit.day.isoformat(), "subject": commit.subject},
        "new_place": broken.new_place or None,
    }
