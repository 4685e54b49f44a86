"""Upcoming work: open tasks and epics, or failing those the latest commits."""

import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from lorelint.curate.agents import BEADS_FILE, Learner, Team
from lorelint.errors import UsageError
from lorelint.knowledge import source_doc
from lorelint.knowledge.entries import entries_in
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import Reader
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.text import plural

Source = Literal["tasks", "beads", "epics", "commits"]


_FINISHED_WORDS = "closed done complete completed merged cancelled canceled shipped archived tombstone"
_FINISHED = tuple(_FINISHED_WORDS.split())
_TICKED = re.compile(r"\[[xX]\]|~~|✅|✓")
# "| done |", "\tCLOSED\t", "**Status**: shipped (1a2b3c)"
_FINISHED_CELL = re.compile(
    rf"(?:\||\t|status\W+)[\s*]*(?:{'|'.join(_FINISHED)})\b[^|\t\w]*(?:\(|\||\t|$)", re.I | re.M
)
_MARKER = re.compile(r"\s*(?:[-*+#>]+ +|\d+[.)] +)?(?:\[ \] +)?")
# "- **priority**: 1", "Depends on: 3", "**Source**: /blossom"
_BOOKKEEPING = re.compile(
    r"^[\s*-]*(?:confidence|priority|depends[- ]on|agent|epic id|created|status|source(?=[*]*: /))[*]*:.*$",
    re.I | re.M,
)
# Left around JSON that was copied from a chat or annotated by hand.
_WRAPPING = re.compile(r"^(?:```\w*|//.*)[ \t]*$", re.MULTILINE)
_TITLE_KEYS = ("title", "summary", "name")
_BODY_KEYS = ("body", "description", "design", "acceptance_criteria", "notes", "labels", "files")
_MAX_CHARACTERS = 20_000


class Task(NamedTuple):
    source: Source
    # Where a person can find it: `#12`, `tasks.txt:3`, `commit 1a2b3c4`.
    place: str
    title: str
    body: str = ""
    changed: tuple[str, ...] = ()

    @property
    def is_chosen(self) -> bool:
        """Someone means to do it. Epics and commits only sketch the work."""
        return self.source in ("tasks", "beads")

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}"[:_MAX_CHARACTERS]

    @property
    def label(self) -> str:
        return f"“{shortened(self.title, 60)}” ({self.place})"


def tasks_in(text: str, name: str) -> list[Task]:
    """Open ones only."""
    text = _WRAPPING.sub("", text)
    if re.match(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$|$)|null\s*$)', text):
        return list(_open_tasks(_json_items(text, name), name))
    return list(_typed_tasks(text, name))


def tasks_of_epic(document: Document) -> Iterator[Task]:
    """Its title and goal, list items and table rows, unless they or the epic are marked as finished."""
    if source_doc.has_status(source_doc.status(document), _FINISHED):
        return
    rows = [node for node in document.nodes if node.kind == "TableRow"]
    found = [(document.line_at(row.start), document.text[row.start : row.end]) for row in rows]
    found += [(block.line, block.content) for block in entries_in(document, joined=False)]
    paragraphs = (node for node in document.nodes if node.kind == "Paragraph" and node.parent is None)
    found += [(document.line_at(node.start), document.text[node.start : node.end]) for node in paragraphs]
    found += [(section.heading_line, section.title) for section in document.sections[:1]]
    finished = {_title_and_body(text)[0] for _, text in found if _is_finished(text)}
    for line, text in sorted(found):
        title, body = _title_and_body(text)
        if title and title not in finished and not _is_finished(text):
            yield Task("epics", f"{document.path}:{line}", title, body)


def _is_finished(text: str) -> bool:
    return bool(_TICKED.match(text) or _FINISHED_CELL.search(text[:_MAX_CHARACTERS]))


def _title_and_body(text: str) -> tuple[str, str]:
    if text.startswith("|") or "\t" in text.partition("\n")[0].strip():
        return max(re.split(r"[|\t]", text), key=lambda cell: len(cell.split())).strip(), text
    first, _, rest = _BOOKKEEPING.sub("", text).strip().partition("\n")
    title, _, more = first.partition(" — ")
    return title.replace("**", "").removeprefix("[ ] ").strip(), f"{more}\n{rest}"


def _typed_tasks(text: str, name: str) -> Iterator[Task]:
    """One a line; lines that are indented further continue it."""
    line, position = 1, 0
    for match in re.finditer(r"^([ \t]*)\S.*(?:\n\1[ \t]+\S.*)*", text, re.MULTILINE):
        line, position = line + text.count("\n", position, match.start()), match.start()
        content = _MARKER.sub("", match[0], count=1)
        title, body = _title_and_body(content)
        if re.search(r"\w", title) and not _is_finished(content):
            yield Task("tasks", f"{name}:{line}", title, body)


