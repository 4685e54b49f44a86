"""How many of the corrected statements a model finds through `lorelint verify`, and all else it reports.

It runs only when VERIFY_ACCURACY_LLM_CMD holds an `--llm-cmd`, so that no benchmark spends tokens unasked.
Every finding goes to stderr as a line of JSON, for an audit.
"""

import json
import os
import statistics
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from benchmarks.corrections import CASES, Case, checked_out
from benchmarks.harness import Bench, Row
from benchmarks.repos import TODAY, git
from benchmarks.verify import places_at_head
from lorelint.engine.run import run_on_all, run_since
from lorelint.git.repo import Repo
from lorelint.llm.choice import choose
from lorelint.llm.model import Model
from lorelint.llm.providers import connect
from lorelint.verify.exchange import Exchange, Spending
from lorelint.verify.findings import FalseStatement, check
from lorelint.verify.render import summary
from lorelint.verify.review import Review, packed
from lorelint.verify.run import TOKENS_AN_EXCHANGE, Verification, VerifyOptions, verify

_LEAST_RECALL = 0.7
_AMPLE_TOKENS = 10_000_000
# Always-loaded docs of which no false statement is known.
_WHOLE_DOCS = (
    ("cdubiel08/ralph-hero", "c76515c", "CLAUDE.md"),
    ("elie222/inbox-zero", "4f70dce", "AGENTS.md"),
    ("getsentry/sentry-mcp", "4a10932", "AGENTS.md"),
    ("humanlayer/humanlayer", "99abe67", "CLAUDE.md"),
    ("rmferguson/shoal", "0c59078", "CLAUDE.md"),
)


def run(bench: Bench) -> Iterator[Row]:
    cases = sorted(case for case in CASES if case.catchable == "model" and case.clone in bench.clones)
    if not cases or not (command := os.environ.get("VERIFY_ACCURACY_LLM_CMD")):
        return
    model = connect(choose(command=command))
    yield from whole_runs(bench, model, cases)
    yield from changes(bench, model, cases)


def whole_runs(bench: Bench, model: Model, cases: list[Case]) -> Iterator[Row]:
    trial = _Trial(model)
    found = 0
    for (repo, commit, doc), group in groupby(cases, lambda case: (case.repo, case.parent, case.path)):
        lines = [case.line for case in group]
        findings = trial.ask(checked_out(bench, repo, commit), f"{repo}@{commit[:7]}", doc, lines)
        for line in lines:
            is_found = any(each.line <= line <= each.last_line for each in findings)
            found += 1 if is_found else 0
            print(f"{repo}@{commit[:7]} {doc}:{line}: {'found' if is_found else 'missed'}", file=sys.stderr)
    for repo, commit, doc in _WHOLE_DOCS:
        if repo.partition("/")[2] in bench.clones:
            trial.ask(checked_out(bench, repo, commit), f"{repo}@{commit}", doc)
    share = found / len(cases)
    yield Row(
        "Known statements found", f"{found} of {len(cases)} ({share:.0%})", "70%", share >= _LEAST_RECALL
    )
    yield from trial.totals()


def changes(bench: Bench, model: Model, cases: list[Case]) -> Iterator[Row]:
    """`--base` on one commit a repo that broke a statement, and on the commit at its head."""
    one_a_repo = {case.repo: case for case in cases if case.broke}
    found, tokens = 0, []
    for repo, case in one_a_repo.items():
        clone = checked_out(bench, repo, case.broke or "")
        findings = _verify_last_commit(bench, clone, model, f"{repo}@{case.broke}").found.findings
        places = places_at_head(clone, case)
        is_found = any(
            each.path == path and each.line <= line <= each.last_line
            for each in findings
            for path, line in places
        )
        found += 1 if is_found else 0
        print(f"{repo} {case.path}:{case.line}: {'found' if is_found else 'missed'}", file=sys.stderr)
        head = git(bench.clones[case.clone], "rev-parse", "HEAD").strip()
        tokens.append(
            _verify_last_commit(bench, checked_out(bench, repo, head), model, f"{repo}@{head}").spending.sent
        )
    yield Row("Known statements found by `--base`", f"{found} of {len(one_a_repo)}")
    yield Row(f"Tokens for the median of {len(tokens)} ordinary commits", f"{statistics.median(tokens):,.0f}")


def _verify_last_commit(bench: Bench, clone: Path, model: Model, label: str) -> Verification:
    review = Review(run_since(Repo(str(clone)), TODAY, "HEAD~"))
    done = verify(review, model, VerifyOptions(cache_dir=str(bench.folder())))
    _print_findings(label, done.found.findings)
    print(label, *summary(done), file=sys.stderr)
    return done


def _print_findings(label: str, findings: list[FalseStatement]) -> None:
    for each in findings:
        fields = {"at": f"{label} {each.path}:{each.line}", "quote": each.quote, "why": each.why}
        print(json.dumps({**fields, "evidence": each.evidence}), file=sys.stderr)


class _Trial:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._spending = Spending(_AMPLE_TOKENS)
        self._exchanges = self._doc_tokens = self._findings = self._dropped = 0

    def ask(self, clone: Path, label: str, doc: str, lines: Sequence[int] = ()) -> list[FalseStatement]:
        """The doc is cut into exchanges as the command cuts it. Of those, only the ones that hold `lines`."""
        checked = run_on_all(Repo(str(clone)), TODAY)
        checked.paths = (checked.project.snapshot.resolve(doc) or doc,)
        review = Review(checked)
        exchanges = [
            Exchange(group, review)
            for group in packed(review.sections, TOKENS_AN_EXCHANGE)
            if not lines or any(line in section.lines for section in group for line in lines)
        ]
        self._spending.hold(self._model, exchanges, lambda exchange: None)
        findings = [
            found
            for exchange in exchanges
            for section, upheld in exchange.upheld.items()
            for allegation in upheld.values()
            if (found := check(allegation, section, review.codebase))
        ]
        _print_findings(label, findings)
        self._exchanges += len(exchanges)
        self._doc_tokens += sum(section.tokens for each in exchanges for section in each.sections)
        self._findings += len(findings)
        self._dropped += sum(each.dropped for each in exchanges)
        return findings

    def totals(self) -> Iterator[Row]:
        spending = self._spending
        yield Row("Findings kept, and dropped", f"{self._findings} and {self._dropped}")
        yield Row(
            "Calls that failed", f"{len(spending.failures)} of {spending.calls}", "0", not spending.failures
        )
        yield Row(
            f"Tokens for {self._exchanges} exchanges about {self._doc_tokens:,} tokens of docs",
            f"{spending.input_tokens:,} in and {spending.output_tokens:,} out",
        )
