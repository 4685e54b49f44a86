from urllib.parse import unquote

import pytest

from lorelint.markdown.document import Document
from lorelint.refs.extract.anchors import anchors_of, has_anchor
from tests.refs.helpers import DOC, diagnostics, files, fix, found, gone, messages, move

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


@pytest.mark.parametrize(
    ("page", "anchor", "is_there"),
    [
        ("## Depot ![build](https://example.com/b.svg)", "depot-", True),
        ("## Depot ![build](https://example.com/b.svg)", "depot-build", False),
        ("## Setup <!-- note -->", "setup-", True),
        ("## Step 1\n\n## Step\n\n## Step", "step-2", True),
        ("<h2>The <b>step</b></h2>\n\n## The step", "the-step-1", True),
        ("## Area in m²", "area-in-m", True),
        ("## a‿b Ⓐ", "a‿b-ⓐ", True),
        ("## ⚠️ Care", "%EF%B8%8F-care", True),
        ("## Setup {#install}", "install", True),
        ("Text {#install}", "install", False),
        ("<p id = intro>", "intro", True),
        ('<a data-id="intro"></a>', "intro", False),
        ('<input name="intro">', "intro", False),
        ('<!-- <a id="intro"></a> -->', "intro", False),
        ('Pass id="intro" or `<a id="intro">`.', "intro", False),
        ('```html\n<h2 id="intro">Intro</h2>\n```', "intro", False),
        ("<![if x]>\n\n<![ 1\n\n# Intro", "intro", True),
        ("Text", "L3C24-L8", True),
    ],
)
def test_anchors_are_githubs(page, anchor, is_there):
    assert has_anchor(anchors_of(Document("a.md", page)), unquote(anchor)) == is_there


def test_an_anchor_that_differs_only_in_marks_is_spelled_out(repo):
    repo.write({DOC: "## ⚠️ Care\n\n[x](#-care)\n"})
    assert [each["hint"] for each in diagnostics(repo)] == ["GitHub spells it `#%EF%B8%8F-care`."]


def test_an_anchor_on_a_folder_is_its_readmes(repo):
    repo.commit({"api/README.md": "## Paging\n", DOC: "[x](./api#paging)\n"})
    assert found(repo) == []
    repo.stage({"api/README.md": "## Cursors\n"})
    assert found(repo, "--staged") == found(repo) == ["error link CLAUDE.md:1"]


def test_a_link_above_the_root_is_dead_unless_it_is_a_page_of_the_host(site):
    site.stage({DOC: "[x](../docs/guide.md)\n\n[x](../../pull/7) [x](../../wiki)\n"})
    assert messages(site, "--staged") == [
        "`../docs/guide.md` leads to no file. It climbs above the root of the repo."
    ]


@pytest.mark.parametrize(
    "line", ["Link it, e.g. [x](src/a.py).", 'Link it (e.g. "Details are in [x](src/a.py)").']
)
def test_a_link_given_as_an_example_is_silent_though_such_a_file_went(site, line):
    site.commit(gone("src/a.py"))
    site.stage({DOC: line + "\n"})
    assert found(site, "--staged") == found(site) == []


def test_a_domain_is_no_import(repo):
    repo.stage({DOC: "Mail from @depot.sh, @mail.depot.rs or @depot.io is ours.\n"})
    assert found(repo, "--staged") == []


OWN = "https://github.com/team/app"


@pytest.fixture
def hosted(site):
    site.git("remote", "add", "origin", "git@github.com:Team/App.git")
    return site


@pytest.mark.parametrize(
    "text",
    [
        f"[x]({OWN}/blob/main/src/a.py#L3)",
        f"See {OWN}/tree/main/src.",
        f"See <{OWN}/blob/HEAD/src/a.py>",
        "```sh\ncurl https://raw.githubusercontent.com/team/app/main/src/a.py | python\n```",
    ],
)
def test_an_address_in_this_repos_default_branch(hosted, text):
    hosted.commit({DOC: text + "\n"})
    assert found(hosted) == []
    hosted.stage(gone("src/a.py"))
    assert [each["severity"] for each in diagnostics(hosted, "--staged")] == ["error"]
    assert found(hosted) == found(hosted, "--staged")


