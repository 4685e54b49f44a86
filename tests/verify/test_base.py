import pytest

from tests.verify.support import (
    CLAIM,
    CODE,
    DOC,
    FILES,
    Verified,
    filler,
    finding,
    reporting,
    say,
    script,
    search,
)

BASE = "--base=HEAD~"


@pytest.fixture
def changed(repo):
    """The last commit made the doc false, and did not touch it."""
    repo.commit(FILES | {"src/jobs.py": CODE.replace("7", "3"), "CLAUDE.md": filler(40) + DOC})
    repo.commit({"src/jobs.py": CODE}, "Try harder")
    return repo


def test_the_change_is_held_against_the_sections_that_it_bears_on(changed):
    run = Verified(changed, BASE)
    assert [each["quote"] for each in run.findings] == [CLAIM]
    assert "Try harder" in run.sent and "-RETRY_LIMIT = 3\n+RETRY_LIMIT = 7" in run.sent
    assert "note30" not in run.sent


def test_a_dry_run_lists_them_without_a_model(changed):
    outcome = changed.lorelint("verify", BASE, "--dry-run")
    assert outcome.out.startswith(
        "Most likely to be affected, which no model has judged:\n    CLAUDE.md:163: Project > Jobs\n"
    )


def test_a_commit_message_alone_can_point_at_a_section(repo):
    repo.commit({"CLAUDE.md": filler(40) + "\n## Sync\n\nSync runs through the daemon.\n", "a.go": "x\n"})
    repo.commit({"a.go": "y\n"}, "Drop the daemon")
    assert "through the daemon" in Verified(repo, BASE).sent


def test_docs_that_fit_are_sent_though_they_share_no_word_with_the_change(repo):
    repo.commit({"CLAUDE.md": "Uploads give up after a minute.\n", "a.go": "const t = 60\n"})
    repo.commit({"a.go": "const t = 5\n"})
    assert "after a minute" in Verified(repo, BASE).sent


def test_the_commits_are_read_and_not_the_disk(changed):
    changed.write({"src/jobs.py": "RETRY_LIMIT = 3\n", "CLAUDE.md": "Other.\n"})
    assert len(Verified(changed, BASE).findings) == 1


def test_pre_commits_range_is_a_base(changed):
    env = {"PRE_COMMIT_FROM_REF": "HEAD~", "PRE_COMMIT_TO_REF": "HEAD"}
    assert "A change is under review" in Verified(changed, env=env).sent


def test_the_same_change_is_free_and_verifies_nothing_for_a_whole_run(changed):
    first = Verified(changed, BASE)
    changed.git("commit", "--amend", "--quiet", "--message=Try much harder")
    second = Verified(changed, BASE)
    assert (second.prompts, second.findings) == ([], first.findings)
    assert Verified(changed, "--dry-run").share[0] == 0


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_that_the_change_wrote_are_marked_and_judged(repo, ending):
    repo.commit(FILES | {"CLAUDE.md": "# Project\n\nOld words.\n"})
    repo.commit({"CLAUDE.md": f"\ufeff# Project\n\nOld words.\n{CLAIM}\n".replace("\n", ending)})
    run = Verified(repo, BASE, answer=reporting(finding(quote=f"▶ {CLAIM}")))
    assert f"\nOld words.\n▶ {CLAIM}\n" in run.sent and run.places == ["CLAUDE.md:4"]


def test_text_that_only_moved_is_not_new(repo):
    repo.commit(FILES | {"AGENTS.md": "Other words.\n"})
    repo.commit({"CLAUDE.md": "Other words.\n", "AGENTS.md": DOC})
    assert not any(each["edited"] for each in Verified(repo, BASE, "--dry-run").json["plan"]["sections"])


def test_what_was_false_before_is_not_blamed_on_the_change(repo):
    repo.commit(FILES)
    repo.commit({"src/retried_jobs.py": "x = 1\n"})
    outcome = say(repo, BASE, "--strict", answer=reporting(finding()))
    assert outcome.code == 0 and "Left out 1 that this change did not cause." in outcome.out


def test_an_absence_that_the_change_caused_is_reported(repo):
    repo.commit(FILES | {"src/park.py": "# Jobs are parked here.\n"})
    repo.commit({"src/park.py": None})
    answer = reporting(finding({"kind": "absent", "path": "src", "text": "parked"}))
    assert Verified(repo, BASE, answer=answer).places == ["CLAUDE.md:5"]


def test_a_large_change_is_condensed_around_the_lines_that_matter(changed):
    noise = {f"lib/m{n}.py": "".join(f"widget_{n}_{i} = {i}\n" for i in range(200)) for n in range(150)}
    changed.commit(noise)
    run = Verified(
        changed, "--base=HEAD~2", answer=script({"lookups": [{"kind": "diff", "path": "lib/m3.py"}]})
    )
    assert (
        len(run.prompts[0].partition("The sections to check")[0]) < 11_000
        and "-RETRY_LIMIT = 3\n+RETRY_LIMIT = 7" in run.prompts[0]
    )
    assert "151 files" in run.prompts[0] and "+widget_3_9 = 9" in run.prompts[1]


def test_later_rounds_carry_only_the_sections_that_the_model_asks_about(repo):
    sections = "".join(f"\n## Topic {n}\n\nJobs {f'note{n} ' * 400}\n" for n in range(10))
    repo.commit(FILES | {"CLAUDE.md": sections})
    repo.commit({"src/jobs.py": "JOBS = 1\n"})
    run = Verified(repo, BASE, answer=script({"lookups": [search("x", section=2)]}))
    assert [prompt.count("=== Section") for prompt in run.prompts] == [10, 1] and run.share == (10, 10)


def test_an_empty_change_costs_nothing(changed):
    assert say(changed, "--base=HEAD") == (0, "The change bears on no living doc.\n", "")


def test_an_unknown_base_is_no_pass(changed):
    assert say(changed, "--base=nowhere").code == 3
