"""YAML that people write, as ruamel.yaml nodes: every scalar is text, and every node knows its line."""

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import Node

from lorelint.errors import UsageError

MAX_DEPTH = 50
MAX_EXPANDED_VALUES = 100_000


def compose(text: str, path: str) -> Node | None:
    """The root node, or None for an empty file. It is safe to walk with its aliases expanded."""
    try:
        if "&" in text or sum(map(text.count, "[{:-?")) > MAX_DEPTH:
            _refuse_bombs(text, path)
        root: Node | None = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise UsageError(f"{path}:{line}: not valid YAML: {problem}.{_advice(text, problem)}") from None
    except YAMLError as error:
        raise UsageError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    return root


def _advice(text: str, problem: str) -> str:
    if "alias" in problem:
        return " Quote a value that starts with `*`."
    if "\\t" in problem:
        return " Indent with spaces, not tabs."
    if "\xa0" in text:
        line = text.count("\n", 0, text.index("\xa0")) + 1
        return f" Line {line} has a no-break space; retype it as a plain one."
    return ""


def _refuse_bombs(text: str, path: str) -> None:
    values = 0
    anchor_sizes: dict[str, int] = {}
    open_collections: list[tuple[str, int]] = []
    for event in YAML(typ="safe", pure=True).parse(text):
        values += anchor_sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
        if isinstance(event, events.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            # An alias inside its own anchor would expand for ever.
            anchor_sizes[event.anchor] = MAX_EXPANDED_VALUES
        elif isinstance(event, events.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            anchor_sizes[anchor] = values - values_before
        place = f"{path}:{event.start_mark.line + 1}"
        if len(open_collections) > MAX_DEPTH:
            raise UsageError(f"{place}: nested over the limit of {MAX_DEPTH} levels")
        if values > MAX_EXPANDED_VALUES:
            raise UsageError(f"{place}: over the limit of {MAX_EXPANDED_VALUES:,} values, aliases expanded")
