"""The members of `.claude/team.yaml`."""

from typing import Any, NamedTuple

from lorelint.errors import UsageError
from lorelint.globs import is_inside, matches
from lorelint.knowledge.project import Project
from lorelint.knowledge.reach import plain_glob

TEAM_FILES = (".claude/team.yaml", ".claude/team.yml")


class Member(NamedTuple):
    name: str
    role: str = ""
    owns: tuple[str, ...] = ()

    def owns_path(self, path: str) -> bool:
        """A folder is owned if what is in it is."""
        globs = tuple(map(plain_glob, self.owns))
        return (
            any(is_inside(path, each) for each in globs)
            or matches(path, globs)
            or matches(f"{path}/\0", globs)
        )


def read_team(project: Project) -> dict[str, Member]:
    for path in TEAM_FILES:
        text = project.reader.text(path)
        if path in project.reader.unreadable:
            raise UsageError(f"{path} {project.reader.unreadable[path]}")
        if text is not None:
            from lorelint.config.yaml_nodes import compose

            return {member.name: member for member in _members(compose(text, path), path)}
    return {}


def _members(root: Any, path: str) -> list[Member]:
    listed = _fields(root, path, "the file").get("members") if root else None
    if listed is None or listed.value == "":
        return []
    if listed.id == "mapping":
        return [_member(node, path, _text(name, path, "name")) for name, node in listed.value]
    if listed.id != "sequence":
        raise _mistake(listed, path, "`members` must be a list.")
    return [Member(node.value) if node.id == "scalar" else _member(node, path) for node in listed.value]


def _member(node: Any, path: str, name: str = "") -> Member:
    fields = _fields(node, path, "a member")
    name = _text(fields.get("name"), path, "name") or name
    if not name:
        raise _mistake(node, path, "a member needs a `name`.")
    owns = fields.get("owns")
    if owns and owns.id == "sequence":
        patterns = [_text(each, path, "owns") for each in owns.value]
    else:
        written = _text(owns, path, "owns")
        patterns = [written] if "{" in written else written.split(",")
    cleaned = (pattern.strip().replace("\\", "/").removeprefix("./").strip("/") for pattern in patterns)
    return Member(name, _text(fields.get("role"), path, "role"), tuple(filter(None, cleaned)))


def _fields(node: Any, path: str, what: str) -> dict[str, Any]:
    if node.id != "mapping" and node.value != "":
        raise _mistake(node, path, f"{what} must hold `key: value` pairs.")
    return {key.value.lower(): value for key, value in node.value if key.id == "scalar"}


def _text(node: Any, path: str, key: str) -> str:
    if node and node.id != "scalar":
        raise _mistake(node, path, f"`{key}` must be text.")
    return " ".join(node.value.split()) if node else ""


def _mistake(node: Any, path: str, message: str) -> UsageError:
    return UsageError(f"{path}:{node.start_mark.line + 1}: {message}")
