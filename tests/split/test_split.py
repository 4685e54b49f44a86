import shlex
from unittest import mock

import pytest

from lorelint import files
from tests.sandbox import numbered_lines as lines

DOC = "CLAUDE.md"
NEW = "docs/agents/db.md"
GUIDE = (
    "# Shop\n\nIntro.\n\n## Database\n\nUse `db/a.sql`.\n\n### Tables\n\nThree.\n\n## Style\n\nBe brief.\n"
)
SECTION = "## Database\n\nUse `db/a.sql`.\n\n### Tables\n\nThree.\n"
POINTER = "For **Database**, read [docs/agents/db.md](docs/agents/db.md).\n"


def move(repo, to=NEW, *more, doc=DOC, section="Database", **options):
    return repo.lorelint("split", doc, "--section", section, "--to", to, *more, "--apply", "--yes", **options)


def commands(repo, doc=DOC, **options):
    out = repo.lorelint("split", doc, **options).out
    return [shlex.split(line)[1:] for line in out.splitlines() if line.startswith("  lorelint ")]


def test_a_section_moves_verbatim_and_leaves_a_pointer(repo):
    repo.commit({DOC: GUIDE, "db/a.sql": ""})
    outcome = move(repo)
    assert outcome.code == 0 and f"+++ b/{NEW}" in outcome.out
    assert (repo.read(NEW), repo.read(DOC)) == (SECTION, GUIDE.replace(SECTION, POINTER))


@pytest.mark.parametrize("flags", [(), ("--apply",)])
def test_nothing_is_written_unless_asked_and_confirmed(repo, flags):
    repo.commit({DOC: GUIDE})
    outcome = repo.lorelint("split", DOC, "--section", "Database", "--to", NEW, *flags)
    assert "-## Database" in outcome.out and outcome.code == (2 if flags else 0)
    assert repo.git("status", "--short") == ""


@pytest.mark.parametrize(
    ("doc", "to", "agent"),
    [
        (DOC, ".claude/rules/db.md", "claude"),
        (".cursorrules", ".cursor/rules/db.mdc", "cursor"),
        (".github/copilot-instructions.md", ".github/instructions/db.instructions.md", "copilot"),
        (".windsurfrules", ".windsurf/rules/db.md", "windsurf"),
        (".kiro/steering/all.md", ".kiro/steering/db.md", "kiro"),
    ],
)
def test_a_scoped_rule_gets_its_agents_keys_and_needs_no_pointer(repo, doc, to, agent):
    repo.commit({doc: GUIDE, "db/a.sql": "", "web/a.css": ""})
    assert move(repo, to, "--paths", "*.{sql,ddl}", "db/**", doc=doc).code == 0
    assert repo.read(doc) == GUIDE.replace(SECTION + "\n", "") and repo.read(to).endswith("---\n\n" + SECTION)
    for path, expected in (("db/a.sql", {doc, to}), ("web/a.css", {doc})):
        [budget] = repo.lorelint("budget", path, "--format", "json").json["agents"]
        assert (budget["agent"], {file["path"] for file in budget["files"]}) == (agent, expected)
    assert repo.problems("--all") == []


@pytest.mark.parametrize(
    ("others", "to", "has_pointer"),
    [
        ({}, "db/AGENTS.md", False),
        ({DOC: "@AGENTS.md\n"}, "db/AGENTS.md", True),
        ({}, ".claude/skills/db/SKILL.md", True),
        ({}, ".cursor/rules/db.mdc", True),
    ],
)
def test_a_pointer_stays_for_any_reader_that_would_not_find_the_new_file(repo, others, to, has_pointer):
    repo.commit({"AGENTS.md": GUIDE, "db/a.sql": "", **others})
    assert move(repo, to, doc="AGENTS.md").code == 0
    assert (f"]({to})" in repo.read("AGENTS.md")) == has_pointer and repo.problems("--all") == []


