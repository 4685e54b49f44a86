"""What curating costs, what a new entry costs a commit, and how the duplicates check reads labelled pairs."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.hooks import HOOK
from benchmarks.repos import TODAY, code_path, commit, generate, stage
from lorelint.duplicates.settings import Duplicates
from lorelint.wording.claims import claim_of
from lorelint.wording.similarity import conflicts, covers

_AGENTS, _RULES = 20, 50
_LEARNINGS = "memory/agents/agent-0/learnings.md"
_SCOPED_RULE = """\
---
paths: ["src/m{n}/**"]
---
- Run the database migrations before the integration tests.
- Module m{n} keeps its state in `store_{n}`.
"""
_PAIRS = Path(__file__).parent / "data/statement-pairs.jsonl"


def run(bench: Bench) -> Iterator[Row]:
    repo = generate(bench.folder(), docs=20, rules=_RULES, agents=_AGENTS)
    members = (
        f'  - {{name: agent-{n}, owns: ["{Path(code_path(n)).parent.as_posix()}/**"]}}\n'
        for n in range(_AGENTS)
    )
    commit(repo, {".claude/team.yaml": "members:\n" + "".join(members)})
    tasks = bench.folder() / "tasks.txt"
    tasks.write_text("".join(f"Rework {code_path(7 * number)}\n" for number in range(10)), encoding="utf-8")

    size = f"{_AGENTS} agents and {_RULES} rules"
    for name, target in (("agent-0", 30), ("rules", None)):
        command = (LORELINT, "curate", name, f"--tasks={tasks}", f"--reference-date={TODAY}")
        yield bench.measure(command, repo).row(f"`curate {name}` with 10 tasks, {size}", time=target)
    from_commits = (LORELINT, "curate", "agent-0", f"--reference-date={TODAY}")
    yield bench.measure(from_commits, repo).row(f"`curate agent-0` from recent commits, {size}", time=30)

    old = (repo / _LEARNINGS).read_text(encoding="utf-8")
    # In the words of the rest, so that no rule can be ruled out for its vocabulary alone.
    words = [word for word in old.split() if word.isalpha() and word.islower()][::20][:12]
    stage(repo, {_LEARNINGS: f"{old}- {' '.join(words).capitalize()}. (added: {TODAY})\n"})
    yield bench.measure(HOOK, repo).row(f"Commit that adds one entry, {size}", time=12)
    yield _scoped_rules(bench)
    yield from _labelled_pairs()


def _scoped_rules(bench: Bench) -> Row:
    measured = []
    for count in (500, 5000):
        repo = generate(bench.folder(), docs=20)
        commit(repo, {f".claude/rules/m{n}.md": _SCOPED_RULE.format(n=n) for n in range(count)})
        measured.append(bench.measure((LORELINT, "check", "duplicates", "--all"), repo))
    small, large = measured
    time, memory = large.time / small.time, large.megabytes / small.megabytes
    case = "`check duplicates --all`, 500 to 5,000 scoped rules that share a line"
    return Row(case, f"time {time:.1f}-fold; memory {memory:.1f}-fold", "12-fold", max(time, memory) <= 12)


def _labelled_pairs() -> Iterator[Row]:
    pairs = [json.loads(line) for line in _PAIRS.read_text(encoding="utf-8").splitlines()]
    share = Duplicates().repeat_share
    for label, called, most in (("contradiction", "repeat", 0), ("compatible", "conflict", 1)):
        claims = [(claim_of(pair["a"]), claim_of(pair["b"])) for pair in pairs if pair["label"] == label]
        wrong = sum(
            covers(a, b, share) or covers(b, a, share) if called == "repeat" else conflicts(a, b)
            for a, b in claims
        )
        yield Row(
            f"Pairs labelled {label} that are called a {called}",
            f"{wrong} of {len(claims)}",
            str(most),
            wrong <= most,
        )
