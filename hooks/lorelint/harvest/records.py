"""The memory record and the trigger event: one of each for a session, however often it is integrated."""

import json

from lorelint.errors import UsageError
from lorelint.harvest.findings import Json, Session, as_json
from lorelint.harvest.tally import placed_paths, tally
from lorelint.harvest.workspace import read_text
from lorelint.knowledge.project import Project
from lorelint.text import plural


def memory_path(project: Project) -> str:
    return f"{project.config.harvest.folder}/memory/harvest.jsonl"


def trigger_path(project: Project) -> str:
    return f"{project.config.harvest.folder}/insights/trigger-state.json"


def store_memory(project: Project, session: Session) -> None:
    path, line = memory_path(project), json.dumps(_memory(session), ensure_ascii=False)
    opening = json.dumps({"report": _report(session)}).removesuffix("}")
    lines = (read_text(project, path) or "").split("\n")
    if any(each.startswith(opening) for each in lines):
        project.write(path, "\n".join(line if each.startswith(opening) else each for each in lines))
    else:
        project.append(path, line + "\n")


def add_trigger_event(project: Project, session: Session) -> None:
    path = trigger_path(project)
    try:
        state = json.loads(read_text(project, path) or "{}")
    except (ValueError, RecursionError):
        raise UsageError(f"{path} is not JSON") from None
    key = (
        "events" if isinstance(state, dict) and "events" in state and "pending_events" not in state else None
    )
    events = state.setdefault(key or "pending_events", []) if isinstance(state, dict) else None
    if not isinstance(events, list):
        raise UsageError(f"{path} has no list of events")
    placed = plural(tally(session).placed, "artifact")
    event = {
        "event_type": "case_completion",
        "timestamp": session.data["integration"]["date"],
        "details": f"Harvest completed for {session.slug}: {placed} placed",
        "report": _report(session),
    }
    events[:] = [
        each for each in events if not isinstance(each, dict) or each.get("report") != event["report"]
    ]
    events.append(event)
    project.write(path, as_json(state))


def _report(session: Session) -> str:
    """Its name stands for the session: unlike the id, no other session has it."""
    return str(session.data["integration"]["report"])


def _memory(session: Session) -> Json:
    data, counts = session.data, tally(session)
    return {
        "report": _report(session),
        "timestamp": data["integration"]["date"],
        "case_slug": session.slug,
        "domain": data.get("domain"),
        "phase": "harvest",
        "skill_used": "knowledge-extractor",
        "reward": data.get("reward"),
        "reward_label": data.get("reward_label"),
        "context": {
            "patterns_loaded": data.get("patterns_loaded", 0),
            "extractors_spawned": data.get("extractors_spawned") or [],
            "scope_filter": data.get("scope_filter"),
        },
        "outcome": {
            "artifacts_created": placed_paths(session),
            "total_extracted": counts.extracted,
            "total_approved": counts.approved,
            "total_placed": counts.placed,
            "gate_pass_rate": counts.pass_rate,
        },
    }
