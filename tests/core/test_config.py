import pytest

from tests.sandbox import numbered_lines as lines


def test_all_mistakes_come_together_with_lines_and_suggestions(repo):
    text = (
        "caps:\n  learning_lines: 80\n  core_lines: many\nseverity:\n  caps/budgt: warning\n  index: loud\n"
    )
    repo.write({".lorelint.yaml": text})
    outcome = repo.lorelint("check")
    assert outcome.code == 2
    assert [line.removeprefix("lorelint: .lorelint.yaml:") for line in outcome.err.splitlines()] == [
        "2: unknown key `caps.learning_lines`. Did you mean `learnings_lines`?",
        "3: `caps.core_lines` must be a whole number, not `many`.",
        "5: `severity` names the unknown rule `caps/budgt`. Did you mean `caps/budget`?",
        "6: `severity.index` cannot be `loud`. Known: error, warning, off.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- a\n", "must hold `key: value` pairs"),
        ("caps: {\n", "not valid YAML"),
        ("exclude:\n  - *.md\n", "Quote a value that starts with `*`"),
        ("caps:\n\tcore_lines: 1\n", "not tabs"),
        ("default_branch:\xa0main\ncaps:\n", "Line 1 has a no-break space"),
        ("caps: {core_lines: 1}\ncaps: {core_lines: 2}\n", "set twice"),
        ("collections: {../notes: {}}", "must stay below the repo's root"),
        ("collections: {/etc: {}}", "must stay below the repo's root"),
        ("contradictions: {living_log: .git/config}", "must stay below the repo's root"),
        ("always_loaded_lines: 300", "Did you mean `caps.always_loaded_lines`?"),
        ("overrides: {a.md: {core_lines: 3}}", "Did you mean `caps.core_lines`?"),
        ("collections: {docs/adr: decision}", "Known: policy."),
        ("exclude: ^docs/.*", "a regular expression"),
        ("exclude: ['!docs']", "a negation"),
        ("caps:\n---\ncaps:\n", "expected a single document"),
        ("llm_cmd: ./run.sh", "unknown key `llm_cmd`"),
        ("# café".encode("cp1252"), "is not UTF-8"),
    ],
)
def test_bad_file_is_exit_2_with_its_cause(repo, text, cause):
    repo.write({".lorelint.yaml": text})
    outcome = repo.lorelint("check")
    assert outcome.code == 2 and cause in outcome.err


@pytest.mark.parametrize(
    "text",
    [
        "caps:\n  always_loaded_lines: 300\n",
        "\ufeffCaps:\r\n  Always-Loaded-Lines: '300'",
        "overrides:\n  '*.md': {caps: {always_loaded_lines: 300}}\n",
        "severity: {caps/always-loaded: off}",
        "overrides: {CLAUDE.md: {severity: {caps: off}}}",
        "exclude: CLAUDE.md",
        "locations: {instructions: [AGENTS.md]}",
    ],
)
def test_ways_to_allow_a_long_file(repo, text):
    repo.stage({".lorelint.yaml": text, "CLAUDE.md": lines(250)})
    assert repo.problems("caps", "--all") == repo.problems("caps", "--staged") == []


@pytest.mark.parametrize("text", ["", "# Nothing yet\n", "caps:\n"])
def test_empty_file_means_the_defaults(repo, text):
    repo.write({".lorelint.yaml": text, "CLAUDE.md": lines(250)})
    assert repo.problems("caps") == [("caps/always-loaded", "CLAUDE.md", None)]


def test_unstaged_file_is_not_applied_and_the_run_says_so(repo):
    repo.stage({"CLAUDE.md": lines(250)})
    repo.write({".lorelint.yaml": "exclude: CLAUDE.md"})
    result = repo.check("caps", "--staged")
    assert len(result["diagnostics"]) == 1 and "was not applied" in result["notes"][0]


def test_the_commit_that_mends_a_broken_file_passes(repo):
    repo.commit({".lorelint.yaml": "oops: 1\n", "README.md": "a\n"})
    repo.stage({".lorelint.yaml": "", "README.md": "b\n"})
    assert repo.problems("--staged") == []


def test_misnamed_file_is_not_passed_over(repo):
    repo.stage({".lorelint.yml": "caps: {always_loaded_lines: 100}"})
    for scope in ("--staged", "--all"):
        outcome = repo.lorelint("check", scope)
        assert outcome.code == 2 and "Rename it to .lorelint.yaml" in outcome.err
