import pytest

from tests.refs.helpers import DOC, files, fix, found, gone, move

CHAT = "src/chat.ts"
CLAIMS = (
    f"Edit `{CHAT}`, or see [the adapter]({CHAT}). It exports `sendChat()`.\n\n"
    f"```\nsrc/\n├── chat.ts\n├── jobs.ts\n└── ...\n```\n\n```sh\nnode {CHAT}\n```\n\n"
)


def after_removal(repo, more):
    repo.commit({CHAT: "export function sendChat() {}\n", **files("src/jobs.ts"), DOC: CLAIMS + more})
    repo.stage(gone(CHAT))
    staged = found(repo, "--staged")
    repo.commit()
    assert found(repo) == staged
    return {each.split()[1] for each in staged}


def block(command):
    return f"```bash\n{command}\n```\n"


@pytest.mark.parametrize(
    "more",
    [
        block(f"git show origin/chat:{CHAT} > {CHAT}"),
        block(f"cp -f kit/chat.ts \\\n  ./{CHAT}"),
        block(f'curl -o "{CHAT}" "$URL"'),
        block(f"render | tee {CHAT}"),
        f"Check if `{CHAT}` exists. If it does, stop.\n",
    ],
)
def test_a_file_that_the_doc_installs_need_not_be_there(repo, more):
    assert after_removal(repo, more) == set()


@pytest.mark.parametrize(
    "more",
    [
        block(f"echo done >> {CHAT}"),
        block(f"cp {CHAT} backup/chat.ts"),
        block("render > other/chat.ts"),
        f"> {CHAT} is the adapter.\n",
        f"Check if `{CHAT}` compiles.\n",
    ],
)
def test_any_other_file_must(repo, more):
    assert after_removal(repo, more) == {"path", "link", "symbol", "tree", "script"}


def test_a_fix_does_not_turn_a_skills_test_to_its_own_template(repo):
    skill = ".claude/skills/add/SKILL.md"
    repo.commit({**files(CHAT), skill: f"Check if `{CHAT}` exists. If it does, stop.\n"})
    move(repo, CHAT, ".claude/skills/add/chat.ts")
    repo.commit()
    fix(repo)
    assert repo.git("diff") == ""


BUILT = "deploy/compose.release.yaml"
WRITES = f"python gen.py > {BUILT}\n"


@pytest.mark.parametrize(
    ("script", "text", "count"),
    [
        (".github/workflows/ci.yaml", f"run: {WRITES}", 0),
        ("Makefile", f"release:\n\tgen -o {BUILT}\n", 0),
        ("deploy/gen.sh", "gen | tee compose.release.yaml\n", 0),
        ("package.json", f'{{"scripts": {{"gen": "gen > {BUILT}"}}}}\n', 0),
        ("gen.sh", f"# {WRITES}", 1),
        ("gen.sh", f"docker compose -f {BUILT} up\n", 1),
        ("gen.sh", "gen > other/compose.release.yaml\n", 1),
        ("tests/fake.sh", WRITES, 1),
        ("notes.txt", WRITES, 1),
    ],
)
def test_a_file_that_is_built_from_now_on_need_not_be_there(repo, script, text, count):
    repo.commit({**files(BUILT, "deploy/other.yaml"), DOC: f"Start `{BUILT}`.\n"})
    repo.stage(gone(BUILT))
    assert found(repo) == ["error path CLAUDE.md:1"]
    repo.stage({script: text})
    assert len(found(repo, "--staged")) == len(found(repo)) == count
    repo.commit()
    assert len(found(repo)) == count
