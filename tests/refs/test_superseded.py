import pytest

from tests.refs.helpers import DOC, found, messages

WARNING = ["warning superseded CLAUDE.md:1"]
OLD, NEW = "docs/adr/0007-queue.md", "docs/adr/0012-log.md"
SUPERSEDED = "Superseded by [ADR-12](0012-log.md)"


def record(status):
    return f"# A decision\n\nStatus: {status}\n\nText.\n"


@pytest.mark.parametrize("citation", [f"[ADR 7]({OLD})", f"`{OLD}`", "ADR-0007", "ADR 7"])
def test_a_record_is_superseded(repo, citation):
    repo.commit({OLD: record("Accepted"), NEW: record("Accepted"), DOC: f"Follow {citation}.\n"})
    assert found(repo) == []
    repo.stage({OLD: record(SUPERSEDED)})
    assert found(repo, "--staged") == WARNING
    repo.commit()
    assert found(repo) == WARNING
    assert "superseded by `ADR-12`" in messages(repo)[0]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Follow ADR-7.", "Accepted. Amended by ADR-12"),
        ("Follow ADR-7.", "Superseded in part by ADR-12"),
        ("Follow ADR-7.", 'Accepted\n\nSuperseded." is what the old header said.'),
        ("Follow ADR-12.", SUPERSEDED),
        ("Follow ADR-70.", SUPERSEDED),
        ("ADR-7 (superseded) explains the queue.", SUPERSEDED),
        ("See ADR-7 and ADR-12.", SUPERSEDED),
        (f"See `{OLD}`, then `{NEW}`.", SUPERSEDED),
    ],
)
def test_silent(repo, text, status):
    repo.commit({OLD: record(status), NEW: record("Accepted"), DOC: text + "\n"})
    assert found(repo) == []


def test_a_number_that_two_records_have(repo):
    repo.commit({OLD: record(SUPERSEDED), "web/adr/0007-ui.md": record("Accepted"), DOC: "Follow ADR-7.\n"})
    assert found(repo) == []


@pytest.mark.parametrize(("title", "count"), [("ID", 0), ("Title", 0), ("Author", 1)])
def test_an_index_does_not_take_the_status_of_a_record_that_it_lists(repo, title, count):
    rows = "| A | Accepted | 2026-01-01 |\n| B | Superseded | 2026-02-01 |\n"
    table = f"# Records\n\n| {title} | Status | Date |\n|--|--|--|\n{rows}"
    repo.commit({"docs/adr/index.md": table, DOC: "Follow `docs/adr/index.md`.\n"})
    assert len(found(repo)) == count
