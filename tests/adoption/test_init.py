import io
import json
import os
import sys
import textwrap
from types import SimpleNamespace

import pytest
import yaml

from lorelint.cli.main import main
from tests.hook_repo import PRE_COMMIT
from tests.sandbox import Sandbox, numbered_lines

CONFIG = ".pre-commit-config.yaml"
URL = "https://git.example.invalid/team/lorelint"
FLAGS = ("--repo-url", URL, "--rev", "v1.2.3")
ENTRY = {"repo": URL, "rev": "v1.2.3", "hooks": [{"id": "lorelint"}]}
BLOCK = f"  - repo: {URL}\n    rev: v1.2.3\n    hooks:\n      - id: lorelint\n"
TYPES = "default_install_hook_types: [pre-commit, pre-merge-commit]\n"
META = "  - repo: meta\n    hooks:\n      - id: identity\n"
WORKFLOWS = [".github/workflows/lorelint-research.yml", ".github/workflows/lorelint.yml"]
ADRS = {"docs/adr/0001-use-postgres.md": "# 1. Use Postgres\n\n## Status\n\nAccepted\n"}


def init(repo, *args, **options):
    outcome = repo.lorelint("init", *FLAGS, *args, **options)
    assert outcome.code == 0, outcome
    return outcome.out


def changed(repo):
    return sorted(
        line.split(maxsplit=1)[1] for line in repo.git("status", "--porcelain", "-uall").splitlines()
    )


def collections(repo):
    settings = yaml.safe_load(repo.read(".lorelint.yaml"))
    return {path: each["policy"] for path, each in settings["collections"].items()}


def installed_from(monkeypatch, record):
    found = SimpleNamespace(read_text=lambda name: record and json.dumps(record))
    monkeypatch.setattr("lorelint.adoption.source.distribution", lambda name: found)


def hook_source(repo, *args):
    assert repo.lorelint("init", *args).code == 0
    (entry,) = yaml.safe_load(repo.read(CONFIG))["repos"]
    return entry["repo"], entry["rev"]


def test_says_what_it_found_and_writes_only_the_hook(repo):
    rules = {f".claude/rules/{name}.md": "A rule.\n" for name in "abc"}
    repo.commit({"CLAUDE.md": "# App\n", "thoughts/shared/plans/2026-01-01-a.md": "# A\n", **rules})
    assert init(repo, cwd="thoughts").splitlines() == [
        "Found:",
        "  1 instruction file  CLAUDE.md",
        "  3 rules             .claude/rules/a.md, .claude/rules/b.md and 1 more",
        "  1 source doc        thoughts/shared/plans (checklist)",
        "",
        f"Wrote {CONFIG}.",
        "",
        "Next:",
        "  pre-commit install    run the hook on every commit",
        "  lorelint index        write each collection's INDEX.md",
        "  lorelint check --all  see today's problems",
        "  lorelint baseline     accept them for now, so that only new ones fail",
    ]
    assert (changed(repo), repo.read(CONFIG)) == ([CONFIG], f"{TYPES}repos:\n{BLOCK}")


