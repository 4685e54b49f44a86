"""`check --all` beside two other linters, with and without its cache, and what a commit pays for refs."""

import posixpath
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import LORELINT, Bench, Measurement, Row
from benchmarks.hooks import HOOK
from benchmarks.monorepo import generate_monorepo
from benchmarks.repos import CACHE, clear_cache, commit, generate, git, stage

_ANY_RESULT = (0, 1)
_PEERS = {"skillsaw": ("lint",), "agnix": (".",)}
_TIMES_SKILLSAW = {"catalyst": 1, "humanlayer": 1, "seam": 1, "monorepo": 3}
_CHECK_ALL = (LORELINT, "check", "--all")
_CODE_ENDINGS = (".py", ".ts", ".java", ".sh")
_MODULE = "src/bench/cited.py"
_CODE = "".join(f"def cited_step_{number}():\n    return {number}\n\n" for number in range(20))


def run(bench: Bench) -> Iterator[Row]:
    repos = {"generated": generate(bench.folder(), docs=220), "monorepo": generate_monorepo(bench.folder())}
    for name, repo in (repos | {name: bench.copy_of(name) for name in bench.clones}).items():
        yield from _beside_peers(bench, name, repo)
        yield from _commits(bench, name, repo)
    yield from _mass_moves(bench)


def _beside_peers(bench: Bench, name: str, repo: Path) -> Iterator[Row]:
    found = {peer: (program, *args) for peer, args in _PEERS.items() if (program := shutil.which(peer))}
    first, *theirs = bench.measure_in_turn(
        [_CHECK_ALL, *found.values()], repo, _ANY_RESULT, {"AGNIX_TELEMETRY": "0"}, lambda: clear_cache(repo)
    )
    peers = dict(zip(found, theirs, strict=True))
    skillsaw = peers["skillsaw"].time if "skillsaw" in peers and name in _TIMES_SKILLSAW else None
    yield first.row(f"First `check --all`, {name}", skillsaw and round(skillsaw * _TIMES_SKILLSAW[name], 1))
    for peer, args in _PEERS.items():
        case = f"`{peer} {' '.join(args)}`, {name}"
        yield peers[peer].row(case) if peer in peers else Row(case, "skipped: not on PATH")

    limit = skillsaw and round(max(skillsaw / 4, 15), 1)
    code = next(path for path in git(repo, "ls-files").split("\n") if path.endswith(_CODE_ENDINGS))
    beside = posixpath.join(posixpath.dirname(code), "added.py")
    edits = {
        code: (repo / code).read_text(encoding="utf-8") + "\nadded_line = 1\n",
        beside: _CODE.replace("cited", "added"),
    }
    yield _after_commit(bench, repo, edits).row(f"`check --all` after one more commit, {name}", limit)
    if doc := next((each for each in ("AGENTS.md", "CLAUDE.md") if _is_plain_file(repo / each)), None):
        edits = {doc: (repo / doc).read_text(encoding="utf-8") + f"\nRead `{code}` first.\n"}
        yield _after_commit(bench, repo, edits).row(f"`check --all` after a commit to {doc}, {name}")


def _after_commit(bench: Bench, repo: Path, files: dict[str, str]) -> Measurement:
    """Each run starts from the cache as it was before the commit."""
    bench.measure(_CHECK_ALL, repo, _ANY_RESULT)
    before = shutil.copytree(repo / CACHE, bench.folder() / "cache")
    commit(repo, files)

    def reset() -> None:
        clear_cache(repo)
        shutil.copytree(before, repo / CACHE)

    return bench.measure(_CHECK_ALL, repo, _ANY_RESULT, reset=reset)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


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


def _mass_moves(bench: Bench) -> Iterator[Row]:
    """Ten times the files, all moved at once, and ten times the references to them."""
    times = []
    for count in (400, 4000):
        repo = bench.folder()
        git(repo, "init", "--quiet")
        paths = [f"old/part{number % 50}/file{number}.py" for number in range(count)]
        lines = [f"- Read [it](/{path}) and `{path}:1`.\n" for path in paths]
        rules = {
            f".claude/rules/{start}.md": "".join(lines[start : start + 100]) for start in range(0, count, 100)
        }
        commit(repo, {path: f"name = '{path}'\n" for path in paths} | rules)
        git(repo, "mv", "old", "new")
        command = (LORELINT, "check", "refs", "--staged")
        times.append(bench.measure(command, repo, expect=(1,), reset=partial(clear_cache, repo)).time)
    growth = times[1] / times[0]
    yield Row(
        "Commit that moves 400 to 4,000 cited files",
        f"time {growth:.1f}-fold, to {times[1]:,.0f}×",
        "12-fold",
        growth <= 12,
    )


def _cited_file(repo: Path) -> str | None:
    """The first file that the repo's own instructions cite, so that the line has a real history."""
    docs = (repo / name for name in ("CLAUDE.md", "AGENTS.md") if (repo / name).exists())
    text = "".join(doc.read_text(encoding="utf-8") for doc in docs)
    tracked = set(git(repo, "ls-files").split("\n"))
    cited = re.findall(r"`([\w-]+/[\w./-]+\.(?!md)\w+)`", text)
    return next((path for path in cited if path in tracked), None)
