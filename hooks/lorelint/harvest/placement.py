"""Decides where each approved finding goes, or why it must wait. It writes nothing.

A plan depends only on the findings and on what is there, and what is already as planned counts as placed.
So a run that was cut short is finished by running it again.
"""

import os
import posixpath

from lorelint.errors import UsageError
from lorelint.harvest import markup
from lorelint.harvest.card_text import as_entry, card, placed_file, target_of
from lorelint.harvest.draft import Draft
from lorelint.harvest.findings import Finding, Session
from lorelint.harvest.gates import approval_holds
from lorelint.harvest.in_place import entries_in, entries_in_place, toolkit_path
from lorelint.harvest.matching import Matcher
from lorelint.harvest.notes import with_note
from lorelint.harvest.outline import PROJECTS
from lorelint.harvest.tally import tally
from lorelint.harvest.toolkit import Toolkit
from lorelint.harvest.toolkit_edit import ToolkitEdit
from lorelint.knowledge.document import Document
from lorelint.knowledge.project import Project


class _HeldError(Exception):
    """The message must be the same on a second run, so it has no line numbers or running totals."""


class Planner:
    def __init__(self, project: Project, session: Session, draft: Draft) -> None:
        self._project = project
        self._settings = project.config.harvest
        self._session = session
        self._draft = draft
        self._day: str = session.data["integration"]["date"]
        self._toolkit_path = toolkit_path(project)
        self._entries = entries_in_place(project)
        self._matcher = Matcher(self._entries)
        self._cards: list[Finding] = []
        self._files: list[Finding] = []

    def plan(self) -> None:
        """Fills the draft, and marks each approved finding `integrated` or says why it is `held`."""
        for finding in self._session.having("approved"):
            finding.drop("held")
            try:
                finding.data.update(placed_in=self._place(finding), status="integrated")
            except _HeldError as reason:
                finding.data["held"] = str(reason)
        if self._session.having("integrated"):
            self._update_toolkit()

    def _place(self, finding: Finding) -> str:
        if not approval_holds(finding, self._settings):
            raise _HeldError("it no longer matches its gate results. Run `gate` again.")
        if finding.awaits_merge:
            raise _HeldError("its merge proposal is open. Use `review --merge`, `--variant` or `--keep`.")
        if finding.proposal and finding.proposal["decision"] in ("merge", "variant"):
            return self._merge(
                finding, **{key: finding.proposal[key] for key in ("entry", "path", "decision")}
            )
        if target := target_of(finding):
            self._place_file(finding, target)
            self._files.append(finding)
            return target
        if not self._is_in_toolkit(finding):
            self._refuse_duplicate(finding)
            self._matcher.add(as_entry(self._session, finding, self._toolkit_path))
            self._cards.append(finding)
        return self._toolkit_path

    def _place_file(self, finding: Finding, target: str) -> None:
        text = placed_file(self._session, finding, self._day)
        try:
            if self._draft.read(target) == text:
                return
            is_taken = target in self._draft.texts or os.path.lexists(self._project.writable_path(target))
        except UsageError as error:
            raise _HeldError(f"{error}.") from None
        if is_taken or self._project.snapshot.is_symlink(target):
            raise _HeldError(f"{target} already exists. Change the finding's title, or `review --remove` it.")
        self._refuse_duplicate(finding)
        self._propose(target, text)
        self._matcher.add(as_entry(self._session, finding, self._toolkit_path))

    def _is_in_toolkit(self, finding: Finding) -> bool:
        namesakes = (each for each in self._entries if each.heading and each.name == finding.title)
        return any(
            each.source.startswith(card(self._session, finding, self._day, int(each.heading.value)).strip())
            for each in namesakes
            if each.heading
        )

    def _refuse_duplicate(self, finding: Finding) -> None:
        """The toolkit may have grown since classify, not least by this file's other findings."""
        entry = as_entry(self._session, finding, self._toolkit_path)
        for other, _, _ in self._matcher.matches(entry, self._settings.duplicate_similarity):
            raise _HeldError(
                f'it collides with "{other.name}" in {other.path}. Reword it, or `review --remove` it.'
            )

    def _merge(self, finding: Finding, entry: str, path: str, decision: str) -> str:
        known = next((each for each in self._entries if (each.name, each.path) == (entry, path)), None)
        if known is None:
            raise _HeldError(f'"{entry}" is no longer in {path}. Use `review --keep` or `review --remove`.')
        before = self._draft.read(path) or ""
        entries = entries_in(Document(path, before), known.category if known.file_name else "")
        current = min((each for each in entries if each.name == entry), key=lambda each: not each.is_section)
        if (text := with_note(current, self._session, finding, decision, self._day)) != before:
            self._propose(path, text)
        return path

    def _propose(self, path: str, text: str) -> None:
        if over := self._draft.propose(path, text):
            raise _HeldError(f"{path} would break a cap ({over.rule}). Shorten it, or make room.")

    def _update_toolkit(self) -> None:
        before = self._draft.read(self._toolkit_path)
        edit = ToolkitEdit(self._toolkit_path, before, self._settings.language)
        for category in dict.fromkeys(finding.category for finding in self._files):
            lines = [self._pointer(finding) for finding in self._files if finding.category == category]
            if missing := [line for line in lines if line not in (before or "")]:
                edit.add_items(category, missing)
        for finding in self._cards:
            edit.add_card(
                finding.category, card(self._session, finding, self._day, edit.card_level(finding.category))
            )
        self._put_project_row(edit)
        if (text := edit.text) != before:
            self._require_cards_in(text)
            if over := self._draft.propose(self._toolkit_path, text):
                raise UsageError(
                    f"nothing was placed: {self._toolkit_path} would break a cap. {over.message}"
                )

    def _pointer(self, finding: Finding) -> str:
        link = posixpath.relpath(f"/{target_of(finding)}", posixpath.dirname(f"/{self._toolkit_path}"))
        return f"- [x] [{markup.inline(finding.title)}]({link})"

    def _put_project_row(self, edit: ToolkitEdit) -> None:
        """A later run of the same session corrects its row."""
        session, integration = self._session, self._session.data["integration"]
        counts = f"{tally(session).approved} approved / {len(session.findings)} total"
        # Another session of this project and day may have the same counts. If we still add, it is theirs.
        is_adding = edit.has_changes or self._draft.texts
        written = [integration.get("counts")] if is_adding else [integration.get("counts"), counts]
        ours = [[session.slug, self._day, each] for each in written]
        edit.put_row(PROJECTS, [markup.inline(session.slug), self._day, counts], lambda old: old[:3] in ours)
        integration["counts"] = counts

    def _require_cards_in(self, text: str) -> None:
        toolkit = Toolkit(Document(self._toolkit_path, text))
        cards = sum(entry.is_card for entry in toolkit.entries)
        before = sum(entry.is_card and entry.path == self._toolkit_path for entry in self._entries)
        if cards < before + len(self._cards) or PROJECTS not in toolkit.sections:
            raise UsageError(
                f"nothing was placed: close the code fence or comment left open in {self._toolkit_path}"
            )
