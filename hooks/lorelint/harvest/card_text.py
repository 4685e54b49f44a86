"""Writes a finding as a card, skill, command or rule.

Its text may be Markdown, but may not reach beyond its own place.
"""

import re
from collections.abc import Iterator

from lorelint.harvest.entry import ToolkitEntry, prose_lines, quoted, with_plain_headings
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.maturity import NOT_VALIDATED, first_level
from lorelint.harvest.places import TARGETS
from lorelint.harvest.toolkit import file_entry, section_entry
from lorelint.harvest.vocabulary import BADGES, file_name
from lorelint.knowledge.card_lines import LOG_LINE
from lorelint.knowledge.imports import imports_in
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents, fenced, table_head, table_row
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
    blocks = [f"{'#' * level} {escape_for_agents(finding.title)}", fields]
    parts = {title: finding.text(key) for key, title in PARTS.items()}
    if finding.category == "rules":
        blocks.append(_rule_table(finding, parts))
    for title, text in parts.items():
        blocks += [f"{'#' * (level + 1)} {title}", fitted_block(text)] if text else []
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
    return section_entry(document, document.outline.blocks, finding.category)


def badge(level: str) -> str:
    return f"{BADGES[level]} {level.upper()}"


def used_in(projects: list[str]) -> str:
    names = ", ".join(map(escape_for_agents, projects))
    return f"{names} (source project)" if len(projects) == 1 else names


def log_line(day: str, kind: str, text: str) -> str:
    return f"- {day} {kind}: {text}"


def override_lines(finding: Finding, day: str) -> list[str]:
    lines = []
    for gate, reason, timestamp in finding.overrides.values():
        when = timestamp if re.fullmatch(r"\d{4}-\d\d-\d\d[\d:.TZ+-]*", timestamp) else day
        grounds = escape_for_agents(reason) if re.search(r"\w", reason) else "none was recorded"
        lines.append(log_line(when, "OVERRIDDEN", f"{gate} — reason: {grounds}"))
    return lines


def _fields(session: Session, finding: Finding, day: str) -> dict[str, str]:
    fields = {
        "Category": finding.category,
        "Maturity": badge(_level(finding)),
        "Confidence": "not given" if finding.confidence is None else f"{finding.confidence:g}",
        "Used in": used_in(distinct([session.slug, *finding.used_in])),
        "Validated by": NOT_VALIDATED,
        "Extracted from": escape_for_agents(session.slug),
        "Last updated": day,
    }
    for relation, label in (("extends", "Extends"), ("mentions", "See also")):
        names = [each["entry"] for each in finding.data.get("see_also") or () if each["relation"] == relation]
        fields |= {label: "; ".join(map(escape_for_agents, names))} if names else {}
    return fields


def _level(finding: Finding) -> str:
    return first_level(finding.used_in) if finding.maturity in ("beta", "stable") else "alpha"


def _log(session: Session, finding: Finding, day: str) -> list[str]:
    lines = [log_line(day, "EXTRACTED", f"as {_level(finding)} from {escape_for_agents(session.slug)}")]
    if numbers := finding.data.get("merged_from"):
        merged = [each for each in session.findings if each.number in numbers and each.title != finding.title]
        lines += [log_line(day, "MERGED", escape_for_agents(quoted(each.title))) for each in merged]
    return lines + override_lines(finding, day)


def _rule_table(finding: Finding, parts: dict[str, str]) -> str:
    """Takes from `parts` what fits in a cell. A rule is always loaded, so nothing is said twice."""
    cells = [
        fitted_cell(parts.pop(title)) if is_one_line_of_prose(parts[title]) else "See below"
        for title in ("When to use", "Description", "When NOT to use")
    ]
    head = table_head("Anti-pattern", "Detection: when to use", "Fix", "Exception: when NOT to use")
    return f"{head}\n{table_row(f'Ignoring “{escape_for_agents(finding.title)}”', *cells)}"


def _description(finding: Finding) -> str:
    """Agents refuse tags here, and end the frontmatter at any three dashes."""
    text = one_line(f"{finding.title.rstrip('.')}. {finding.text('when_to_use')}")
    return printable(re.sub(r"-{3,}", "—", re.sub(r"[<>`]", "", text)))[:_MAX_DESCRIPTION_LENGTH]


