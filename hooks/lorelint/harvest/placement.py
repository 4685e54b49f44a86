"""Decides where each approved finding goes, or why it must wait. It writes nothing.

A plan depends only on the findings and on what is there, and what is already as planned counts as placed.
So a run that was cut short is finished by running it again.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from lorelint.diagnostic import Diagnostic, Identity
from lorelint.errors import UsageError
from lorelint.git.snapshot import Snapshot
from lorelint.harvest.card_text import INVOKED, as_entry, card, placed_file, target_of
from lorelint.harvest.edits import ToolkitEdit, with_note
from lorelint.harvest.entry import ToolkitEntry, name_of_file
from lorelint.harvest.findings import Finding, Session, tally
from lorelint.harvest.gates import approval_holds
from lorelint.harvest.matching import EntryMatcher
from lorelint.harvest.maturity import suggestion
from lorelint.harvest.places import TARGETS
from lorelint.harvest.promotion import seen_again, with_sighting
from lorelint.harvest.toolkit import PROJECTS, Toolkit, entries_in_place, entry_in, toolkit_path
from lorelint.harvest.workspace import read_text
from lorelint.knowledge.agents import HOST
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents
from lorelint.text import printable

Measure = Callable[[Project], Iterable[Diagnostic]]


class PlannedFiles:
    def __init__(self, project: Project, exceeded_caps: Measure) -> None:
        self._project = project
        self._exceeded_caps = exceeded_caps
        self.texts: dict[str, str] = {}

    def read(self, path: str) -> str | None:
        return self.texts[path] if path in self.texts else read_text(self._project, path)

    def propose(self, path: str, text: str) -> Diagnostic | None:
        """Takes the text, unless it breaks a cap or makes a broken one worse. Then it gives that cap."""
        before, after = self._over_caps, self._measure({**self.texts, path: text})
        for identity, over in after.items():
            is_worse = identity not in before or over.size > before[identity].size
            if is_worse and self._project.config.severity_of(over) != "off":
                return over
        self.texts[path] = text
        self._over_caps = after
        return None

    @cached_property
    def _over_caps(self) -> dict[Identity, Diagnostic]:
        return self._measure(self.texts)

    def _measure(self, texts: dict[str, str]) -> dict[Identity, Diagnostic]:
        project = self._project
        proposed = Project(_Overlay(project.snapshot, texts), project.config, sibling=project)
        return {over.identity: over for over in self._exceeded_caps(proposed)}


class _Overlay(Snapshot):
    def __init__(self, base: Snapshot, texts: dict[str, str]) -> None:
        self._base = base
        self._texts = {base.resolve(path) or path: text for path, text in texts.items()}
        self.root = base.root
        self.symlinks = base.symlinks
        self.entries = {**base.entries, **dict.fromkeys(self._texts, ("100644", ""))}

    def _read_file(self, path: str) -> bytes:
        return self._texts[path].encode() if path in self._texts else self._base.read(path)


class _HeldError(Exception):
    """The message must be the same on a second run, so it has no line numbers or running totals."""


class PlacementPlanner:
    def __init__(self, project: Project, session: Session, draft: PlannedFiles) -> None:
        self._project = project
        self._settings = project.config.harvest
        self._session = session
        self._draft = draft
        self._day: str = session.data["integration"]["date"]
        self._toolkit_path = toolkit_path(project)
        self._entries = entries_in_place(project)
        self._matcher = EntryMatcher(self._entries)
        self._new_cards: list[Finding] = []
        # By a finding's number, the promotion that it has earned another entry.
        self.suggestions: dict[int, str] = {}
        self.warnings: list[str] = []

    def plan(self) -> None:
        """Fills the draft, and marks each approved finding `integrated` or says why it is `held`."""
        for finding in self._session.having("approved"):
            finding.drop("held")
            try:
                finding.data.update(placed_in=self._place(finding), status="integrated")
            except _HeldError as reason:
                finding.data["held"] = str(reason)
        for number, entry in seen_again(self._project, self._session).items():
            self._record_use(self._session.numbered(number), entry)
        if self._draft.texts or self._session.having("integrated"):
            _add_to_toolkit(self._project, self._session, self._draft, self._new_cards)

    def _place(self, finding: Finding) -> str:
        if not approval_holds(finding, self._settings):
            raise _HeldError("it no longer matches its gate results. Run `gate` again.")
        if finding.awaits_merge:
            raise _HeldError("its merge proposal is open. Use `review --merge`, `--variant` or `--keep`.")
        if (proposal := finding.proposal) and proposal["decision"] in ("merge", "variant"):
            return self._merge(finding, proposal["entry"], proposal["path"], proposal["decision"])
        target, text = target_of(finding), placed_file(finding)
        needs_file = target is not None and not self._is_written(target, text)
        entry = None if self._is_in_toolkit(finding) else self._distinct_entry(finding)
        if target and needs_file:
            self._require_free_name(finding, target)
            self._propose(target, text)
            self._warn_of_built_in(finding, name_of_file(target))
        if entry:
            self._matcher.add(entry)
            self._new_cards.append(finding)
        return target or self._toolkit_path

    def _is_written(self, target: str, text: str) -> bool:
        """True if an earlier run wrote this text there, and False if the path is free."""
        try:
            is_anothers = target in map(target_of, self._session.having("integrated"))
            if self._draft.read(target) == text and not is_anothers:
                return True
            is_taken = target in self._draft.texts or self._project.exists(target)
        except UsageError as error:
            raise _HeldError(f"{str(error).rstrip('.')}.") from None
        if is_taken or self._project.snapshot.is_symlink(target):
            raise _HeldError(
                f"{target} already exists. Give the finding another `name`, or `review --remove` it."
            )
        return False

    def _warn_of_built_in(self, finding: Finding, name: str) -> None:
        """It may be meant to stand in for that command, so it is placed all the same."""
        if finding.category in INVOKED and name in HOST.built_in.split():
            self.warnings.append(
                f"#{finding.number} is called /{name}, as is a built-in command of {HOST.title}. "
                "Rename it, unless that is meant."
            )

    def _require_free_name(self, finding: Finding, target: str) -> None:
        """Skills and commands are both called as /name, and of two namesakes only the skill runs."""
        if finding.category not in INVOKED:
            return
        for path in (TARGETS[category].format(name_of_file(target)) for category in INVOKED):
            if (
                path in self._draft.texts
                or self._project.snapshot.resolve(path) in self._project.snapshot.entries
            ):
                raise _HeldError(
                    f"{path} has the same name. Give it another `name`, or `review --remove` it."
                )

    def _is_in_toolkit(self, finding: Finding) -> bool:
        for entry in self._entries:
            if entry.heading and entry.name == printable(finding.title):
                text = card(self._session, finding, self._day, int(entry.heading.value), self._toolkit_path)
                if entry.source.startswith(text.strip()):
                    return True
        return False

    def _distinct_entry(self, finding: Finding) -> ToolkitEntry:
        """The toolkit may have grown since classify, not least by this file's other findings."""
        entry = as_entry(self._session, finding, self._toolkit_path)
        own_file = self._project.snapshot.resolve(entry.placed_in) if entry.placed_in else None
        for other, _, _ in self._matcher.matches(entry, self._settings.duplicate_similarity):
            if other.path != own_file:
                where = f'"{other.name}" in {other.placed_in or other.path}'
                raise _HeldError(f"it collides with {where}. Reword it, or `review --remove` it.")
        return entry

    def _merge(self, finding: Finding, name: str, path: str, decision: str) -> str:
        known = next((each for each in self._entries if (each.name, each.path) == (name, path)), None)
        before = self._draft.read(path) if known else None
        current = entry_in(before, known, self._toolkit_path) if known and before is not None else None
        if current is None:
            raise _HeldError(f'"{name}" is no longer in {path}. Use `review --keep` or `review --remove`.')
        if (text := with_note(current, self._session, finding, decision, self._day)) != before:
            self._propose(path, text)
        if merged := entry_in(text, current, self._toolkit_path):
            self.suggestions[finding.number] = suggestion(merged)
        return path

    def _record_use(self, finding: Finding, entry: ToolkitEntry) -> None:
        """A finding that is blocked cannot wait, so what stands in the way is only a warning."""
        try:
            used = with_sighting(self._project, entry, self._session, finding, self._draft.read)
            if used.document.text != self._draft.read(used.path):
                self._propose(used.path, used.document.text)
        except (_HeldError, UsageError) as reason:
            self.warnings.append(f'#{finding.number} was not recorded as a use of "{entry.name}": {reason}')
        else:
            finding.data["recorded_in"] = used.path
            self.suggestions[finding.number] = suggestion(used)

    def _propose(self, path: str, text: str) -> None:
        if over := self._draft.propose(path, text):
            raise _HeldError(f"{path} would break a cap ({over.rule}). Shorten it, or make room.")


