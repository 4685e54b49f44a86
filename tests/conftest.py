import os

import pytest
from filelock import FileLock
from hypothesis import settings

from tests.hook_repo import HookRepo
from tests.sandbox import Sandbox

# The same code gives the same examples on every machine.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's git settings, model keys, or the CI run that it is part of."""
    outside = ("GIT_", "GITHUB_", "PRE_COMMIT", "LORELINT_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "RUNNER_")
    for name in list(os.environ):
        if name.startswith(outside) and not name.startswith(("GIT_SSL", "LORELINT_TEST_")):
            monkeypatch.delenv(name)
    base = tmp_path_factory.getbasetemp()
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(base))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(base / "config"))
    monkeypatch.setattr("tempfile.tempdir", str(base))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository on branch main."""
    return Sandbox.init(tmp_path / "repo")


@pytest.fixture(scope="session")
def hook_repo(tmp_path_factory):
    """`hook_repo.install(repo, "lorelint")` sets up the real pre-commit, with this checkout's hooks."""
    base = tmp_path_factory.getbasetemp()
    # Parallel workers share one folder, since pre-commit takes many seconds to build the hooks' environment.
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "hook-repo"
    with FileLock(f"{folder}.lock"):
        return HookRepo(folder)