def test_a_second_run_changes_nothing_and_needs_no_flags(repo, monkeypatch):
    repo.write(ADRS)
    init(repo, "--yes")
    repo.commit()
    installed_from(monkeypatch, None)
    assert repo.lorelint("init", "--yes").code == 0
    assert changed(repo) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "repos:\n" + BLOCK),
        ("# Only a comment", "# Only a comment\nrepos:\n" + BLOCK),
        ("repos: []  # none yet\nfail_fast: true\n", f"repos:  # none yet\n{BLOCK}fail_fast: true\n"),
        ("---\nrepos:\n# - repo: old\n", f"---\nrepos:\n{BLOCK}# - repo: old\n"),
        (f"repos:  # ours\n{META}"[:-1], f"repos:  # ours\n{META}\n{BLOCK}"),
        (f"repos:\n{META}{META}...\n", f"repos:\n{META}{META}{BLOCK}...\n"),
        (
            f"repos:\n{META}        # deep\n\n# CI\nci:\n  skip: [a]\n",
            f"repos:\n{META}        # deep\n\n{BLOCK}\n# CI\nci:\n  skip: [a]\n",
        ),
        (
            f"repos:\n{META}        exclude: |\n          (?x)a\n          # b\n",
            f"repos:\n{META}        exclude: |\n          (?x)a\n          # b\n\n{BLOCK}",
        ),
        (
            "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
            "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n\n"
            f"-   repo: {URL}\n    rev: v1.2.3\n    hooks:\n    -   id: lorelint\n",
        ),
        (
            "repos: [{repo: meta, hooks: []}] # é\n",
            f"repos: [{{repo: meta, hooks: []}}, {json.dumps(ENTRY)}] # é\n",
        ),
        (
            "\ufeff" + f"repos:\n{META}".replace("\n", "\r\n"),
            "\ufeff" + f"repos:\n{META}\n{BLOCK}".replace("\n", "\r\n"),
        ),
    ],
)
def test_the_hook_is_added_and_no_other_byte_changes(repo, before, after):
    repo.write({CONFIG: before})
    init(repo)
    line_ending = "\r\n" if "\r" in before else "\n"
    assert repo.read(CONFIG) == after.replace("repos:", TYPES.replace("\n", line_ending) + "repos:")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (" [pre-commit, 'commit-msg']  # ours", " [pre-commit, 'commit-msg', pre-merge-commit]  # ours"),
        (" [\n  pre-push,\n]", " [\n  pre-push, pre-commit, pre-merge-commit,\n]"),
        (" []", " [pre-commit, pre-merge-commit]"),
        ("\n  - pre-commit  # ours\n# Next", "\n  - pre-commit  # ours\n  - pre-merge-commit\n# Next"),
        ("\n-   pre-push", "\n-   pre-push\n-   pre-commit\n-   pre-merge-commit"),
        (" [pre-merge-commit, pre-commit]", " [pre-merge-commit, pre-commit]"),
    ],
)
def test_the_team_s_hook_types_are_added_to(repo, before, after):
    repo.write({CONFIG: f"default_install_hook_types:{before}\nrepos:\n"})
    assert "  pre-commit install  " in init(repo)
    assert repo.read(CONFIG) == f"default_install_hook_types:{after}\nrepos:\n{BLOCK}"


@pytest.mark.parametrize(
    "before",
    [
        "default_stages: &both [pre-commit, pre-push]\ndefault_install_hook_types: *both\nrepos:\n",
        "x: &base {default_install_hook_types: [pre-commit]}\n<<: *base\nrepos:\n",
        "default_install_hook_types: pre-commit\nrepos:\n",
        f"repos:\n{BLOCK}",
    ],
)
def test_hook_types_that_are_left_alone_are_named_in_the_command(repo, before):
    repo.write({CONFIG: before})
    assert "pre-commit install -t pre-commit -t pre-merge-commit " in init(repo)
    assert repo.read(CONFIG).startswith(before)


@pytest.mark.parametrize(
    "before",
    [
        "repos:\n  -\n    repo: meta\n    hooks: []\n",
        "x: &meta {repo: meta, hooks: []}\nrepos:\n  - *meta\n",
        "repos:\n  - &first\n    repo: meta\n    hooks: [{id: lorelint-contradictions}]\n",
        "repos:\n  - {repo: meta, hooks: []}\n",
        "repos:\n# a - b\n - repo: local\n   hooks:\n     - id: a\n       args:\n         - b\n",
    ],
)
def test_unusual_layouts(repo, before):
    repo.write({CONFIG: before})
    init(repo)
    assert repo.read(CONFIG).replace(TYPES, "").startswith(before)
    assert yaml.safe_load(repo.read(CONFIG))["repos"][1:] == [ENTRY]


