import pytest

from tests.curate.scene import TEAM, bullets, column, curate, learnings, report

BOMB = "a: &a [x, x]\n" + "".join(
    f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


def test_no_name_lists_the_agents(repo):
    repo.write({".claude/team.yaml": TEAM, learnings(): ""})
    assert repo.lorelint("curate") == (0, f"api  {learnings()}\ndb   no learnings yet\n", "")
    assert repo.lorelint("curate", "--format=json").json["agents"][1] == {"name": "db", "learnings": None}


def test_an_unknown_name_gets_the_nearest(repo):
    repo.write({learnings("backend"): ""})
    outcome = curate(repo, name="bakend")
    assert (outcome.code, outcome.err.endswith("Did you mean `backend`?\n")) == (2, True)


def test_any_case_and_any_folder(repo):
    repo.write({learnings("Équipe Web"): bullets("Zebras gallop"), "src/a.py": ""})
    assert repo.lorelint("curate", "équipe web", "--format=json", cwd="src").json["agent"] == "Équipe Web"


def test_namesakes_are_told_apart_by_path(repo):
    repo.write({f"{folder}/{learnings()}": bullets("Zebras gallop") for folder in "ab"})
    assert f"lorelint curate b/{learnings()}" in curate(repo).err
    assert column(report(repo, name=f"b/{learnings()}"), "path") == [f"b/{learnings()}"]


@pytest.mark.parametrize(
    "team",
    [
        "\ufeffMembers:\r\n  - Name: db\r\n    Owns: src/db/**",
        "members:\n  db: {owns: 'docs/**, ./src/db/'}\n",
    ],
)
def test_forms_of_the_team_file(repo, team):
    repo.write({".claude/team.yaml": team, learnings(): bullets("`src/db/a.sql` is generated")})
    assert column(report(repo, name="db"), "action") == ["SEED"]


@pytest.mark.parametrize(
    ("team", "message"),
    [
        ("members:\n  - role: x\n", "team.yaml:2: a member needs a `name`"),
        ("members: 3\n", "team.yaml:1: `members` must be a list"),
        ("members:\n  - name: a\n    owns: [*.py]\n", "team.yaml:3: not valid YAML"),
        ("members: [{name: ../../x}]\n", "cannot be the name of a folder"),
        (BOMB, "over the limit"),
        ("é".encode("latin-1"), "is not UTF-8"),
    ],
)
def test_a_broken_team_file(repo, team, message):
    repo.write({".claude/team.yaml": team, learnings(): ""})
    outcome = curate(repo)
    assert (outcome.code, message in outcome.err) == (2, True)