def _frontmatter(fields: dict[str, object]) -> str:
    import yaml

    text = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1_000_000)
    return f"---\n{text}---\n\n"


_ENDING = "\n\n# end\n"
# Most texts are one plain sentence, and need no parser.
_PLAIN_LINE = re.compile(r"[^\W\d_][\w ,.'-]*[.?]")
_LINK_DEFINITION = re.compile(r"^[ >]*\[[^\]\n]{1,1000}\]:", re.MULTILINE)
_URL = re.compile(r"(?i)[a-z][a-z\d+.-]+:|//")
_CODE_LINE = re.compile(r"[;{}(\\]$|^\s*(?:[$>] |(?:def|class|function|const|import|return|for|if) )|^\S+ = ")


def fitted_block(text: str) -> str:
    """As it was written, or in a fence if it holds headings, HTML blocks, log lines or bare code."""
    text = _harmless("\n".join(map(printable, text.split("\n"))))
    if _PLAIN_LINE.fullmatch(text):
        return text
    fitted = _self_contained(text) if _stays_in_place(text) else None
    # A link's label may be markup once its brackets are gone.
    return fitted if fitted and (fitted == text or _stays_in_place(fitted)) else fenced(text)


def fitted_cell(text: str) -> str:
    """Keeps code spans and emphasis."""
    line = _harmless(printable(one_line(text)))
    # The prefix keeps the line from being read as the start of a block.
    escaped = _self_contained(f"x {line}")
    return re.sub(r"\\?\|", r"\\|", escaped[2:]) if escaped else escape_for_agents(line)


def is_one_line_of_prose(text: str) -> bool:
    return "\n" not in text and not _is_bare_code(text)


def _harmless(text: str) -> str:
    """Claude Code runs !`this` and ```! fences in a skill or command, and lorelint obeys comments."""
    text = re.sub(r"(?<!\S)!(?=`)", "! ", text.replace("```!", "``` !"))
    return re.sub(r"(?i)<!--(?=\s*lorelint-ignore)", "<!-- (quoted)", text)


def _stays_in_place(text: str) -> bool:
    nodes = Document("", with_plain_headings(text) + _ENDING, has_frontmatter=False).nodes
    # An unclosed fence swallows the heading that we put after it.
    headings = [node.start for node in nodes if node.kind == "Heading"]
    if headings != [len(text) + 2] or any(node.kind == "HtmlBlock" for node in nodes):
        return False
    has_log_line = any(map(LOG_LINE.match, prose_lines(node for node in nodes if node.parent is None)))
    return not (has_log_line or _LINK_DEFINITION.search(text) or _is_bare_code(text))


def _is_bare_code(text: str) -> bool:
    lines = [line for line in text.split("\n") if line.strip()]
    is_marked_up = re.search(r"```|~~~|^ *(?:[-*]|\d+\.) ", text, re.MULTILINE)
    return not is_marked_up and 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) >= max(len(lines), 2)


def _self_contained(text: str) -> str | None:
    """Without tags, imports and links to files. None where stray backticks undo the escapes."""
    pieces, position = [], 0
    for start, end, replacement in sorted(_escapes(Document("", text, has_frontmatter=False))):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    if not pieces:
        return text
    escaped = _harmless("".join([*pieces, text[position:]]))
    return None if any(_escapes(Document("", escaped, has_frontmatter=False))) else escaped


def _escapes(document: Document) -> Iterator[tuple[int, int, str]]:
    for node in document.nodes:
        if node.kind == "InlineHtml":
            yield node.start, node.end, document.text[node.start : node.end].replace("<", "\\<")
        # It led somewhere in the source project. Here it would be a broken link.
        elif node.kind in ("Link", "Image") and not _URL.match(node.value):
            label, _, target = document.text[node.start : node.end - 1].partition("[")[2].rpartition("](")
            yield node.start, node.end, f"{label} (`{target}`)" if target else label
    for each in imports_in(document):
        yield each.offset - 1, each.offset + len(each.written), f"`@{each.written}`"
