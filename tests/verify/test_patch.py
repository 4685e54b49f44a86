import pytest

from tests.verify.support import CLAIM, DOC, FILES, finding, reporting, say


@pytest.mark.parametrize(
    "saved",
    [
        DOC,
        DOC.replace("\n", "\r\n"),
        DOC.replace("\n", "\r\n", 2),
        DOC.replace("\n", "\r"),
        "\ufeff" + CLAIM,
        f"é\f😀\u2028 {CLAIM}\n",
    ],
)
@pytest.mark.parametrize("path", ["CLAUDE.md", 'docs é/a "b"/CLAUDE.md'])
def test_git_applies_the_patch_and_no_other_byte_changes(repo, tmp_path, saved, path):
    repo.commit({"src/jobs.py": FILES["src/jobs.py"], path: saved})
    outcome = say(repo, "--patch", tmp_path / "fix.patch", answer=reporting(finding(doc=path)))
    assert "Wrote 1 replacement" in outcome.out and repo.read(path) == saved
    repo.git("apply", str(tmp_path / "fix.patch"))
    assert repo.read(path) == saved.replace("three", "seven")


def test_several_replacements_make_one_patch_and_overlapping_ones_only_the_first(repo, tmp_path):
    repo.commit(FILES | {"AGENTS.md": f"{CLAIM}\nThey never fail.\n"})
    answer = reporting(
        finding(),
        finding(quote="They run in order.", replacement="They run\nat once.\x1b"),
        finding(doc="AGENTS.md", quote=f"{CLAIM}\nThey never fail.", replacement="Seven."),
        finding(doc="AGENTS.md", quote="They never fail.", replacement="They may fail."),
    )
    say(repo, "--patch", tmp_path / "fix.patch", answer=answer)
    repo.git("apply", str(tmp_path / "fix.patch"))
    assert repo.read("CLAUDE.md").endswith("seven times. They run\nat once.\n")
    assert repo.read("AGENTS.md") == "Seven.\n"


def test_no_replacement_deletes_nothing_and_leaves_no_old_patch(repo):
    repo.commit(FILES)
    say(repo, "--patch=fix.patch")
    outcome = say(
        repo, "--patch=fix.patch", "--model=b", "--format=json", answer=reporting(finding(replacement=""))
    )
    assert (repo.read("fix.patch"), len(outcome.json["findings"])) == ("", 1)


@pytest.mark.parametrize("target", ["CLAUDE.md", "src", "notes.txt", "src/__init__.py"])
def test_it_overwrites_nothing_but_a_patch(repo, target):
    repo.commit(FILES | {"src/__init__.py": ""})
    repo.write({"notes.txt": "Mine.\n"})
    assert say(repo, "--patch", target).code == 2 and repo.read("CLAUDE.md") == DOC


def test_a_doc_that_a_sparse_checkout_left_out_is_verified_and_never_written_over(repo):
    repo.commit({"src/jobs.py": FILES["src/jobs.py"], "docs/jobs.md": DOC})
    repo.git("sparse-checkout", "set", "src")
    outcome = say(repo, "docs/jobs.md", answer=reporting(finding(doc="docs/jobs.md")))
    assert "docs/jobs.md:5: false statement" in outcome.out
    assert say(repo, "--patch=docs/jobs.md").code == 2 and not (repo.path / "docs").exists()


@pytest.mark.parametrize(
    ("saved", "quote", "replacement"),
    [
        ("- See [the guide](g.md): three tries.\n", "- See the guide: three tries.", None),
        ("**Jobs** get `three` tries.\n", "Jobs get three tries", None),
        ("> Jobs get three\n> tries.\n", "Jobs get three tries.", None),
        ("| tries   | three |\n", "| tries | three |", None),
        ("Jobs get [three tries](g.md) each.\n", "Jobs get three tries each.", "Jobs get no limit at all."),
    ],
)
def test_what_the_model_left_out_of_its_quote_is_not_lost(repo, saved, quote, replacement):
    repo.commit(FILES | {"CLAUDE.md": saved, "g.md": ""})
    answer = reporting(finding(quote=quote, replacement=replacement or quote.replace("three", "seven")))
    assert "Found 1 false statement" in say(repo, "--patch=fix.patch", answer=answer).out
    repo.git("apply", "--allow-empty", "fix.patch")
    assert repo.read("CLAUDE.md") == (saved if replacement else saved.replace("three", "seven"))
