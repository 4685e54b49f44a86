"""What each field of a findings file may hold. A reader gives its usual form, or raises ValueError."""

import json
import re
from collections.abc import Callable
from typing import Any

from lorelint.harvest.findings import Json
from lorelint.harvest.vocabulary import CATEGORIES, FINAL_GATES, GATES, STATUSES, category_named

Reader = Callable[[Any], Any]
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


def _one_of(*choices: str) -> Reader:
    def read(value: Any) -> str:
        for choice in choices:
            if str(value).strip().lower() == choice.lower():
                return choice
        raise _refusal(f"one of {', '.join(choices)}", value)

    return read


def _shaped(pattern: str, wanted: str) -> Reader:
    def read(value: Any) -> str:
        if not re.fullmatch(pattern, _text(value)):
            raise _refusal(wanted, value)
        return str(value)

    return read


def _list_of(read: Reader) -> Reader:
    def read_all(value: Any) -> list[Any]:
        if isinstance(value, str):
            value = [part.strip() for part in value.split(",") if part.strip()]
        return [read(each) for each in (value if isinstance(value, list) else [value])]

    return read_all


def _record(**readers: Reader) -> Reader:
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


def _proposal(value: Any) -> Json:
    proposal: Json = _record(entry=_text, path=_text, reason=_text)(value)
    if proposal.get("decision") not in (None, "merge", "variant", "keep"):
        raise _refusal("decided as merge, variant or keep", proposal["decision"])
    return proposal


FINDING_FIELDS: dict[str, Reader] = {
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
    "repeats": _record(number=number, similarity=share),
    "gate_results": _results,
    "gate_overrides": _list_of(_override),
    "override_log": _list_of(_record(gate_id=_gate)),
    "merge_proposal": _proposal,
    "see_also": _list_of(_record(entry=_text, relation=_text)),
}
SESSION_FIELDS: dict[str, Reader] = {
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
