"""A findings file in memory: views of its JSON, so that keys we do not know are written back as they were."""

import hashlib
import json
import posixpath
import re
import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

from lorelint.errors import UsageError
from lorelint.text import one_line

Json = dict[str, Any]
TEXT_FIELDS = ("content", "when_to_use", "when_not_to_use", "example")


class GateOverride(NamedTuple):
    gate: str
    reason: str
    timestamp: str


class Finding:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.number: int = data["number"]

    def text(self, key: str) -> str:
        value = self.data.get(key) or ""
        text = "\n".join(f"- {item}" for item in value) if isinstance(value, list) else str(value)
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\n").rstrip()

    @property
    def title(self) -> str:
        return one_line(self.text("title"))

    @property
    def status(self) -> str:
        return self.text("status") or "raw"

    @property
    def category(self) -> str:
        return self.text("category")

    @property
    def maturity(self) -> str:
        return self.text("maturity").strip().lower()

    @property
    def confidence(self) -> float | None:
        return self.data.get("confidence")

    @property
    def steps(self) -> str:
        """As a numbered list, unless they were written as one text."""
        steps = self.data.get("steps")
        if not (isinstance(steps, list) and all(isinstance(step, str) for step in steps)):
            return self.text("steps") if isinstance(steps, str) else ""
        items = []
        for number, step in enumerate(filter(str.strip, steps), 1):
            lines = re.sub(r"^\d+[.)] +", "", step.strip()).splitlines()
            items.append(f"{number}. " + textwrap.indent("\n".join(lines), " " * len(f"{number}. ")).lstrip())
        return "\n".join(items)

    @property
    def texts(self) -> dict[str, str]:
        """All that a judge reads."""
        texts = {"title": self.title, **{key: self.text(key) for key in TEXT_FIELDS}}
        return {**texts, "steps": self.steps} if self.steps else texts

    @property
    def used_in(self) -> list[str]:
        return distinct(self.data.get("used_in") or ())

    @property
    def results(self) -> dict[str, Json]:
        return self.data.get("gate_results") or {}

    @property
    def overrides(self) -> dict[str, GateOverride]:
        """The original tool lists bare gate ids, so ours keep their reasons in a log beside that list."""
        logged = {each["gate_id"]: each for each in self.data.get("override_log") or ()}
        listed = self.data.get("gate_overrides") or ()
        records = (logged.get(each, {"gate_id": each}) if isinstance(each, str) else each for each in listed)
        overrides = (
            GateOverride(each["gate_id"], str(each.get("reason") or ""), str(each.get("timestamp") or ""))
            for each in records
        )
        return {override.gate: override for override in overrides}

    @property
    def failing(self) -> list[str]:
        """Gates that failed and are not overridden."""
        failed = (gate for gate, result in self.results.items() if result["passed"] is False)
        return sorted(gate for gate in failed if gate not in self.overrides)

    @property
    def proposal(self) -> Json | None:
        return self.data.get("merge_proposal")

    @property
    def awaits_merge(self) -> bool:
        return bool(self.proposal and not self.proposal.get("decision"))

    @property
    def is_open(self) -> bool:
        return self.status not in ("integrated", "removed", "merged")

    @property
    def is_repeat(self) -> bool:
        """Removed because another finding of its file says the same, and not by the user."""
        by_tool = self.data.get("repeats") or self.data.get("duplicate_of")
        return self.status == "removed" and bool(by_tool) and self.data.get("removed_by") != "user"

    @property
    def is_judged_duplicate(self) -> bool:
        """A model read it, as it now stands, as another entry in other words."""
        return self.data.get("judged_duplicate") == self.digest

    @property
    def digest(self) -> str:
        """Changes when anything that a judge reads does."""
        return hashlib.sha256(ascii([*self.texts.values()]).encode()).hexdigest()[:12]

    def drop(self, *keys: str) -> None:
        for key in keys:
            self.data.pop(key, None)


class Session:
    def __init__(self, path: str, data: Json) -> None:
        self.path = path
        self.data = data

    @property
    def findings(self) -> list[Finding]:
        listed = self.data["findings"]
        found = map(Finding, listed.values() if isinstance(listed, dict) else listed)
        return sorted(found, key=lambda finding: finding.number)

    @property
    def id(self) -> str:
        stem = posixpath.splitext(posixpath.basename(self.path))[0]
        return one_line(self.data.get("session_id") or "") or stem.removeprefix("findings-")

    @property
    def slug(self) -> str:
        """The project that the findings come from."""
        name = one_line(self.data.get("slug") or "") or re.sub(r"(?<=.)-\d{8}[-T]?\d{6}$", "", self.id)
        return distinct([name, "project"])[0]

    @property
    def is_of_this_repo(self) -> bool:
        return "." in map(posixpath.normpath, self.data.get("target_paths") or ())

    def having(self, *statuses: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.status in statuses]

    def numbered(self, number: int) -> Finding:
        for finding in self.findings:
            if finding.number == number:
                return finding
        raise UsageError(f"there is no finding #{number} in {self.path}")

    def add(self, fields: Json) -> None:
        """A removed finding's number is never given out again."""
        number = max([self.data.get("next_number") or 1, *(each.number + 1 for each in self.findings)])
        self.data["next_number"] = number + 1
        if isinstance(self.data["findings"], dict):
            self.data["findings"][str(number)] = {"number": number, **fields}
        else:
            self.data["findings"].append({"number": number, **fields})


def as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def distinct(projects: Iterable[str]) -> list[str]:
    """Project names, each once whatever its letter case. Cards separate them with commas."""
    names: dict[str, str] = {}
    for project in projects:
        if name := one_line(re.sub(r"[,;|]", " ", project)):
            names.setdefault(name.casefold(), name)
    return list(names.values())


class Tally(NamedTuple):
    extracted: int
    after_dedup: int
    user_removals: int
    user_merges: int
    approved: int
    blocked: int
    overrides: int
    placed: int

    @property
    def pass_rate(self) -> float | None:
        gated = self.approved + self.blocked
        return round(self.approved / gated, 2) if gated else None


def tally(session: Session) -> Tally:
    findings = session.findings
    repeats = sum(finding.is_repeat for finding in findings)
    return Tally(
        extracted=len(findings),
        after_dedup=len(findings) - repeats,
        user_removals=len(session.having("removed")) - repeats,
        user_merges=sum(bool(finding.data.get("merged_from")) for finding in findings),
        approved=len(session.having("approved", "integrated")),
        blocked=len(session.having("blocked")),
        overrides=sum(len(finding.overrides) for finding in findings),
        placed=len(session.having("integrated")),
    )


def waiting(session: Session) -> list[tuple[Finding, str]]:
    """The findings that keep the file from being finished, each with its reason."""
    reasons = {"raw": "it is not classified", "classified": "it is unevaluated"}
    findings = session.having("raw", "classified", "approved")
    return [
        (each, f"{reasons[each.status]}." if each.status in reasons else each.text("held"))
        for each in findings
    ]


def placed_paths(session: Session) -> list[str]:
    paths = (each.text("placed_in") for each in session.having("integrated"))
    return list(dict.fromkeys(filter(None, paths)))


def failed_lenses(session: Session) -> list[str]:
    failed = session.data.get("failed_lenses") or ()
    return [f"The {each['lens']} lens failed: {each['reason']}" for each in failed]


def skipped_files(session: Session) -> dict[str, list[str]]:
    """The paths, by the reason that they were left out for."""
    by_reason: dict[str, list[str]] = {}
    for each in session.data.get("skipped_files") or ():
        by_reason.setdefault(each["reason"], []).append(each["path"])
    return by_reason
