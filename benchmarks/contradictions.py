"""How many real and planted contradictions reach the model, and what a change costs in tokens and time."""

import contextlib
import json
import random
import shlex
import statistics
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import RESEARCH, TODAY, commit, git, move_to
from lorelint.contradictions.corpus import gather
from lorelint.contradictions.options import Options
from lorelint.contradictions.sources import Source, statements_of
from lorelint.knowledge.folders import open_collections
from lorelint.markdown.document import Document
from lorelint.text import one_line

_DATA = Path(__file__).parent / "data"
_SELECT = (LORELINT, "contradictions", "--dry-run")
_NEW_STATEMENTS = 150
_NEW_DOC = f"{RESEARCH}/{TODAY}-notes.md"
_PLACEMENTS = 3
_LEAST_RECALL = 0.8
# Beyond what a cluster shows of a doc.
_DEPTH = 2000
_COMMITS_A_REPO = 12
_MOST_TOKENS_A_CHANGE = 15_500

Pairs = list[tuple[str, str]]


def run(bench: Bench) -> Iterator[Row]:
    tokens: list[int] = []
    for name in bench.clones:
        yield from real_recall(bench, name)
        tokens += tokens_of_changes(bench.copy_of(name))
        if len(_deep_docs(repo := bench.copy_of(name), living=True)) >= 10:
            yield from planted_in_living_docs(bench, name, repo)
        if len(_deep_docs(repo := bench.copy_of(name), living=False)) >= 10:
            yield from planted_in_source_docs(bench, name, repo)
            yield from _time(bench, name, repo)
    if tokens:
        median = statistics.median(tokens)
        case = f"Tokens for the median of {len(tokens)} commits that add to docs"
        yield Row(case, f"{median:,.0f}", f"{_MOST_TOKENS_A_CHANGE:,}", median <= _MOST_TOKENS_A_CHANGE)


def tokens_of_changes(repo: Path) -> list[int]:
    """For those of the latest commits to today's docs that cost any."""
    docs = [str(path.relative_to(repo)) for living in (True, False) for path in _docs(repo, living)]
    log = git(
        repo, "log", "--first-parent", "--min-parents=1", f"-{_COMMITS_A_REPO}", "--format=%H", "--", *docs
    )
    found = []
    for revision in log.split():
        move_to(repo, revision)
        found.append(_pass(repo, "--dry-run", "--base", "HEAD~").get("tokens", {}).get("estimated", 0))
    return list(filter(None, found))


def real_recall(bench: Bench, name: str) -> Iterator[Row]:
    """For `--base`, each side's line in turn is taken out in one commit and put back in the next."""
    cases = [case for case in _records("real-contradictions.jsonl") if case["repo"].endswith(f"/{name}")]
    if not cases:
        return
    repo = bench.copy_of(name, cases[0]["commit"])
    pairs = [(_text_at(repo, **case["a"]), _text_at(repo, **case["b"])) for case in cases]
    reached = _count(pairs, _prompts(bench, repo))
    yield _share(f"Real contradictions, whole pass, {name}", reached, len(pairs))
    reached = 0
    for case, pair in zip(cases, pairs, strict=True):
        for path, line in ((case[side]["path"], case[side]["line"]) for side in "ab"):
            document = _read(repo / path)
            commit(repo, {path: "\n".join([*document.lines[: line - 1], *document.lines[line:], ""])})
            commit(repo, {path: document.text})
            reached += _count([pair], _prompts(bench, repo, "--base", "HEAD~"))
    yield _share(f"Real contradictions, `--base`, {name}", reached, 2 * len(pairs))


