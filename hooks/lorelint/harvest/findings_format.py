"""Reads a findings file, and reports all that is wrong with it together."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.findings import Finding, Json, Session
from lorelint.harvest.findings_fields import FINDING_FIELDS, SESSION_FIELDS, Reader

_SHOWN_FAULTS = 20


class Fault(NamedTuple):
    message: str
    line: int | None = None


class MalformedError(UsageError):
    def __init__(self, path: str, faults: list[Fault]) -> None:
        lines = [f"{path}{f':{line}' if line else ''}: {message}" for message, line in faults]
        more = [f"and {len(lines) - _SHOWN_FAULTS:,} more"] if len(lines) > _SHOWN_FAULTS else []
        super().__init__("\n".join(lines[:_SHOWN_FAULTS] + more))
        self.faults = faults


def parse_session(path: str, text: str) -> Session:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise MalformedError(path, [Fault(f"This is not JSON: {error.msg}.", error.lineno)]) from None
    except RecursionError:
        raise MalformedError(path, [Fault("This JSON is nested too deeply.")]) from None
    except ValueError as error:
        raise MalformedError(path, [Fault(f"This JSON cannot be read: {error}.")]) from None
    if faults := [Fault(message) for message in _session_faults(data)]:
        raise MalformedError(path, faults)
    return Session(path, data)


def finding_faults(data: Json) -> Iterator[str]:
    """Puts each field in its usual form on the way."""
    faults = dict(_read_fields(data, FINDING_FIELDS))
    yield from (f"`{key}` {fault}" for key, fault in faults.items())
    finding = Finding({"number": 0, **data})
    required = ["title", "content"]
    if finding.status in ("classified", "approved", "blocked", "integrated"):
        required.append("category")
    yield from (f"`{key}` is missing" for key in required if key not in faults and not finding.text(key))


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """The parser would keep only the last, and the next rewrite would lose the first."""
    if len(data := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f'the key "{key}" is in one object twice')
    return data


def _session_faults(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        yield from (f"`{key}` {fault}." for key, fault in _read_fields(data, SESSION_FIELDS))
    findings = data.get("findings") if isinstance(data, dict) else None
    if not isinstance(findings, dict | list):
        yield "The file must be an object whose `findings` holds the findings by number."
        return
    seen = set()
    for key, finding in findings.items() if isinstance(findings, dict) else enumerate(findings, 1):
        if not isinstance(finding, dict):
            yield f"Finding #{key} must be an object."
            continue
        _respell_keys(finding, FINDING_FIELDS)
        if finding.get("number") is None:
            finding["number"] = key
        faults = list(finding_faults(finding))
        if (number := str(finding["number"])) in seen:
            faults.append(f"`number` is {number}, as another finding's is")
        seen.add(number)
        name = number if number.isdecimal() and isinstance(key, int) else key
        yield from (f"Finding #{name}: {fault}." for fault in faults)


def _read_fields(data: Json, readers: dict[str, Reader]) -> Iterator[tuple[str, str]]:
    _respell_keys(data, readers)
    for key, read in readers.items():
        if data.get(key) is not None:
            try:
                data[key] = read(data[key])
            except ValueError as error:
                yield key, str(error)


def _respell_keys(data: Json, readers: dict[str, Reader]) -> None:
    """`Title`, `When to use` and `whenToUse` are our keys, as people type them."""
    if strange := [key for key in data if key not in readers]:
        ours = {key.replace("_", ""): key for key in readers if key not in data}
        for key in strange:
            if spelling := ours.pop("".join(filter(str.isalnum, key.lower())), None):
                data[spelling] = data.pop(key)
