"""What an agent waits for after each edit, and what the report costs."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.repos import TODAY, generate


def run(bench: Bench) -> Iterator[Row]:
    yield from _on_repo(bench, "generated", generate(bench.folder(), docs=220))
    for name in bench.clones:
        yield from _on_repo(bench, name, bench.copy_of(name))


def _on_repo(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    scratch = bench.folder()
    report = (LORELINT, "report", f"--output={scratch / 'report.html'}", f"--reference-date={TODAY}")
    yield bench.measure(report, repo).row(f"`report`, {name}")

    with (repo / "CLAUDE.md").open("a", encoding="utf-8") as file:
        file.write("\n- Keep functions short.\n")
    event = scratch / "event.json"
    event.write_text(json.dumps({"tool_input": {"file_path": str(repo / "CLAUDE.md")}}), encoding="utf-8")
    hook = ("sh", "-c", 'exec "$0" check --agent-hook < "$1"', LORELINT, str(event))
    yield bench.measure(hook, repo, expect=(0, 2)).row(f"`--agent-hook` after an edit to CLAUDE.md, {name}")
