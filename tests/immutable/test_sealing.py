import shlex

import pytest

from lorelint.markdown.document import Document

DOC = "thoughts/shared/research/cache notes.md"
OTHER = "thoughts/shared/research/queue.md"
TEXT = "# Cache\n\nEntries expire.\nThey are small.\n"
EDITED = TEXT.replace("small", "large")
BREACH = [("immutable/edited", DOC, 4)]


@pytest.fixture
def branch(repo):
    repo.commit({DOC: TEXT})
    repo.git("switch", "--quiet", "--create", "feature")
    return repo


def test_doc_born_on_a_branch_is_not_sealed(branch):
    branch.commit({OTHER: "# Queue\n"})
    branch.stage({OTHER: "# Queues\n"})
    assert branch.problems("immutable", "--staged") == []
    branch.commit()
    assert branch.problems("immutable", "--base", "main") == []
    # As on a push, where the range starts at the branch's own last push.
    assert branch.problems("immutable", env={"PRE_COMMIT_FROM_REF": "HEAD~"}) == []


def test_doc_is_sealed_once_pushed(repo, tmp_path):
    repo.commit({DOC: TEXT})
    clone = repo.clone(tmp_path / "clone")
    clone.commit({OTHER: "# Queue\n"})
    clone.stage({OTHER: "# Queues\n", DOC: EDITED})
    assert clone.problems("immutable", "--staged") == BREACH


def test_without_a_default_branch_head_seals(repo):
    repo.git("switch", "--quiet", "--create", "trunk")
    repo.commit({DOC: TEXT})
    repo.stage({DOC: EDITED})
    assert repo.problems("immutable", "--staged") == BREACH


def test_configured_default_branch(repo):
    repo.commit({".lorelint.yaml": "default_branch: develop\n"})
    repo.git("switch", "--quiet", "--create", "develop")
    repo.commit({DOC: TEXT})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.stage({DOC: EDITED})
    assert repo.problems("immutable", "--staged") == BREACH


def test_seal_follows_a_move(branch):
    branch.commit({DOC: None, OTHER: TEXT})
    branch.stage({OTHER: EDITED})
    assert branch.problems("immutable", "--staged") == [("immutable/edited", OTHER, 4)]


def test_commit_answers_only_for_docs_that_it_changes_and_may_restore_them(branch):
    branch.commit({DOC: EDITED})
    branch.stage({"README.md": "# App\n"})
    assert branch.problems("immutable", "--staged") == []
    assert branch.problems("immutable", "--all") == BREACH
    branch.stage({DOC: TEXT})
    assert branch.problems("immutable", "--staged") == []


@pytest.mark.parametrize("change", [{DOC: EDITED}, {DOC: None}, {DOC: None, OTHER: EDITED}])
def test_the_restore_command_in_the_hint_works(branch, change):
    branch.stage(change)
    [diagnostic] = branch.check("immutable", "--staged")["diagnostics"]
    remedy, _, command = diagnostic["hint"].split("\n")[0].partition(": ")
    assert ("discards the edit" in remedy) == any(change.values())
    assert branch.run("sh", "-c", command).code == 0
    assert branch.problems("immutable", "--staged") == [] and branch.git("diff") == ""


def test_a_clear_out_is_offered_one_amendment_and_it_works(repo):
    docs = {f"thoughts/shared/research/{number}.md": f"# {number}\n" for number in range(4)}
    repo.commit(docs)
    repo.stage(dict.fromkeys(docs))
    [note] = repo.check("immutable", "--staged", env={"LORELINT_AMEND": "1"})["notes"]
    repo.commit(message=note.partition("message: ")[2])
    assert repo.problems("immutable", "--base", "HEAD~") == []


def test_a_sealed_version_that_cannot_be_read_is_no_silent_pass(repo):
    repo.commit({DOC: "# Café\n".encode("cp1252")})
    repo.stage({DOC: "# Café\n"})
    result = repo.check("immutable", "--staged")
    assert result["diagnostics"] == []
    assert result["notes"] == [f"{DOC} was not compared: its sealed version cannot be read."]


def test_all_notes_a_mistyped_collection(repo):
    repo.commit({".lorelint.yaml": "collections: {docs/adrs: }", "docs/adr/1.md": TEXT})
    [note] = repo.check("immutable", "--all")["notes"]
    assert "docs/adrs" in note


