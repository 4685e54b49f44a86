"""The real pre-commit gives the manual hook an SDK, in the way that docs/models.md says."""

from tests.action.scenes import CONTRADICTING, NEW, judge, start
from tests.hook_repo import PRE_COMMIT
from tests.models import ModelServer

RUN = (*PRE_COMMIT, "run", "lorelint-contradictions", "--hook-stage", "manual")


def test_following_the_advice_gets_the_hook_its_sdk(repo, hook_repo):
    start(repo)
    repo.commit(CONTRADICTING)
    hook_repo.install(repo, "lorelint-contradictions")
    advice = "additional_dependencies: [anthropic]"

    with ModelServer(judge) as server:
        without = repo.run(*RUN, env=server.env("anthropic"))
        repo.stage({".pre-commit-config.yaml": repo.read(".pre-commit-config.yaml") + f"        {advice}\n"})
        # Compiling every module of the SDK takes longer than the rest of installing it.
        with_sdk = repo.run(*RUN, env={**server.env("anthropic"), "PIP_COMPILE": "0"})

    assert (without.code, with_sdk.code) == (1, 0), with_sdk
    assert advice in without.out
    assert NEW in with_sdk.out
