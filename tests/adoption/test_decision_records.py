"""ADR folders, from `lorelint init` on, in the shapes that the common templates give them."""

import pytest

ADR = "docs/adr/0001-use postgres.md"
INDEX = "docs/adr/INDEX.md"
BODY = "## Decision\n\nWe use Postgres.\n"
SHAPES = {
    "frontmatter": "---\nstatus: {}\ndate: 2020-01-05\n---\n# Use Postgres\n\n",
    "section": "# Use Postgres\n\nDate: 2020-01-05\n\n## Status\n\n{}\n\n",
    "upper-case": "# Use Postgres\n\nDATE: 5 January 2020\n\nSTATUS\n------\n\n**{}**\n\n",
    "bullet": "# Use Postgres\n\n* Status: {}\n* Date: 2020-01-05\n\n",
    "bold": "# Use Postgres\n\n**Status**: {}\n**Date**: 2020-01-05\n\n",
    "table": "# Use Postgres\n\n| | |\n|---|---|\n| Status | {} |\n| Date | 2020-01-05 |\n\n",
}
shapes = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def adopt(repo, files):
    repo.write(files)
    assert (
        repo.lorelint("init", "--yes", "--repo-url", "https://example.invalid/a/b", "--rev", "v1").code == 0
    )
    repo.stage()
    repo.lorelint("index")
    repo.commit()


def problems(repo, files):
    repo.stage(files)
    return [rule for rule, _, _ in repo.problems("caps", "immutable", "--staged")]


def listed(repo):
    """The index's lines, by heading."""
    repo.lorelint("index")
    parts = (part.strip().split("\n") for part in repo.read(INDEX).split("\n## ")[1:])
    return {heading: lines[1:] for heading, *lines in parts if lines[1:] != ["_(none)_"]}


@shapes
def test_an_accepted_record_is_sealed(repo, shape):
    text = shape.format("Accepted") + BODY
    adopt(repo, {ADR: text})
    assert repo.problems("--all") == []
    assert problems(repo, {ADR: text.replace("We use", "We avoid")}) == ["immutable/edited"]
    assert problems(repo, {ADR: None}) == ["immutable/removed"]


@shapes
def test_a_proposed_record_is_a_draft_until_it_is_accepted(repo, shape):
    adopt(repo, {ADR: shape.format("Proposed") + "Perhaps MySQL.\n"})
    assert problems(repo, {ADR: shape.format("Accepted") + BODY}) == []
    repo.commit()
    assert problems(repo, {ADR: shape.format("Proposed") + BODY}) == ["immutable/reopened"]


@shapes
def test_superseding_is_allowed_and_shows_in_the_index(repo, shape):
    adopt(repo, {ADR: shape.format("Accepted") + BODY})
    assert "superseded" not in repo.read(INDEX)
    assert problems(repo, {ADR: shape.format("Superseded by [2](0002-b.md)") + BODY}) == []
    ((line,),) = listed(repo).values()
    assert line.startswith("- [Use Postgres](0001-use%20postgres.md) (2020-01-05) — _superseded")


ACCEPTED = SHAPES["section"].format("Accepted") + BODY


def test_age_alone_does_not_make_a_decision_stale(repo):
    adopt(repo, {ADR: ACCEPTED, "docs/adr/0002-b.md": ACCEPTED.replace("Accepted", "Deprecated")})
    assert listed(repo) == {
        "Current": ["- [Use Postgres](0001-use%20postgres.md) (2020-01-05) · status: accepted"],
        "Likely Stale": ["- [Use Postgres](0002-b.md) (2020-01-05) — _not in force_ · status: deprecated"],
    }


@pytest.mark.parametrize(
    "status", ["Superceded by 2", "Accepted\n\nSuperseded by 2", "~~Accepted~~ Superseded"]
)
def test_the_commit_that_supersedes_marks_the_index(repo, status):
    adopt(repo, {ADR: ACCEPTED})
    repo.stage({ADR: ACCEPTED.replace("Accepted", status)})
    assert repo.problems("--staged", "--write-index") == [("index/outdated", INDEX, None)]
    assert "— _superseded_" in repo.read(INDEX)
    repo.stage()
    assert repo.problems("--staged") == []


def test_the_record_that_supersedes_is_not_marked(repo):
    adopt(repo, {ADR: ACCEPTED.replace("Accepted", "Accepted\n\nSupersedes 0")})
    assert list(listed(repo)) == ["Current"]


@pytest.mark.parametrize(
    "name", ["README.md", "template.md", "adr-template.md", "0000-template.md", "CLAUDE.md"]
)
def test_other_files_in_the_folder_are_no_records(repo, name):
    adopt(repo, {ADR: ACCEPTED, f"docs/adr/{name}": "# Other\n"})
    assert name not in repo.read(INDEX)
    assert problems(repo, {f"docs/adr/{name}": "# Other\n\n- 0001\n"}) == []


def test_a_sites_index_md_gets_no_twin(repo):
    adopt(repo, {ADR: ACCEPTED, "docs/adr/index.md": "# Decisions\n"})
    assert repo.problems("--all", "--write-index") == []
    assert INDEX not in repo.git("ls-files", "--cached", "--others").split("\n")


def test_a_status_may_be_wrapped(repo):
    adopt(repo, {ADR: SHAPES["bullet"].format("Accepted") + BODY})
    assert problems(repo, {ADR: SHAPES["bullet"].format("Superseded by\n  [2](0002-b.md)") + BODY}) == []


def test_the_date_may_change_with_the_status_only(repo):
    text = SHAPES["frontmatter"].format("accepted") + BODY
    adopt(repo, {ADR: text})
    redated = text.replace("2020", "2021")
    assert problems(repo, {ADR: redated}) == ["immutable/frontmatter"]
    assert problems(repo, {ADR: redated.replace("accepted", "deprecated")}) == []
