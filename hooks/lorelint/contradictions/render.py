"""What `lorelint contradictions` prints."""

from collections import Counter
from collections.abc import Iterator

from lorelint.contradictions.asking import was_too_long
from lorelint.contradictions.calls import Call
from lorelint.contradictions.contradiction import Contradiction, DocQuote
from lorelint.contradictions.plan import Coverage, total_tokens
from lorelint.contradictions.run import PassResult
from lorelint.formats.annotations import annotation
from lorelint.formats.json_format import dumps
from lorelint.formats.text import render_lines
from lorelint.knowledge import source_doc
from lorelint.text import plural


def render_text(outcome: PassResult) -> str:
    lines = [line for each in outcome.contradictions for line in _contradiction_lines(each)]
    if outcome.options.dry_run:
        lines += _plan_lines(outcome)
    return render_lines([*lines, *summary(outcome)])


def render_annotations(outcome: PassResult, level: str = "warning") -> str:
    commands = [
        annotation(
            level,
            "\n".join([each.explanation, f"Here: {each.a.quote}", *map(_placed, each.quotes[1:])]),
            file=each.a.path,
            line=each.a.line,
            title=f"contradiction {','.join(each.ids)}",
        )
        for each in outcome.contradictions
    ]
    closing = "\n".join([*summary(outcome), *outcome.notes])
    return "".join(commands) + annotation(
        "error" if outcome.is_incomplete else "notice", closing, title="lorelint"
    )


def render_json(outcome: PassResult) -> str:
    fields: dict[str, object] = {
        "notes": outcome.notes,
        "model": outcome.model,
        "dry_run": outcome.options.dry_run,
        "complete": not outcome.is_incomplete,
        "contradictions": list(map(_contradiction_fields, outcome.contradictions)),
        "dismissed": outcome.dismissed,
        "dropped": outcome.dropped,
        "in_doubt": outcome.is_in_doubt,
        "appended": outcome.appended,
        "calls": {
            "planned": len(outcome.calls),
            "checked": outcome.calls_checked,
            "failures": outcome.failures,
        },
        "coverage": {name: share._asdict() for name, share in outcome.coverage._asdict().items()},
        "tokens": {
            "budget": outcome.options.max_tokens,
            "estimated": total_tokens(outcome.calls),
            "input": outcome.input_tokens,
            "output": outcome.output_tokens,
        },
    }
    if outcome.options.dry_run:
        candidates = [_sides(a, b) for a, b in _candidates(outcome)]
        fields["plan"] = {"calls": list(map(_call_fields, outcome.calls)), "candidates": candidates}
    return dumps(fields)


def summary(outcome: PassResult) -> list[str]:
    """Plain sentences. A run that did not finish never says that there is nothing."""
    if outcome.options.dry_run:
        cost = f"about {total_tokens(outcome.calls):,} of {outcome.options.max_tokens:,} tokens"
        opening = f"Dry run: would make {plural(len(outcome.calls), 'call')} to {outcome.model}, {cost}."
        return [opening, *_coverage_lines("Would cover", outcome.coverage)]
    return [
        *_found_lines(outcome),
        *_call_lines(outcome),
        *_coverage_lines("Covered", outcome.coverage, outcome.is_incomplete),
        f"Used {'about ' if outcome.tokens_are_estimated else ''}{outcome.input_tokens:,} tokens in "
        f"and {outcome.output_tokens:,} out.",
    ]


def _contradiction_lines(found: Contradiction) -> Iterator[str]:
    yield f"{found.a.path}:{found.a.line}: contradiction {','.join(found.ids)} {found.explanation}"
    yield from _quote_lines(*found.quotes)


def _quote_lines(*claims: DocQuote) -> list[str]:
    return [*(f"    {_placed(each)}" for each in claims), ""]


def _placed(claim: DocQuote) -> str:
    return f"{claim.path}:{claim.line}: {claim.quote}"


def _plan_lines(outcome: PassResult) -> Iterator[str]:
    for number, call in enumerate(outcome.calls, 1):
        docs = plural(len(call.names), "doc")
        yield f"Call {number}: {_contents(call)}, {docs}, about {call.tokens:,} tokens"
    if outcome.candidates:
        yield from ("", "Best candidate pairs, which no model has judged:")
    for a, b in _candidates(outcome):
        yield from _quote_lines(a, b)


def _contents(call: Call) -> str:
    if call.method == "clusters":
        return f"cluster “{source_doc.topic(next(iter(call.names.values())).document)}”"
    return "living docs as written" if call.method == "docs" else plural(len(call.keys), "pair")


def _found_lines(outcome: PassResult) -> Iterator[str]:
    count = len(outcome.contradictions)
    dismissed = f"; {outcome.dismissed:,} dismissed" if outcome.dismissed else ""
    if count:
        yield f"Found {plural(count, 'contradiction')}{dismissed}."
    elif not (outcome.is_incomplete or outcome.is_in_doubt or outcome.coverage.is_empty):
        yield f"No contradictions in what was covered{dismissed}."
    for log, appended in outcome.appended.items():
        yield f"Appended {appended:,} to {log}."
    if outcome.dropped:
        yield f"Dropped {outcome.dropped:,} with a quote that is not in its file."
    elif outcome.is_in_doubt:
        yield "An earlier run dropped a report with a quote that is not in its file, so one may be missing."


def _call_lines(outcome: PassResult) -> Iterator[str]:
    if outcome.calls:
        yield f"Calls to {outcome.model}: {outcome.calls_checked:,} of {len(outcome.calls):,} checked."
    for reason, count in Counter(outcome.failures).items():
        first, *advice = reason.split("\n")
        yield from (f"    {count:,} failed: {first}", *(f"    {line}" for line in advice))
    if any(map(was_too_long, outcome.failures)):
        yield "If a call was too long for the model, lower `--max-call-tokens`."


def _coverage_lines(verb: str, coverage: Coverage, is_incomplete: bool = False) -> Iterator[str]:
    if coverage.is_empty:
        yield "There was nothing to compare."
        return
    *shares, statements = coverage
    percent = 100 * statements.checked // statements.total if statements.total else 100
    counted = (
        f"{share.checked:,} of {plural(share.total, unit)}"
        for share, unit in zip(shares, ("section", "cluster", "pair"), strict=True)
        if share.total
    )
    total = plural(statements.total, "statement")
    yield f"{verb} {percent}% of {total}: {', '.join(counted)}, cache included."
    if not coverage.is_whole and not is_incomplete:
        yield "The next run goes on from there; `--max-tokens` takes it further."


def _candidates(outcome: PassResult) -> list[list[DocQuote]]:
    return [
        [DocQuote(each.source.path, each.line, each.text) for each in (a, b)]
        for a, b, _ in outcome.candidates
    ]


def _contradiction_fields(found: Contradiction) -> dict[str, object]:
    others = [each._asdict() for each in found.other_quotes]
    return {**found._asdict(), **_sides(found.a, found.b), "other_quotes": others}


def _sides(a: DocQuote, b: DocQuote) -> dict[str, object]:
    return {"a": a._asdict(), "b": b._asdict()}


def _call_fields(call: Call) -> dict[str, object]:
    return {
        "method": call.method,
        "docs": [source.path for source in call.names.values()],
        "pairs": len(call.keys) if call.method == "passages" else 0,
        "estimated_tokens": call.tokens,
    }
