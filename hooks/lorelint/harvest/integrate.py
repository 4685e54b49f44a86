"""Carries out a placement plan, in an order that a second run can always finish."""

import json
import os
import posixpath
from collections.abc import Iterator
from datetime import date
from itertools import count
from typing import NamedTuple

from lorelint.errors import LorelintError, UsageError
from lorelint.globs import matches
from lorelint.harvest.card_text import globs_of, target_of
from lorelint.harvest.findings import Json, Session, as_json, placed_paths, tally, waiting
from lorelint.harvest.placement import Measure, PlacementPlanner, PlannedFiles
from lorelint.harvest.places import findings_folder
from lorelint.harvest.report import render_report
from lorelint.harvest.toolkit import require_readable_toolkit, toolkit_path
from lorelint.harvest.vocabulary import file_name
from lorelint.harvest.workspace import load, read_text, save, write_text
from lorelint.knowledge.project import Project
from lorelint.text import plural

_LONGEST_SESSION_ID = 80


class Integrated(NamedTuple):
    session: Session
    report_path: str
    warnings: list[str]
    # By a finding's number, the promotion that it has earned another entry.
    suggestions: dict[int, str]


def integrate(
    project: Project, path: str, exceeded_caps: Measure, today: date, supplied: Json, dry_run: bool
) -> Integrated:
    """Call it with the lock held, on a project that was opened under it."""
    require_readable_toolkit(project)
    session = load(project, path)
    session.data.update(supplied, status="integrating")
    # Saved before anything else, so that a second run on another day writes the same cards.
    if not session.data.get("integration"):
        session.data["integration"] = {
            "date": today.isoformat(),
            "report": _free_report_name(project, session),
        }
    begun = as_json(session.data)
    draft = PlannedFiles(project, exceeded_caps)
    planner = PlacementPlanner(project, session, draft)
    planner.plan()
    report_path = _report_path(project, session.data["integration"]["report"])
    warnings = [*planner.warnings, *_unloaded_rules(project, session)]
    result = Integrated(session, report_path, warnings, planner.suggestions)
    # Refused now, while nothing is placed yet, if it cannot be written.
    project.writable_path(_memory_path(project))
    if dry_run:
        return result
    write_text(project, path, begun)
    # The toolkit comes last: its row in the projects table says that the rest is in place.
    for target in sorted(draft.texts, key=lambda target: target == toolkit_path(project)):
        write_text(project, target, draft.texts[target])
    project.write(result.report_path, render_report(session))
    if session.having("integrated") or not waiting(session):
        _record(project, result)
    if waiting(session):
        save(project, session)
    else:
        os.unlink(project.writable_path(path))
    return result


def _unloaded_rules(project: Project, session: Session) -> Iterator[str]:
    for finding in session.having("integrated"):
        is_rule = finding.category == "rules" and finding.text("placed_in") == target_of(finding)
        globs = tuple(globs_of(finding)) if is_rule else ()
        if globs and not any(matches(path, globs) for path in project.snapshot.entries):
            yield f"{target_of(finding)} will not load yet: no file here matches {' or '.join(globs)}."


def _record(project: Project, result: Integrated) -> None:
    _store_memory(project, result.session)
    try:
        _add_trigger_event(project, result.session)
    except (LorelintError, OSError) as error:
        result.warnings.append(f"The trigger event was not recorded: {error}")


def _free_report_name(project: Project, session: Session) -> str:
    """An earlier report may hold the only copy of its blocked findings."""
    stem = f"report-{file_name(session.id, _LONGEST_SESSION_ID)}"
    names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
    return next(name for name in names if not project.exists(_report_path(project, name)))


def _report_path(project: Project, name: str) -> str:
    return posixpath.join(findings_folder(project.config.harvest), name)


def _memory_path(project: Project) -> str:
    return f"{project.config.harvest.folder}/memory/harvest.jsonl"


def _trigger_path(project: Project) -> str:
    return f"{project.config.harvest.folder}/insights/trigger-state.json"


def _store_memory(project: Project, session: Session) -> None:
    path, line = _memory_path(project), json.dumps(_memory(session), ensure_ascii=False)
    opening = json.dumps({"report": _report(session)}).removesuffix("}")
    lines = (read_text(project, path) or "").split("\n")
    if any(each.startswith(opening) for each in lines):
        project.write(path, "\n".join(line if each.startswith(opening) else each for each in lines))
    else:
        project.append(path, line + "\n")


def _add_trigger_event(project: Project, session: Session) -> None:
    path = _trigger_path(project)
    try:
        state = json.loads(read_text(project, path) or "{}")
    except (ValueError, RecursionError):
        raise UsageError(f"{path} is not JSON") from None
    events = None
    if isinstance(state, dict):
        key = "events" if "events" in state and "pending_events" not in state else "pending_events"
        events = state.setdefault(key, [])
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
