"""Something in the repo that a doc points at."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Reference(NamedTuple):
    """It is cached as JSON, so its fields are strings, numbers, booleans and tuples of strings."""

    # Its shape, for a rule that reads several: `link`, `import`, `path`, `symbol`, `command`.
    kind: str
    # As written: `src/a.py:12`, `parseConfig()`, `npm run build`, `../a%20b.md#setup`.
    text: str
    # The path without lines, anchor or escapes; the symbol's name; the script's name.
    target: str
    # The offset of `text` in the doc.
    start: int
    # The numbers of a citation, as typed: `12`, `12-40`, `12,40` or `12-L40`.
    lines: str = ""
    anchor: str = ""
    # Where a link's label starts, or -1.
    label_start: int = -1
    # The program that runs a command.
    tool: str = ""
    # The folder that a command names (`*` if it picks workspace packages), or the variable before a path.
    folder: str = ""
    in_fence: bool = False
    # Whatever else its rule needs to judge it.
    details: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def name(self) -> str:
        """The last part of a path, or the whole of any other target."""
        return self.target if self.tool else self.target.rstrip("/").rpartition("/")[2]


class Mention(NamedTuple):
    """A reference in its place, with the rule that extracted it."""

    rule: str
    doc: str
    line: int
    reference: Reference


def mention_from_json(row: list[Any]) -> Mention:
    rule, doc, line, fields = row
    return Mention(rule, doc, line, Reference(*with_tuples(fields)))


def with_tuples(fields: Iterable[Any]) -> list[Any]:
    """JSON gives lists for what were tuples."""
    return [tuple(each) if type(each) is list else each for each in fields]
