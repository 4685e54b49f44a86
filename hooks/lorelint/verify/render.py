"""What `lorelint verify` prints."""

from collections import Counter
from collections.abc import Iterator

from lorelint.formats.annotations import annotation
from lorelint.formats.json_format import dumps
from lorelint.formats.text import render_lines
from lorelint.markdown.escape import truncated
from lorelint.text import one_line, plural
from lorelint.verify.findings import CodePlace, FalseStatement
from lorelint.verify.run import Verification
from lorelint.verify.sections import DocSection

_SECTIONS_LISTED = 20
_MAX_QUOTE_CHARACTERS = 400


def render_text(done: Verification) -> str:
    lines = [line for found in done.found.findings for line in _finding_lines(found)]
    if done.options.dry_run:
        lines += _plan_lines(done)
    return render_lines([*lines, *summary(done)])


def render_annotations(done: Verification, level: str = "warning") -> str:
    commands = [
        annotation(
            level,
            "\n".join([found.why, *_details(found)]),
            file=found.path,
            line=found.line,
            endLine=found.last_line,
            title=f"false statement {found.id}",
        )
        for found in done.found.findings
    ]
    plan = _plan_lines(done) if done.options.dry_run else ()
    closing = "\n".join([*plan, *summary(done), *done.notes])
    return "".join(commands) + annotation(
        "error" if done.is_incomplete else "notice", closing, title="lorelint"
    )


def render_json(done: Verification) -> str:
    spending = done.spending
    fields: dict[str, object] = {
        "notes": done.notes,
        "model": done.model,
        "dry_run": done.options.dry_run,
        "complete": not done.is_incomplete,
        **done.found._asdict(),
        "findings": list(map(_finding_fields, done.found.findings)),
        "dropped": done.dropped,
        "calls": {"made": spending.calls, "failures": spending.failures},
        "coverage": {"sections": {"checked": len(done.verified), "total": len(done.sections)}},
        "tokens": {
            "budget": spending.budget,
            "estimated": sum(each.tokens for each in done.planned) or spending.sent,
            "with_lookups": sum(each.usual_tokens for each in done.planned) or spending.sent,
            "input": spending.input_tokens,
            "output": spending.output_tokens,
        },
    }
    if done.options.dry_run:
        fields["plan"] = {
            "exchanges": len(done.planned),
            "sections": list(map(_section_fields, _planned(done))),
        }
    return dumps(fields)


def summary(done: Verification) -> list[str]:
    """Plain sentences. A run that did not finish never says that there is nothing."""
    if not done.sections:
        if done.is_incomplete:
            return ["Nothing was verified."]
        return ["The change bears on no living doc." if done.is_change else "There are no docs to verify."]
    if done.options.dry_run:
        return [_cost_line(done), _share_line(done)]
    lines = [*_found_lines(done), *_call_lines(done), _share_line(done)]
    if len(done.verified) < len(done.sections) and not done.is_incomplete:
        remedy = (
            ", and asks again where a finding was dropped"
            if done.dropped
            else "; `--max-tokens` takes it further"
        )
        lines.append(f"The next run goes on from there{remedy}.")
    return lines


def describe(place: CodePlace) -> str:
    if place.kind == "quote":
        return f"{place.path}:{place.line}: {place.text}"
    if place.kind == "absent":
        return f"`{place.text}` is nowhere in {place.path or 'the repo'}"
    return f"{place.path} {'exists' if place.kind == 'exists' else 'does not exist'}"


def _finding_lines(found: FalseStatement) -> list[str]:
    head = f"{found.path}:{found.line}: false statement {found.id} {found.why}"
    return [head, *(f"    {line}" for line in _details(found)), ""]


def _details(found: FalseStatement) -> Iterator[str]:
    yield f"doc:  {truncated(one_line(found.quote), _MAX_QUOTE_CHARACTERS)}"
    yield from (f"code: {describe(place)}" for place in found.evidence)
    if found.replacement:
        yield f"try:  {truncated(one_line(found.replacement), _MAX_QUOTE_CHARACTERS)}"


def _planned(done: Verification) -> list[DocSection]:
    asked = {section for exchange in done.planned for section in exchange.sections}
    return [section for section in done.sections if section in asked]


def _plan_lines(done: Verification) -> Iterator[str]:
    sections = _planned(done)
    edited = [section for section in sections if section.new_lines]
    rest = [section for section in sections if not section.new_lines]
    rest_heading = (
        "Most likely to be affected, which no model has judged:" if done.is_change else "Would verify:"
    )
    for heading, listed in (("Edited by the change:", edited), (rest_heading, rest)):
        if listed:
            yield heading
            for section in listed[:_SECTIONS_LISTED]:
                title = " > ".join(section.headings[-2:]) or "(the opening)"
                yield f"    {section.path}:{section.lines.start}: {title}"
            if len(listed) > _SECTIONS_LISTED:
                yield f"    and {len(listed) - _SECTIONS_LISTED:,} more, which `--format json` lists"
            yield ""


def _cost_line(done: Verification) -> str:
    if not done.planned:
        return "Dry run: would make no call."
    least = sum(each.tokens for each in done.planned)
    usual = min(sum(each.usual_tokens for each in done.planned), done.options.max_tokens)
    count = plural(len(_planned(done)), "section")
    return (
        f"Dry run: would ask {done.model} about {count}, for about {least:,} tokens, "
        f"or {usual:,} with look-ups, of {done.options.max_tokens:,}."
    )


def _found_lines(done: Verification) -> Iterator[str]:
    findings, dismissed, left_to_refs, older = done.found
    aside = f"; {dismissed:,} dismissed" if dismissed else ""
    if findings:
        yield f"Found {plural(len(findings), 'false statement')}{aside}."
    elif done.verified and not done.is_incomplete:
        yield f"No {'other ' if left_to_refs or older else ''}false statements in what was verified{aside}."
    if left_to_refs:
        yield f"Left out {left_to_refs:,} that `lorelint check` reports."
    if older:
        yield f"Left out {older:,} that this change did not cause. A run without `--base` looks for those."
    if done.dropped:
        yield f"Dropped {done.dropped:,} whose quote or evidence is not in the files."


def _call_lines(done: Verification) -> Iterator[str]:
    spending = done.spending
    if spending.calls:
        about = "about " if spending.is_estimate else ""
        yield (
            f"Made {plural(spending.calls, 'call')} to {done.model}, "
            f"with {about}{spending.input_tokens:,} tokens in and {spending.output_tokens:,} out."
        )
    for reason, count in Counter(spending.failures).items():
        first, *advice = reason.split("\n")
        yield from (f"    {count:,} failed: {first}", *(f"    {line}" for line in advice))


def _share_line(done: Verification) -> str:
    count, total = len(done.verified), len(done.sections)
    which = " that the change may affect" if done.is_change else ""
    return (
        f"Verified {100 * count // total}%: {count:,} of {plural(total, 'section')}{which}, cache included."
    )


def _finding_fields(found: FalseStatement) -> dict[str, object]:
    return {
        "id": found.id,
        "path": found.path,
        "line": found.line,
        "last_line": found.last_line,
        "quote": found.quote,
        "why": found.why,
        "evidence": [place._asdict() for place in found.evidence],
        "replacement": found.replacement,
    }


def _section_fields(section: DocSection) -> dict[str, object]:
    return {
        "path": section.path,
        "line": section.lines.start,
        "last_line": section.lines.stop - 1,
        "headings": section.headings,
        "edited": bool(section.new_lines),
    }
