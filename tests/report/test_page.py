"""What the page says, read without a browser."""

import errno
import html
import re
from datetime import date
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest

from lorelint.report.timeline import MAX_PERIODS, timeline
from tests.report.sample import HOSTILE, LOG, RESEARCH, build, build_hostile, doc, write_report
from tests.sandbox import numbered_lines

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
        "Always loaded 16 of 1,000 lines, Claude Code",
        "Learnings over a cap 1 of 2 files",
        "Stale references 1 1 error, 0 warnings",
        "Open contradictions 1 1 resolved",
        "Docs to review 2 of 13 source docs",
    ]
    assert items(markup, "budget") == [".claude/rules/cache.md 12 33", "CLAUDE.md 4 20"]
    assert items(markup, "learnings") == [
        "backend memory/agents/backend/learnings.md 61 of 60 661 of 8,192",
        "qa memory/agents/qa/learnings.md Core 7 of 30 9 of 60 79 of 8,192",
    ]
    (stale,) = items(markup, "references")
    assert stale.startswith("CLAUDE.md:3 error refs/path src/cache.py")
    assert all(each in stale for each in (commit[:7], "2026-02-01", "Drop the cache"))
    assert stale.endswith("See the cache in src/cache.py.")
    assert items(markup, "docs")[-3:] == [
        f"2026-08-01 Note 1 {RESEARCH}/2026-08-01-note.md Current",
        f"2026-05-05 Café menu {RESEARCH}/2026-05-05-cafe.md Needs review",
        f"2026-01-05 Queue design {RESEARCH}/2026-01-05-queue.md Likely stale",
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
    assert tiles(page(repo))[3] == "Open contradictions 0 2 resolved"


def test_an_empty_repo_claims_no_pass_that_it_has_not_earned(repo):
    assert tiles(page(repo)) == [
        "Always loaded – no instructions",
        "Learnings over a cap – no learnings",
        "Stale references 0 0 errors, 0 warnings",
        "Open contradictions – none logged",
        "Docs to review – no source docs",
    ]


def test_caps_follow_the_configuration(repo):
    settings = "overrides:\n  memory: {caps: {learnings_lines: 0}}\ncaps: {budget_lines: 0}\n"
    repo.commit({".lorelint.yaml": settings, "memory/agents/a/learnings.md": "- A\n", "CLAUDE.md": "A\n"})
    assert tiles(page(repo))[:2] == [
        "Always loaded 1 of 0 lines, Claude Code",
        "Learnings over a cap 1 of 1 file",
    ]


def test_the_baseline_hides_nothing_but_an_ignore_comment_does(repo):
    build(repo)
    repo.lorelint("baseline")
    assert len(items(page(repo), "references")) == 1
    repo.write({"CLAUDE.md": repo.read("CLAUDE.md").replace("\n\n", "\n<!-- lorelint-ignore refs -->\n")})
    assert items(page(repo), "references") == []


def test_a_long_line_is_quoted_around_its_reference(repo):
    filler = "`some code` and words " * 40
    repo.commit({"CLAUDE.md": f"{filler}[here](gone.md) {filler}\n"})
    quote = re.search("<blockquote>(.*)</blockquote>", section(page(repo), "references"))[1]
    assert re.fullmatch(r"….{50,100}\[here\]\(gone.md\).{90,160}…", text_of(quote))
    assert "and words" not in "".join(re.findall("<code>(.*?)</code>", quote))


def test_hostile_text_adds_no_markup_and_nothing_is_fetched(repo):
    build_hostile(repo)
    markup = page(repo)
    tags = tags_in(markup)
    names = [tag for tag, _ in tags]
    assert [names.count(name) for name in ("script", "style", "img", "svg", "a")] == [1, 1, 0, 0, 5]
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


def test_a_shallow_clone_says_so(repo, tmp_path):
    build(repo)
    assert "shallow" in text_of(page(repo.clone(tmp_path / "clone", "--depth=1")).partition("<main>")[2])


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