def test_links_imports_and_anchors_are_mended_in_it_and_to_it(repo):
    text = (
        "# Shop\n\nSee [db](#database), [t](#notes-1), [s](#notes-2) and [shared][ref].\n\n## Notes\n\n"
        "## Database\n\n[a](db/a.sql) ![i](./img/a%20b.png) [up](#notes) [in](#notes-1) [root](/db/a.sql)\n"
        '<a href="db/a.sql">a</a> [web](https://example.org/a) [issues](../../issues) [only][own]\n'
        "`[code](db/a.sql)` @docs/terms.md and @someone\n\n### Notes\n\n[ref]: docs/terms.md#words\n\n"
        "## Notes\n\n[own]: db/a.sql\n"
    )
    readme = "[a](../CLAUDE.md#database) [b](../AGENTS.md#notes-2) [c](../CLAUDE.md#shop) [d](../CLAUDE.md)\n"
    repo.symlink("AGENTS.md", DOC)
    repo.commit(
        {DOC: text, "db/a.sql": "", "img/a b.png": "", "docs/terms.md": "# Words\n", "db/README.md": readme}
    )
    outcome = move(repo)
    assert repo.read(NEW) == (
        "## Database\n\n[a](../../db/a.sql) ![i](../../img/a%20b.png) [up](../../CLAUDE.md#notes) "
        '[in](#notes) [root](/db/a.sql)\n<a href="../../db/a.sql">a</a> [web](https://example.org/a) '
        "[issues](../../../../issues) [only][own]\n`[code](db/a.sql)` @../terms.md and @someone\n\n"
        "### Notes\n\n[ref]: ../terms.md#words\n\n[own]: ../../db/a.sql\n"
    )
    assert repo.read(DOC) == (
        f"# Shop\n\nSee [db]({NEW}#database), [t]({NEW}#notes), [s](#notes-1) and [shared][ref].\n\n"
        f"## Notes\n\n{POINTER}\n## Notes\n\n[own]: db/a.sql\n\n[ref]: docs/terms.md#words\n"
    )
    assert repo.read("db/README.md") == (
        f"[a](../{NEW}#database) [b](../AGENTS.md#notes-1) [c](../CLAUDE.md#shop) [d](../CLAUDE.md)\n"
    )
    assert "no longer load docs/terms.md" in outcome.err
    repo.stage()
    assert repo.problems("refs", "--staged") == []


@pytest.mark.parametrize("destination", [(NEW,), (".claude/rules/db.md", "--paths", "db/**")])
def test_moved_lines_keep_their_dates(repo, destination):
    text = GUIDE.replace("Three.", "The schema is in `db/old.sql`, as [the notes](db/notes.md) say.")
    repo.commit({DOC: text, "db/a.sql": "", "db/old.sql": "x\n", "db/notes.md": "y\n"})
    removal = repo.commit({"db/old.sql": None, "db/notes.md": None})
    assert "leads to no file" in move(repo, *destination).err
    repo.stage()
    assert repo.problems("--staged") == []
    repo.commit()
    found = {each["rule"]: each for each in repo.check("refs", "--all")["diagnostics"]}
    assert found.keys() == {"refs/path", "refs/link"}
    assert all(each["path"] == destination[0] and removal[:7] in each["message"] for each in found.values())


def test_a_source_doc_that_links_to_it_is_named_and_not_written(repo):
    research = "thoughts/shared/research/a.md"
    repo.commit({DOC: GUIDE, research: "[db](/CLAUDE.md#database)\n"})
    assert f"{research} links to this section" in move(repo).err
    assert repo.read(research) == "[db](/CLAUDE.md#database)\n"


def test_line_endings_the_mark_and_a_missing_final_newline_are_kept(repo):
    repo.commit({DOC: "\ufeff" + GUIDE.rstrip().replace("\n", "\r\n")})
    assert move(repo).code == 0
    assert repo.read(NEW) == SECTION.replace("\n", "\r\n")
    assert repo.read(DOC) == "\ufeff" + GUIDE.replace(SECTION, POINTER).rstrip().replace("\n", "\r\n")


def test_an_earlier_pointer_and_a_tools_marker_stay_where_they_are(repo):
    repo.commit({DOC: GUIDE + "\n<!-- BEGIN tool -->\n## Tool\n<!-- END tool -->\n"})
    move(repo, "style.md", section="Style")
    move(repo)
    assert repo.read(NEW) == SECTION and repo.read("style.md") == "## Style\n\nBe brief.\n"


