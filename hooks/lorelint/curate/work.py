"""Upcoming work: the tasks given and the open epics, or failing those the latest commits."""

import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from lorelint.curate.agents import Agent, Team
from lorelint.errors import UsageError
from lorelint.knowledge import source_doc
from lorelint.knowledge.entries import entries_in
from lorelint.markdown.document import Document
from lorelint.markdown.escape import shortened
from lorelint.text import plural

Source = Literal["tasks", "epics", "commits"]

_FINISHED = (
    "closed",
    "done",
    "complete",
    "completed",
    "merged",
    "cancelled",
    "canceled",
    "shipped",
    "archived",
)
_TICKED = re.compile(r"\[[xX]\]|~~|✅|✓")
_FINISHED_CELL = re.compile(
    rf"(?:\||\t|status\W+)[\s*]*(?:{'|'.join(_FINISHED)})\b[^|\t\w]*(?:\(|\||\t|$)", re.I | re.M
)
_MARKER = re.compile(r"\s*(?:[-*+#>]+ +|\d+[.)] +)?(?:\[ \] +)?")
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
    def text(self) -> str:
        return f"{self.title}\n{self.body}"[:_MAX_CHARACTERS]

    @property
    def label(self) -> str:
        return f"“{shortened(self.title, 60)}” ({self.place})"


def tasks_in(text: str, name: str) -> list[Task]:
    """Open ones only."""
    text = _WRAPPING.sub("", text)
    if re.match(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$|$)|null\s*$)', text):
        return [
            task
            for number, item in enumerate(_json_items(text, name), 1)
            for task in _item(item, number, name)
        ]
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
    return value if isinstance(value, list) else [value] * (value is not None)


def _item(item: Any, number: int, name: str) -> Iterator[Task]:
    fields = (
        {key.lower(): value for key, value in item.items()} if isinstance(item, dict) else {"title": item}
    )
    texts = [text for key in (*_TITLE_KEYS, *_BODY_KEYS) if (text := _text_of(fields.get(key)))]
    if not texts:
        raise UsageError(
            f"{name}: task {number} has no `title`. For gh, pass `--json number,title,body,labels`."
        )
    if str(fields.get("state") or fields.get("status")).lower() not in _FINISHED:
        place = f"#{fields['number']}" if "number" in fields else str(fields.get("id") or f"task {number}")
        title, _, rest = texts[0].partition("\n")
        yield Task("tasks", shortened(place, 40), title, "\n".join([rest, *texts[1:]]))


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


def upcoming_work(team: Team, agent: Agent | None, given: Work | None, today: date) -> Work:
    epics = [list(tasks_of_epic(document)) for document in team.project.documents(team.epics(agent))]
    open_epics = [tasks for tasks in epics if tasks]
    parts = [given] if given and given.tasks else []
    if open_epics:
        items = [task for tasks in open_epics for task in tasks]
        parts.append(Work(items, f"{plural(len(open_epics), 'epic')} in {team.memory_of(agent)}/epics"))
    if not parts:
        return recent_commits(team, today)
    return Work(
        [task for part in parts for task in part.tasks], " and ".join(each.description for each in parts)
    )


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
            subject = commit.message.strip().partition("\n")[0]
            dated.append((commit.day, Task("commits", f"commit {commit.id[:7]}", subject, changed=changed)))
    since = since or max((day for day, _ in dated), default=today) - timedelta(RECENT_DAYS)
    days = {task: day for day, task in dated[:_MOST_COMMITS] if day >= since}
    if not days:
        return NO_WORK
    period = " to ".join(str(day) for day in sorted({min(days.values()), max(days.values())}))
    return Work(list(days), f"{plural(len(days), 'recent commit')} ({period}), for want of tasks and epics")
