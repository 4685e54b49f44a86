"""What the page says, read without a browser."""

import errno
import html
import re
from datetime import date
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from lorelint.report.timeline import MAX_PERIODS, timeline
from tests.report.sample import HOSTILE, LOG, RESEARCH, TODAY, build, build_hostile, doc, write_report
from tests.sandbox import numbered_lines
from tests.verify.support import CLAIM, FILES, Verified

DOC = f"{RESEARCH}/2026-08-01-a.md"


def page(repo, code=0):
    return write_report(repo, code).read_text("utf-8")


def text_of(markup):
    spaced = re.sub(r"</?(?:wbr|code)>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", spaced)).split())


def section(markup, name):
    return re.search(rf'<section id="{name}">(.*?)</section>', markup, re.DOTALL)[1]


def items(markup, name):
    found = re.findall(r"<(tr|article) data-item[^>]*>(.*?)</\1>", section(markup, name), re.DOTALL)
    return [text_of(content) for _, content in found]


def tiles(markup):
    return [text_of(each) for each in re.findall(r'<a class="tile.*?</a>', markup)]


def tags_in(markup):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(markup)
    return tags


def test_every_part_has_its_facts(repo):
    commit = build(repo)
    markup = page(repo)
    assert tiles(markup) == [
        "Errors 3 in 3 files",
        "Warnings 17 in 2 files",
        "Always loaded 16 of 1,000 lines, Claude Code",
        "Learnings over a cap 1 of 2 files",
        "Open contradictions 1 1 resolved",
        "Needs review 1 of 13 source docs",
        "Likely stale 1 of 13 source docs",
    ]
    assert items(markup, "budget") == [".claude/rules/cache.md 12 33", "CLAUDE.md 4 20"]
    assert items(markup, "learnings") == [
        "backend memory/agents/backend/learnings.md 61 of 60 661 of 8,192",
        "qa memory/agents/qa/learnings.md Core 7 of 30 9 of 60 79 of 8,192",
    ]
    stale = items(markup, "problems")[0]
    assert stale.startswith("CLAUDE.md:3 error refs/path src/cache.py")
    assert all(each in stale for each in (commit[:7], "2026-02-01", "Drop the cache"))
    assert stale.endswith("See the cache in src/cache.py. Update the line, or delete it.")
    assert items(markup, "docs")[-3:] == [
        f"2026-08-01 Note 1 {RESEARCH}/2026-08-01-note.md recent, with no broken reference Current",
        f"2026-05-05 Café menu {RESEARCH}/2026-05-05-cafe.md old enough to review Needs review",
        f"2026-01-05 Queue design {RESEARCH}/2026-01-05-queue.md old, with no recent commits on its topic "
        "Likely stale",
    ]


def test_a_contradiction_is_open_until_a_quote_has_gone(repo):
    build(repo)
    repo.write({"CLAUDE.md": "New line.\n\n" + repo.read("CLAUDE.md")})
    still_open, _resolved = items(page(repo), "contradictions")
    assert still_open.endswith(
        "Entries expire after a minute. CLAUDE.md:6 "
        "Entries expire after an hour. .claude/rules/cache.md:1 They differ."
    )
    repo.write({"CLAUDE.md": "# App\n"})
    assert "Open contradictions 0 2 resolved" in tiles(page(repo))


def test_a_repo_with_no_knowledge_is_told_what_to_do(repo):
    markup = page(repo)
    assert tiles(markup) == [] and "lorelint init" in section(markup, "start")


def test_empty_parts_take_no_room(repo):
    repo.commit({"CLAUDE.md": "# App\n"})
    assert re.findall(r'<section id="(\w+)"', page(repo)) == ["budget"]


def test_it_shows_all_that_check_reports_with_its_remedy(repo):
    build(repo)
    repo.commit({"AGENTS.md": "A long line. " * 3000 + "\n", ".claude/rules/long.md": numbered_lines(600)})
    reported = repo.check("--all", "--reference-date", TODAY)["diagnostics"]
    markup = page(repo)
    shown = items(markup, "problems")
    assert {each["rule"].partition("/")[0] for each in reported} >= {"caps", "index", "refs"}
    assert len(shown) == len(reported)
    for each in reported:
        said = [" ".join(each[key].replace("`", "").split()) for key in ("path", "rule", "message", "hint")]
        assert any(all(part in row for part in said) for row in shown), each
    assert re.findall(r'class="tile (\w*)" href="#budget"', markup) == ["bad"]
    assert any(row.startswith("AGENTS.md") and "caps/cut-off" in row for row in items(markup, "budget"))


