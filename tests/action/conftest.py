import pytest

from tests.action.github import GitHub
from tests.action.runner import Runner


@pytest.fixture
def github(repo):
    with GitHub(repo.path / ".git") as server:
        yield server


@pytest.fixture
def runner(repo, github, tmp_path):
    """`repo` is the repository on the server, and `runner.workspace` the job's checkout of it."""
    return Runner(repo, github, tmp_path)


@pytest.fixture
def shell(runner):
    """Runs action.yml's scripts through bash. Other tests call what the script calls, which is quicker."""
    runner.uses_shell = True
