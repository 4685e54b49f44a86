import pytest

from tests.refs.helpers import DOC, found, messages

WARNING = ["warning version CLAUDE.md:1"]
PYTHON = ("pyproject.toml", '[project]\nrequires-python = ">={}"\n')
REACT = ("package.json", '{{"dependencies": {{"react": "^{}"}}}}')
NVM = (".nvmrc", "v{}\n")


@pytest.mark.parametrize(
    ("text", "manifest", "before", "after"),
    [
        ("Requires Python 3.10+.", PYTHON, "3.10", "3.12"),
        ("We use Python 3.10 for every service here.", PYTHON, "3.9", "3.11"),
        ("- **Go version**: 1.21+", ("go.mod", "module a\n\ngo {}\n"), "1.21.4", "1.24"),
        ("Node.js >= 18", ("package.json", '{{"engines": {{"node": ">={}"}}}}'), "18.2", "20"),
        ("Run it on Node 20.", NVM, "20.1.0", "22"),
        ("The UI is React 18 with hooks.", REACT, "18.2.0", "19.0.0"),
        (
            "Built on Bevy 0.15.",
            ("Cargo.toml", '[dependencies]\nbevy = {{ version = "{}" }}\n'),
            "0.15",
            "0.16",
        ),
        ("Built on `django` 4.2.", ("requirements.txt", "\ufeffDjango=={}\r\n"), "4.2.1", "5.0"),
    ],
)
def test_a_raised_version(repo, text, manifest, before, after):
    path, form = manifest
    repo.commit({path: form.format(before), DOC: text + "\n"})
    assert found(repo) == []
    repo.stage({path: form.format(after)})
    assert found(repo, "--staged") == WARNING
    repo.commit()
    assert found(repo) == WARNING
    assert path in messages(repo)[0]


@pytest.mark.parametrize(
    ("text", "manifest", "version"),
    [
        ("We use Python 3.13.", PYTHON, "3.12"),
        ("We use Python 3.", PYTHON, "3.12"),
        ("`match` was added in Python 3.10.", PYTHON, "3.12"),
        ("We no longer test on Python 3.10.", PYTHON, "3.12"),
        ("Write unions with a bar, as Python 3.10+ lets you do.", PYTHON, "3.12"),
        ("```\nPython 3.10\n```", PYTHON, "3.12"),
        ("Requires Node 18+.", NVM, "22"),
        ("Requires React 18+.", REACT, "19.2.1"),
        ("The UI is React 19.0.", REACT, "19.2.1"),
        ("The UI is React 18.", ("package.json", "{{ broken {}"), "19"),
        ("The UI is React 18.", ("package.json", '{{"dependencies": ["{}"]}}'), "19"),
        ("The UI is React 18.", ("examples/a/package.json", REACT[1]), "19"),
        ("The cache is Redis 7.", ("requirements.txt", "redis=={}\n"), "5.1.0"),
        ("Next 3 steps are manual.", ("package.json", '{{"dependencies": {{"next": "{}"}}}}'), "15"),
    ],
)
def test_silent(repo, text, manifest, version):
    repo.commit({manifest[0]: manifest[1].format(version), DOC: text + "\n"})
    assert found(repo) == []


def test_each_package_answers_for_its_own_docs(repo):
    manifests = {"web/package.json": REACT[1].format("19"), "admin/package.json": REACT[1].format("18")}
    repo.commit(
        {**manifests, **dict.fromkeys([DOC, "web/CLAUDE.md", "admin/CLAUDE.md"], "We use React 18.\n")}
    )
    assert found(repo) == ["warning version web/CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("manifest", "text", "line", "count"),
    [
        ("Cargo.toml", '[dependencies]\nhost = { path = "h", version = "0.1.0" }', "Calls: `host` 2.", 0),
        ("Cargo.toml", '[dependencies]\nserde = "1.0"', "Calls: `serde` 38.", 0),
        ("Cargo.toml", '[dependencies]\nserde = "1.0"', "We use `serde` 2.", 1),
        ("package.json", '{"dependencies": {"chart.js": "^4.4.7"}}', "Helm chart version 0.9.0.", 0),
        ("package.json", '{"dependencies": {"chart.js": "^4.4.7"}}', "We use Chart.js 3.", 1),
        (".nvmrc", "18", "We use Node 24.", 1),
    ],
)
def test_a_number_that_is_not_the_dependencys_version(repo, manifest, text, line, count):
    repo.commit({manifest: text, DOC: f"{line}\n"})
    assert len(found(repo)) == count


def test_a_framework_is_known_by_its_main_package(repo):
    manifest = '{{"require": {{"symfony/framework-bundle": "^{}"}}}}'
    repo.commit({"composer.json": manifest.format("7.3"), DOC: "This is a Symfony 7.3 application.\n"})
    assert found(repo) == []
    repo.stage({"composer.json": manifest.format("8.0")})
    assert found(repo, "--staged") == WARNING


@pytest.mark.parametrize(
    "text", ["- **Minimum**: Node 18", "It was also verified on Node 20.", "Tested on Node 20"]
)
def test_a_version_that_is_only_supported_need_not_be_the_pinned_one(repo, text):
    repo.commit({".nvmrc": "22\n", DOC: text + "\n"})
    assert found(repo) == []


def test_a_minimum_below_that_of_the_manifest(repo):
    repo.commit({PYTHON[0]: PYTHON[1].format("3.12"), DOC: "- **Minimum**: Python 3.10\n"})
    assert found(repo) == WARNING


@pytest.mark.parametrize(
    ("at_first", "expected"), [("18", ["warning version .claude/commands/ui.md:1"]), ("17", [])]
)
def test_outside_instructions_a_version_must_have_held_once(repo, at_first, expected):
    repo.commit({REACT[0]: REACT[1].format(at_first), ".claude/commands/ui.md": "The UI is React 18.\n"})
    assert found(repo) == []
    repo.stage({REACT[0]: REACT[1].format("19")})
    assert found(repo, "--staged") == found(repo) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("- laravel/framework (LARAVEL) - v12", WARNING), ("The syntax differs between Laravel 10 and 11.", [])],
)
def test_laravel(repo, text, expected):
    repo.commit({"composer.json": '{"require": {"laravel/framework": "^13.0"}}', DOC: text + "\n"})
    assert found(repo) == expected


@pytest.mark.parametrize("text", ["A React 18 app, tested with Vitest.", "Minimum Node 20, with React 18."])
def test_words_about_another_tool_excuse_nothing(repo, text):
    repo.commit({REACT[0]: REACT[1].format("19"), DOC: text + "\n"})
    assert found(repo) == WARNING