def test_an_agent_over_its_budget_is_not_hidden_by_a_larger_one(repo):
    settings = "caps: {budget_lines: 20}\noverrides: {CLAUDE.md: {caps: {budget_lines: 900}}}\n"
    repo.commit({".lorelint.yaml": settings, "CLAUDE.md": numbered_lines(150), "GEMINI.md": "Text.\n" * 30})
    assert "Always loaded 30 of 20 lines, Gemini CLI" in tiles(page(repo))


@pytest.mark.parametrize(
    ("origin", "link"),
    [
        ("https://me:secret@github.com/o/r.git", "https://github.com/o/r/blob/{}/a%20b/CLAUDE.md?plain=1#L3"),
        ("git@gitlab.com:o/group/r", "https://gitlab.com/o/group/r/-/blob/{}/a%20b/CLAUDE.md?plain=1#L3"),
        ("ssh://git@bitbucket.org:22/o/r.git/", "https://bitbucket.org/o/r/src/{}/a%20b/CLAUDE.md#lines-3"),
        ("https://github.com.example.invalid/o/r", None),
        ("/srv/github.com/o/r", None),
    ],
)
def test_a_problem_links_to_its_line_on_a_known_host(repo, origin, link):
    dead = "# A\n\n[x](gone.md)\n"
    commit = repo.commit({"a b/CLAUDE.md": dead, "edited/CLAUDE.md": "# A\n"})
    repo.write({"edited/CLAUDE.md": dead, "untracked/CLAUDE.md": dead})
    repo.git("remote", "add", "origin", origin)
    markup = page(repo)
    assert re.findall(r'href="(http.*?)"', markup) == ([link.format(commit)] if link else [])
    assert "secret" not in markup


def test_it_shows_what_verify_found_until_the_doc_is_mended(repo):
    repo.commit(FILES)
    Verified(repo)
    markup = page(repo)
    (shown,) = items(markup, "statements")
    assert f"{CLAIM} CLAUDE.md:5 RETRY_LIMIT = 7 src/jobs.py:3 Suggested: Jobs are retried seven" in shown
    assert "False statements 1 found by a model" in tiles(markup)
    repo.commit({"CLAUDE.md": repo.read("CLAUDE.md").replace("three", "seven")})
    assert 'id="statements"' not in page(repo)


def test_a_dash_is_stdout(repo):
    build(repo)
    assert repo.lorelint("report", "--output", "-", "--reference-date", TODAY).out == page(repo)
    assert repo.git("status", "--porcelain") == ""


def test_caps_follow_the_configuration(repo):
    settings = "overrides:\n  memory: {caps: {learnings_lines: 0}}\ncaps: {budget_lines: 0}\n"
    repo.commit({".lorelint.yaml": settings, "memory/agents/a/learnings.md": "- A\n", "CLAUDE.md": "A\n"})
    assert tiles(page(repo))[2:4] == [
        "Always loaded 1 of 0 lines, Claude Code",
        "Learnings over a cap 1 of 1 file",
    ]


def test_the_baseline_hides_nothing_but_an_ignore_comment_does(repo):
    build(repo)
    repo.lorelint("baseline")
    before = len(items(page(repo), "problems"))
    repo.write({"CLAUDE.md": repo.read("CLAUDE.md").replace("\n\n", "\n<!-- lorelint-ignore refs -->\n")})
    assert len(items(page(repo), "problems")) == before - 1 > 0


def test_a_long_line_is_quoted_around_its_reference(repo):
    filler = "`some code` and words " * 40
    repo.commit({"CLAUDE.md": f"{filler}[here](gone.md) {filler}\n"})
    quote = re.search("<blockquote>(.*)</blockquote>", section(page(repo), "problems"))[1]
    assert re.fullmatch(r"….{50,100}\[here\]\(gone.md\).{90,160}…", text_of(quote))
    assert "and words" not in "".join(re.findall("<code>(.*?)</code>", quote))