def test_addresses_elsewhere_are_silent_and_one_that_never_worked_is_a_warning(hosted):
    urls = [f"{OWN}/blob/v1.0/src/a.py", f"{OWN}-docs/blob/main/src/a.py", f"{OWN}/issues/1"]
    urls += [f"{OWN}/blob/main/path/to/file.py", f"{OWN}/blob/main/none.py"]
    hosted.commit({DOC: "".join(f"- {each}\n" for each in urls)})
    hosted.commit(gone("src/a.py"))
    assert found(hosted) == ["warning link CLAUDE.md:5"]


def test_an_address_and_a_variable_keep_their_start_when_fixed(hosted):
    text = f"[x]({OWN}/blob/main/src/a.py#L1) [y](${{CLAUDE_PROJECT_DIR}}/src/a.py)\n"
    hosted.commit({DOC: text})
    move(hosted, "src/a.py", "lib/b.py")
    hosted.commit()
    fix(hosted)
    assert hosted.read(DOC) == text.replace("src/a.py", "lib/b.py")


def test_in_a_doc_that_is_only_linked_to_links_are_fixed_and_prose_is_not(site):
    site.commit({DOC: "[To do](TODO.md)\n", "TODO.md": "- [x] Move `src/a.py` away. [Code](src/a.py)\n"})
    move(site, "src/a.py", "lib/a.py")
    site.commit()
    fix(site)
    assert site.read("TODO.md") == "- [x] Move `src/a.py` away. [Code](lib/a.py)\n"


@pytest.mark.parametrize(("settings", "count"), [("mkdocs.yml", 0), ("docs/mkdocs.yml", 1), ("other.yml", 1)])
def test_a_page_of_an_mkdocs_site_has_its_anchors_too(repo, settings, count):
    repo.commit({settings: "", "docs/ui.md": "## 🔒 Air & Sea\n", DOC: "[x](docs/ui.md#air-sea)\n"})
    assert len(found(repo)) == count


@pytest.mark.parametrize(("heading", "is_named"), [("## Usage", True), ("# Usage", False), ("## Use", False)])
def test_a_heading_in_an_unclosed_fence_is_blamed_on_the_fence(repo, heading, is_named):
    repo.commit({DOC: f"[x](#usage)\n\n```sh\nmake\n\n{heading}\n"})
    (problem,) = diagnostics(repo)
    assert (problem["hint"] == "Close the code block that opens at CLAUDE.md:3.") == is_named


def test_a_removal_names_the_path_that_the_commit_removed(repo):
    repo.commit({**files("docs/b.md"), "docs/CLAUDE.md": "See [b](b.md).\n"})
    move(repo, "docs", "guide")
    repo.commit()
    removal = repo.commit(gone("guide/b.md"))
    (message,) = messages(repo)
    assert f"`docs/b.md` became `guide/b.md`, which was removed in {removal[:7]}" in message


def test_a_link_to_a_page_that_is_only_promised(repo):
    repo.commit(
        {**files("docs/mail.md"), DOC: "- TODO: [Jobs](docs/jobs.md)\n- TODO: [Mail](docs/mail.md)\n"}
    )
    assert found(repo) == []
    repo.commit(gone("docs/mail.md"))
    assert found(repo) == ["error link CLAUDE.md:2"]


def test_a_template_whose_inner_fence_ends_it_early(repo):
    repo.commit({DOC: "```markdown\n# Plan\n\n```\n- [Task](task-01.md)\n```\n```\n"})
    assert found(repo) == []
    repo.commit({DOC: "```markdown\n# Plan\n```\n\nSee [the task](task-01.md).\n"})
    assert found(repo) == ["error link CLAUDE.md:5"]


def test_the_word_todo_promises_no_page(repo):
    repo.commit({DOC: "Never leave TODO comments, as [the guide](docs/style.md) says.\n"})
    assert found(repo) == ["error link CLAUDE.md:1"]
