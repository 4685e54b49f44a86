"""What `lorelint contradictions` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lorelint.contradictions.calls import Call
from lorelint.contradictions.contradiction import Contradiction, DocQuote
from lorelint.contradictions.plan import Coverage, total_tokens
from lorelint.contradictions.run import PassResult
from lorelint.formats.annotations import annotation
from lorelint.formats.json_format import dumps
from lorelint.text import plural, printable


def render_text(outcome: PassResult) -> str:
    lines = [line for each in outcome.contradictions for line in _contradiction_lines(each)]
    if outcome.options.dry_run:
        lines += _plan_lines(outcome)
    return render_lines([*lines, *summary(outcome)])


def render_lines(lines: Iterable[str]) -> str:
    return "".join(printable(line) + "\n" for line in lines)


def render_annotations(outcome: PassResult, level: str = "warning") -> str:
    commands = [
        annotation(
            level,
            f"{each.explanation}\nHere: {each.a.quote}\n{each.b.path}:{each.b.line}: {each.b.quote}",
            file=each.a.path,
            line=each.a.line,
            title=f"contradiction {each.id}",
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
        "contradictions": [{**each._asdict(), **_sides(each.a, each.b)} for each in outcome.contradictions],
        "dismissed": outcome.dismissed,
        "dropped": outcome.dropped,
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
    yield f"{found.a.path}:{found.a.line}: contradiction {found.id} {found.explanation}"
    yield from _quote_lines(found.a, found.b)


def _quote_lines(*claims: DocQuote) -> list[str]:
    return [*(f"    {path}:{line}: {quote}" for path, line, quote in claims), ""]


def _plan_lines(outcome: PassResult) -> Iterator[str]:
    for number, call in enumerate(outcome.calls, 1):
        what = f"cluster {call.topic}" if call.method == "clusters" else plural(len(call.keys), "pair")
        yield f"Call {number}: {what}, {plural(len(call.names), 'doc')}, about {call.tokens:,} tokens"
    if outcome.candidates:
        yield from ("", "Best candidate pairs, which no model has judged:")
    for a, b in _candidates(outcome):
        yield from _quote_lines(a, b)


def _found_lines(outcome: PassResult) -> Iterator[str]:
    count = len(outcome.contradictions)
    dismissed = f"; {outcome.dismissed:,} dismissed" if outcome.dismissed else ""
    if count:
        yield f"Found {plural(count, 'contradiction')}{dismissed}."
    elif not outcome.is_incomplete and not outcome.coverage.is_empty:
        yield f"No contradictions in what was covered{dismissed}."
    for log, appended in outcome.appended.items():
        yield f"Appended {appended:,} to {log}."
    if outcome.dropped:
        yield f"Dropped {outcome.dropped:,} with a quote that is not in its file."


def _call_lines(outcome: PassResult) -> Iterator[str]:
    if outcome.calls:
        yield f"Calls to {outcome.model}: {outcome.calls_checked:,} of {len(outcome.calls):,} checked."
    for reason, count in Counter(outcome.failures).items():
        first, *advice = reason.split("\n")
        yield from (f"    {count:,} failed: {first}", *(f"    {line}" for line in advice))


def _coverage_lines(verb: str, coverage: Coverage, is_incomplete: bool = False) -> Iterator[str]:
    clusters, pairs, statements = coverage
    if coverage.is_empty:
        yield "There was nothing to compare."
        return
    percent = 100 * statements.checked // max(statements.total, 1)
    yield (
        f"{verb} {percent}% of {plural(statements.total, 'statement')}: "
        f"{clusters.checked:,} of {plural(clusters.total, 'cluster')} and "
        f"{pairs.checked:,} of {plural(pairs.total, 'pair')}, cache included."
    )
    if not coverage.is_whole and not is_incomplete:
        yield "The next run goes on from there; `--max-tokens` takes it further."


def _candidates(outcome: PassResult) -> list[list[DocQuote]]:
    return [
        [DocQuote(each.source.path, each.line, each.text) for each in (a, b)]
        for a, b, _ in outcome.candidates
    ]


def _sides(a: DocQuote, b: DocQuote) -> dict[str, object]:
    return {"a": a._asdict(), "b": b._asdict()}


def _call_fields(call: Call) -> dict[str, object]:
    return {
        "method": call.method,
        "docs": [source.path for source in call.names.values()],
        "pairs": len(call.keys) if call.method == "passages" else 0,
        "estimated_tokens": call.tokens,
    }
