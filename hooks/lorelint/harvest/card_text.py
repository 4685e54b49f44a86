"""Writes a finding as a card, skill, command or rule.

Its text may be Markdown, but may not reach beyond its own place.
"""

import posixpath
import re
from collections.abc import Iterator

from lorelint.harvest.categories import FENCE, SLASH_COMMAND, first_sentence
from lorelint.harvest.entry import ToolkitEntry, prose_lines, quoted, with_plain_headings
from lorelint.harvest.findings import Finding, Session, distinct
from lorelint.harvest.maturity import NOT_VALIDATED, first_level
from lorelint.harvest.places import TARGETS
from lorelint.harvest.toolkit import section_entry
from lorelint.harvest.vocabulary import BADGES, file_name, kebab
from lorelint.knowledge.card_lines import LOG_LINE
from lorelint.knowledge.imports import imports_in
from lorelint.markdown.document import Document
from lorelint.markdown.escape import escape_for_agents, fenced
from lorelint.text import one_line, printable

PARTS = {
    "content": "Description",
    "when_to_use": "When to use",
    "when_not_to_use": "When NOT to use",
    "example": "Example",
}
_MAX_DESCRIPTION_LENGTH = 1024
INVOKED = ("skills", "commands")
# "The `/ship` command sends", in a finding's first sentence.
_NAMED = r"(?<![\w/])/([a-z][\w:-]*+)`? (?:slash )?command\b"
# "`/ship staging` sends" and "Run `/ship staging`", at the start of its example.
_CALLED = r"(?i)(?:(?:run|type|invoke)\w* )?`?/([a-z][\w:-]*+)(?![/.]\w)"
# `*.sql`, `db/migrations/**`
_GLOB = r"(?<![^\s`(])(?:[\w.*-]+/)*(?:\*\.\w+(?:\.\w+)*|(?<=/)\*\*)(?![\w*/])"
# `app/(auth)/**/*.{ts,tsx}`
_USABLE_GLOB = re.compile(r"[\w.*?/@+() -]{0,100}(?:\{[\w.,-]{1,60}\}[\w.*?/@+-]{0,100}){0,2}(?<=.)")
_ENDING = "\n\n# end\n"
# Most texts are one plain sentence, and need no parser.
_PLAIN_LINE = re.compile(r"[^\W\d_][\w ,.'-]*[.?]")
_LINK_DEFINITION = re.compile(r"^[ >]*\[[^\]\n]{1,1000}\]:", re.MULTILINE)
_URL = re.compile(r"(?i)[a-z][a-z\d+.-]+:|//")
_CODE_LINE = re.compile(r"[;{}(\\]$|^\s*(?:[$>] |(?:def|class|function|const|import|return|for|if) )|^\S+ = ")


def target_of(finding: Finding) -> str | None:
    """None for the categories that go in the toolkit alone."""
    target = TARGETS.get(finding.category)
    return target.format(_call_name(finding)) if target else None


def card(session: Session, finding: Finding, day: str, level: int, toolkit_path: str = "") -> str:
    """`level` is that of its heading."""
    fields = _fields(session, finding, day)
    if target := target_of(finding):
        fields["Placed in"] = link_to(target, toolkit_path)
    parts = {title: finding.text(key) for key, title in PARTS.items()}
    # The steps of a command or skill are in its file.
    if finding.steps and finding.category not in INVOKED:
        parts["Steps"] = finding.steps
    fitted = {title: fitted_block(text) for title, text in parts.items() if text}
    return card_layout(
        finding.title, level, fields, {**fitted, "Changelog": "\n".join(_log(session, finding, day))}
    )


def card_layout(title: str, level: int, fields: dict[str, str], parts: dict[str, str]) -> str:
    """`fields` and `parts` are Markdown already."""
    blocks = [f"{'#' * level} {escape_for_agents(title)}", field_list(fields)]
    blocks += [f"{'#' * (level + 1)} {name}\n\n{text}" for name, text in parts.items()]
    return "\n\n".join(blocks) + "\n"


def field_list(fields: dict[str, str]) -> str:
    return "\n".join(f"- **{label}:** {value}" for label, value in fields.items())


def link_to(path: str, toolkit_path: str) -> str:
    target = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{toolkit_path}"))
    return f"[{escape_for_agents(path)}]({f'<{target}>' if ' ' in target else target})"