def test_hostile_text_adds_no_markup_and_nothing_is_fetched(repo):
    build_hostile(repo)
    markup = page(repo)
    tags = tags_in(markup)
    names = [tag for tag, _ in tags]
    assert [names.count(name) for name in ("script", "style", "img", "svg")] == [1, 1, 0, 0]
    assert names.count("a") == len(tiles(markup))
    assert [key for _, attributes in tags for key in attributes if key.startswith(("on", "src"))] == []
    assert all(each["href"].startswith(("#", "data:")) for _, each in tags if "href" in each)
    assert not re.search(r"url\(|@import", markup)
    for text in HOSTILE:
        assert text.replace("`", "") in " ".join(items(markup, "docs"))


def test_text_cannot_reverse_its_neighbours(repo):
    repo.commit({DOC: "# a\u202eb\n"})
    assert "a\\u202eb" in page(repo)


def test_the_same_repo_gives_the_same_bytes_and_no_machine_path(repo):
    build(repo)
    first = page(repo)
    repo.write({name: "\ufeff" + repo.read(name).replace("\n", "\r\n") for name in ("CLAUDE.md", LOG)})
    assert page(repo) == first
    assert str(repo.path.parent) not in first


def test_an_unreadable_file_is_named_and_the_page_is_still_written(repo):
    repo.commit({"CLAUDE.md": b"caf\xe9\n", DOC: doc("A")})
    said = text_of(page(repo, code=3))
    assert "Not everything was checked CLAUDE.md was not read: it is not UTF-8" in said


def test_a_shallow_clone_claims_no_pass(repo, tmp_path):
    repo.commit({"CLAUDE.md": "See `src/a.py`.\n", "src/a.py": "x\n"})
    repo.commit({"src/a.py": None})
    markup = page(repo.clone(tmp_path / "clone", "--depth=1"))
    assert tiles(markup)[0] == "Errors ? not everything was checked"
    assert "Not everything was checked This clone is shallow" in text_of(markup)


def test_by_default_it_is_written_to_the_current_folder(repo):
    repo.commit({"src/a.py": "\n"})
    for _ in range(2):
        assert repo.lorelint("report", cwd="src") == (0, "Wrote lorelint-report.html.\n", "")
    assert repo.git("status", "--porcelain") == "?? src/lorelint-report.html"


@pytest.mark.parametrize(
    "output", [DOC, "CLAUDE.md", "thoughts", "inside.html", "outside.html", ".git/a.html"]
)
def test_writes_over_nothing_but_a_page(repo, tmp_path, output):
    repo.symlink("inside.html", "CLAUDE.md")
    repo.symlink("outside.html", "../elsewhere.html")
    repo.commit({DOC: "", "CLAUDE.md": numbered_lines(3)})
    assert repo.lorelint("report", "--output", output).code == 2
    assert (repo.git("status", "--porcelain"), (tmp_path / "elsewhere.html").exists()) == ("", False)


def test_a_full_disk_keeps_the_last_page(repo, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = page(repo)
    repo.commit({"CLAUDE.md": "# App\n"})
    monkeypatch.setattr("os.fsync", no_space)
    assert page(repo, code=3) == before


@pytest.mark.parametrize(
    ("first", "last", "unit", "labels"),
    [
        ("2026-03-04", "2026-03-04", "day", ("4 Mar 2026", "4 Mar 2026")),
        ("2026-01-04", "2026-06-01", "week", ("29 Dec 2025", "1 Jun 2026")),
        ("2024-12-31", "2026-06-01", "month", ("Dec 2024", "Jun 2026")),
        ("2016-04-01", "2026-03-31", "quarter", ("Q2 2016", "Q1 2026")),
        ("1970-01-01", "2026-06-01", "year", ("1970", "2026")),
        ("0001-01-01", "9999-12-31", "millennium", ("0", "9000")),
    ],
)
def test_the_timeline_fits_any_span(first, last, unit, labels):
    docs = [SimpleNamespace(date=date.fromisoformat(day), status="current") for day in (first, last)]
    scale, periods = timeline(docs)
    assert (scale.unit, (periods[0].label, periods[-1].label)) == (unit, labels)
    assert sum(period.counts["current"] for period in periods) == 2
    assert len(periods) <= MAX_PERIODS


def test_a_memory_counts_among_the_learnings_at_its_own_caps(repo):
    memory = ".claude/agent-memory/api/MEMORY.md"
    repo.commit({memory: "---\nname: api\n---\n" + "- A\n" * 201, "memory/agents/a/learnings.md": "- A\n"})
    markup = page(repo)
    assert "Learnings over a cap 1 of 2 files" in tiles(markup)
    assert items(markup, "learnings")[0] == f"api {memory} 201 of 200 804 of 25,000"
