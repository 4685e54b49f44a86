"""Generated repos, shaped like the real ones. The same arguments give the same files."""

import os
import random
import shutil
import subprocess
from collections.abc import Mapping
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path

TODAY = date(2026, 4, 4)
RESEARCH = "thoughts/shared/research"
CODE_FILES = 1000
CACHE = ".git/lorelint/cache"
_COMMITS = 20
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = random.Random(0).sample(["".join(parts) for parts in product(_SYLLABLES, repeat=3)], 20_000)
# Zipf's law, as in real prose.
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def git(path: Path, *args: str, day: date = TODAY) -> str:
    identity = {"NAME": "bench", "EMAIL": "bench@example.invalid", "DATE": f"{day}T12:00:00Z"}
    env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", "-c", "gc.auto=0", *args]
    return subprocess.run(
        command, cwd=path, env=os.environ | env, check=True, capture_output=True, text=True
    ).stdout


def move_to(path: Path, commit: str) -> None:
    """Makes `commit` the tip of a clone's branch and of origin's. A file that the clone lacks is left out."""
    commit = git(path, "rev-parse", commit).strip()
    objects = git(path, "rev-list", "--objects", "--no-walk", "--missing=print", commit).split("\n")
    missing = {line[1:] for line in objects if line.startswith("?")}
    files = (record.split("\t", 1) for record in git(path, "ls-tree", "-rz", commit).split("\0")[:-1])
    if left_out := [f"!/{name}" for header, name in files if header.split()[2] in missing]:
        git(path, "sparse-checkout", "set", "--no-cone", "/*", *left_out)
    git(path, "reset", "--quiet", "--hard", commit)
    git(path, "update-ref", f"refs/remotes/origin/{git(path, 'branch', '--show-current').strip()}", commit)


def stage(path: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, encoding="utf-8")
    git(path, "add", "--all")


def commit(path: Path, files: Mapping[str, str], message: str = "Change", day: date = TODAY) -> None:
    stage(path, files)
    git(path, "commit", "--quiet", "--allow-empty", "--message", message, day=day)


def clear_cache(path: Path) -> None:
    shutil.rmtree(path / CACHE, ignore_errors=True)


def code_path(number: int) -> str:
    return f"src/{_WORDS[100 + number % 40]}/{_WORDS[1000 + number]}.py"


def word(rank: int) -> str:
    return _WORDS[rank]


def sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(_WORDS, cum_weights=_WEIGHTS, k=rng.randint(7, 16))).capitalize() + "."


def generate(path: Path, docs: int = 500, rules: int = 10, agents: int = 4) -> Path:
    """A repo on branch main with code, a CLAUDE.md, rules, learnings and research docs, all within caps."""
    rng = random.Random(0)
    git(path, "init", "--quiet", "--initial-branch=main")
    first_day = TODAY - timedelta(200)
    commit(path, {code_path(number): _code(number) for number in range(CODE_FILES)}, "Add code", first_day)
    commit(path, _living_docs(rng, rules, agents), "Add instructions", first_day)
    for step in range(_COMMITS):
        day = first_day + timedelta(10 * step + 5)
        batch = {f"{RESEARCH}/{day}-{_WORDS[n]}.md": _research(rng, day) for n in range(step, docs, _COMMITS)}
        commit(path, batch, sentence(rng), day)
    git(path, "repack", "-adq")
    return path


def _code(number: int) -> str:
    return "".join(f"def {_WORDS[1000 + number]}_{step}():\n    return {step}\n\n" for step in range(10))


def _points(rng: random.Random, count: int, suffix: str = "") -> str:
    cited = (f" See `{code_path(rng.randrange(CODE_FILES))}`." * (point % 3 == 0) for point in range(count))
    return "".join(f"- {sentence(rng)}{citation}{suffix}\n" for citation in cited)


def _living_docs(rng: random.Random, rules: int, agents: int) -> dict[str, str]:
    files = {"CLAUDE.md": f"# Project\n\n{_points(rng, 80)}"}
    for number in range(rules):
        scope = f'---\npaths: ["{os.path.dirname(code_path(number))}/**"]\n---\n' * (number >= 5)
        files[f".claude/rules/rule-{number}.md"] = f"{scope}# {sentence(rng)}\n\n{_points(rng, 20)}"
    for number in range(agents):
        core, relevant = (_points(rng, 18, f" (added: {TODAY - timedelta(days)})") for days in (90, 20))
        text = f"# Learnings: agent-{number}\n\n## Core\n{core}\n## Task-Relevant\n{relevant}"
        files[f"memory/agents/agent-{number}/learnings.md"] = text
    return files


def _research(rng: random.Random, day: date) -> str:
    tags = ", ".join(rng.sample(_WORDS[20:300], 3))
    blocks = [f"---\ndate: {day}\ntopic: {sentence(rng)}\ntags: [research, {tags}]\nstatus: complete\n---"]
    for _ in range(8):
        cited = f"`{code_path(rng.randrange(CODE_FILES))}:{rng.randint(1, 29)}`"
        prose = " ".join(sentence(rng) for _ in range(5))
        blocks += [f"## {sentence(rng)[:30]}", f"{prose} See {cited}.", _points(rng, 4).rstrip()]
    return "\n\n".join(blocks) + "\n"