@pytest.mark.parametrize(("text", "is_mentioned"), [(TEXT + "Follow-up.\n", True), (EDITED, False)])
def test_append_only_is_offered_for_a_pure_append(branch, text, is_mentioned):
    branch.stage({DOC: text})
    assert ("append-only" in branch.lorelint("check", "immutable", "--staged").out) == is_mentioned


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"Fix\n\nLore-Amend: {DOC}: wrong size", []),
        (f"Squashed\n\n    Fix\n\n    Lore-Amend: {DOC}: wrong: size\n\nMore", []),
        ("Fix\n\nLore-Amend: thoughts/shared/research/: wrong size", []),
        (f"Fix\n\nLore-Amend: {OTHER}: wrong size", BREACH),
        ("Fix\n\nLore-Amend: thoughts/shared/res: wrong size", BREACH),
        (f"Fix\n\nLore-Amend: {DOC}:", BREACH),
    ],
    ids=["doc", "squashed", "folder", "other-doc", "name-prefix", "no-reason"],
)
def test_amendment(branch, message, expected):
    branch.commit({DOC: EDITED}, message)
    branch.commit({"app.py": "x\n"})
    assert branch.problems("immutable", "--base", "main") == expected
    assert branch.problems("immutable", "--all") == expected


def test_amendment_covers_nothing_after_its_commit(branch):
    branch.commit({DOC: EDITED}, f"Lore-Amend: {DOC}: wrong size")
    branch.commit({DOC: TEXT.replace("small", "huge")})
    assert branch.problems("immutable", "--base", "main") == BREACH


def test_the_variable_passes_only_the_local_hook(branch):
    branch.stage({DOC: EDITED})
    amend = {"LORELINT_AMEND": "1"}
    result = branch.check("immutable", "--staged", env=amend)
    assert result["diagnostics"] == [] and f"Lore-Amend: {DOC}" in result["notes"][0]
    branch.commit()
    assert branch.problems("immutable", "--base", "main", env=amend) == BREACH


def test_all_notes_open_docs(repo):
    repo.commit({DOC: TEXT, OTHER: "---\nstatus: draft\n---\n"})
    assert repo.check("immutable", "--all")["notes"] == ["1 source doc is open, and so not sealed."]


@pytest.mark.parametrize("edited", [EDITED, None])
def test_all_says_that_past_commits_were_not_checked_only_if_one_changed_a_doc(repo, edited):
    repo.commit({DOC: TEXT, "a.py": ""})
    repo.lorelint("index")
    repo.git("add", "--all")
    repo.commit({OTHER: "# Queue\n"})
    repo.lorelint("index")
    repo.git("add", "--all")
    base = repo.commit({"a.py": "x\n"})
    assert repo.check("immutable", "--all")["notes"] == []
    repo.commit({DOC: edited})
    [note] = repo.check("immutable", "--all")["notes"]
    assert note.startswith("Past commits were not checked")
    assert repo.lorelint(*note.split("`")[1].replace("COMMIT", base).split()[1:]).code == 1


def test_a_shallow_clone_cannot_tell_that_no_commit_changed_a_doc(repo, tmp_path):
    repo.commit({DOC: TEXT})
    repo.commit({DOC: EDITED})
    [note] = repo.clone(tmp_path / "clone", "--depth=1").check("immutable", "--all")["notes"]
    assert note.startswith("Past commits were not checked")


def test_depth_one_clone_says_how_to_get_the_base_and_that_works(branch, tmp_path):
    branch.commit({DOC: EDITED})
    clone = branch.clone(tmp_path / "clone", "--depth=1")
    outcome = clone.lorelint("check", "immutable", "--base", "origin/main")
    assert outcome.code == 3
    assert clone.run(*shlex.split(outcome.err.split("Run `")[1].partition("`")[0])).code == 0
    assert clone.problems("immutable", "--base", "origin/main") == BREACH


def test_the_amendment_in_the_hint_works_from_a_later_empty_commit(repo):
    doc = "thoughts/shared/research/ADR 1: café.md"
    base = repo.commit({doc: TEXT})
    repo.commit({doc: EDITED})
    [diagnostic] = repo.check("immutable", "--base", base)["diagnostics"]
    repo.commit(message=diagnostic["hint"].split("\n")[-1].replace("<reason>", "wrong: too small"))
    assert repo.problems("immutable", "--base", base) == []


