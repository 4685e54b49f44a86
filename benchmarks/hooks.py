"""What a commit costs with every check on, and what `lorelint index` costs."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import RESEARCH, TODAY, commit, generate, git, stage

HOOK = (LORELINT, "check", "--staged", "--write-index", f"--reference-date={TODAY}")
_INDEX = (LORELINT, "index", RESEARCH, "--dry-run", f"--reference-date={TODAY}")
_CONFIG = "caps:\n  learnings_lines: 80\nseverity:\n  index/aged: off\nexclude: [examples]\n"


def run(bench: Bench) -> Iterator[Row]:
    yield from _on_repo(bench, "generated", generate(bench.folder(), docs=220))
    for name in bench.clones:
        yield from _on_repo(bench, name, bench.copy_of(name))


def _on_repo(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    code = next(
        path for path in git(repo, "ls-files").split("\n") if path.endswith((".py", ".ts", ".java", ".sh"))
    )
    stage(repo, {code: (repo / code).read_text(encoding="utf-8") + "\nadded_line = 1\n"})
    yield bench.measure(HOOK, repo).row(f"Code-only commit, {name}", time=7)

    commit(repo, {".lorelint.yaml": _CONFIG})
    stage(repo, {code: (repo / code).read_text(encoding="utf-8") + "another_line = 2\n"})
    yield bench.measure(HOOK, repo).row(f"Code-only commit with a configuration file, {name}", time=10)

    git(repo, "reset", "--quiet", "--hard", "HEAD~")
    if docs := len(list((repo / RESEARCH).rglob("*.md"))):
        yield bench.measure(_INDEX, repo).row(f"`index` on {docs} docs, {name}", time=25, megabytes=100)