def placed_file(finding: Finding) -> str:
    """What the agent reads, and nothing else. The records are on the card."""
    blocks = [f"# {escape_for_agents(finding.title)}", fitted_block(finding.text("content"))]
    if finding.category == "rules":
        head = _frontmatter({"paths": globs}) if (globs := globs_of(finding)) else ""
        return head + "\n\n".join([*blocks, *_rule_details(finding)]) + "\n"
    sections = {
        "Steps": finding.steps,
        "When NOT to use": finding.text("when_not_to_use"),
        "Example": finding.text("example"),
    }
    blocks += [f"## {title}\n\n{fitted_block(text)}" for title, text in sections.items() if text]
    fields: dict[str, object] = {"description": _description(finding)}
    if finding.category == "skills":
        fields = {"name": _call_name(finding), **fields, "trust_tier": 0, "trust_tier_label": "Advisory"}
    else:
        if hint := _frontmatter_text(finding.text("arguments")):
            fields["argument-hint"] = hint
        if "$ARGUMENTS" not in finding.text("content") + finding.steps:
            blocks.append("## Arguments\n\n$ARGUMENTS")
    return _frontmatter(fields) + "\n\n".join(blocks) + "\n"


def globs_of(rule: Finding) -> list[str]:
    """Its `paths`, or else the globs that its "when to use" names. Empty if it applies everywhere."""
    given = rule.data.get("paths") or re.findall(_GLOB, rule.text("when_to_use"))
    # A comma inside braces belongs to a glob.
    listed = given if isinstance(given, list) else re.findall(r"(?:\{[^{}]*\}|[^,])+", str(given))
    globs = [str(each).strip().removeprefix("./").lstrip("/") for each in listed]
    globs = [glob for glob in globs if _USABLE_GLOB.fullmatch(glob) and not re.search(r"---|\.\./", glob)]
    if any(not glob.strip("*/") for glob in globs):
        return []
    # People mean `*.sql` to hold in every folder, and `docs/` for all that is in it.
    globs = [f"**/{glob}" if glob.startswith("*") and "/" not in glob else glob for glob in globs]
    return list(dict.fromkeys(f"{glob}**" if glob.endswith("/") else glob for glob in globs))


def as_entry(session: Session, finding: Finding, toolkit_path: str) -> ToolkitEntry:
    """The card as the check will read it, so that a finding and its card are always compared alike."""
    document = Document(toolkit_path, card(session, finding, "", 1, toolkit_path))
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


def _call_name(finding: Finding) -> str:
    """The name that it was given or is called by, and failing that its title."""
    names = [finding.text("name")]
    if finding.category in INVOKED:
        calls = [SLASH_COMMAND.match(finding.title), SLASH_COMMAND.match(finding.text("content"))]
        if finding.category == "commands":
            calls.append(re.search(_NAMED, first_sentence(finding.text("content"))))
            calls.append(re.match(_CALLED, finding.text("example")))
        names += [call[1] for call in calls if call]
    return file_name(next(filter(kebab, names), finding.title))


def _rule_details(finding: Finding) -> list[str]:
    blocks = [fitted_block(finding.steps)] if finding.steps else []
    lines = []
    for key, label in (("when_to_use", "Applies when"), ("when_not_to_use", "Not when")):
        if text := re.sub(r"^When(?:ever)? ", "", finding.text(key)):
            lines.append(f"- {label}: {_fitted_line(text)}")
    return [*blocks, "\n".join(lines)] if lines else blocks


def _description(finding: Finding) -> str:
    """An agent picks a skill by this alone, so it says what the skill does and when."""
    does = first_sentence(FENCE.sub("", finding.text("content"))) if finding.steps else finding.title
    when = re.sub(r"^When\b", "Use when", finding.text("when_to_use"))
    text = f"{does.rstrip('.:')}. {when}"
    return _frontmatter_text(text)[:_MAX_DESCRIPTION_LENGTH]


def _frontmatter_text(text: str) -> str:
    """Agents refuse tags here, and end the frontmatter at any three dashes."""
    return printable(re.sub(r"-{3,}", "—", re.sub(r"[<>`]", "", one_line(text))))


def _frontmatter(fields: dict[str, object]) -> str:
    import yaml

    text = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1_000_000)
    return f"---\n{text}---\n\n"


def fitted_block(text: str) -> str:
    """As it was written, or in a fence if it holds headings, HTML blocks, log lines or bare code."""
    text = _harmless("\n".join(map(printable, text.split("\n"))))
    if _PLAIN_LINE.fullmatch(text):
        return text
    fitted = _self_contained(text) if _stays_in_place(text) else None
    # A link's label may be markup once its brackets are gone.
    return fitted if fitted and (fitted == text or _stays_in_place(fitted)) else fenced(text)


def fitted_cell(text: str) -> str:
    return re.sub(r"\\?\|", r"\\|", _fitted_line(text))


def _fitted_line(text: str) -> str:
    """Keeps code spans and emphasis."""
    line = _harmless(printable(one_line(text)))
    # The prefix keeps the line from being read as the start of a block.
    escaped = _self_contained(f"x {line}")
    return escaped[2:] if escaped else escape_for_agents(line)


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