@pytest.mark.parametrize("hook", ["{id: lorelint-caps}", "{id: lore, entry: uv run lorelint check}"])
def test_a_hook_that_is_there_is_left_alone(repo, hook):
    repo.commit({CONFIG: f"repos:\n- repo: local\n  hooks: [{hook}]\n"})
    assert "it has the hook" in init(repo)
    assert changed(repo) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("repos:\n  - repo: [\n", f"{CONFIG}:3: not valid YAML"),
        ("- repo: meta\n", "migrate-config"),
        ("repos: 5\n", "Add this under `repos:`"),
        ("{fail_fast: true}\n", "Add this under `repos:`"),
        ("repos: !odd []\n", "not valid YAML"),
        ("repos: &a [*a]\n", "over the limit"),
        (b"# caf\xe9\n", "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_edited_stops_all_writing(repo, content, cause):
    repo.commit({CONFIG: content, **ADRS})
    outcome = repo.lorelint("init", "--yes", *FLAGS)
    assert (outcome.code, cause in outcome.err, changed(repo)) == (2, True, []), outcome


def test_never_writes_through_a_tracked_symlink_that_leaves_the_repo(repo, tmp_path):
    (tmp_path / "theirs.yaml").write_text("repos: []\n")
    repo.symlink(CONFIG, "../theirs.yaml")
    repo.commit()
    assert repo.lorelint("init", *FLAGS).code == 2
    assert (tmp_path / "theirs.yaml").read_text() == "repos: []\n"


@pytest.mark.parametrize(("file", "runner"), [("lefthook.yml", "lefthook"), (".husky/pre-commit", "husky")])
def test_another_hook_runner_gets_its_lines_instead(repo, file, runner):
    repo.commit({file: "\n"})
    said = init(repo)
    assert f"This repo uses {runner}" in said
    assert "lorelint check --staged --write-index" in said
    assert ("pre-commit install" in said, changed(repo)) == (False, [])


@pytest.mark.parametrize(
    ("file", "start"),
    [
        ("prek.toml", ""),
        (".pre-commit-config.yml", ""),
        ("pyproject.toml", "[tool.prek]\nfail_fast = true\n"),
        (
            "Cargo.toml",
            '[[workspace.metadata.prek.repos]]\nrepo = "builtin"\nhooks = [{ id = "check-json" }]\n',
        ),
    ],
)
def test_no_new_file_outranks_a_configuration_of_prek_s(repo, file, start):
    repo.commit({file: start})
    lines = init(repo).partition("Merge these lines into it:\n")[2].partition("\n\n")[0]
    assert changed(repo) == []

    repo.write({file: start + textwrap.dedent(lines) + "\n"})
    prek = os.path.join(os.path.dirname(sys.executable), "prek")
    checked = repo.run(prek, "validate-config", file, env={"PREK_HOME": str(repo.path.parent / "prek")})
    assert (checked.code, URL in lines) == (0, True), checked
    said = init(repo)
    assert f"Left {file} as it is: it has the hook.\n\nNext:\n  prek install " in said


def test_a_manifest_that_only_names_prek_is_no_configuration(repo):
    repo.commit({"pyproject.toml": '[dependency-groups]\ndev = ["prek"]\n'})
    init(repo)
    assert changed(repo) == [CONFIG]


@pytest.mark.parametrize("rev", ["1234567", "1e10", "1.10", "no", "2026-01-02", "0x1f"])
def test_a_revision_stays_text(repo, rev):
    assert hook_source(repo, "--repo-url", URL, "--rev", rev) == (URL, rev)


def test_a_revision_cannot_add_lines(repo):
    assert repo.lorelint("init", "--repo-url", URL, "--rev", "a\nb: c").code == 2


def test_a_token_in_the_url_is_not_written(repo):
    assert hook_source(repo, "--repo-url", URL.replace("//", "//me:secret@"), "--rev", "v1")[0] == URL


@pytest.mark.parametrize(("asked", "rev"), [("v1.2.3", "v1.2.3"), ("main", "abc123"), (None, "abc123")])
def test_installed_from_a_git_url(repo, monkeypatch, asked, rev):
    details = {"vcs": "git", "commit_id": "abc123", **({"requested_revision": asked} if asked else {})}
    installed_from(monkeypatch, {"url": URL, "vcs_info": details})
    assert hook_source(repo) == (URL, rev)


@pytest.mark.parametrize("is_pushed", [True, False])
def test_installed_from_a_clone(repo, monkeypatch, tmp_path, is_pushed):
    upstream = Sandbox.init(tmp_path / "upstream")
    head = upstream.commit()
    clone = upstream.clone(tmp_path / "my clone")
    clone.git("remote", "set-url", "origin", URL)
    expected = (URL, head) if is_pushed else (clone.git("rev-parse", "--show-toplevel"), clone.commit())
    installed_from(monkeypatch, {"url": clone.path.as_uri(), "dir_info": {}})
    assert hook_source(repo) == expected


@pytest.mark.parametrize("record", [None, {"url": "file:///a.whl", "archive_info": {}}])
def test_installed_from_a_wheel_needs_the_flags(repo, monkeypatch, record):
    installed_from(monkeypatch, record)
    outcome = repo.lorelint("init")
    assert (outcome.code, "--repo-url and --rev" in outcome.err, changed(repo)) == (2, True, [])


def test_without_a_terminal_an_offer_is_only_made(repo):
    repo.commit(ADRS)
    said = init(repo)
    assert "docs/adr holds 1 decision record." in said
    assert ("`lorelint init --yes`" in said, changed(repo)) == (True, [CONFIG])


@pytest.mark.parametrize(
    ("answer", "is_written"), [("y\n", True), ("Yes\n", True), ("\n", False), ("", False)]
)
def test_a_terminal_is_asked(repo, monkeypatch, answer, is_written):
    repo.commit(ADRS)
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(
        sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=io.StringIO(answer).readline)
    )
    assert main(["init", *FLAGS]) == 0
    assert (".lorelint.yaml" in changed(repo)) is is_written


