"""Carries out a placement plan, in an order that a second run can always finish."""

import os
import posixpath
from datetime import date
from itertools import count
from typing import NamedTuple

from lorelint.errors import LorelintError
from lorelint.harvest import records
from lorelint.harvest.draft import Draft, Measure
from lorelint.harvest.findings import Json, Session, as_json
from lorelint.harvest.in_place import require_readable_toolkit, toolkit_path
from lorelint.harvest.names import file_name
from lorelint.harvest.placement import Planner
from lorelint.harvest.places import findings_folder
from lorelint.harvest.report import render_report
from lorelint.harvest.tally import waiting
from lorelint.harvest.workspace import load, save, write_text
from lorelint.knowledge.project import Project

_LONGEST_SESSION_ID = 80


class Integrated(NamedTuple):
    session: Session
    report_path: str
    warnings: list[str]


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
    draft = Draft(project, exceeded_caps)
    Planner(project, session, draft).plan()
    result = Integrated(session, _report_path(project, session.data["integration"]["report"]), [])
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


def _record(project: Project, result: Integrated) -> None:
    records.store_memory(project, result.session)
    try:
        records.add_trigger_event(project, result.session)
    except (LorelintError, OSError) as error:
        result.warnings.append(f"The trigger event was not recorded: {error}")


def _free_report_name(project: Project, session: Session) -> str:
    """An earlier report may hold the only copy of its blocked findings."""
    stem = f"report-{file_name(session.id, _LONGEST_SESSION_ID)}"
    names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
    return next(
        name for name in names if not os.path.lexists(project.writable_path(_report_path(project, name)))
    )


def _report_path(project: Project, name: str) -> str:
    return posixpath.join(findings_folder(project.config.harvest), name)
