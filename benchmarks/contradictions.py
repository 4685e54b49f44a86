"""How many planted contradictions reach the model, and what choosing the passages costs."""

import contextlib
import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import RESEARCH, TODAY, commit, git
from lorelint.contradictions.corpus import Change, gather
from lorelint.contradictions.options import Options
from lorelint.contradictions.plan import make_plan
from lorelint.engine.run import run_since
from lorelint.git.repo import Repo
from lorelint.knowledge.folders import open_collections
from lorelint.markdown.document import Document
from lorelint.markdown.prose import statements_in

_PAIRS = Path(__file__).parent / "data" / "statement-pairs.jsonl"
_SELECT = (LORELINT, "contradictions", "--dry-run")
_NEW_STATEMENTS = 150
_NEW_DOC = f"{RESEARCH}/{TODAY}-notes.md"
_PLACEMENTS = 3
_LEAST_RECALL = 0.8
# Beyond what a cluster shows of a doc.
_DEPTH = 2000


def run(bench: Bench) -> Iterator[Row]:
    for name in bench.clones:
        repo = bench.copy_of(name)
        if len(_deep_docs(repo)) >= 10:
            yield from _recall(name, repo)
            yield from _cost(bench, name, repo)


def _cost(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    """On the change that `_recall` left at HEAD."""
    case = f"Selecting for {_NEW_STATEMENTS} new statements, {name}"
    yield bench.measure((*_SELECT, "--base", "HEAD~2"), repo).row(case, time=90)
    yield bench.measure(_SELECT, repo).row(
        f"Selecting for the whole corpus, {name}", time=1500, megabytes=1024
    )


def _recall(name: str, repo: Path) -> Iterator[Row]:
    rows = map(json.loads, _PAIRS.read_text(encoding="utf-8").splitlines())
    pairs = [(row["a"], row["b"]) for row in rows if row["label"] == "contradiction"]
    start = git(repo, "rev-parse", "HEAD").strip()
    reached: Counter[str] = Counter()
    for seed in range(_PLACEMENTS):
        git(repo, "reset", "--quiet", "--hard", start)
        filler = _plant_pairs(repo, pairs, random.Random(seed))
        reached["whole corpus"] += _count(pairs, _prompts(repo, Options()))
        reached["clusters alone"] += _count(pairs, _prompts(repo, Options(only="clusters")))
        reached["`--base`"] += _count(pairs, _prompts(repo, Options(), "HEAD~"))
        commit(repo, {_NEW_DOC: "# Notes\n\n" + "".join(f"- {statement}\n" for statement in filler)})
        reached[f"`--base`, among {_NEW_STATEMENTS} new"] += _count(
            pairs, _prompts(repo, Options(), "HEAD~2")
        )
    total = len(pairs) * _PLACEMENTS
    for method, count in reached.items():
        row = Row(f"Planted pairs in one call, {method}, {name}", f"{count} of {total} ({count / total:.0%})")
        yield (
            row._replace(target="80%", is_met=count / total >= _LEAST_RECALL) if method == "`--base`" else row
        )


def _plant_pairs(repo: Path, pairs: list[tuple[str, str]], rng: random.Random) -> list[str]:
    """One commit for each half. Gives sentences to fill a larger change, from docs that it deletes."""
    docs, filler, wanted = _deep_docs(repo), set[str](), _NEW_STATEMENTS - len(pairs)
    rng.shuffle(docs)
    while len(filler) < wanted:
        taken = docs.pop()
        filler |= {each.text for each in statements_in(_read(taken)) if each.text.endswith(".")}
        taken.unlink()
    places = [list(zip(rng.sample(docs, 2), rng.sample(pair, 2), strict=True)) for pair in pairs]
    for half in zip(*places, strict=True):
        for doc, statement in half:
            _plant(doc, statement, rng)
        commit(repo, {})
    return rng.sample(sorted(filler), wanted)


def _plant(path: Path, statement: str, rng: random.Random) -> None:
    document = _read(path)
    at = rng.choice(_deep_offsets(document))
    path.write_text(f"{document.text[:at]}{statement}\n\n{document.text[at:]}", encoding="utf-8")


def _deep_docs(repo: Path) -> list[Path]:
    with contextlib.chdir(repo):
        project, collections = open_collections([])
        sources = gather(project, collections, Options(), None).sources.values()
    return [repo / each.path for each in sources if each.collection and _deep_offsets(each.document)]


def _deep_offsets(document: Document) -> list[int]:
    starts = (node.start for node in document.nodes if node.kind == "Paragraph" and node.parent is None)
    return [start for start in starts if start > document.body_start + _DEPTH]


def _read(path: Path) -> Document:
    return Document(path.name, path.read_text(encoding="utf-8"))


def _prompts(repo: Path, options: Options, base: str = "") -> list[str]:
    with contextlib.chdir(repo):
        since = run_since(Repo(), TODAY, base) if base else None
        change = Change(since.parents[0].project, since.project) if since else None
        corpus = gather(*open_collections([]), options, change)
    return [call.prompt for call in make_plan(corpus, options, checked=()).calls]


def _count(pairs: list[tuple[str, str]], prompts: list[str]) -> int:
    """Where a side has two sentences, the first makes the claim."""
    claims = [[next(statements_in(Document("", side))).text for side in pair] for pair in pairs]
    return sum(any(a in prompt and b in prompt for prompt in prompts) for a, b in claims)
