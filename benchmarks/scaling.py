"""How each command grows from 500 to 5,000 source docs, with ten times the rules and learnings too."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Measurement, Row
from benchmarks.repos import RESEARCH, TODAY, clear_cache, commit, generate, git, stage

_SIZES = (500, 5000)
_MOST_GROWTH = 12
_DATED = f"--reference-date={TODAY}"
_COMMANDS = {
    "`check --all`": ("check", "--all", _DATED),
    "`check --base`": ("check", "--base=HEAD~10", _DATED),
    "A commit that adds a doc": ("check", "--staged", "--write-index", _DATED),
    "`index`": ("index", "--dry-run", _DATED),
    "`budget`": ("budget",),
    "`contradictions --dry-run`": ("contradictions", "--dry-run", _DATED),
    "`research --dry-run`": ("research", "--dry-run", _DATED),
    "`curate AGENT`": ("curate", "agent-0", _DATED),
    "`curate rules`": ("curate", "rules", _DATED),
    "`report`": ("report", "--output=report.html", _DATED),
    "`baseline`": ("baseline", _DATED),
    "`init`": ("init", "--repo-url=https://example.invalid/lorelint", "--rev=v0.1.0"),
}


def run(bench: Bench) -> Iterator[Row]:
    repos = [_repo(bench, docs) for docs in _SIZES]
    for case, args in _COMMANDS.items():
        small, large = (_measure(bench, repo, args) for repo in repos)
        time, memory = large.time / small.time, large.megabytes / small.megabytes
        measured = f"time {time:.1f}-fold, to {large.time:,.0f}×; "
        measured += f"memory {memory:.1f}-fold, to {large.megabytes:,.0f} MB"
        yield Row(
            f"{case}, 500 to 5,000 docs", measured, f"{_MOST_GROWTH}-fold", max(time, memory) <= _MOST_GROWTH
        )


def _repo(bench: Bench, docs: int) -> Path:
    repo = generate(bench.folder(), docs, rules=docs // 50, agents=docs // 125)
    bench.run((LORELINT, "index", _DATED), repo)
    commit(repo, {})
    return repo


def _measure(bench: Bench, repo: Path, args: tuple[str, ...]) -> Measurement:
    def reset() -> None:
        clear_cache(repo)
        git(repo, "reset", "--quiet", "--hard")
        git(repo, "clean", "--quiet", "--force")
        if "--staged" in args:
            stage(repo, {f"{RESEARCH}/{TODAY}-new.md": "# New\n"})

    # The commit is refused, since it regenerates the index.
    return bench.measure((LORELINT, *args), repo, expect=(int("--staged" in args),), reset=reset)
