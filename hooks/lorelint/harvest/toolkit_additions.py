"""What one integration adds to the toolkit: cards, links to placed files, and its project row."""

import posixpath

from lorelint.errors import UsageError
from lorelint.harvest import markup
from lorelint.harvest.card_text import card, target_of
from lorelint.harvest.draft import Draft
from lorelint.harvest.findings import Finding, Session
from lorelint.harvest.in_place import toolkit_path
from lorelint.harvest.outline import PROJECTS
from lorelint.harvest.tally import tally
from lorelint.harvest.toolkit import Toolkit
from lorelint.harvest.toolkit_edit import ToolkitEdit
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document


def add_to_toolkit(project: Project, session: Session, draft: Draft, findings: list[Finding]) -> None:
    path, day = toolkit_path(project), session.data["integration"]["date"]
    before = draft.read(path) or ""
    edit = ToolkitEdit(path, before, project.config.harvest.language)
    links: dict[str, list[str]] = {}
    for finding in findings:
        if not target_of(finding):
            edit.add_card(finding.category, card(session, finding, day, edit.card_level(finding.category)))
        elif (link := _link(finding, path)) not in before:
            links.setdefault(finding.category, []).append(link)
    for category, lines in links.items():
        edit.add_items(category, lines)
    _put_project_row(edit, session, is_adding=edit.has_changes or bool(draft.texts))
    if (text := edit.text) == before:
        return
    after = Toolkit(Document(path, text))
    new_cards = sum(not target_of(finding) for finding in findings)
    if _cards_in(after) < _cards_in(edit.toolkit) + new_cards or PROJECTS not in after.sections:
        raise UsageError(f"nothing was placed: close the code fence or comment left open in {path}")
    if over := draft.propose(path, text):
        raise UsageError(f"nothing was placed: {path} would break a cap. {over.message}")


def _link(finding: Finding, toolkit: str) -> str:
    target = posixpath.relpath(f"/{target_of(finding)}", posixpath.dirname(f"/{toolkit}"))
    return f"- [x] [{markup.inline(finding.title)}]({target})"


def _put_project_row(edit: ToolkitEdit, session: Session, is_adding: bool) -> None:
    """A later run of the same session corrects its row."""
    integration = session.data["integration"]
    counts = f"{tally(session).approved} approved / {len(session.findings)} total"
    # Another session of this project and day may have the same counts. If we still add, the row is theirs.
    written = [integration.get("counts")] if is_adding else [integration.get("counts"), counts]
    ours = [[session.slug, integration["date"], each] for each in written]
    cells = [markup.inline(session.slug), integration["date"], counts]
    edit.put_row(PROJECTS, cells, replaces=lambda old: old[:3] in ours)
    integration["counts"] = counts


def _cards_in(toolkit: Toolkit) -> int:
    return sum(entry.is_card for entry in toolkit.entries)
