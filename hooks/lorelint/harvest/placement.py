"""Decides where each approved finding goes, or why it must wait. It writes nothing.

A plan depends only on the findings and on what is there, and what is already as planned counts as placed.
So a run that was cut short is finished by running it again.
"""

import os

from lorelint.errors import UsageError
from lorelint.harvest.card_text import as_entry, card, placed_file, target_of
from lorelint.harvest.draft import Draft
from lorelint.harvest.entry import Entry
from lorelint.harvest.findings import Finding, Session
from lorelint.harvest.gates import approval_holds
from lorelint.harvest.in_place import entries_in, entries_in_place, toolkit_path
from lorelint.harvest.matching import Matcher
from lorelint.harvest.notes import with_note
from lorelint.harvest.toolkit_additions import add_to_toolkit
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.text import printable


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
        self._for_toolkit: list[Finding] = []

    def plan(self) -> None:
        """Fills the draft, and marks each approved finding `integrated` or says why it is `held`."""
        for finding in self._session.having("approved"):
            finding.drop("held")
            try:
                finding.data.update(placed_in=self._place(finding), status="integrated")
            except _HeldError as reason:
                finding.data["held"] = str(reason)
        if self._session.having("integrated"):
            add_to_toolkit(self._project, self._session, self._draft, self._for_toolkit)

    def _place(self, finding: Finding) -> str:
        if not approval_holds(finding, self._settings):
            raise _HeldError("it no longer matches its gate results. Run `gate` again.")
        if finding.awaits_merge:
            raise _HeldError("its merge proposal is open. Use `review --merge`, `--variant` or `--keep`.")
        if (proposal := finding.proposal) and proposal["decision"] in ("merge", "variant"):
            return self._merge(finding, proposal["entry"], proposal["path"], proposal["decision"])
        if target := target_of(finding):
            self._place_file(finding, target)
        elif self._is_in_toolkit(finding):
            return self._toolkit_path
        else:
            self._matcher.add(self._distinct_entry(finding))
        self._for_toolkit.append(finding)
        return target or self._toolkit_path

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
        entry = self._distinct_entry(finding)
        self._propose(target, text)
        self._matcher.add(entry)

    def _is_in_toolkit(self, finding: Finding) -> bool:
        return any(
            each.source.startswith(card(self._session, finding, self._day, int(each.heading.value)).strip())
            for each in self._entries
            if each.heading and each.name == printable(finding.title)
        )

    def _distinct_entry(self, finding: Finding) -> Entry:
        """The toolkit may have grown since classify, not least by this file's other findings."""
        entry = as_entry(self._session, finding, self._toolkit_path)
        if matches := self._matcher.matches(entry, self._settings.duplicate_similarity):
            other = f'"{matches[0].entry.name}" in {matches[0].entry.path}'
            raise _HeldError(f"it collides with {other}. Reword it, or `review --remove` it.")
        return entry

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
