"""Runs action.yml as a runner would: with stand-ins for the actions that it uses."""

import contextlib
import io
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import yaml

from lorelint.action.main import main
from tests.action.github import GIT_HEADER, NUMBER, REPOSITORY, TOKEN
from tests.sandbox import PROJECT_ROOT, Sandbox

ACTION = yaml.safe_load((PROJECT_ROOT / "action.yml").read_text(encoding="utf-8"))


class Finished(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def commands(self):
        """The lines of the log on which a runner would act."""
        live = re.sub(r"(?ms)^::stop-commands::(\w+)\n.*?^::\1::\n", "", self.log)
        return [line for line in live.split("\n") if line.lstrip().startswith("::") or "##[" in line]

    @property
    def annotations(self):
        """Those on a file, as (level, title, file)."""
        found = (re.match(r"::(\w+) file=([^,]+),.*?title=([^: ]+)", line) for line in self.commands)
        return [(match[1], match[3], match[2]) for match in found if match]

    @property
    def counts(self):
        return tuple(self.outputs[name] for name in ("errors", "warnings", "contradictions"))


def bash(sandbox, script, env):
    return sandbox.run(
        shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", script, env=env
    )


def in_this_process(folder, env):
    """What the step that runs lorelint does, without the seconds that importing it and an SDK takes."""
    log = io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(log), mock.patch.dict(os.environ, env):
        return main(), log.getvalue(), ""


class Runner:
    def __init__(self, origin, github, folder):
        self.origin, self.github, self.folder = origin, github, folder
        self.caches = {}
        self.default_branch = "main"
        # Installing takes many seconds, so only the test of it sets this.
        self.action_path = None
        self.uses_shell = False

    def checkout(self, commit, depth=1, persist_credentials=False, blobless=False):
        """The same commands as actions/checkout."""
        self.workspace = Sandbox.init(Path(tempfile.mkdtemp(dir=self.folder)) / "work space")
        self.workspace.git("remote", "add", "origin", self.github.repository_url)
        key, value = f"http.{self.github.url}/.extraheader", f"AUTHORIZATION: {GIT_HEADER}"
        wanted = [f"--depth={depth}"] if depth else ["+refs/heads/*:refs/remotes/origin/*"]
        wanted.insert(int(bool(depth)), "origin")
        options = ["--no-tags", *["--filter=blob:none"] * blobless]
        self.workspace.git("-c", f"{key}={value}", "fetch", *options, *wanted, commit)
        self.workspace.git("-c", f"{key}={value}", "checkout", "--detach", commit)
        if persist_credentials:
            self.workspace.git("config", key, value)

    def open_pull_request(self, branch="topic", fork=False, **checkout):
        """Checks out the merge of `branch` into the default branch, and gives the event."""
        base, head = (self.origin.git("rev-parse", name) for name in (self.default_branch, branch))
        tree = self.origin.git("merge-tree", "--write-tree", base, head)
        self.merge = self.origin.git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge")
        self.origin.git("update-ref", f"refs/pull/{NUMBER}/merge", self.merge)
        self.checkout(self.merge, **checkout)
        sides = {
            "base": {"sha": base, "repo": {"full_name": REPOSITORY}},
            "head": {"sha": head, "repo": {"full_name": "stranger/app" if fork else REPOSITORY}},
        }
        return {"pull_request": {"number": NUMBER, **sides}}

    def pull_request(self, inputs=None, **options):
        return self.run("pull_request", self.open_pull_request(**options), inputs)

    def push(self, before, branch="main", inputs=None):
        self.checkout(self.origin.git("rev-parse", branch))
        return self.run("push", {"before": before, "ref": f"refs/heads/{branch}"}, inputs)

    def run(self, event_name, payload, inputs=None, env=None):
        temp = Path(tempfile.mkdtemp(" temp", dir=self.folder))
        env = {**self._environment(temp, event_name, payload), **(env or {})}
        self._context = {"github.token": TOKEN, "github.job": "job", "runner.temp": str(temp)}
        self._context |= {"github.run_id": str(len(self.caches)), "github.run_attempt": "1"}
        assert set(inputs or {}) <= set(ACTION["inputs"])
        for name, declared in ACTION["inputs"].items():
            self._context[f"inputs.{name}"] = (inputs or {}).get(
                name, self._fill(declared.get("default", ""))
            )
        code, log = 0, ""
        for step in ACTION["runs"]["steps"]:
            if self._is_due(step, has_failed=bool(code)):
                step_code, step_log = self._step(step, env)
                code, log = code or step_code, log + step_log
        outputs = {name: self._fill(declared["value"]) for name, declared in ACTION["outputs"].items()}
        return Finished(code, log, Path(env["GITHUB_STEP_SUMMARY"]).read_text(encoding="utf-8"), outputs)

    def _environment(self, temp, event_name, payload):
        payload = {"repository": {"default_branch": self.default_branch}, **payload}
        (temp / "event.json").write_text(json.dumps(payload))
        (temp / "summary").touch()
        return {
            "GITHUB_ACTION_PATH": str(self.action_path),
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "RUNNER_OS": "Windows" if os.name == "nt" else "Linux",
            "RUNNER_TEMP": str(temp),
            # A provider that is given no server of its own must not reach the real one.
            "ANTHROPIC_BASE_URL": self.github.url,
        }

    def _fill(self, text):
        def value(match):
            return (
                self._context.get(match[1], "") if match[1].startswith("steps.") else self._context[match[1]]
            )

        return re.sub(r"\$\{\{ (.+?) \}\}", value, text)

    def _is_due(self, step, has_failed):
        if "if" not in step:
            return not has_failed
        name, value = re.fullmatch(r"\$\{\{ always\(\) && (\S+) == '(\w+)' \}\}", step["if"]).groups()
        return self._context.get(name) == value

    def _step(self, step, env):
        code, log = 0, ""
        if "uses" in step:
            options = {name: self._fill(str(value)) for name, value in step["with"].items()}
            outputs = self._stand_in(step["uses"].partition("@")[0], options)
        elif step["id"] == "install" and not self.action_path:
            outputs = {"python": sys.executable}
        else:
            written = Path(env["GITHUB_OUTPUT"])
            written.write_text("")
            env = {**env, **{name: self._fill(value) for name, value in step["env"].items()}}
            folder = self.workspace.path / self._fill(step.get("working-directory", "."))
            if self.uses_shell:
                code, out, err = bash(Sandbox(folder), step["run"], env)
            else:
                code, out, err = in_this_process(folder, env)
            log = out + err
            outputs = dict(line.split("=", 1) for line in written.read_text(encoding="utf-8").splitlines())
        self._context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
        return code, log

    def _stand_in(self, action, options):
        if action == "actions/cache/save":
            assert options["key"] not in self.caches
            self.caches[options["key"]] = shutil.copytree(options["path"], self.folder / options["key"])
            return {}
        if action == "actions/cache/restore":
            if keys := [key for key in self.caches if key.startswith(options["restore-keys"])]:
                shutil.copytree(self.caches[keys[-1]], options["path"])
            return {"cache-primary-key": options["key"]}
        assert action == "actions/setup-python"
        return {"python-path": sys.executable}
