import pytest

FOLDER = "thoughts/shared/research"
TODAY = "2026-07-01"


def scored(repo, *args, **options):
    outcome = repo.lorelint(
        "index", *args, "--dry-run", "--format=json", "--reference-date", TODAY, **options
    )
    assert outcome.code == 0, outcome
    return {doc["path"].rpartition("/")[2]: doc for doc in outcome.json["collections"][0]["docs"]}


def doc(date=TODAY, tags="", body=""):
    return f"---\ndate: {date}\ntags: [{tags}]\n---\n# Title\n\n{body}\n"


def test_json_fields(repo):
    files = {f"{FOLDER}/a.md": doc("2026-06-21", "cache", "See `gone.py:3`."), "gone.py": "a\nb\nc\n"}
    repo.commit(files, "Tune cache", "2026-06-21")
    repo.commit({"gone.py": None})
    expected = {
        "path": f"{FOLDER}/a.md",
        "date": "2026-06-21",
        "topic": "Title",
        "tags": ["cache"],
        "word_count": 4,
        "age_days": 10,
        "broken_refs": 1,
        "topic_activity_30d": 1,
        "status": "needs-review",
    }
    assert expected.items() <= scored(repo)["a.md"].items()


@pytest.mark.parametrize(
    ("date", "message", "status"),
    [
        ("2027-01-01", "Other", "current"),
        ("2026-04-03", "Other", "current"),
        ("2026-04-02", "Other", "needs-review"),
        ("2026-01-03", "Other", "needs-review"),
        ("2026-01-02", "Other", "likely-stale"),
        ("2026-01-02", "Tune the CACHE", "needs-review"),
        ("2026-01-02", "Use cached values", "likely-stale"),
    ],
)
def test_classes(repo, date, message, status):
    repo.commit({f"{FOLDER}/a.md": doc(date, "cache")}, message, "2026-06-20")
    assert scored(repo)["a.md"]["status"] == status


def test_activity_is_the_thirty_days_before_the_reference_date(repo):
    repo.write({f"{FOLDER}/a.md": doc(tags="rate-limit")})
    for day in ("2026-05-31", "2026-06-01", "2026-07-01", "2026-07-02"):
        repo.commit(message="Mend the rate limit", date=day)
    assert scored(repo)["a.md"]["topic_activity_30d"] == 2


def test_common_tag_is_skipped_and_cited_files_stand_in(repo):
    docs = {"a": doc(tags="research, cache"), "b": doc(tags="research", body="`app.py:1`")}
    repo.commit({f"{FOLDER}/{name}.md": text for name, text in docs.items()}, "research", "2026-06-10")
    repo.commit({"src/app.py": "x\n"}, "Start", "2026-06-11")
    assert {name: each["topic_activity_30d"] for name, each in scored(repo).items()} == {"a.md": 0, "b.md": 1}


@pytest.mark.parametrize(
    ("citation", "broken"),
    [
        ("`pkg/src/app.py:12`", 0),
        ("src/app.py:12-40", 0),
        ("(app.py:12–40)", 0),
        ("`../../../pkg/src/app.py:12,40`", 0),
        ("`/home/dev/repo/pkg/src/app.py:12:5`", 0),
        ("`web/(shop)/[slug]/page.tsx:3`", 0),
        ("`docs/my notes.txt:3`", 0),
        ("`path/to/file.py:1` `src/.../app2.py:4` `<name>.py:2`", 0),
        ("`dist/bundle.js:1`", 0),
        ("host.example.com:8080 https://example.com/a.py:3 options.retries:3", 0),
        ("`src/gone.py:12` and again `src/gone.py:12`", 1),
        ("[it](src/gone.py#L12-L40) `other/app.py:1`", 2),
    ],
)
def test_without_history_a_citation_that_leads_nowhere_is_broken(repo, tmp_path, citation, broken):
    code = dict.fromkeys(["pkg/src/app.py", "web/(shop)/[slug]/page.tsx", "docs/my notes.txt"], "x\n")
    repo.commit({**code, ".gitignore": "dist/\n", f"{FOLDER}/a.md": doc(body=citation)})
    repo.commit()
    assert scored(repo.clone(tmp_path / "clone", "--depth=1"))["a.md"]["broken_refs"] == broken
    assert scored(repo)["a.md"]["broken_refs"] == 0


