"""`check --all` beside two other linters, and what a commit pays for breaking a reference, or for not."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Row
from benchmarks.hooks import HOOK
from benchmarks.repos import commit, generate, git, stage

_ANY_RESULT = (0, 1)
_PEERS = {"skillsaw": ("lint",), "agnix": (".",)}
_NO_SLOWER_THAN_SKILLSAW = ("catalyst", "humanlayer", "seam")
_MODULE = "src/bench/cited.py"
_CODE = "".join(f"def cited_step_{number}():\n    return {number}\n\n" for number in range(20))


def run(bench: Bench) -> Iterator[Row]:
    repos = {"generated": generate(bench.folder(), docs=220)} | {
        name: bench.copy_of(name) for name in bench.clones
    }
    for name, repo in repos.items():
        yield from _beside_peers(bench, name, repo)
        yield from _commits(bench, name, repo)


def _beside_peers(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    found = {peer: (program, *args) for peer, args in _PEERS.items() if (program := shutil.which(peer))}
    commands = [(LORELINT, "check", "--all"), *found.values()]
    ours, *theirs = bench.measure_in_turn(commands, repo, _ANY_RESULT, {"AGNIX_TELEMETRY": "0"})
    peers = dict(zip(found, theirs, strict=True))
    limit = (
        round(peers["skillsaw"].time, 1) if "skillsaw" in peers and name in _NO_SLOWER_THAN_SKILLSAW else None
    )
    yield ours.row(f"`check --all`, {name}", limit)
    for peer, args in _PEERS.items():
        case = f"`{peer} {' '.join(args)}`, {name}"
        yield peers[peer].row(case) if peer in peers else Row(case, "skipped: not on PATH")


def _commits(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    commit(repo, {_MODULE: _CODE, "src/bench/CLAUDE.md": f"Start with `cited_step_7()` in `{_MODULE}`.\n"})
    cited = _cited_file(repo) or _MODULE
    git(repo, "mv", cited, f"{cited}.moved")
    yield bench.measure(HOOK, repo, expect=(1,)).row(f"Commit that renames a cited file, {name}", time=25)

    git(repo, "reset", "--quiet", "--hard")
    stage(repo, {_MODULE: _CODE.replace("cited_step_7", "other_step")})
    # The warning fails the run under --strict, which shows that it was found.
    measured = bench.measure((*HOOK, "--strict"), repo, expect=(1,))
    yield measured.row(f"Commit that removes a cited function, {name}", time=25)

    stage(repo, {_MODULE: _CODE.replace("cited_step_8", "other_step")})
    yield bench.measure(HOOK, repo).row(f"Commit that removes a function that no doc cites, {name}", time=7)


def _cited_file(repo: Path) -> str | None:
    """The first file that the repo's own instructions cite, so that the line has a real history."""
    docs = (repo / name for name in ("CLAUDE.md", "AGENTS.md") if (repo / name).exists())
    text = "".join(doc.read_text(encoding="utf-8") for doc in docs)
    tracked = set(git(repo, "ls-files").split("\n"))
    cited = re.findall(r"`([\w-]+/[\w./-]+\.(?!md)\w+)`", text)
    return next((path for path in cited if path in tracked), None)