@pytest.mark.parametrize(
    ("paths", "offered"),
    [
        (["doc/ADRs/0001-a.md", "doc/ADRs/old/adr/0002-b.md"], {"doc/ADRs": "decision"}),
        (["docs/Décision: x/Decision Records/001 a.md"], {"docs/Décision: x/Decision Records": "decision"}),
        (["docs/architecture/adr-001-a.md", "docs/architecture/ADR2.md"], {"docs/architecture": "decision"}),
        (["a/adr/0001-a.md", "b/decisions/20260101-b.md"], {"a/adr": "decision", "b/decisions": "decision"}),
        (["docs/plans/2026-01-01-a.md"], {"docs/plans": "checklist"}),
        (["docs/superpowers/specs/2026-01-01-a-design.md"], {"docs/superpowers/specs": "frozen"}),
        (["docs/superpowers/plans/2026-01-01-a.md"], {"docs/superpowers/plans": "checklist"}),
        (["specs/001-login/spec.md", "specs/001-login/contracts/api.md"], {"specs": "checklist"}),
        ([".kiro/specs/login/requirements.md", ".kiro/specs/login/design.md"], {".kiro/specs": "checklist"}),
        (
            ["openspec/changes/archive/2026-01-01-a/specs/a/spec.md", "openspec/specs/a/spec.md"],
            {"openspec/changes/archive": "frozen"},
        ),
        (["research/2026-01-01-a.md"], {"research": "frozen"}),
    ],
)
def test_folders_that_are_offered(repo, paths, offered):
    repo.commit(dict.fromkeys(paths, "# Title\n"))
    init(repo, "--yes")
    assert collections(repo) == offered
    assert {each["path"] for each in repo.lorelint("index", "--format", "json").json["collections"]} == set(
        offered
    )


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".adr-dir", "docs/why we did\n"),
        (".adr-dir", "\ufeff./docs/why we did/ \r\n"),
        (".adr-dir", "docs\\why we did"),
        ("docs/.adr-dir", "why we did\n"),
    ],
)
def test_the_folder_that_adr_tools_names_is_offered(repo, file, text):
    repo.commit({file: text, "docs/why we did/postgres.md": "# Postgres\n"})
    init(repo, "--yes")
    assert collections(repo) == {"docs/why we did": "decision"}


@pytest.mark.parametrize("text", ["", ".", "..", "/docs", "../repo/../x", "gone", "a\0b", b"\xff"])
def test_an_adr_dir_that_names_no_folder_of_the_repo(repo, text):
    repo.commit({".adr-dir": text, "docs/a.md": "# A\n"})
    init(repo, "--yes")
    assert changed(repo) == [CONFIG]


def test_an_offer_says_which_commits_its_policy_would_have_refused(repo):
    ((path, text),) = ADRS.items()
    repo.commit({path: text + "\n## Decision\n\nUse Postgres.\n"})
    rewrite = repo.commit({path: text + "\n## Decision\n\nUse MySQL.\n"}, "Change our minds")
    repo.commit({"docs/adr/0002-more.md": text})
    repo.commit({"app.py": "\n"})
    assert (
        "That policy would have refused 1 of the last 4 commits (3 changed the folder).\n"
        f"  {rewrite[:7]} Change our minds\n"
    ) in init(repo)


def test_files_that_a_sparse_checkout_hides_are_not_replaced(repo):
    repo.commit({WORKFLOWS[1]: "name: ours\n", "src/app.py": "\n"})
    repo.git("sparse-checkout", "set", "src")
    assert f"Left {WORKFLOWS[1]} as it is." in init(repo, "--github")
    assert not (repo.path / WORKFLOWS[1]).exists()


@pytest.mark.parametrize("hidden", [CONFIG, ".lorelint.yaml"])
def test_nor_is_a_hidden_configuration(repo, hidden):
    repo.commit({hidden: "# Ours\n", **ADRS})
    repo.git("sparse-checkout", "set", "--no-cone", "/docs/")
    outcome = repo.lorelint("init", "--yes", *FLAGS)
    expected = "git sparse-checkout add" if hidden == CONFIG else "Merge these lines"
    assert (expected in outcome.out + outcome.err, (repo.path / hidden).exists()) == (True, False), outcome


def test_pre_commit_installs_the_merge_hook_from_what_init_wrote(repo, tmp_path):
    init(repo)
    assert repo.run(*PRE_COMMIT, "install", env={"PRE_COMMIT_HOME": str(tmp_path / "home")}).code == 0
    assert (repo.path / ".git/hooks/pre-merge-commit").exists()


