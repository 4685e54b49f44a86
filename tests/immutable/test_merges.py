"""A merge answers for what it does itself, and for nothing that either side did."""

import pytest

DOC = "thoughts/shared/research/cache.md"
LOG = "thoughts/shared/research/CONTRADICTIONS.md"
APPEND_ONLY = {".lorelint.yaml": "collections: {thoughts/shared/research: {policy: append-only}}"}


def merging(repo, fork, main, feature, result):
    repo.commit(fork)
    repo.git("branch", "feature")
    repo.commit(main, "Theirs")
    repo.git("switch", "--quiet", "feature")
    repo.commit(feature, "Ours")
    repo.run("git", "merge", "--no-commit", "main")
    repo.stage(result)
    return [(rule, path) for rule, path, _ in repo.problems("immutable", "--staged")]


def entries(names, shape="## {0}\n\n- {0}"):
    return "# Log\n" + "".join(f"\n{shape.format(name)}\n" for name in names.split())


@pytest.mark.parametrize(("path", "shape"), [(LOG, "## {0}\n\n- {0}"), (DOC, "Follow-up {0}.")])
@pytest.mark.parametrize(
    ("kept", "passes"),
    [("ours theirs", True), ("theirs ours", True), ("ours", False), ("theirs", False), ("", False)],
)
def test_both_parents_entries_stay(repo, path, shape, kept, passes):
    sides = ({path: entries(f"first {names}", shape)} for names in ("", "theirs", "ours", kept))
    found = merging(repo, APPEND_ONLY | next(sides), *sides)
    assert found == ([] if passes else [("immutable/edited", path)])


@pytest.mark.parametrize(
    ("ours", "kept", "passes"), [("", "", True), ("ours", "ours", True), ("ours", "", False)]
)
def test_an_entry_that_main_took_out_stays_out(repo, ours, kept, passes):
    sides = ({LOG: entries(names)} for names in ("a secret", "a", f"a secret {ours}", f"a {kept}"))
    assert merging(repo, *sides) == ([] if passes else [("immutable/edited", LOG)])


def test_undoing_mains_amendment_is_an_edit(repo):
    old, new = {DOC: "# Cache\n\nA secret.\n"}, {DOC: "# Cache\n\nRedacted.\n"}
    assert merging(repo, old, new, {}, old) == [("immutable/edited", DOC)]


def test_dropping_mains_new_doc_is_a_removal(repo):
    assert merging(repo, {}, {DOC: "# Cache\n"}, {}, {DOC: None}) == [("immutable/removed", DOC)]


@pytest.mark.parametrize("change", ["# Queue\n", None])
def test_the_branchs_own_earlier_change_is_not_the_merges(repo, change):
    assert merging(repo, {DOC: "# Cache\n"}, {"app.py": "x\n"}, {DOC: change}, {}) == []
