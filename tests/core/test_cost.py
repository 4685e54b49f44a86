"""What makes a commit cheap, counted rather than timed."""

import sys

import pytest

from tests.sandbox import Sandbox

FOLDER = "thoughts/shared/research"
COSTLY = {
    "anthropic",
    "filelock",
    "frontmatter",
    "git",
    "jinja2",
    "openai",
    "msgspec",
    "pyromark",
    "rapidfuzz",
    "ruamel",
}
COSTLY |= {"dataclasses", "tqdm", "bracex", "yaml"}


def test_code_only_commit_imports_no_library(repo):
    knowledge = {
        "CLAUDE.md": "# App\n\nStart in `app.py`.\n\n@docs/more.md\n",
        "docs/more.md": "More.\n",
        ".claude/rules/style.md": "---\npaths: ['**/*.py']\n---\n- Be brief.\n",
        "memory/agents/api/learnings.md": "- One thing.\n",
        f"{FOLDER}/a.md": "---\ntopic: A\n---\n",
    }
    repo.commit({**knowledge, "app.py": "x = 1\n"})
    repo.stage({"app.py": "x = 1\ny = 2\n"})
    outcome = repo.run(
        sys.executable, "-X", "importtime", "-m", "lorelint", "check", "--staged", "--write-index"
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in outcome.err.splitlines()}
    assert outcome.code == 0 and "lorelint" in imported
    assert imported & COSTLY == set()


@pytest.mark.parametrize("command", ["check --staged --write-index", "check --all", "index", "budget"])
def test_git_processes_do_not_grow_with_the_docs(tmp_path, command):
    def count(docs):
        repo = Sandbox.init(tmp_path / f"repo-{docs}")
        texts = {f"{FOLDER}/{n}.md": f"# Doc {n}\n\n`src/{n}.py:1` `gone/{n}.py:1`\n" for n in range(docs)}
        repo.commit({**texts, **{f"src/{n}.py": "x\n" for n in range(docs)}, "CLAUDE.md": "`src/0.py`\n"})
        repo.stage({path: text + "More.\n" for path, text in texts.items()} | {f"{FOLDER}/new.md": "# New\n"})
        (traces := tmp_path / f"traces-{docs}").mkdir()
        env = {"GIT_TRACE2_EVENT": str(traces)}
        assert repo.run(sys.executable, "-m", "lorelint", *command.split(), env=env).code in (0, 1)
        return len(list(traces.iterdir()))

    assert 0 < count(60) <= count(12)
