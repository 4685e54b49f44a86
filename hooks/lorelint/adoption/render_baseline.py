"""The baseline's file, and what `lorelint baseline` prints."""

from lorelint.adoption.baseline import Recording
from lorelint.engine.checks import BASELINE_FILE
from lorelint.formats.json_format import dumps
from lorelint.formats.text import diagnostic_lines, render_lines
from lorelint.text import plural


def render_file(recording: Recording) -> str:
    return dumps({"problems": [entry._asdict() for entry in recording.entries]})


def render_text(recording: Recording, has_file: bool, has_changed: bool) -> str:
    lines = [line for diagnostic in recording.remaining for line in diagnostic_lines(diagnostic)]
    if recording.remaining:
        lines += [f"{plural(len(recording.remaining), 'problem')} above cannot go in a baseline.", ""]
    size = f"{BASELINE_FILE} has {plural(len(recording.entries), 'entry', 'entries')}"
    if has_changed:
        lines.append(f"{size} ({recording.added:,} added, {recording.removed:,} removed). Commit it.")
    elif has_file:
        lines.append(f"{size}, as before.")
    else:
        lines.append(f"There is nothing {'else ' * bool(recording.remaining)}to record.")
    return render_lines(lines)
