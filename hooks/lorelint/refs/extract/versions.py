"""The versions that docs state, and those that manifests ask for."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from lorelint.refs.patterns import regex
from lorelint.refs.reference import Reference

# Each file that pins a runtime, and the runtime.
_PINS = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
    ".go-version": "go",
    ".java-version": "java",
    "rust-toolchain": "rust",
}
# Each manifest that is read by pattern, with patterns that find a name and its version.
_PATTERNS = {
    "go.mod": (r"^(go) +(\d\S*)",),
    ".tool-versions": (r"^([\w-]+) +(\d\S*)",),
    "rust-toolchain.toml": (r"^channel *= *()\"(\d[^\"]*)",),
    "Gemfile": (r"^(ruby) +['\"]([^'\"]+)", r"^\s*gem +['\"]([\w-]+)['\"], *['\"]([^'\"]+)"),
    "pom.xml": (r"<(?:(java)\.version|maven\.compiler\.(?:release|source))>(?:1\.)?(\d+)",),
    "requirements.txt": (r"^([A-Za-z][\w.-]*)(?:\[.*\])? *([=~>][^;#\n]*)",),
}
MANIFEST_NAMES = ("package.json", "composer.json", "pyproject.toml", "Cargo.toml", *_PATTERNS, *_PINS)
RUNTIMES = ("node", "python", "ruby", "go", "java", "rust", "php", "bun")
_OTHER_NAMES = {
    "nodejs": "node",
    "golang": "go",
    "jdk": "java",
    "msrv": "rust",
    "nextjs": "next",
    "tailwind": "tailwindcss",
    "@angular/core": "angular",
    "@biomejs/biome": "biome",
    "@nestjs/core": "nestjs",
    "@sveltejs/kit": "sveltekit",
    "laravel/framework": "laravel",
    "symfony/framework-bundle": "symfony",
}
# `Python 3.10+`, `**Go version**: 1.21`, `Node.js >= 18`, `React (v18)`, `| Bevy | 0.15 |`, `zod@3`,
# `laravel/framework (LARAVEL) - v12`.
_STATED = regex(
    r"(?<![\w./@-])(?P<name>[A-Za-z][\w-]*+(?:\.js| CSS|/[\w-]++)?)(?: [Vv]ersion)?[*`]{0,2}"
    r"(?::[*`]{0,2} | \| | \(\w+\) - | \(| |@|(?=[>=]=))[*`]{0,2}"
    r"(?:version )?(?P<least>(?:>=|≥) ?)?(?:v|\^|~|==)?"
    r"(?P<version>\d{1,3}(?:\.\d+){0,2})(?:\.x)?(?![\w%/–-]|[.,:]\d)"
    r"(?P<more>\+| or (?:later|newer|higher|above))?"
)
# `**Minimum**: Ruby 3.3, Node 20`; but not React in "Minimum Node 20, with React 18".
_LEAST = regex(r"(?i)\b(?:minimum|at least|oldest|baseline)\b(?:\W{0,4}:.*|[^,;]*)\Z")
_LEAST_REACH = 100
_COUNTED = regex(
    r"(?i)step|phase|stage|wave|tier|level|line|part|option|rule|example|round|issue|task|exit|code|port|section"
    r"|pattern|layer|check|gate|priority|the|and|for|of|to|is|in|at|with|max|top|last|first|than|or|default"
)
# "Redis 7" is a server's version. The package of that name is its client, which is numbered apart.
_SERVER = regex(
    r"redis|valkey|mongodb|mysql|mariadb|postgres|sqlite3?|elasticsearch|neo4j|kafka|nats|docker|kubernetes"
)


class Requirement(NamedTuple):
    """`least` allows any later version, `pin` only that one and its compatible updates."""

    kind: Literal["least", "pin"]
    version: tuple[int, ...]
    written: str


def stated_versions(text: str, start: int, end: int) -> Iterator[Reference]:
    """A reference's details are the version, and `+` if later ones are allowed too."""
    for match in _STATED.finditer(text, start, end):
        name, version = usual_name(match["name"]), match["version"]
        is_package = "/" in match["name"] or text[match.end("name")] in "@`"
        is_named = is_package or match["name"][0].isupper() or "." in version
        if is_named and not _COUNTED.fullmatch(name) and not _SERVER.fullmatch(name):
            before = text[max(start, match.start() - _LEAST_REACH) : match.start("version")]
            is_least = match["least"] or match["more"] or _LEAST.search(before)
            more = "+" if is_least else ""
            yield Reference("version", match[0], name, match.start(), details=(version, more))


def usual_name(name: str) -> str:
    """`Node.js`, `nodejs` and `node` are one."""
    plain = name.lower().removesuffix(".js").replace(" ", "").replace("_", "-")
    return _OTHER_NAMES.get(plain, plain)


def requirements_in(file_name: str, data: bytes) -> dict[str, Requirement]:
    """Empty for a manifest that cannot be read. `chart.js` keeps its ending, since "chart" is any chart."""
    text = data.decode("utf-8-sig", errors="replace")
    try:
        pairs = [
            (name if name.endswith(".js") else usual_name(name), _requirement(name, spec, file_name))
            for name, spec in _declared(file_name, text)
        ]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return {}
    return {name: requirement for name, requirement in reversed(pairs) if requirement}


def _declared(file_name: str, text: str) -> Iterator[tuple[str, str]]:
    if file_name in _PINS:
        yield _PINS[file_name], text.strip().removeprefix("ruby-")
    elif file_name in _PATTERNS:
        unnamed = "java" if file_name == "pom.xml" else "rust"
        for pattern in _PATTERNS[file_name]:
            yield from ((name or unnamed, spec) for name, spec in re.findall(pattern, text, re.MULTILINE))
    elif file_name.endswith(".json"):
        import json

        manifest = json.loads(text)
        for section in ("engines", "dependencies", "devDependencies", "require"):
            yield from (manifest.get(section) or {}).items()
        if manager := re.match(r"(\w+)@([\d.]+)", manifest.get("packageManager") or ""):
            yield manager[1], manager[2]
    else:
        import tomllib

        yield from _in_toml(tomllib.loads(text))


def _in_toml(manifest: dict[str, Any]) -> Iterator[tuple[str, str]]:
    project, workspace = manifest.get("project", {}), manifest.get("workspace", {})
    yield "python", project.get("requires-python", "")
    yield from _declared("requirements.txt", "\n".join(project.get("dependencies", ())))
    for table in (manifest, workspace, manifest.get("tool", {}).get("poetry", {})):
        yield "rust", table.get("package", {}).get("rust-version", "")
        for name, spec in table.get("dependencies", {}).items():
            if not isinstance(spec, dict):
                yield name, spec
            # One with a path is a part of this repo.
            elif "path" not in spec:
                yield name, spec.get("version", "")


def _requirement(name: str, spec: object, file_name: str) -> Requirement | None:
    """None for a tag, a path or a URL. Of alternatives such as `^18 || ^20`, the first is the least."""
    written = spec.strip() if isinstance(spec, str) else ""
    match = re.match(r"(>=?|\^|~[=>]?|==?|v|) *(\d{1,9}(?:\.\d{1,9})*)", written)
    if not match:
        return None
    is_floor = name in RUNTIMES and file_name in ("go.mod", "Cargo.toml", "pom.xml")
    is_open = match[1].startswith(">") or "|" in written or "\n" in written
    kind: Literal["least", "pin"] = (
        "least" if is_open or is_floor or (name in RUNTIMES and match[1] == "^") else "pin"
    )
    return Requirement(kind, tuple(map(int, match[2].split("."))), written.partition("\n")[0])