def _add_to_toolkit(project: Project, session: Session, draft: PlannedFiles, findings: list[Finding]) -> None:
    path, day = toolkit_path(project), session.data["integration"]["date"]
    before = draft.read(path) or ""
    edit = ToolkitEdit(path, before, project.config.harvest.language)
    for finding in findings:
        edit.add_card(finding.category, card(session, finding, day, edit.card_level(finding.category), path))
    _put_project_row(edit, session, is_adding=edit.has_changes or bool(draft.texts))
    if (text := edit.text) == before:
        return
    after = Toolkit(Document(path, text))
    if _cards_in(after) < _cards_in(edit.toolkit) + len(findings) or PROJECTS not in after.sections:
        raise UsageError(f"nothing was placed: close the code fence or comment left open in {path}")
    if over := draft.propose(path, text):
        raise UsageError(f"nothing was placed: {path} would break a cap. {over.message}")


def _put_project_row(edit: ToolkitEdit, session: Session, is_adding: bool) -> None:
    """A later run of the same session corrects its row."""
    integration = session.data["integration"]
    counts = f"{tally(session).approved} approved / {len(session.findings)} total"
    # Another session of this project and day may have the same counts. If we still add, the row is theirs.
    written = [integration.get("counts")] if is_adding else [integration.get("counts"), counts]
    ours = [[session.slug, integration["date"], each] for each in written]
    cells = [escape_for_agents(session.slug), integration["date"], counts]
    edit.put_row(PROJECTS, cells, replaces=lambda old: old[:3] in ours)
    integration["counts"] = counts


def _cards_in(toolkit: Toolkit) -> int:
    return sum(entry.is_card for entry in toolkit.entries)
