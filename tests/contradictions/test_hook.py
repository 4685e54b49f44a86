"""The manual hook, through the real pre-commit."""

import json
import shlex
import sys

from tests.contradictions.support import LIVING, LIVING_LOG, NPM, PNPM, RULE, entry
from tests.hook_repo import PRE_COMMIT


def test_it_runs_when_asked_for_and_never_on_a_commit(repo, hook_repo):
    reply = json.dumps({"contradictions": [entry("CLAUDE.md", PNPM, RULE, NPM)]})
    script = f"import sys; sys.stdin.read(); print({reply!r})"
    env = {"LORELINT_LLM_CMD": shlex.join([sys.executable, "-c", script])}
    hook_repo.install(repo, "lorelint-contradictions")
    repo.stage(LIVING)
    assert repo.run("git", "commit", "--message", "Add rules", env=env).code == 0
    assert not (repo.path / LIVING_LOG).exists()

    outcome = repo.run(*PRE_COMMIT, "run", "--hook-stage", "manual", "lorelint-contradictions", env=env)
    assert outcome.code == 0, outcome
    assert f"CLAUDE.md:3: {PNPM}" in outcome.out and NPM in repo.read(LIVING_LOG)
