import json

import pytest

from tests.refs.helpers import DOC, found, gone, messages, move


def package(*scripts, **sections):
    return json.dumps({"name": "app", "scripts": dict.fromkeys(scripts, "true"), **sections}, indent=2)


NODE = ("package.json", package("check", "test"), package("other"))
WEB = ("web/package.json", *NODE[1:])
MAKE = ("Makefile", ".PHONY: check\nall check: deps\n\ttrue\n", ".PHONY: check\nall:\n\techo check: ok\n")
JUST = ("justfile", "@check target='a':\n  true\n", "check := 'a'\n")


@pytest.mark.parametrize(
    ("text", "manifest"),
    [
        ("`npm run check`", NODE),
        ("`npm test`", NODE),
        ("`CI=1 npm run -s check -- --fix`", NODE),
        ("`pnpm check`", NODE),
        ("`yarn run check`", NODE),
        ("`bun run check`", NODE),
        ("`cd web && npm run check`", WEB),
        ("`npm --prefix web run check`", WEB),
        ("`pnpm --filter app check`", WEB),
        ("In the web folder, run `npm run check`.", WEB),
        ("`make check`", MAKE),
        ("`make -j 4 all check V=1`", MAKE),
        ("`make -C api check`", ("api/Makefile", *MAKE[1:])),
        ("`make check`", ("mk/tools.mk", *MAKE[1:])),
        ("`just check now`", JUST),
        ("```bash\n$ make check  # all of it\n```", MAKE),
        ("```\nnpm ci && npm run check\n```", NODE),
    ],
)
def test_a_dropped_command(repo, text, manifest):
    path, before, after = manifest
    expected = [f"error command CLAUDE.md:{1 + text.startswith('```')}"]
    repo.commit({path: before, DOC: text + "\n"})
    assert found(repo) == []
    repo.stage({path: after})
    assert found(repo, "--staged") == expected
    removal = repo.commit()
    assert found(repo) == expected
    assert f"removed from {path} in {removal[:7]}" in messages(repo)[0]


@pytest.mark.parametrize(
    ("text", "manifest"),
    [
        ("Please make check runs faster, or just check.", MAKE),
        ("```python\nmake check\n```", MAKE),
        ("```sh\n# make check\n```", MAKE),
        ("`make -f other.mk check`", MAKE),
        ("`cd ../other && make check`", MAKE),
        ("`bun test`", NODE),
        ("`npm run check --if-present`", NODE),
        ("Node projects use `npm test`.", ("demos/todo/package.json", *NODE[1:])),
        ("`yarn check`", (*NODE[:2], package(devDependencies={"check": "1"}))),
        ("`npm run check`", (*NODE[:2], "{ broken")),
        ("`make check`", (*MAKE[:2], "ch%:\n\ttrue\n")),
        ("`make check`", (*MAKE[:2], "STEPS = lint check\n$(STEPS):\n\ttrue\n")),
        ("`just check`", (*JUST[:2], "alias check := verify\nverify:\n  true\n")),
    ],
)
def test_silent(repo, text, manifest):
    path, before, after = manifest
    repo.commit({path: before, DOC: text + "\n"})
    repo.commit({path: after})
    assert found(repo) == []


def test_a_deleted_manifest_takes_its_commands_and_a_moved_one_does_not(repo):
    repo.commit({"Makefile": MAKE[1], "package.json": NODE[1], DOC: "`make check`\n\n`npm run check`\n"})
    move(repo, "package.json", "web/package.json")
    repo.stage(gone("Makefile"))
    assert found(repo, "--staged") == ["error command CLAUDE.md:1"]


def test_a_script_that_another_package_still_has_is_a_warning(repo):
    repo.commit({"package.json": NODE[1], "web/package.json": NODE[1], DOC: "`npm run check`\n"})
    repo.commit({"package.json": NODE[2]})
    assert found(repo) == ["warning command CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("text", "manifest"),
    [
        ("Run `npm run verify` first.", NODE),
        ("Run `pnpm verify` first.", NODE),
        ("Run `bun run db:verify all` first.", NODE),
        ("Run `make verify` first.", MAKE),
        ("Run `make verify` first.", ("Makefile", "-include .env\n$(BINARY): main.go\n\ttrue\n")),
        ("Run `just verify` first.", JUST),
    ],
)
def test_a_command_that_never_was(repo, text, manifest):
    repo.commit({manifest[0]: manifest[1], DOC: "\n"})
    repo.stage({DOC: text + "\n"})
    assert found(repo, "--staged") == ["warning command CLAUDE.md:1"]
    repo.commit()
    assert found(repo) == ["warning command CLAUDE.md:1"]
    repo.stage({DOC: text + "\n\nMore.\n"})
    assert found(repo, "--staged") == []


@pytest.mark.parametrize(
    ("text", "manifests"),
    [
        ("`make verify`", {"package.json": NODE[1]}),
        ("`npm run verify`", {"package.json": NODE[1], "web/package.json": package("verify")}),
        ("`npm start`", {"package.json": NODE[1]}),
        ("`pnpm tsc`", {"package.json": NODE[1]}),
        ("`yarn prisma generate`", {"package.json": NODE[1]}),
        ("`pnpm biome`", {"package.json": package(devDependencies={"@biomejs/biome": "1"})}),
        ("`bun run src/main.ts`", {"package.json": NODE[1]}),
        ("`npm run <script>` or `npm run test:*`", {"package.json": NODE[1]}),
        ("Test with `npm run verify` or `cargo test`.", {"package.json": NODE[1]}),
        ("There is no `make verify`.", {"Makefile": MAKE[1]}),
        ("```\nmake sure that it builds\n```", {"Makefile": MAKE[1]}),
        ("`make verify`", {"Makefile": "include $(TOOLS)/go.mk\n"}),
        ("`make verify`", {"Makefile": "%:\n\ttrue\n"}),
    ],
)
def test_a_command_that_may_run(repo, text, manifests):
    repo.commit({**manifests, DOC: text + "\n"})
    assert found(repo) == []


def test_a_plugin_names_the_commands_of_other_repos(repo):
    plugin = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/commands/go.md": "`npm run verify`\n"}
    repo.commit({"package.json": NODE[1], **plugin})
    assert found(repo) == []


def test_a_recipe_of_a_module_is_known_by_the_module(repo):
    doc = "Run `just docs::build`.\n\nRun `just site::build`.\n"
    repo.commit({"justfile": "mod docs\n", "docs/justfile": "build:\n  true\n", DOC: doc})
    assert found(repo) == ["warning command CLAUDE.md:3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("pnpm run format.check", ["warning command CLAUDE.md:1"]), ("bun run seed.ts", [])],
)
def test_a_name_with_a_dot_is_a_script_where_the_tool_runs_no_files(repo, text, expected):
    repo.commit({"package.json": package("lint"), DOC: f"Run `{text}`.\n"})
    assert found(repo) == expected


def test_a_manual_that_is_only_linked_to_may_give_the_commands_of_its_reader(repo):
    repo.commit(
        {
            "Makefile": "lint:\n\ttrue\n",
            DOC: "See docs/plugins.md.\n",
            "docs/plugins.md": "Run `make package`.\n",
        }
    )
    assert found(repo) == []
