"""How verdicts are put together: columns, causes, obsolete docs, chosen paths."""

from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project
from lorelint.refs.judging import RuleSet
from lorelint.refs.rules.obsolete import obsolete_docs
from tests.refs.helpers import DOC, diagnostics, files, found, gone, move

OLD = ["old/a.py", "old/b.py", "old/c.py"]
KEPT = ["src/d.py", "src/e.py", "src/f.py"]
RULE = ".claude/rules/jobs.md"


def citing(*paths):
    return "".join(f"- Read `{path}` first.\n" for path in paths)


def test_a_diagnostic_has_the_columns_of_its_reference(repo):
    text = "Né: see `src/a.py:3` and [it](docs/none.md).\n"
    repo.commit({**files("src/a.py"), DOC: text})
    repo.commit(gone("src/a.py"))
    written = [text[each["column"] - 1 : each["end_column"] - 1] for each in diagnostics(repo)]
    assert written == ["docs/none.md", "src/a.py:3"]


def test_one_commit_is_one_item(repo):
    repo.commit({**files(*OLD, *KEPT), DOC: citing(*OLD[:2], *KEPT, DOC), RULE: citing(OLD[2], KEPT[0])})
    removal = repo.commit(gone(*OLD), "Drop the old jobs")
    repo.write(gone(KEPT[1]))
    assert [each["cause"] for each in diagnostics(repo)] == [removal, removal, removal, "change"]
    text = repo.lorelint("check", "refs", "--all").out
    assert text.count("Drop the old jobs") == 1
    assert "CLAUDE.md:2: error refs/path `old/b.py` was removed.\n" in text


def test_a_doc_whose_references_are_mostly_dead_is_called_obsolete_once(repo):
    repo.commit({**files(*OLD, *KEPT), DOC: citing(*OLD, *KEPT), RULE: citing(*OLD, KEPT[0], "and/or")})
    repo.commit(gone(*OLD))
    (obsolete,) = [each for each in diagnostics(repo) if each["rule"] == "refs/obsolete"]
    message = "This doc is obsolete: 3 of the 4 things it refers to are gone."
    assert (obsolete["path"], obsolete["severity"], obsolete["message"]) == (RULE, "warning", message)
    assert {each["cause"] for each in diagnostics(repo) if each["path"] == RULE} == {obsolete["cause"]}
    assert obsolete_docs(Project.on_disk(WorkTree(Repo(str(repo.path)))), [DOC, RULE]) == {RULE: message}


def test_what_moved_or_is_ignored_makes_no_doc_obsolete(repo):
    ignored = citing(*OLD).replace("\n", " <!-- lorelint-ignore refs/path -->\n")
    repo.commit({**files(*OLD, *KEPT), DOC: citing(*KEPT), RULE: ignored})
    move(repo, "src", "lib")
    repo.commit(gone(*OLD))
    assert found(repo) == [f"error path CLAUDE.md:{line}" for line in (1, 2, 3)]


def test_chosen_paths_get_only_their_own_work(repo, monkeypatch):
    repo.commit({**files(*OLD), DOC: citing(OLD[0]), RULE: citing(OLD[1])})
    repo.stage(gone(*OLD))
    read, references = set(), RuleSet.references

    def spy(rules, name, parts):
        read.add(parts.path)
        return references(rules, name, parts)

    monkeypatch.setattr(RuleSet, "references", spy)
    assert found(repo, "--all", ".claude") == found(repo, "--staged", RULE) == [f"error path {RULE}:1"]
    assert read == {RULE}
    assert len(found(repo)) == 2
