"""Writes a finding as a card, and a card as the skill, command or rule that holds it."""

import re

from lorelint.harvest import markup
from lorelint.harvest.entry import ToolkitEntry, quoted
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.maturity import NOT_VALIDATED, first_level
from lorelint.harvest.places import TARGETS
from lorelint.harvest.toolkit import file_entry, section_entry
from lorelint.harvest.vocabulary import BADGES, file_name
from lorelint.markdown.document import Document
from lorelint.text import one_line, printable

PARTS = {
    "content": "Description",
    "when_to_use": "When to use",
    "when_not_to_use": "When NOT to use",
    "example": "Example",
}
_MAX_DESCRIPTION_LENGTH = 1024


def target_of(finding: Finding) -> str | None:
    """None for the categories that go in the toolkit."""
    target = TARGETS.get(finding.category)
    return target.format(file_name(finding.title)) if target else None


def card(session: Session, finding: Finding, day: str, level: int) -> str:
    """`level` is that of its heading."""
    fields = "\n".join(f"- **{label}:** {value}" for label, value in _fields(session, finding, day).items())
    blocks = [f"{'#' * level} {markup.inline(finding.title)}", fields]
    parts = {title: finding.text(key) for key, title in PARTS.items()}
    if finding.category == "rules":
        blocks.append(_rule_table(finding, parts))
    for title, text in parts.items():
        blocks += [f"{'#' * (level + 1)} {title}", markup.block(text)] if text else []
    blocks += [f"{'#' * (level + 1)} Changelog", "\n".join(_log(session, finding, day))]
    return "\n\n".join(blocks) + "\n"


def placed_file(session: Session, finding: Finding, day: str) -> str:
    body = card(session, finding, day, level=1)
    if finding.category == "skills":
        fields = {"name": file_name(finding.title), "description": _description(finding)}
        return _frontmatter({**fields, "trust_tier": 0, "trust_tier_label": "Advisory"}) + body
    if finding.category == "commands":
        arguments = "\n## Arguments\n\n$ARGUMENTS\n"
        return _frontmatter({"description": _description(finding)}) + body + arguments
    return body


def as_entry(session: Session, finding: Finding, toolkit_path: str) -> ToolkitEntry:
    """The card as the check will read it, so that a finding and its card are always compared alike."""
    text = card(session, finding, "", level=1)
    if target := target_of(finding):
        return file_entry(Document(target, text), finding.category)
    document = Document(toolkit_path, text)
    return section_entry(document, [node for node in document.nodes if node.parent is None], finding.category)


def badge(level: str) -> str:
    return f"{BADGES[level]} {level.upper()}"


def used_in(projects: list[str]) -> str:
    names = ", ".join(map(markup.inline, projects))
    return f"{names} (source project)" if len(projects) == 1 else names


def log_line(day: str, kind: str, text: str) -> str:
    return f"- {day} {kind}: {text}"


def override_lines(finding: Finding, day: str) -> list[str]:
    lines = []
    for gate, reason, timestamp in finding.overrides.values():
        when = timestamp if re.fullmatch(r"\d{4}-\d\d-\d\d[\d:.TZ+-]*", timestamp) else day
        grounds = markup.inline(reason) if re.search(r"\w", reason) else "none was recorded"
        lines.append(log_line(when, "OVERRIDDEN", f"{gate} — reason: {grounds}"))
    return lines


def _fields(session: Session, finding: Finding, day: str) -> dict[str, str]:
    fields = {
        "Category": finding.category,
        "Maturity": badge(_level(finding)),
        "Confidence": "not given" if finding.confidence is None else f"{finding.confidence:g}",
        "Used in": used_in(distinct([session.slug, *finding.used_in])),
        "Validated by": NOT_VALIDATED,
        "Extracted from": markup.inline(session.slug),
        "Last updated": day,
    }
    for relation, label in (("extends", "Extends"), ("mentions", "See also")):
        names = [each["entry"] for each in finding.data.get("see_also") or () if each["relation"] == relation]
        fields |= {label: "; ".join(map(markup.inline, names))} if names else {}
    return fields


def _level(finding: Finding) -> str:
    return first_level(finding.used_in) if finding.maturity in ("beta", "stable") else "alpha"


def _log(session: Session, finding: Finding, day: str) -> list[str]:
    lines = [log_line(day, "EXTRACTED", f"as {_level(finding)} from {markup.inline(session.slug)}")]
    if numbers := finding.data.get("merged_from"):
        merged = [each for each in session.findings if each.number in numbers and each.title != finding.title]
        lines += [log_line(day, "MERGED", markup.inline(quoted(each.title))) for each in merged]
    return lines + override_lines(finding, day)


def _rule_table(finding: Finding, parts: dict[str, str]) -> str:
    """Takes from `parts` what fits in a cell. A rule is always loaded, so nothing is said twice."""
    cells = [
        markup.cell(parts.pop(title)) if markup.is_one_line_of_prose(parts[title]) else "See below"
        for title in ("When to use", "Description", "When NOT to use")
    ]
    head = markup.table_head("Anti-pattern", "Detection: when to use", "Fix", "Exception: when NOT to use")
    return f"{head}\n{markup.row(f'Ignoring “{markup.inline(finding.title)}”', *cells)}"


def _description(finding: Finding) -> str:
    """Agents refuse tags here, and end the frontmatter at any three dashes."""
    text = one_line(f"{finding.title.rstrip('.')}. {finding.text('when_to_use')}")
    return printable(re.sub(r"-{3,}", "—", re.sub(r"[<>`]", "", text)))[:_MAX_DESCRIPTION_LENGTH]


def _frontmatter(fields: dict[str, object]) -> str:
    import yaml

    text = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1_000_000)
    return f"---\n{text}---\n\n"
