"""Holds the manual in step with the code."""

import argparse
import posixpath
import re

import pytest
import yaml

from lorelint.catalogue import RULES
from lorelint.cli.main import COMMANDS, command_parser
from lorelint.config.reader import read_settings
from lorelint.config.settings import Config
from lorelint.engine.checks import CHECKS
from tests.sandbox import PROJECT_ROOT, Sandbox

PAGES = {
    path.relative_to(PROJECT_ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [PROJECT_ROOT / "README.md", *sorted((PROJECT_ROOT / "docs").rglob("*.md"))]
}
MANUAL = "\n".join(PAGES.values())
SETTINGS = {
    f"{name}.{key}": default
    for name, section in Config()._asdict().items()
    if hasattr(section, "_fields")
    for key, default in section._asdict().items()
}


def flags_of(parser):
    for action in parser._actions:
        yield from (flag for flag in action.option_strings if flag.startswith("--") and flag != "--help")
        if isinstance(action, argparse._SubParsersAction):
            for step in action.choices.values():
                yield from flags_of(step)


@pytest.mark.parametrize("check", CHECKS)
def test_every_rule_has_what_why_and_remedy(check):
    sections = dict(
        re.findall(r"^## `(\w+/[\w-]+)`\n(.*?)(?=^## |\Z)", PAGES[f"docs/rules/{check}.md"], re.M | re.S)
    )
    rules = {rule for rule in RULES if rule.startswith(f"{check}/")}
    assert sections.keys() | {f"{check}/unreadable"} == rules
    for rule, text in sections.items():
        assert re.findall(r"^\*\*(What|Why|Remedy)\.\*\*", text, re.M) == ["What", "Why", "Remedy"], rule


@pytest.mark.parametrize("key", SETTINGS)
def test_every_setting_is_listed_with_its_default(key):
    rows = re.findall(rf"^\| `{re.escape(key)}` \|(.*)", MANUAL, re.M)
    default = SETTINGS[key]
    values = default if isinstance(default, tuple) else [default]
    assert rows, "is in no table"
    for value in values:
        assert any(str(value).lower() in re.sub(r"(?<=\d),(?=\d)", "", row.lower()) for row in rows), value


def test_no_page_lists_a_setting_that_does_not_exist():
    listed = re.findall(rf"^\| `((?:{'|'.join(Config._fields)})\.\w+)` \|", MANUAL, re.M)
    assert set(listed) <= SETTINGS.keys()


def test_the_configuration_examples_load():
    examples = re.findall(r"```yaml\n(.*?)```", PAGES["docs/configuration.md"], re.S)
    assert [read_settings(text, "example", Config()) != Config() for text in examples] == [True, False]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_documented(command):
    assert f"`lorelint {command}" in PAGES["README.md"]
    assert {
        flag for flag in flags_of(command_parser(command)) if not re.search(rf"{flag}(?![\w-])", MANUAL)
    } == set()


def test_every_flag_in_an_example_exists():
    for command, rest in re.findall(rf"\blorelint ({'|'.join(COMMANDS)})\b([^`\n|\"]*)", MANUAL):
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(flags_of(command_parser(command))), command + rest


def test_hook_manifest_matches_the_checks_and_the_manual():
    hooks = yaml.safe_load((PROJECT_ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    ids = [hook["id"] for hook in hooks]
    assert ids == ["lorelint", *(f"lorelint-{name}" for name in [*CHECKS, "contradictions", "verify"])]
    assert all(
        hook["verbose"] and hook["stages"] and f"`{hook['id']}`" in PAGES["docs/check.md"] for hook in hooks
    )


def test_every_error_has_a_way_out():
    errors = {name for name, rule in RULES.items() if rule.severity == "error" and "unreadable" not in name}
    assert {name for name in errors if f"[`{name}`]" not in PAGES["docs/refused.md"]} == set()


def test_every_page_is_two_clicks_from_the_readme():
    def linked_from(page):
        targets = re.findall(r"\]\(([\w./-]+\.md)", PAGES[page])
        return {posixpath.normpath(posixpath.join(posixpath.dirname(page), each)) for each in targets}

    first = linked_from("README.md") & PAGES.keys()
    assert PAGES.keys() - first.union({"README.md"}, *map(linked_from, first)) == set()


def test_every_link_leads_somewhere(tmp_path):
    """By lorelint's own check, with the manual configured as instructions."""
    repo = Sandbox.init(tmp_path / "manual")
    others = (path.relative_to(PROJECT_ROOT).as_posix() for path in (PROJECT_ROOT / "docs").glob("*.png"))
    repo.commit(
        {**PAGES, **dict.fromkeys(others, ""), ".lorelint.yaml": "locations: {instructions: '**/*.md'}"}
    )
    assert repo.problems("refs") == []