def test_what_is_on_a_named_base_is_sealed_too(branch):
    branch.commit({OTHER: "# Queue\n", ".lorelint.yaml": "exclude: ['**/cache notes.md']\n"})
    branch.git("switch", "--quiet", "--create", "stacked")
    branch.commit({OTHER: "# Queues\n", DOC: EDITED})
    assert branch.problems("immutable", "--base", "feature") == [*BREACH, ("immutable/edited", OTHER, 1)]


@pytest.mark.parametrize("name", ["feature", "absent"])
def test_a_branch_cannot_name_itself_the_default(branch, name):
    branch.commit({DOC: EDITED, ".lorelint.yaml": f"default_branch: {name}\n"})
    assert branch.problems("immutable", "--all") == BREACH
    branch.git("switch", "--quiet", "--detach")
    assert branch.problems("immutable", "--all") == BREACH


def test_a_branch_cannot_name_a_default_that_lags(repo):
    repo.git("branch", "old", repo.commit({"a.py": ""}))
    repo.commit({DOC: TEXT})
    repo.git("switch", "--quiet", "--create", "feature")
    repo.commit({DOC: EDITED, ".lorelint.yaml": "default_branch: old\n"})
    assert repo.problems("immutable", "--all") == BREACH


def test_a_default_branch_that_main_has_named_holds(branch):
    config = {".lorelint.yaml": "default_branch: feature\n"}
    branch.commit({DOC: EDITED, **config})
    branch.git("switch", "--quiet", "main")
    branch.commit(config)
    branch.git("switch", "--quiet", "feature")
    assert branch.problems("immutable", "--all") == []


@pytest.mark.parametrize("command", [("merge", "--squash"), ("cherry-pick", "--no-commit")])
def test_an_amendment_in_the_prepared_message_counts(branch, command):
    branch.commit({DOC: EDITED}, message=f"Fix\n\nLore-Amend: {DOC}: typo")
    branch.git("switch", "--quiet", "main")
    branch.commit({OTHER: "# Queue\n"})
    branch.git(*command, "feature")
    assert branch.problems("immutable", "--staged") == []
    branch.stage({OTHER: "# Queues\n"})
    assert branch.problems("immutable", "--staged") == [("immutable/edited", OTHER, 1)]


def test_toml_frontmatter_is_read(repo):
    text = '+++\ntitle = "Cache"\ndate = 2025-01-02\n[extra]\nstatus = "{}"\n+++\n\nText.\n'
    repo.commit({DOC: text.format("draft"), OTHER: text.format("complete")})
    repo.lorelint("index")
    assert "[Cache](queue.md) (2025-01-02)" in repo.read("thoughts/shared/research/INDEX.md")
    repo.stage(
        {DOC: text.format("draft") + "More.\n", OTHER: text.format("complete").replace("2025", "2026")}
    )
    assert repo.problems("immutable", "--staged") == [("immutable/frontmatter", OTHER, 3)]


def test_a_mass_move_compares_each_doc_with_few_others(repo, monkeypatch):
    def docs(name, ending):
        text = "# Notes\n\n## Summary\n\nFirst {0}.\nSecond {0}.\n" + ending
        return {f"thoughts/shared/research/{name}{number}.md": text.format(number) for number in range(200)}

    repo.commit(docs("old", ""))
    repo.stage(dict.fromkeys(docs("old", "")) | docs("new", "More.\n"))
    compared, share_of = [], Document.share_of
    monkeypatch.setattr(Document, "share_of", lambda *pair: compared.append(pair) or share_of(*pair))
    assert repo.problems("immutable", "--staged") == [
        ("immutable/edited", path, 7) for path in sorted(docs("new", ""))
    ]
    assert len(compared) <= 400


def test_gits_limit_on_renames_is_named(repo):
    repo.git("config", "diff.renameLimit", "1")
    old = {f"old{number}.md": TEXT + f"{number}\n" for number in range(3)}
    repo.commit(old)
    repo.stage(dict.fromkeys(old) | {f"new{number}.md": TEXT + f"{number}.\n" for number in range(3)})
    assert any("diff.renameLimit" in note for note in repo.check("--staged")["notes"])