def planted_in_living_docs(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    pairs, start = _labelled_pairs(), git(repo, "rev-parse", "HEAD").strip()
    reached: Counter[str] = Counter()
    for seed in range(_PLACEMENTS):
        git(repo, "reset", "--quiet", "--hard", start)
        _plant_pairs(repo, _deep_docs(repo, living=True), pairs, random.Random(seed))
        reached["whole pass"] += _count(_claims(pairs), _prompts(bench, repo))
        reached["`--base`"] += _count(_claims(pairs), _prompts(bench, repo, "--base", "HEAD~"))
    for method, count in reached.items():
        yield _share(f"Planted in living docs, {method}, {name}", count, len(pairs) * _PLACEMENTS)


def planted_in_source_docs(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    pairs, start = _labelled_pairs(), git(repo, "rev-parse", "HEAD").strip()
    claims = _claims(pairs)
    reached: Counter[str] = Counter()
    for seed in range(_PLACEMENTS):
        git(repo, "reset", "--quiet", "--hard", start)
        docs, rng = _deep_docs(repo, living=False), random.Random(seed)
        filler = _take_sentences(docs, _NEW_STATEMENTS - len(pairs), rng)
        _plant_pairs(repo, docs, pairs, rng)
        reached["whole pass"] += _count(claims, _prompts(bench, repo))
        reached["clusters alone"] += _count(claims, _prompts(bench, repo, "--only=clusters"))
        reached["`--base`"] += _count(claims, _prompts(bench, repo, "--base", "HEAD~"))
        filler = rng.sample(filler, _NEW_STATEMENTS - len(pairs))
        commit(repo, {_NEW_DOC: "# Notes\n\n" + "".join(f"- {statement}\n" for statement in filler)})
        reached[f"`--base`, among {_NEW_STATEMENTS} new"] += _count(
            claims, _prompts(bench, repo, "--base", "HEAD~2")
        )
    total = len(pairs) * _PLACEMENTS
    for method, count in reached.items():
        row = _share(f"Planted in source docs, {method}, {name}", count, total)
        yield (
            row._replace(target="80%", is_met=count / total >= _LEAST_RECALL) if method == "`--base`" else row
        )


def _time(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    """On the change that `planted_in_source_docs` left at HEAD."""
    case = f"Selecting for {_NEW_STATEMENTS} new statements, {name}"
    yield bench.measure((*_SELECT, "--base", "HEAD~2"), repo).row(case, time=90)
    yield bench.measure(_SELECT, repo).row(
        f"Selecting for the whole corpus, {name}", time=1500, megabytes=1024
    )


def _share(case: str, count: int, total: int) -> Row:
    return Row(case, f"{count} of {total} ({count / total:.0%})")


def _records(name: str) -> list[dict]:
    return list(map(json.loads, (_DATA / name).read_text(encoding="utf-8").splitlines()))


def _text_at(repo: Path, path: str, line: int, columns: list[int]) -> str:
    return _read(repo / path).lines[line - 1][slice(*columns)]


def _labelled_pairs() -> Pairs:
    rows = _records("statement-pairs.jsonl")
    return [(row["a"], row["b"]) for row in rows if row["label"] == "contradiction"]


def _claims(pairs: Pairs) -> Pairs:
    """Where a side has two sentences, the first makes the claim."""
    return [tuple(_statements(Document("", side))[0] for side in pair) for pair in pairs]


def _statements(document: Document) -> list[str]:
    return [each.text for each in statements_of(Source(document, None, None))]


def _take_sentences(docs: list[Path], wanted: int, rng: random.Random) -> list[str]:
    """From docs that it deletes, so that they are new wherever they are put."""
    rng.shuffle(docs)
    sentences: set[str] = set()
    while len(sentences) < wanted:
        taken = docs.pop()
        sentences |= {text for text in _statements(_read(taken)) if text.endswith(".")}
        taken.unlink()
    return sorted(sentences)


def _plant_pairs(repo: Path, docs: list[Path], pairs: Pairs, rng: random.Random) -> None:
    """One commit for each half."""
    places = [list(zip(rng.sample(docs, 2), rng.sample(pair, 2), strict=True)) for pair in pairs]
    for half in zip(*places, strict=True):
        for doc, statement in half:
            document = _read(doc)
            at = rng.choice(_deep_offsets(document))
            doc.write_text(f"{document.text[:at]}{statement}\n\n{document.text[at:]}", encoding="utf-8")
        commit(repo, {})


def _docs(repo: Path, living: bool) -> list[Path]:
    with contextlib.chdir(repo):
        sources = gather(*open_collections([]), Options(), None).sources.values()
    return [repo / each.path for each in sources if bool(each.living) == living]


def _deep_docs(repo: Path, living: bool) -> list[Path]:
    return [path for path in _docs(repo, living) if _deep_offsets(_read(path))]


def _deep_offsets(document: Document) -> list[int]:
    starts = (block.start for block in document.outline.blocks if block.kind == "Paragraph")
    return [start for start in starts if start > document.body_start + _DEPTH]


def _read(path: Path) -> Document:
    return Document(path.name, path.read_text(encoding="utf-8"))


def _pass(repo: Path, *args: str) -> dict:
    """Empty where a partial clone lacks what the run needs."""
    command = [LORELINT, "contradictions", "--format=json", *args]
    return json.loads(subprocess.run(command, cwd=repo, capture_output=True, text=True).stdout or "{}")


def _prompts(bench: Bench, repo: Path, *args: str) -> list[str]:
    """What one run at the default budget sends, with nothing cached."""
    folder = bench.folder()
    recorder = (
        f"""cat > "$(mktemp {shlex.quote(str(folder))}/prompt-XXXXXX)"; echo '{{"contradictions": []}}'"""
    )
    assert _pass(repo, "--llm-cmd", recorder, "--cache-dir", str(folder), *args)["complete"]
    return [one_line(path.read_text(encoding="utf-8")) for path in folder.glob("prompt-*")]


def _count(pairs: Pairs, prompts: list[str]) -> int:
    return sum(any(one_line(a) in prompt and one_line(b) in prompt for prompt in prompts) for a, b in pairs)
