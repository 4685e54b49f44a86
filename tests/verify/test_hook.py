"""The manual hook, through the real pre-commit."""

import json
import shlex
import sys

from tests.hook_repo import PRE_COMMIT
from tests.verify.support import FILES, finding


def test_it_runs_when_asked_for_and_never_on_a_commit(repo, hook_repo):
    reply = json.dumps({"findings": [finding()]})
    script = f"import sys; sys.stdin.read(); print({reply!r})"
    env = {"LORELINT_LLM_CMD": shlex.join([sys.executable, "-c", script])}
    hook_repo.install(repo, "lorelint-verify")
    repo.stage(FILES)
    assert repo.run("git", "commit", "--message", "Add jobs", env=env).code == 0
    assert not (repo.path / ".git/lorelint/verify").exists()

    outcome = repo.run(*PRE_COMMIT, "run", "--hook-stage", "manual", "lorelint-verify", env=env)
    assert outcome.code == 0 and "CLAUDE.md:5: false statement" in outcome.out, outcome
