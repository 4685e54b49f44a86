"""lorelint installed as users install it: by the real pre-commit, from a git URL."""

import os
import sys

from fixtures.publish import pre_commit_config, publish

_SCRIPTS = os.path.dirname(sys.executable)
# `make test-prek` runs the same tests under prek.
PRE_COMMIT = (os.path.join(_SCRIPTS, os.environ.get("LORELINT_TEST_RUNNER", "pre-commit")),)


class HookRepo:
    def __init__(self, folder):
        self.source = folder / "lorelint"
        self.home = folder / "pre-commit-home"
        if not self.source.exists():
            publish(self.source)

    def install(self, sandbox, *hook_ids):
        """Stages the configuration. From then on `sandbox.run` finds the shared hook environment."""
        sandbox.env |= dict.fromkeys(["PRE_COMMIT_HOME", "PREK_HOME"], str(self.home))
        # prek downloads uv unless it finds one.
        sandbox.env["PATH"] = os.pathsep.join([os.environ["PATH"], _SCRIPTS])
        sandbox.stage({".pre-commit-config.yaml": pre_commit_config(self.source, *hook_ids)})
        outcome = sandbox.run(*PRE_COMMIT, "install", "-t", "pre-commit", "-t", "pre-merge-commit")
        assert outcome.code == 0, outcome
