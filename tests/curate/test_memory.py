"""A sub-agent's MEMORY.md is curated like learnings, at its own cap."""

import re
import shlex

import pytest

from tests.curate.scene import STALE, apply, bullets, column, curate, distinct, learnings, prune, report

MEMORY = ".claude/agent-memory/api/MEMORY.md"
ARCHIVE = ".claude/agent-memory/api/archive.md"


def test_it_is_listed_and_found_by_name_or_path(repo):
    repo.write({MEMORY: bullets("Zebras gallop")})
    assert repo.lorelint("curate").out == f"api  {MEMORY}\n"
    assert column(report(repo), "path") == column(report(repo, name=MEMORY), "path") == [MEMORY]


def test_the_cap_of_learnings_does_not_apply_nor_do_frontmatter_and_comments_count(repo):
    repo.write({MEMORY: "---\nname: api\n---\n<!-- a\nb -->\n" + bullets(*distinct(200))})
    assert (repo.problems("caps", "--all"), apply(repo)["written"]) == ([], [])


@pytest.mark.parametrize(
    ("entries", "leaving"),
    [(distinct(202), 3), ([f"{each} " * 50 for each in distinct(20, "")], 2)],
    ids=["lines", "bytes"],
)
def test_the_command_in_the_refusal_mends_it(repo, entries, leaving):
    repo.commit({"a.py": ""})
    repo.stage({MEMORY: "# Memory\n" + bullets(*entries)})
    refusal = repo.lorelint("check", "caps", "--staged", "--strict")
    command = shlex.split(re.search(r"`lorelint (curate .*?)`", refusal.out)[1])
    assert repo.lorelint(*command, "--yes").code == 0
    assert repo.read(MEMORY) == "# Memory\n" + bullets(*entries[leaving:])
    assert repo.read(ARCHIVE).count("reason: over the cap") == leaving
    repo.stage()
    assert repo.lorelint("check", "--staged", "--strict") == (0, "", "")


def test_learnings_of_the_same_name_come_first_and_say_so(repo):
    repo.write({MEMORY: "- Zebras gallop\n", learnings(): "- Owls hoot\n"})
    result = report(repo)
    assert column(result, "path") == [learnings()]
    assert result["notes"] == [f"api has a MEMORY.md too: `lorelint curate {MEMORY}`"]


def test_it_is_never_sorted_into_sections(repo):
    kept = f"# Memory\n\n## Gotchas\n- Webhooks arrive twice {STALE}\n"
    repo.write({MEMORY: f"{kept}- Zebras gallop {STALE}\n"})
    assert (prune(repo, tasks="Retry webhooks")["written"], repo.read(MEMORY)) == ([ARCHIVE, MEMORY], kept)


def test_an_ignored_memory_adds_to_its_ignored_archive_once(repo):
    repo.write({".gitignore": ".claude/\n", "CLAUDE.md": "- Zebras gallop\n", MEMORY: "- Zebras gallop\n"})
    repo.write({ARCHIVE: "- Owls hoot\n"})
    apply(repo)
    assert (repo.read(MEMORY), repo.read(ARCHIVE).count("- ")) == ("", 2)


@pytest.mark.parametrize("path", ["CLAUDE.md", "web/AGENTS.md", ".claude/rules/db.md"])
def test_an_instruction_file_is_pointed_to_split(repo, path):
    repo.write({path: "Be brief.\n"})
    outcome = curate(repo, name=path)
    assert (outcome.code, f"`lorelint split {path}`" in outcome.err) == (2, True)