def _json_items(text: str, name: str) -> list[Any]:
    """One array, an object that holds one, or an object a line."""
    values, position, decoder = [], 0, json.JSONDecoder()
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise UsageError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{name}: JSON nested too deeply, or with too long a number") from None
    return [item for value in values for item in _unwrapped(value)]


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict) and not any(key.lower() in (*_TITLE_KEYS, *_BODY_KEYS) for key in value):
        return next((each for each in value.values() if isinstance(each, list)), [value])
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _open_tasks(items: list[Any], name: str) -> Iterator[Task]:
    for number, item in enumerate(items, 1):
        fields = {key.lower(): item[key] for key in item} if isinstance(item, dict) else {"title": item}
        texts = [text for key in (*_TITLE_KEYS, *_BODY_KEYS) if (text := _text_of(fields.get(key)))]
        if not texts:
            advice = "For gh, pass `--json number,title,body,labels`."
            raise UsageError(f"{name}: task {number} has no `title`. {advice}")
        if not _is_closed(fields):
            place = (
                f"#{fields['number']}" if "number" in fields else str(fields.get("id") or f"task {number}")
            )
            title, _, rest = texts[0].partition("\n")
            yield Task("tasks", shortened(place, 40), title, "\n".join([rest, *texts[1:]]))


def _is_closed(fields: dict[str, Any]) -> bool:
    return str(fields.get("state") or fields.get("status")).lower() in _FINISHED


def _text_of(value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    named = (item.get("name") or item.get("path") if isinstance(item, dict) else item for item in items)
    return " ".join(each for each in named if isinstance(each, str)).strip()


RECENT_DAYS = 30
_MOST_COMMITS = 100
# A commit that changes more files than this is a sweep, and says nothing of any one of them.
_SWEEP = 60


class Work(NamedTuple):
    tasks: list[Task]
    description: str

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(task.source for task in self.tasks))


NO_WORK = Work([], "none found in tasks, epics or commits")


def upcoming_work(
    team: Team, agent: Learner | None, given: Work | None, today: date, notes: list[str]
) -> Work:
    tracked, closed = _beads(team.project, notes)
    documents = [each for each in team.project.documents(team.epics(agent)) if not _is_among(each, closed)]
    epics = [tasks for document in documents if (tasks := list(tasks_of_epic(document)))]
    in_epics = f"{plural(len(epics), 'epic')} in {team.memory_of(agent)}/epics"
    parts = [given or tracked, Work([task for tasks in epics for task in tasks], in_epics)]
    parts = [part for part in parts if part.tasks]
    if not parts:
        return recent_commits(team, today)
    tasks = [task for part in parts for task in part.tasks]
    return Work(tasks, " and ".join(part.description for part in parts))


def _beads(project: Project, notes: list[str]) -> tuple[Work, set[str]]:
    """The open tasks, and the ids of the closed ones. Nobody asked for this file, so it stops no run."""
    reader = Reader(project.snapshot)
    try:
        records = _json_items(reader.text(BEADS_FILE) or "", BEADS_FILE)
        issues = [each for each in records if isinstance(each, dict) and each.get("title")]
        tasks = [task._replace(source="beads") for task in _open_tasks(issues, BEADS_FILE)]
    except UsageError as error:
        notes.append(f"{error}. The file was passed over.")
        return NO_WORK, set()
    notes.extend(f"{path} was passed over: it {reason}." for path, reason in reader.unreadable.items())
    closed = {str(issue.get("id")) for issue in issues if _is_closed(issue)}
    return Work(tasks, f"{plural(len(tasks), 'open task')} in {BEADS_FILE}"), closed


def _is_among(epic: Document, ids: set[str]) -> bool:
    """By its `Epic ID` line, or else its folder, which may lack the tracker's prefix."""
    if stated := re.search(r"^\W*epic id\W+([\w.-]*\w)", epic.text, re.IGNORECASE | re.MULTILINE):
        return stated[1] in ids
    folder = epic.path.split("/")[-2]
    return any(f"-{each}".endswith(f"-{folder}") for each in ids)


def recent_commits(team: Team, today: date, since: date | None = None) -> Work:
    """Those of the 30 days up to the latest, so that a repo that has rested is judged by where it left off.

    Commits to learnings alone are passed over, or committing the result would change the next one.
    """
    from lorelint.git.history import latest_commits

    dated = []
    for commit, changes in latest_commits(team.project.repo, today, 2 * _MOST_COMMITS).items():
        work = [change for change in changes if not team.is_bookkeeping(change.path)]
        if work or not changes:
            changed = tuple(change.path for change in work if change.new_path and len(work) <= _SWEEP)
            subject = commit.subject
            dated.append((commit.day, Task("commits", f"commit {commit.id[:7]}", subject, changed=changed)))
    since = since or max((day for day, _ in dated), default=today) - timedelta(RECENT_DAYS)
    days = {task: day for day, task in dated[:_MOST_COMMITS] if day >= since}
    if not days:
        return NO_WORK
    period = " to ".join(str(day) for day in sorted({min(days.values()), max(days.values())}))
    return Work(list(days), f"{plural(len(days), 'recent commit')} ({period}), for want of tasks and epics")
