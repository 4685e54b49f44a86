import pytest

from tests.refs.helpers import DOC, files, found, gone, messages

GUIDE = """\
# Set-up & `run` 🚀

## Notes

## Notes

## Über uns

<a name="Custom"></a>
"""


@pytest.fixture
def site(repo):
    repo.commit(
        {"docs/guide.md": GUIDE, "docs/a b.md": "", ".gitignore": "dist/\n", **files("src/a.py", "LICENSE")}
    )
    return repo


def test_links_that_lead_somewhere_or_claim_nothing(site):
    destinations = """
        docs/guide.md ./docs/ /docs/guide.md docs/a%20b.md docs/guide.md?plain=1 docs/guide LICENSE
        docs/guide.md#set-up--run- docs/guide.md#notes-1 docs/guide.md#%C3%BCber-uns docs/guide.md#Custom
        #here #top src/a.py#L3 mdc:src/a.py https://example.com/x.md mailto:a@example.com ../../issues
        //example.com/a.md example.com/a.md dist/report.html dist/ url /pricing /docs/page.html
        path/to/file.md {name}.md $DIR/a.md ~/notes.md mdc:filename mailto:a@example.com ./ ... #
        src/a.py#anything
    """
    links = "".join(f"- [x]({each})\n" for each in destinations.split())
    others = (
        "[x](<docs/a b.md>) `[x](no.md)` <!-- [x](no.md) -->\n\nExample: [x](no.md)\n\n```\n[x](no.md)\n```\n"
    )
    site.write({DOC: f"# Here\n\n{links}\n{others}"})
    assert found(site) == []


@pytest.mark.parametrize(
    "text",
    [
        "[x](docs/none.md)",
        "[x](docs/Guide.md)",
        "[x](/docs/none.md)",
        "[x](./none)",
        "[x](none/)",
        "![x](logo.png)",
        '<img src="logo.png">',
        "[x](mdc:src/none.py)",
        "[x](docs/guide.md#none)",
        "[x](docs/guide.md#notes-2)",
        "[x](#none)",
        "[`docs/none.md`](docs/none.md)",
        "[ref]: docs/none.md\n\n[x][ref] and [ref]",
    ],
)
def test_a_dead_link_needs_no_history(site, text):
    site.stage({DOC: text + "\n"})
    assert found(site) == found(site, "--staged") == ["error link CLAUDE.md:1"]


def test_a_doubtful_link_counts_once_history_shows_its_target(site):
    site.commit({DOC: "[Terms](LICENSE)\n"})
    site.commit(gone("LICENSE"))
    assert found(site) == ["error link CLAUDE.md:1"]


def test_a_reworded_heading_breaks_the_untouched_doc_that_links_to_it(site):
    site.commit({DOC: "[x](docs/guide.md#über-uns)\n"})
    site.stage({"docs/guide.md": GUIDE.replace("Über uns", "About")})
    assert found(site, "--staged") == ["error link CLAUDE.md:1"]
    assert site.commit()[:7] in messages(site)[0]


def test_rules_may_link_from_the_root_and_pages_get_a_warning_for_it(site):
    link = "[x](src/a.py)\n"
    site.write(
        {".claude/rules/a.md": link, "web/CLAUDE.md": link, "src/.cursor/rules/a.mdc": "[x](mdc:a.py)\n"}
    )
    assert found(site) == ["warning link web/CLAUDE.md:1"]


def test_a_symlinked_doc_is_reported_once_and_read_from_either_place(site):
    site.write({"docs/agents.md": "[x](guide.md) [y](src/a.py)\n\n[z](none.md)\n"})
    site.symlink(DOC, "docs/agents.md")
    site.symlink("AGENTS.md", "docs/agents.md")
    site.commit()
    assert found(site) == ["error link docs/agents.md:3"]


def test_imports(site):
    fine = (
        "@docs/guide.md @someone @types/node @pytest.fixture @~/mine.md a@example.com `@none.md` @dist/a.md\n"
    )
    site.commit(
        {DOC: f"{fine}\n@docs/none.md\n\nSee @./none.\n\n@docs/a\\ b.md\n", "GEMINI.md": "@none.json\n"}
    )
    assert found(site) == ["error import CLAUDE.md:3", "error import CLAUDE.md:5", "error import GEMINI.md:1"]


def test_deleting_an_import_is_one_problem_and_only_a_path_where_nothing_imports(site):
    site.commit({DOC: "@docs/guide.md\n", "AGENTS.md": "Read @docs/guide.md and @none.md\n"})
    site.stage(gone("docs/guide.md"))
    assert found(site, "--staged") == ["error path AGENTS.md:1", "error import CLAUDE.md:1"]


def test_an_unreadable_doc_is_an_error_only_if_it_is_living(site):
    site.commit({DOC: "[x](docs/old.md#top)\n", "docs/old.md": b"caf\xe9", "AGENTS.md": b"caf\xe9"})
    assert found(site) == ["error unreadable AGENTS.md:None", "warning unreadable docs/old.md:None"]


def test_a_doc_with_too_many_references_says_so(site):
    site.write({DOC: "`src/a.py` " * 10_001})
    assert site.check("refs", "--all")["notes"] == [
        "CLAUDE.md was checked only in part: the limit is 10,000 references a doc."
    ]
