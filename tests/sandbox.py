"""A real git repository, and lorelint run inside it."""

import contextlib
import io
import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from lorelint.cli.main import main

PROJECT_ROOT = Path(__file__).parent.parent


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Sandbox:
    def __init__(self, path):
        self.path = Path(path)
        self.env = {}

    @classmethod
    def init(cls, path):
        path.mkdir(parents=True)
        sandbox = cls(path)
        sandbox.git("init", "--quiet", "--initial-branch=main")
        return sandbox

    def clone(self, path, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(path))
        return Sandbox(path)

    def run(self, *command, env=None, stdin=""):
        """Any program, in its own process."""
        done = subprocess.run(
            command,
            cwd=self.path,
            env={**os.environ, **self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    def git(self, *args, env=None):
        outcome = self.run("git", *args, env=env)
        assert outcome.code == 0, outcome
        return outcome.out.strip()

    def write(self, files):
        """Values are text, bytes, or None to delete the file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def symlink(self, name, target):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).symlink_to(target)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def stage(self, files=None):
        self.write(files or {})
        self.git("add", "--all")

    def commit(self, files=None, message="Change", date=None):
        """Commits everything, without hooks, and returns the commit's id."""
        self.stage(files)
        when = {f"GIT_{role}_DATE": f"{date}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")} if date else {}
        self.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", message, env=when)
        return self.git("rev-parse", "HEAD")

    def lorelint(self, *args, cwd=".", env=None, stdin=""):
        """Runs in this process, which is many times faster than starting another."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.path / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            mock.patch.dict(os.environ, env or {}),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
        ):
            try:
                code = main([str(arg) for arg in args])
            except SystemExit as stop:
                code = stop.code
        return Outcome(code, out.getvalue(), err.getvalue())

    def check(self, *args, **options):
        """The JSON of `lorelint check`, which must have run to its end."""
        outcome = self.lorelint("check", *args, "--format", "json", **options)
        assert outcome.code in (0, 1), outcome
        return outcome.json

    def problems(self, *args, **options):
        """Every diagnostic as (rule, path, line), so that a test can compare the whole list."""
        return [
            (each["rule"], each["path"], each["line"]) for each in self.check(*args, **options)["diagnostics"]
        ]


def numbered_lines(count):
    return "".join(f"- Point {number}\n" for number in range(count))