def test_no_index_is_promised_beside_a_site_s_own(repo):
    repo.commit({**ADRS, "docs/adr/index.md": "# Decisions\n"})
    assert "INDEX.md" not in init(repo, "--yes")


def test_unnumbered_records_are_known_by_their_status(repo):
    repo.commit({"decisions/use-postgres.md": "# Postgres\n\n**Status:** Accepted\n"})
    init(repo, "--yes")
    assert collections(repo) == {"decisions": "decision"}


@pytest.mark.parametrize(
    "path",
    [
        "src/adr/README.md",
        "docs/decisions/how-we-decide.md",
        "docs/plans/pricing.md",
        "docs/specs/search.md",
        "specs/login/spec.md",
        ".specify/memory/constitution.md",
        "openspec/specs/001-login/spec.md",
        "openspec/changes/login/tasks.md",
        "docs/guide/001-intro.md",
        "node_modules/x/adr/0001-a.md",
        "integration-tests/x/adr/0001-a.md",
        "thoughts/shared/research/adr/0001-a.md",
    ],
)
def test_folders_that_are_not_offered(repo, path):
    repo.commit({path: "# Title\n"})
    init(repo, "--yes")
    assert changed(repo) == [CONFIG]


def test_existing_settings_are_never_touched(repo):
    repo.commit({".lorelint.yaml": "caps: {budget_lines: 5}  # ours\n", **ADRS})
    assert "      docs/adr:\n        policy: decision" in init(repo, "--yes")
    assert changed(repo) == [CONFIG]


def test_an_unusual_default_branch_is_named(repo):
    repo.commit({"thoughts/shared/research/2026-01-01-a.md": "# A\n"})
    repo.git("branch", "--move", "trunk")
    init(repo)
    assert yaml.safe_load(repo.read(".lorelint.yaml")) == {"default_branch": "trunk"}


@pytest.mark.parametrize(
    "url",
    [URL, URL + ".git", "git@example.invalid:team/lorelint.git", "ssh://git@example.invalid/team/lorelint/"],
)
def test_github_adds_both_workflows(repo, url):
    repo.commit()
    repo.git("branch", "--move", "master")
    init(repo, "--github", "--repo-url", url)
    assert changed(repo) == [*WORKFLOWS, CONFIG]
    assert all("uses: team/lorelint@v1.2.3\n" in repo.read(path) for path in WORKFLOWS)
    assert 'branches: ["master"]' in repo.read(WORKFLOWS[1])


def test_github_turns_verify_on_and_says_what_that_sends(repo):
    assert "send parts of your code" in init(repo, "--github")
    assert all("verify: true" in repo.read(path) for path in WORKFLOWS)
    assert "send parts of your code" not in init(repo, "--github")


def test_github_overwrites_no_workflow(repo):
    repo.commit({WORKFLOWS[1]: "name: ours\n"})
    init(repo, "--github")
    assert changed(repo) == [WORKFLOWS[0], CONFIG]
    repo.commit()
    init(repo, "--github")
    assert changed(repo) == []


def test_a_source_that_only_this_machine_has_is_pointed_out(repo, tmp_path):
    said = init(repo, "--github", "--repo-url", "..")
    assert f"Only this machine has {tmp_path}" in said
    assert "until you replace OWNER/lorelint@COMMIT_SHA" in said


def test_a_workflow_folder_that_leaves_the_repo_stops_all_writing(repo, tmp_path):
    repo.symlink(".github", "..")
    repo.commit()
    assert repo.lorelint("init", "--github", *FLAGS).code == 2
    assert (changed(repo), (tmp_path / "workflows").exists()) == ([], False)


def test_the_real_pre_commit_runs_what_init_wrote(repo, hook_repo):
    hook_repo.install(repo, "lorelint")
    (source,) = yaml.safe_load(repo.read(CONFIG))["repos"]
    repo.write({CONFIG: None})
    assert repo.lorelint("init", "--repo-url", source["repo"], "--rev", source["rev"]).code == 0
    repo.stage({"CLAUDE.md": numbered_lines(201)})
    outcome = repo.run(*PRE_COMMIT, "run", "--all-files")
    assert (outcome.code, "error caps/always-loaded" in outcome.out) == (1, True), outcome


@pytest.mark.parametrize(
    ("before", "is_said"), [(None, False), (f"repos:\n{META}", True), (f"{TYPES}repos:\n{META}", False)]
)
def test_it_says_when_the_team_s_hooks_will_now_run_on_merges(repo, before, is_said):
    repo.write({CONFIG: before} if before else {})
    assert ("will run on merges too" in init(repo)) == is_said
