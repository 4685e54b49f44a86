"""What `lorelint index` prints."""

from typing import get_args

from lorelint.index.refresh import Refreshed
from lorelint.index.scoring import ScoredDoc, Status
from lorelint.output.json_format import dumps
from lorelint.text import printable


def summary_line(refreshed: Refreshed) -> str:
    scores = refreshed.scores
    counts = " ".join(f"{status}={len(scores.having(status))}" for status in get_args(Status))
    return printable(f"{scores.collection.path or '.'}: {counts} → {refreshed.written_to or 'not written'}")


def render_json(results: list[Refreshed]) -> str:
    collections = [
        {"path": scores.collection.path or ".", "docs": [_fields(doc) for doc in scores.docs]}
        for scores, _ in results
    ]
    return dumps({"collections": collections})


def _fields(doc: ScoredDoc) -> dict[str, object]:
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
    }
