"""SARIF 2.1.0, with all that GitHub code scanning requires."""

import json
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import accumulate, groupby
from urllib.parse import quote

from lorelint.catalogue import RULES
from lorelint.diagnostic import Diagnostic, Place
from lorelint.engine.checks import Result
from lorelint.formats.text import format_place
from lorelint.text import printable

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# GitHub refuses a whole upload that has more.
MAX_RESULTS = 25_000
_HASH_WINDOW = 100
_HASH_BASE = 37
_END_OF_FILE = "\uffff"
Fields = dict[str, object]


def render(result: Result, read: Callable[[str], str | None]) -> str:
    """`read` gives a file's text, as it was checked."""
    kept = sorted(result.diagnostics, key=lambda each: each.severity != "error")[:MAX_RESULTS]
    left_out = len(result.diagnostics) - len(kept)
    notes = list(result.notes)
    if left_out:
        notes.append(f"{left_out:,} results over the limit of {MAX_RESULTS:,} were left out.")
    by_file = groupby(sorted(kept, key=lambda each: (each.path, each.line or 0)), lambda each: each.path)
    driver = {"name": "lorelint", "semanticVersion": version("lorelint"), "rules": list(map(_rule, RULES))}
    invocation = {
        "executionSuccessful": not result.is_incomplete,
        "toolExecutionNotifications": [{"level": "note", "message": {"text": _text(note)}} for note in notes],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [each for path, group in by_file for each in _results(list(group), read(path) or "")],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str) -> Fields:
    rule, check = RULES[name], name.partition("/")[0]
    remedy = f"Each alert says how to mend it. To see it locally, run `lorelint check {check} --all`."
    return {
        "id": name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": f"{rule.summary} {remedy}"},
        "defaultConfiguration": {"level": "note" if rule.severity == "off" else rule.severity},
        "properties": {"tags": ["maintainability", check]},
    }


def _results(in_file: list[Diagnostic], text: str) -> Iterator[Fields]:
    lines = text.split("\n")
    # A region is required, so a problem with a whole file is shown on its first line.
    numbers = [min(diagnostic.line or 1, len(lines)) for diagnostic in in_file]
    hashes = line_hashes(text, set(numbers))
    for diagnostic, line in zip(in_file, numbers, strict=True):
        start, end = diagnostic.columns or (0, len(lines[line - 1]))
        region = {"startLine": line, "startColumn": start + 1, "endLine": line, "endColumn": end + 1}
        yield {
            "ruleId": diagnostic.rule,
            "level": diagnostic.severity,
            "message": {"text": _message(diagnostic)},
            "locations": [_location(diagnostic.path, region)],
            "relatedLocations": [_related(*each) for each in enumerate(diagnostic.related, 1)],
            "partialFingerprints": {"primaryLocationLineHash": hashes[line]},
        }


def _message(diagnostic: Diagnostic) -> str:
    """GitHub shows a related location only if the message links to it."""
    links = [f"[{_text(format_place(place))}]({id})" for id, place in enumerate(diagnostic.related, 1)]
    lines = [_text(line) for line in (diagnostic.message, *diagnostic.hint.split("\n")) if line]
    if links:
        lines.append(f"See {', '.join(links)}.")
    return "\n".join(lines)


def _related(id: int, place: Place) -> Fields:
    return {"id": id, **_location(place.path, {"startLine": place.line or 1})}


def _location(path: str, region: dict[str, int]) -> Fields:
    uri = quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _text(text: str) -> str:
    """In a message, brackets make a link and braces a placeholder."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)).replace("{", "{{").replace("}", "}}")


def line_hashes(text: str, wanted: set[int]) -> dict[int, str]:
    """By line: a hash of the next 100 UTF-16 units that are not blanks, and which repeat of it this is.

    Code scanning follows an alert from one commit to the next by it. GitHub's upload action works the
    value out too, and logs a warning for every result that gives another.
    """
    squeezed = text.replace(" ", "").replace("\t", "")
    starts = [0, *accumulate(len(line) + 1 for line in squeezed.split("\n")[:-1])]
    padded = squeezed + _END_OF_FILE + "\0" * _HASH_WINDOW
    repeats: Counter[bytes] = Counter()
    hashes = {}
    for number, start in enumerate(starts[: max(wanted)], 1):
        window = padded[start : start + _HASH_WINDOW].encode("utf-16-le")[: 2 * _HASH_WINDOW]
        repeats[window] += 1
        if number in wanted:
            hashes[number] = f"{_polynomial(window):x}:{repeats[window]}"
    return hashes


def _polynomial(window: bytes) -> int:
    value = 0
    for unit in struct.unpack(f"<{_HASH_WINDOW}H", window):
        value = (value * _HASH_BASE + unit) % 2**64
    return value