def test_a_failed_write_loses_nothing_and_the_same_command_finishes(repo):
    repo.commit({DOC: GUIDE})
    write_bytes = files.write_bytes

    def full_disk(path, data):
        if path.endswith(DOC):
            raise OSError("No space left on device")
        write_bytes(path, data)

    with mock.patch.object(files, "write_bytes", full_disk):
        assert move(repo).code == 3
    assert (repo.read(DOC), repo.read(NEW)) == (GUIDE, SECTION)
    assert move(repo).code == 0 and POINTER in repo.read(DOC)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("README.md",), "nothing is overwritten"),
        ((DOC,), "nothing is overwritten"),
        (("link.md",), "nothing is overwritten"),
        (("db",), "new Markdown file"),
        (("README.md/a.md",), "README.md"),
        (("../a.md",), "outside the repo"),
        ((".git/a.md",), "git's own folder"),
        (("build/a.md",), "git ignores"),
        (("thoughts/shared/plans/a.md",), "source docs"),
        ((NEW, "--paths", "db/**"), "--paths needs a place for scoped rules"),
        ((".cursor/rules/a.md", "--paths", "db/**"), "only `.mdc`"),
    ],
)
def test_places_that_are_refused(repo, arguments, words):
    repo.symlink("link.md", "gone.md")
    repo.commit({DOC: GUIDE, "README.md": "Ours.\n", "db/a.sql": "", ".gitignore": "build/\n"})
    outcome = move(repo, *arguments)
    assert outcome.code == 2 and words in outcome.err
    assert repo.git("status", "--short", "--ignored") == ""


@pytest.mark.parametrize("name", ["the db", "## The `db`", "The `db`", "Shop > The db", "The db:3"])
def test_ways_to_name_a_section(repo, name):
    repo.write({DOC: "# Shop\n\n## The `db`\n\nText.\n"})
    assert move(repo, section=name).code == 0 and repo.read(NEW) == "## The `db`\n\nText.\n"


@pytest.mark.parametrize(
    ("name", "words"),
    [("Tests", "`A > Tests`, `B > Tests`"), ("Tets", "Did you mean `Tests`?"), ("Code", "no section")],
)
def test_a_name_that_is_not_one_section(repo, name, words):
    repo.write({DOC: "## A\n### Tests\n## B\n### Tests\n```\n## Code\n```\n"})
    outcome = move(repo, section=name)
    assert outcome.code == 2 and words in outcome.err


def test_a_doc_within_its_caps_is_only_measured(repo):
    repo.write({DOC: GUIDE})
    assert repo.lorelint("split", DOC).out.splitlines()[:6] == [
        "CLAUDE.md: 15 of 200 lines, about 22 tokens",
        "  lines   tokens",
        "     15       22  Shop",
        "      7       13    Database",
        "      3        5      Tables",
        "      3        5    Style",
    ]
    assert commands(repo) == []


def test_the_fewest_moves_are_proposed_and_pasting_them_fits_the_cap(repo):
    sections = {
        "Conventions": lines(120),
        "Small": lines(10),
        "Database": "See `db/a.sql` and `db/up/b.sql`.\n" + lines(90),
        "It's a $release": lines(100),
        "Short": lines(30),
    }
    text = "# Shop\n\n" + "".join(f"## {title}\n\n{body}\n" for title, body in sections.items())
    repo.commit({DOC: text, "db/a.sql": "", "db/up/b.sql": ""})
    assert f"lorelint split {DOC}" in repo.check("caps")["diagnostics"][0]["hint"]
    proposed = commands(repo, f"../{DOC}", cwd="db")
    assert [command[3:-1] for command in proposed] == [
        ["Database", "--to", "../.claude/rules/database.md", "--paths", "db/**"],
        ["It's a $release", "--to", "../docs/agents/its-a-release.md"],
    ]
    assert [repo.lorelint(*command, "--yes", cwd="db").code for command in proposed] == [0, 0]
    assert repo.problems("caps", "loading", "refs") == []


@pytest.mark.parametrize(
    ("doc", "expected"),
    [
        ("AGENTS.md", "db/AGENTS.md"),
        ("ship/SKILL.md", "ship/references/schema.md"),
        ("db/CLAUDE.md", "db/docs/agents/schema.md"),
    ],
)
def test_each_kind_of_doc_has_its_own_places(repo, doc, expected):
    repo.write(
        {
            doc: "## Schema\n\n`db/a.sql`, `db/b.sql`\n" + lines(300) + "## Rules\n" + lines(198),
            "db/a.sql": "",
            "db/b.sql": "",
        }
    )
    assert commands(repo, doc)[0][5] == expected


