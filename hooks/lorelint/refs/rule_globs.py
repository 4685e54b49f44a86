"""refs/glob: a rule whose globs match no file never loads."""

import re
from collections.abc import Iterable, Iterator

from lorelint import globs
from lorelint.diagnostic import Diagnostic
from lorelint.errors import UsageError
from lorelint.knowledge.layout import Found
from lorelint.knowledge.living import Scope, scope_of
from lorelint.knowledge.project import Project


def scoped_rules(project: Project) -> list[Found]:
    """A plugin's rules are left out: their globs are for the repos that install it."""
    shipped = project.config.locations.plugin_rules
    return [
        each for each in project.layout.found if each.kind == "rule" and not globs.matches(each.name, shipped)
    ]


def dead_rules(project: Project, rules: Iterable[Found]) -> Iterator[Diagnostic]:
    scopes = {
        rule.path: scope for rule in rules if (scope := scope_of(project.reader, project.layout, rule)).globs
    }
    dead = {path: scope for path, scope in scopes.items() if not _matches_a_file(project, _patterns(scope))}
    samples = {path: {_sample(pattern) for pattern in _patterns(scope)} for path, scope in dead.items()}
    ignored = project.repo.ignored(set().union(*samples.values()))
    for document in project.documents([path for path in dead if ignored.isdisjoint(samples[path])]):
        scope = dead[document.path]
        listed = ", ".join(f"`{pattern}`" for pattern in scope.globs)
        yield Diagnostic(
            "refs/glob",
            document.path,
            document.field_line(scope.globs_key),
            f"No file matches {listed}, so this rule never loads.",
            "Correct the globs, or delete the rule.",
        )


def may_have_lost_its_files(project: Project, rule: Found, removed: list[str]) -> bool:
    """A guess from the raw frontmatter, so that most deletions need neither YAML nor the glob library."""
    head = (project.reader.text(rule.path) or "").lstrip().partition("\n---")[0]
    value = re.search(r"(?im)^[\"']?(?:paths|globs|applyTo)[\"']?[ \t]*:(.*(?:\n[ \t-].*)*)", head)
    for pattern in re.findall(r"(?:\{[^{}]*\}|[^\s,\"'\[\]])+", value[1]) if value else ():
        pieces = re.split(r"\{[^{}]*\}|[*?/]", pattern.removeprefix("./"))
        if pattern != "-" and any(all(piece in path for piece in pieces) for path in removed):
            return True
    return False


def _patterns(scope: Scope) -> tuple[str, ...]:
    patterns = []
    for written in scope.globs:
        pattern = written.removeprefix("./").strip("/")
        # Only Claude Code is known to hold `*.md` to the root.
        anywhere = "**/" * (scope.agent != "claude" and "/" not in pattern)
        full = f"{scope.folder}/{anywhere}{pattern}".lstrip("/")
        patterns += [full, f"{full}/**/*"] if written[0] != "!" else []
        patterns += [pattern] if scope.folder and scope.agent != "claude" else []
    return tuple(patterns)


def _matches_a_file(project: Project, patterns: tuple[str, ...]) -> bool:
    try:
        return not patterns or any(map(globs.compile_globs(patterns).fullmatch, project.snapshot.entries))
    except UsageError:
        return True


def _sample(pattern: str) -> str:
    """A path that the pattern would match, to ask git whether such files are ignored."""
    return re.sub(r"[*?]+", "x", re.sub(r"\{([^{},]*)[^{}]*\}", r"\1", pattern.replace("**/", "")))
