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
