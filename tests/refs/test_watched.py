import pytest

from tests.refs.helpers import DOC, files, found, gone

LINE = "Split `src/jobs.py`.\n"


def linked(repo, path, top):
    repo.commit({**files("src/jobs.py", "src/mail.py"), DOC: f"See {path}.\n", path: f"{top}\n\n{LINE}"})
    repo.commit(gone("src/jobs.py"))
    return found(repo)


@pytest.mark.parametrize(
    ("path", "top"),
    [
        ("docs/PROPOSAL.md", ""),
        ("docs/rfcs/layout.md", ""),
        ("docs/security-audit.md", ""),
        ("docs/archived-skills/old/SKILL.md", ""),
        ("docs/launch/prd.md", ""),
        ("docs/layout.md", "# Layout\n\n**Status:** Proposal (not yet built)"),
        ("docs/layout.md", "---\nstatus: completed\n---"),
        ("docs/layout.md", "- [x] Done\n" * 20),
        ("UPGRADE.md", ""),
        ("design/rfc-layout.md", ""),
        ("design/jobs-roadmap.md", ""),
        ("design/layout.md", "# Layout\n\nStatus: accepted"),
        ("design/layout.md", "# Layout\n\n> This is a historical design note."),
    ],
)
def test_a_linked_proposal_or_record_is_left_out(repo, path, top):
    assert linked(repo, path, top) == []


@pytest.mark.parametrize(
    ("path", "top"),
    [
        ("docs/audit-log.md", ""),
        ("docs/layout.md", "If this doc is outdated, fix it. One folder is kept for historical reference."),
        ("docs/roadmap-view.md", "The chart shows historical prices."),
        ("docs/writing-a-prd-well.md", ""),
        ("docs/layout.md", "# Layout\n\n**Status:** Active"),
        ("docs/layout.md", "# Jobs\n\nA job ends with `status: done`."),
        ("docs/layout.md", "- [x] Done\n" * 3),
    ],
)
def test_any_other_linked_doc_is_checked(repo, path, top):
    assert len(linked(repo, path, top)) == 1


def test_a_proposal_is_checked_once_it_is_in_force(repo):
    assert linked(repo, "docs/layout.md", "Status: Proposed") == []
    repo.commit({"docs/layout.md": f"Status: Active\n\n{LINE}"})
    assert found(repo) == ["warning path docs/layout.md:3"]


def test_a_living_doc_is_checked_whatever_its_status(repo):
    repo.commit({**files("src/jobs.py"), DOC: f"Status: Complete\n\n{LINE}"})
    repo.commit(gone("src/jobs.py"))
    assert found(repo) == ["error path CLAUDE.md:3"]
