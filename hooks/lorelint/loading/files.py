"""loading/suffix and loading/frontmatter: files that an agent finds, and then passes over or misreads."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from lorelint.diagnostic import Diagnostic
from lorelint.knowledge.agents import SKILL_FILE, Use
from lorelint.knowledge.layout import Found
from lorelint.knowledge.project import Project
from lorelint.markdown.document import Document
from lorelint.text import printable

_COMMON_KEYS = ("name", "description", "allowed-tools", "argument-hint")
# Frontmatter below blank lines, comments or headings. The group is its opening fence.
_LOWER_FENCE = r"(?:[ \t]*\n|#+ [^\n]*\n|[ \t]*(?>(?s:<!--.*?-->))[ \t]*\n)*+([ \t]*---)[ \t]*\n\s*"
# `description: Use when: x`, but not `description: |`, nor a quote or list that is left open.
_ONE_LINE_VALUE = r"""(?m)^([\w-]+:[ \t]+)(?![|>][-+\d]*[ \t]*$)(?:\[.*\]|\{.*\}|".*"|'.*'|[^\s\[{"']).*$"""


def unloaded_files(project: Project, paths: Collection[str]) -> Iterator[Diagnostic]:
    names: dict[str, list[Found]] = defaultdict(list)
    for found in project.layout.found:
        if found.path in paths and found.kind in ("rule", "skill", "sub-agent", "command"):
            names[found.path].append(found)
    imported = set[str]().union(*project.imports.values()) if names else set()
    for document in project.documents([path for path in names if path not in imported]):
        # Through symlinks one file may have several names, and it is enough that one of them loads.
        owners = {found: project.layout.owner(found) for found in names[document.path]}
        passed_over = {
            found: use for found, use in owners.items() if use and not found.name.endswith(use.files.ending)
        }
        if len(passed_over) == len(owners):
            found, use = next(iter(passed_over.items()))
            if not project.layout.uses(found) and not _is_supporting(project, document):
                yield _wrong_suffix(found, use)
            continue
        readers = (use for found in owners for use in _readers(project, found))
        if diagnostic := _frontmatter_fault(project, document, list(readers)):
            yield diagnostic


def _readers(project: Project, found: Found) -> list[Use]:
    layout = project.layout
    return [use for use in layout.uses(found) if not use.is_borrowed or use.agent in layout.agents_in_use]


def _wrong_suffix(found: Found, use: Use) -> Diagnostic:
    ending = use.files.ending
    message = f"{use.agent.title} reads only `{ending}` files in this folder, so this rule never loads."
    name = posixpath.splitext(posixpath.basename(found.name))[0] + ending
    return Diagnostic("loading/suffix", found.path, None, message, f"Rename it to `{printable(name)}`.")


def _frontmatter_fault(project: Project, document: Document, readers: list[Use]) -> Diagnostic | None:
    """Only the first, since one fault brings on the others."""
    keys = [key for use in readers for key in (*use.files.scoping.globs_keys, *use.files.scoping.mode_keys)]
    if not (keys or any(use.files.kind != "rule" for use in readers) or document.path.endswith(SKILL_FILE)):
        return None
    title = readers[0].agent.title if readers else "An agent"

    def fault(subject: str, line: int | None, message: str, hint: str) -> Diagnostic:
        return Diagnostic("loading/frontmatter", document.path, line, message, hint, subject=subject)

    first_key = rf"(?i:{'|'.join([*keys, *_COMMON_KEYS])})[ \t]*:"
    if opening := re.match(_LOWER_FENCE + first_key, document.text):
        if opening.start(1) > 0 or opening[1] != "---":
            message = f"{title} ignores this frontmatter, because it does not start the file."
            hint = (
                "Put its `---` at the very start of line 1, and whatever is above it below the frontmatter."
            )
            return fault("misplaced", document.line_at(opening.start(1)), message, hint)
        if not document.body_start:
            message = f"{title} ignores this frontmatter, because it is never closed."
            return fault("unclosed", 1, message, "End it with a line of `---`.")
    strict = next((use for use in readers if use.agent.parses_yaml), None)
    if (strict or not readers) and (error := _yaml_error(document)):
        title = strict.agent.title if strict else title
        message = f"{title} cannot read this frontmatter, because it is not valid YAML: {error[1]}."
        return fault("invalid", error[0], message, "Put the value in quotes, or indent it below `key: |`.")
    for use in readers:
        if (lack := _lack(document, use)) and not _is_supporting(project, document):
            return fault("missing", None, *lack)
    return None


def _yaml_error(document: Document) -> tuple[int, str] | None:
    """Agents forgive what is wrong within a value of one line, such as a second colon."""
    if not document.body_start or not document.text.startswith("---"):
        return None
    from lorelint.markdown.frontmatter import yaml_error

    block = "".join(line + "\n" for line in document.text[: document.body_start].splitlines()[1:-1])
    error = yaml_error(block) and yaml_error(re.sub(_ONE_LINE_VALUE, r"\1value", block))
    return (error[0] + 1, error[1]) if error else None


def _lack(document: Document, use: Use) -> tuple[str, str] | None:
    """The message and the hint, if the agent needs keys that are not there."""
    files, title = use.files, use.agent.title
    if missing := [f"`{key}`" for key in files.needs if not document.field(key)]:
        message = f"{title} does not load this {files.kind}, because it has no {' and no '.join(missing)}."
        return message, f"Add {' and '.join(missing)} to frontmatter that starts on line 1."
    # A rule whose frontmatter merely sets no scope is one that its author attaches by hand.
    if files.scoping.otherwise == "on-demand" and files.scoping.globs_keys and not document.body_start:
        keys = ", ".join(f"`{key}`" for key in (*files.scoping.mode_keys, *files.scoping.globs_keys))
        message = f"This rule has no frontmatter, so {title} never loads it unasked."
        return message, f"Add frontmatter with {keys} or `description`."
    return None


def _is_supporting(project: Project, document: Document) -> bool:
    """A file with no frontmatter may be there to be read about, or for other docs to point to."""
    name = posixpath.basename(document.path)
    stem = name.partition(".")[0]
    if name == SKILL_FILE:
        return False
    if stem.lower() in ("readme", "rule", "index"):
        return True
    if document.body_start:
        return False
    others = (path for path in project.loaded_paths if path != document.path)
    mention = re.compile(rf"(?<![\w-]){re.escape(name)}\b")
    return (
        stem.isupper()
        or stem.startswith("_")
        or any(name in (text := project.reader.text(path) or "") and mention.search(text) for path in others)
    )
