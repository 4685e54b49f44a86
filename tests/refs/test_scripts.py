import pytest

from tests.refs.helpers import DOC, files, fix, found, gone, move

SCRIPT = "tools/seed.sh"


def fenced(commands, above="Run:", language="bash"):
    return {DOC: f"{above}\n\n```{language}\n{commands}\n```\n"}


@pytest.mark.parametrize(
    "command",
    [
        "./tools/seed.sh /path/to/project",
        "tools/seed.sh",
        "$ CI=1 bash -e tools/seed.sh  # Seeds",
        "make && source 'tools/seed.sh'",
        "cd tools && ./seed.sh",
        "out=$(sh tools/seed.sh)",
        'SEED="${CLAUDE_PROJECT_DIR}/tools/seed.sh"',
    ],
)
def test_forms(repo, command):
    repo.commit({**files(SCRIPT), **fenced(command)})
    assert found(repo) == []
    repo.stage(gone(SCRIPT))
    assert found(repo, "--staged") == ["error script CLAUDE.md:4"]
    repo.commit()
    assert found(repo) == ["error script CLAUDE.md:4"]


@pytest.mark.parametrize(
    "doc",
    [
        fenced("git add tools/seed.sh \\\n  tools/seed.sh"),
        fenced("# ./tools/seed.sh"),
        fenced("| [Seed](./tools/seed.sh) |", language=""),
        fenced("cat <<EOF\n./tools/seed.sh\nEOF"),
        fenced("echo hi > tools/seed.sh\n./tools/seed.sh"),
        fenced("cd $OTHER\n./tools/seed.sh"),
        fenced("cd other-repo\n./tools/seed.sh"),
        fenced("# ❌ Wrong\n./tools/seed.sh"),
        fenced("./tools/seed.sh", above="**Bad:**"),
        fenced("./tools/seed.sh", language="python"),
    ],
)
def test_silent(repo, doc):
    repo.commit({**files(SCRIPT), **doc})
    repo.stage(gone(SCRIPT))
    assert found(repo, "--staged") == found(repo) == []


def test_the_right_way_counts_after_the_wrong_one(repo):
    commands = "# Bad\nsh tools/seed.sh\n# Good\n./tools/seed.sh"
    repo.commit({**files(SCRIPT), **fenced(commands, above="Before you push:")})
    repo.commit(gone(SCRIPT))
    assert found(repo) == ["error script CLAUDE.md:7"]


def test_a_renamed_script_is_fixed(repo):
    repo.commit({**files(SCRIPT), **fenced("./tools/seed.sh -v")})
    move(repo, SCRIPT, "bin/seed.sh")
    repo.commit()
    fix(repo)
    assert repo.read(DOC) == fenced("./bin/seed.sh -v")[DOC]