def test_bytes_count_where_an_agent_cuts_the_file_off(repo):
    repo.write({"AGENTS.md": f"## A\n\n{'x' * 20_000}\n\n## B\n\n{'y' * 15_000}\n"})
    assert [command[3] for command in commands(repo, "AGENTS.md")] == ["A"]


def test_a_doc_with_nothing_to_move_says_so(repo):
    repo.write({DOC: f"{lines(201)}<!-- BEGIN tool -->\n## Tool\n{lines(99)}<!-- END tool -->\n"})
    outcome = repo.lorelint("split", DOC)
    assert (
        commands(repo) == []
        and "Give its topics headings" in outcome.out
        and "102 lines between" in outcome.out
    )


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("<rules>\n\n", "</rules>\n\nFor all tasks.\n"),
        ("", "<details>\n<summary>More</summary>\n\n## Rare\n\n</details>\n"),
        ("", '<a id="style"></a>\n\n## Style\n'),
        ("", "<!-- lorelint-ignore caps -->\n"),
    ],
)
def test_tags_and_comments_that_belong_to_other_text_stay(repo, above, below):
    section = SECTION + "\n<details>\n\nIts own.\n\n</details>\n\n```\n</rules>\n```\n"
    repo.commit({DOC: f"{above}{section}\n{below}"})
    assert move(repo).code == 0
    assert (repo.read(NEW), repo.read(DOC)) == (section, f"{above}{POINTER}\n{below}")


@pytest.mark.parametrize(
    ("use", "definition", "mended"),
    [
        ("[a]", "[a]:\na.py\n", "[a]:\n../../a.py\n"),
        ("[a]", "> [a]: a.py\n", "> [a]: ../../a.py\n"),
        ("[two\nwords]", "[Two words]: a.py\n", "[Two words]: ../../a.py\n"),
        ("x[^1]", "[^1]: One.\n\n    Two, [a](a.py).\n", "[^1]: One.\n\n    Two, [a](../../a.py).\n"),
        ("[a]\n\n```\n[a]: a.py\n```", "[a]: a.py\n", "[a]: ../../a.py\n"),
    ],
)
def test_a_definition_in_any_form_serves_both_parts(repo, use, definition, mended):
    repo.commit({DOC: f"{use}\n\n## Database\n\n{use}\n\n{definition}", "a.py": ""})
    assert move(repo).code == 0
    assert repo.read(NEW) == f"## Database\n\n{use}\n\n{mended}"
    assert repo.read(DOC) == f"{use}\n\n{POINTER}\n{definition}"


def test_a_link_to_the_root_still_leads_there(repo):
    repo.commit({DOC: "## Database\n\n[root](./)\n"})
    assert "leads to no file" not in move(repo).err
    assert repo.read(NEW) == "## Database\n\n[root](../../)\n"


def test_a_command_in_toml_is_neither_cut_nor_made(repo):
    command = ".gemini/commands/db.toml"
    repo.commit({DOC: GUIDE, command: f'prompt = """\n{SECTION}"""\n'})
    assert move(repo, doc=command).code == move(repo, ".gemini/commands/new.toml").code == 2
    assert repo.git("status", "--short") == ""


def test_links_start_from_the_real_place_of_a_folder_that_is_a_symlink(repo):
    repo.symlink(".claude/rules", "../shared")
    text = (
        f"[db](#database)\n\n## Database\n\n`db/a.sql` [b](db/b.sql)\n\n@terms.md\n\n{lines(200)}\n## End\n"
    )
    repo.commit({DOC: text, "shared/old.md": "x\n", "terms.md": "x\n", "db/a.sql": "", "db/b.sql": ""})
    [command] = commands(repo)
    assert ".claude/rules/database.md" in command and repo.lorelint(*command, "--yes").code == 0
    assert "[b](../db/b.sql)\n\n@../terms.md\n" in repo.read("shared/database.md")
    assert repo.read(DOC).startswith("[db](shared/database.md#database)")


def test_a_heading_with_a_control_character_can_be_pasted(repo):
    steps = "".join(f"{number}. Step {number}.\n" for number in range(1, 30))
    settings = "caps: {always_loaded_lines: 12}"
    repo.commit({DOC: f"# App\n\n## Release\x0csteps\n\n{steps}", ".lorelint.yaml": settings})
    (command,) = commands(repo)
    assert repo.lorelint(*command, "--yes").code == 0
    assert "Step 1." not in repo.read(DOC)
