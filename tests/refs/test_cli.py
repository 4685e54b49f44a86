import pytest

from tests.refs.helpers import DOC, found, messages

WARNING = ["warning cli CLAUDE.md:1"]
GO = {
    "cmd/jobs/main.go": 'root = &cobra.Command{Use: "jobs"}\nroot.PersistentFlags().Bool("no-cache")\n',
    "cmd/jobs/sync.go": 'sync = &cobra.Command{Use: "sync [id]"}\nsync.Flags().BoolP("status", "s")\n',
    "cmd/jobs/list.go": 'list = &cobra.Command{Use: "list"}\nlist.Flags().String("status", "", "")\n',
}
NODE = {
    "package.json": '{"bin": {"jobs": "cli.js"}}',
    "src/cli.js": "program.command('sync <id>')\n  .option('-d, --dry-run', 'Only show');\n",
}
PYTHON = {
    "pyproject.toml": '[project.scripts]\njobs = "jobs:main"\n',
    "jobs/cli.py": 'sync = commands.add_parser("sync")\nsync.add_argument("--dry-run")\n',
}
TYPER = {
    **PYTHON,
    "jobs/cli.py": "@app.command()\ndef sync_all(\n    dry_run: bool = typer.Option(False),\n):\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "jobs"\n',
    "src/main.rs": "#[derive(Subcommand)]\nenum Action {\n    SyncAll {\n        #[arg(long)]\n"
    "        dry_run: bool,\n    },\n}\n",
}
SHELL = {
    "tools/jobs.sh": 'case "$1" in\n  sync) go ;;\n  --dry-run) x=1 ;;\n  *) echo "unknown flag" ;;\nesac\n'
}


@pytest.mark.parametrize(
    ("command", "files", "path", "old"),
    [
        ("jobs sync", GO, "cmd/jobs/sync.go", "sync [id]"),
        ("jobs sync --status", GO, "cmd/jobs/sync.go", "status"),
        ("jobs --no-cache list", GO, "cmd/jobs/main.go", "no-cache"),
        ("npx jobs sync 4", NODE, "src/cli.js", "sync"),
        ("jobs sync 4 --dry-run", NODE, "src/cli.js", "dry-run"),
        ("uv run jobs sync --dry-run=1", PYTHON, "jobs/cli.py", "dry-run"),
        ("jobs sync-all", TYPER, "jobs/cli.py", "sync_all"),
        ("jobs sync-all --dry-run", TYPER, "jobs/cli.py", "dry_run"),
        ("jobs sync-all", RUST, "src/main.rs", "SyncAll"),
        ("jobs sync-all --dry-run", RUST, "src/main.rs", "dry_run"),
        ("./tools/jobs.sh sync", SHELL, "tools/jobs.sh", "sync"),
        ("out=$(bash tools/jobs.sh --dry-run)", SHELL, "tools/jobs.sh", "dry-run"),
    ],
)
def test_a_dropped_argument(repo, command, files, path, old):
    repo.commit({**files, DOC: f"Run `{command}`.\n"})
    repo.stage({path: files[path].replace(old, "other")})
    assert found(repo, "--staged") == WARNING
    removal = repo.commit()
    assert found(repo) == WARNING
    assert f"removed from {path} in {removal[:7]}" in messages(repo)[0]
    repo.commit(files)
    assert found(repo) == []


@pytest.mark.parametrize(
    ("command", "files"), [("jobs sync --keep-going", NODE), ("tools/jobs.sh --dry", SHELL)]
)
def test_a_flag_that_never_was(repo, command, files):
    repo.commit({**files, DOC: "\n"})
    repo.stage({DOC: f"Run `{command}`.\n"})
    assert found(repo, "--staged") == WARNING


@pytest.mark.parametrize(
    ("command", "files", "after"),
    [
        ("other sync --keep-going", NODE, {}),
        ("jobs sync --help", NODE, {}),
        ("jobs sync --no-dry-run", NODE, {}),
        ("jobs sync -- --keep-going", NODE, {}),
        ("jobs sync 'a --keep-going' | sort --keep-going", NODE, {}),
        ("jobs sync --keep-going", NODE, {"src/flags.js": "export const flags = { keepGoing: flag() };\n"}),
        ("jobs sync", GO, {"cmd/jobs/sync.go": 'Command{Use: "pull", Aliases: []string{"sync"}}\n'}),
        ("jobs list sync", GO, {"cmd/jobs/sync.go": None}),
        (
            "jobs sync --status",
            GO,
            {"cmd/jobs/sync.go": 'Command{Use: "sync"}\nc.Flags().VarP(&value{}, "status", "s", "")\n'},
        ),
        (
            "jobs sync --status",
            GO,
            {"cmd/jobs/sync.go": 'Command{Use: "sync"}\n', "cmd/jobs/flags.go": 'c.Flags().Bool("status")\n'},
        ),
        ("tools/jobs.sh sync", SHELL, {"tools/jobs.sh": 'exec other "$@"\n'}),
        ("tools/run.sh --verbose", {"tools/run.sh": 'pytest "$@"\n'}, {}),
    ],
)
def test_silent(repo, command, files, after):
    repo.commit({**files, DOC: f"Run `{command}`.\n"})
    repo.commit({**after, "note.txt": "A note\n"})
    assert found(repo) == []


def test_an_unheard_of_flag_after_an_unknown_subcommand_may_be_another_programs(repo):
    doc = "Run `jobs start --quantize`.\n\nRun `jobs --quantize`.\n"
    repo.commit({**NODE, "src/cli.js": "program.option('--dry-run');\n", DOC: doc})
    assert found(repo) == ["warning cli CLAUDE.md:3"]


@pytest.mark.parametrize(
    "declaration",
    ['app.add_typer(tool_app, name="{}")', 'cli.add_command(run, "{}")', '@cli.group("{}")\ndef run(): ...'],
)
def test_a_group_of_subcommands_that_was_renamed(repo, declaration):
    manifest = {"pyproject.toml": '[project.scripts]\napp = "app.cli:app"\n'}
    repo.commit({**manifest, "app/cli.py": declaration.format("tools"), DOC: "Run `app tools`.\n"})
    assert found(repo) == []
    repo.stage({"app/cli.py": declaration.format("tool")})
    assert found(repo, "--staged") == ["warning cli CLAUDE.md:1"]
