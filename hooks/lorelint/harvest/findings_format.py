"""Reads a findings file, and reports all that is wrong with it together.

Each field has a reader, which gives its value in the usual form or raises ValueError.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lorelint.errors import UsageError
from lorelint.harvest.findings import Finding, Json, Session
from lorelint.harvest.vocabulary import CATEGORIES, FINAL_GATES, GATES, STATUSES, category_named

FieldReader = Callable[[Any], Any]
MAX_TITLE_LENGTH = 300
MAX_TEXT_LENGTH = 100_000
_VERDICTS = {"true": True, "pass": True, "passed": True, "false": False, "fail": False, "failed": False}


def _refusal(wanted: str, value: object) -> ValueError:
    return ValueError(f"must be {wanted}, not {json.dumps(value, ensure_ascii=False)[:60]}")


def _text(value: Any, longest: int = MAX_TEXT_LENGTH) -> str:
    if not isinstance(value, str):
        raise _refusal("text", value)
    if len(value) > longest:
        raise ValueError(f"is over the limit of {longest:,} characters")
    return value


def _prose(value: Any) -> Any:
    return _list_of(_text)(value) if isinstance(value, list) else _text(value)


def number(value: Any) -> int:
    if not (match := re.fullmatch(r"#?([0-9]{1,9})(?:\.0)?", str(value).strip())):
        raise _refusal("a whole number", value)
    return int(match[1])


def share(value: Any) -> float:
    """Also `"0,85"` and `"85%"`."""
    match = re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?(%?)", str(value).strip())
    if not match or (result := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) > 1:
        raise _refusal("a number from 0 to 1", value)
    return result


def _category(value: Any) -> str | None:
    if value != "" and not category_named(str(value)):
        raise _refusal(f"one of {', '.join(CATEGORIES)}", value)
    return category_named(value)


def _one_of(*choices: str) -> FieldReader:
    def read(value: Any) -> str:
        for choice in choices:
            if str(value).strip().lower() == choice.lower():
                return choice
        raise _refusal(f"one of {', '.join(choices)}", value)

    return read


def _shaped(pattern: str, wanted: str) -> FieldReader:
    def read(value: Any) -> str:
        if not re.fullmatch(pattern, _text(value)):
            raise _refusal(wanted, value)
        return str(value)

    return read


def _list_of(read: FieldReader) -> FieldReader:
    def read_all(value: Any) -> list[Any]:
        if isinstance(value, str):
            value = [part.strip() for part in value.split(",") if part.strip()]
        return [read(each) for each in (value if isinstance(value, list) else [value])]

    return read_all


def _record(**readers: FieldReader) -> FieldReader:
    def read(value: Any) -> Json:
        if not isinstance(value, dict) or any(key not in value for key in readers):
            raise _refusal(f"an object with {', '.join(f'`{key}`' for key in readers)}", value)
        return {**value, **{key: reader(value[key]) for key, reader in readers.items()}}

    return read


def _verdict(value: Any) -> bool | None:
    if value is not None and str(value).lower() not in _VERDICTS:
        raise _refusal("true or false for each gate", value)
    return _VERDICTS.get(str(value).lower())


_gate = _one_of(*GATES)


def _results(value: Any) -> dict[str, Json]:
    if isinstance(value, list):
        value = {_record(gate_id=_gate)(each)["gate_id"]: each for each in value}
    if not isinstance(value, dict):
        raise _refusal("an object with a result for each gate", value)
    results = {gate: each if isinstance(each, dict) else {"passed": each} for gate, each in value.items()}
    return {_gate(gate): _record(passed=_verdict)(result) for gate, result in results.items()}


def _override(value: Any) -> Any:
    override = _record(gate_id=_gate)(value) if isinstance(value, dict) else _gate(value)
    gate = override["gate_id"] if isinstance(override, dict) else override
    if gate in FINAL_GATES:
        raise ValueError(f"lists {gate}, which can never be overridden")
    return override


def _repeat(value: Any) -> Json:
    """One that a model saw has no similarity."""
    is_measured = isinstance(value, dict) and "similarity" in value
    repeat: Json = (_record(number=number, similarity=share) if is_measured else _record(number=number))(
        value
    )
    return repeat


def _proposal(value: Any) -> Json:
    proposal: Json = _record(entry=_text, path=_text, reason=_text)(value)
    if proposal.get("decision") not in (None, "merge", "variant", "keep"):
        raise _refusal("decided as merge, variant or keep", proposal["decision"])
    return proposal


FINDING_FIELDS: dict[str, FieldReader] = {
    "number": number,
    "title": lambda value: _text(value, MAX_TITLE_LENGTH),
    "content": _prose,
    "when_to_use": _prose,
    "when_not_to_use": _prose,
    "example": _prose,
    "confidence": share,
    "maturity": _text,
    "source_lens": _text,
    "category": _category,
    "status": _one_of(*STATUSES),
    "used_in": _list_of(_text),
    "duplicate_of": lambda value: value if isinstance(value, int) else _text(value),
    "merged_from": _list_of(number),
    "repeats": _repeat,
    "gate_results": _results,
    "gate_overrides": _list_of(_override),
    "override_log": _list_of(_record(gate_id=_gate)),
    "merge_proposal": _proposal,
    "see_also": _list_of(_record(entry=_text, relation=_text)),
}
SESSION_FIELDS: dict[str, FieldReader] = {
    "session_id": _text,
    "slug": _text,
    "next_number": number,
    "target_paths": lambda value: [value] if isinstance(value, str) else _list_of(_text)(value),
    "extractors_spawned": _list_of(_text),
    "failed_lenses": _list_of(_record(lens=_text, reason=_text)),
    "skipped_files": _list_of(_record(path=_text, reason=_text)),
    "integration": _record(
        date=_shaped(r"\d{4}-\d\d-\d\d", "dated YYYY-MM-DD"),
        report=_shaped(r"report-[a-z0-9-]+\.md", "given a report named report-….md"),
    ),
    "findings": lambda value: value,
}


_SHOWN_FAULTS = 20


class FormatFault(NamedTuple):
    message: str
    line: int | None = None


class MalformedError(UsageError):
    def __init__(self, path: str, faults: list[FormatFault]) -> None:
        lines = [f"{path}{f':{line}' if line else ''}: {message}" for message, line in faults]
        more = [f"and {len(lines) - _SHOWN_FAULTS:,} more"] if len(lines) > _SHOWN_FAULTS else []
        super().__init__("\n".join(lines[:_SHOWN_FAULTS] + more))
        self.faults = faults


def parse_session(path: str, text: str) -> Session:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise MalformedError(path, [FormatFault(f"This is not JSON: {error.msg}.", error.lineno)]) from None
    except RecursionError:
        raise MalformedError(path, [FormatFault("This JSON is nested too deeply.")]) from None
    except ValueError as error:
        raise MalformedError(path, [FormatFault(f"This JSON cannot be read: {error}.")]) from None
    if faults := [FormatFault(message) for message in _session_faults(data)]:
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


def _read_fields(data: Json, readers: dict[str, FieldReader]) -> Iterator[tuple[str, str]]:
    _respell_keys(data, readers)
    for key, read in readers.items():
        if data.get(key) is not None:
            try:
                data[key] = read(data[key])
            except ValueError as error:
                yield key, str(error)


def _respell_keys(data: Json, readers: dict[str, FieldReader]) -> None:
    """`Title`, `When to use` and `whenToUse` are our keys, as people type them."""
    if strange := [key for key in data if key not in readers]:
        ours = {key.replace("_", ""): key for key in readers if key not in data}
        for key in strange:
            if spelling := ours.pop("".join(filter(str.isalnum, key.lower())), None):
                data[spelling] = data.pop(key)
