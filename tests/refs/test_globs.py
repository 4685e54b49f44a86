import pytest

from tests.refs.helpers import files, found, gone

CLAUDE, CURSOR = ".claude/rules/a.md", ".cursor/rules/a.mdc"


@pytest.mark.parametrize(
    ("path", "frontmatter", "is_dead"),
    [
        (CLAUDE, 'paths: ["lib/**"]', True),
        (CLAUDE, 'paths: ["*.sql"]', False),
        (CURSOR, "globs: **/*.go, lib/**", True),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.go"', True),
        (CLAUDE, 'paths:\n  - "lib/**"\n  - "src/**/*.{py,go}"', False),
        (CLAUDE, "paths: ./src/", False),
        (CLAUDE, 'paths: ["dist/**/*.js"]', False),
        (CLAUDE, 'globs: ["lib/**"]', False),
        (CURSOR, "globs: *.sql, lib/**", False),
        (CURSOR, "globs: lib/**\nalwaysApply: true", False),
        (CURSOR, "globs:", False),
        (f"db/{CLAUDE}", 'paths: ["*.sql"]', False),
        ("rules/a.md", 'paths: ["lib/**"]', False),
    ],
)
def test_globs(repo, path, frontmatter, is_dead):
    repo.commit({**files("src/a.py", "db/a.sql"), ".gitignore": "dist/\n", "CLAUDE.md": ""})
    repo.stage({path: f"---\n{frontmatter}\n---\nBe brief.\n"})
    assert found(repo) == found(repo, "--staged") == [f"warning glob {path}:2"] * is_dead


def test_only_the_change_that_takes_the_last_file_is_told(repo):
    repo.commit({**files("db/a.sql", "db/b.sql"), CLAUDE: '---\npaths:\n  - "db/**/*.{sql,ddl}"\n---\n'})
    repo.stage(gone("db/a.sql"))
    assert found(repo, "--staged") == []
    repo.commit()
    repo.stage(gone("db/b.sql"))
    assert found(repo, "--staged") == [f"warning glob {CLAUDE}:2"]
    repo.commit()
    repo.stage({CLAUDE: repo.read(CLAUDE) + "More.\n"})
    assert found(repo, "--staged") == []
