"""lorelint installed as users install it: by the real pre-commit, from a git URL."""

import sys

from fixtures.publish import pre_commit_config, publish

PRE_COMMIT = (sys.executable, "-m", "pre_commit")


class HookRepo:
    def __init__(self, folder):
        self.source = folder / "lorelint"
        self.home = folder / "pre-commit-home"
        if not self.source.exists():
            publish(self.source)

    def install(self, sandbox, *hook_ids):
        """Stages the configuration. From then on `sandbox.run` finds the shared hook environment."""
        sandbox.env["PRE_COMMIT_HOME"] = str(self.home)
        sandbox.stage({".pre-commit-config.yaml": pre_commit_config(self.source, *hook_ids)})
        outcome = sandbox.run(*PRE_COMMIT, "install", "-t", "pre-commit", "-t", "pre-merge-commit")
        assert outcome.code == 0, outcome