@pytest.mark.parametrize(
    ("body", "broken"),
    [
        ("It is in `src/old.py`.", ["src/old.py"]),
        ("It is [here](../../../src/old.py).", ["../../../src/old.py"]),
        ("```\n# src/old.py:2\n```", ["src/old.py:2"]),
        ("The library does it in `requests/adapters.py:120`.", []),
        ("It is in `src/kept.py:900`.", []),
    ],
)
def test_a_reference_is_broken_when_git_proves_it_gone(repo, body, broken):
    repo.commit({f"{FOLDER}/a.md": doc(body=body), "src/old.py": "a\nb\n", "src/kept.py": "c\n"})
    repo.commit({"src/old.py": None})
    found = scored(repo)["a.md"]
    assert (found["broken_references"], found["status"]) == (broken, "needs-review" if broken else "current")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2020-01-01-a.md", doc("2026-02-16")),
        ("a.md", doc("2026-02-16T23:30:00-08:00")),
        ("a.md", doc("2026-02-16 10:00:00 GMT")),
        ("a.md", doc("February 16, 2026")),
        ("a.md", doc("16.02.2026")),
        ("a.md", "\ufeff---\r\nDate: 2026/2/16\r\nby: @claude\r\n---"),
        ("2026-02-16-é b.md", "# Title\n"),
        ("a.md", "# Title\n\n**Date**: 16 Feb 2026\n"),
        ("a.md", "# Title\n\n- **Created:** 2026-02-16\n"),
    ],
)
def test_stated_dates(repo, name, text):
    repo.write({f"{FOLDER}/{name}": text})
    assert scored(repo)[name]["date"] == "2026-02-16"


def test_ambiguous_date_is_named_and_not_guessed(repo):
    repo.write({f"{FOLDER}/a.md": doc("01/02/2026")})
    assert "could be 2026-01-02 or 2026-02-01" in repo.lorelint("index").err
    assert scored(repo)["a.md"]["date"] == TODAY


def test_undated_doc_takes_its_first_commit_through_a_move_else_today(repo):
    repo.commit({f"{FOLDER}/a.md": "# Old\n"}, date="2026-03-01")
    repo.commit({f"{FOLDER}/a.md": None, f"{FOLDER}/sub/b.md": "# Old\n"}, date="2026-05-01")
    repo.write({f"{FOLDER}/new.md": "# New\n"})
    assert {name: each["date"] for name, each in scored(repo).items()} == {
        "b.md": "2026-03-01",
        "new.md": TODAY,
    }


def test_shallow_clone_takes_no_date_from_its_boundary(repo, tmp_path):
    repo.commit({f"{FOLDER}/a.md": "# Old\n"}, date="2020-03-01")
    repo.commit(date="2025-05-01")
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert scored(clone)["a.md"]["date"] == TODAY
    assert "shallow" in clone.lorelint("index").err


@pytest.mark.parametrize("tags", ["[a, b]", "a, b", "a b", "\n  - a\n  - b", '"#a #b"'])
def test_tag_spellings(repo, tags):
    repo.write({f"{FOLDER}/a.md": f"---\nTags: {tags}\n---\n"})
    assert scored(repo)["a.md"]["tags"] == ["a", "b"]


def test_a_table_with_a_date_column_is_no_date_line(repo):
    repo.write({f"{FOLDER}/a.md": "# Title\n\n| Date | Author |\n|---|---|\n\nCreated: 2026-02-16\n"})
    assert scored(repo)["a.md"]["date"] == "2026-02-16"


def test_a_file_in_a_submodule_is_not_a_broken_reference(repo, tmp_path):
    repo.commit()
    commit = repo.commit({f"{FOLDER}/a.md": doc(body="`libs/core/a.py:1` `libs/core2/a.py:1`")})
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    (clone.path / "libs/core").mkdir(parents=True)
    clone.git("update-index", "--add", "--cacheinfo", f"160000,{commit},libs/core")
    assert scored(clone)["a.md"]["broken_refs"] == 1


def test_activity_may_reach_back_for_ever(repo):
    files = {f"{FOLDER}/a.md": doc(tags="cache"), ".lorelint.yaml": "index: {activity_days: 9999999}"}
    repo.commit(files, "Tune the cache", "2001-01-01")
    assert scored(repo)["a.md"]["topic_activity_30d"] == 1
