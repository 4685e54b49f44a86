import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.wording.claims import claim_of, spelled_as_in_text
from lorelint.wording.similarity import conflicts, covers
from lorelint.wording.words import stem
from tests.sandbox import PROJECT_ROOT

SEEDED = settings(derandomize=True, database=None, deadline=None)


def verdict(one, other):
    a, b = claim_of(one), claim_of(other)
    found = {"repeat": covers(a, b, 0.8) or covers(b, a, 0.8), "conflict": conflicts(a, b) or conflicts(b, a)}
    return [name for name in found if found[name]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Run the migrations before the tests.", "run migrations before tests"),
        ("Always run `npm test` before pushing", "Before pushing, run npm test."),
        ("Do not commit generated files", "Never commit generated files!"),
        ("Don’t use default exports", "Avoid default exports"),
        ("The timeout is 60 seconds", "Timeout is 1 minute"),
        ("Retry failed uploads three times", "Retry failed uploads 3 times"),
        ("Use **structured** logging in _workers_", "Use structured logging in workers"),
        ("Mock the clock in scheduler tests", "Mock the clock in scheduler tests — real time is flaky"),
        ("Quote shell variables in scripts", "Keep it simple. Quote shell variables in scripts."),
        (
            "Run database migrations before integration tests",
            "Run database migrations before running integration tests",
        ),
        ("Всегда запускайте тесты перед коммитом", "Запускайте тесты перед коммитом."),
    ],
)
def test_repeats(one, other):
    assert verdict(one, other) == ["repeat"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always squash.", "Never squash."),
        ("Squash commits when merging a pull request", "Don't squash commits when merging pull requests"),
        ("The request timeout is 30 s", "The request timeout is 60 seconds."),
        ("Timeout: 30s", "Timeout: 60s"),
        ("Use Node 18", "Use Node 20"),
        ("Lines are at most 100 characters", "Lines are at most 120 characters"),
        ("Coverage must stay above 80%", "Coverage must stay above 90 percent"),
        (
            "Always rebase feature branches — history stays linear",
            "Never rebase feature branches because CI reruns",
        ),
        ("The cache is thread-safe", "The cache is not thread-safe"),
    ],
)
def test_conflicts(one, other):
    assert verdict(one, other) == ["conflict"]


LONG = "Install every dependency of the web workspace from its manifest using {} during container builds"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Indent with tabs", "Indent with spaces"),
        (LONG.format("npm"), LONG.format("pnpm")),
        ("Prefer composition over inheritance", "Prefer inheritance over composition"),
        ("Run lint before tests", "Run tests before lint"),
        ("Run migrations before deploying the service", "Run migrations after deploying the service"),
        ("Use tabs, not spaces", "Use spaces, not tabs"),
        ("Compare ids with `===` in the client", "Compare ids with `==` in the client"),
        ("Delete merged branches with `git branch -d`", "Delete merged branches with `git branch -D`"),
        ("Commit the lock file with each change", "Stop committing the lock file with each change"),
        ("Force push to shared release branches", "Force push to shared release branches: forbidden"),
        ("Force push to shared release branches", "Force push to shared release branches (not allowed)"),
        ("Mock the network layer in tests", "Mock the network layer in tests, except in e2e"),
        ("Turn response caching on for the search API", "Turn response caching off for the search API"),
        ("Use tabs", "Use tabs in Makefiles"),
        ("Always squash", "Never squash release branches"),
        ("The upload timeout is 30 s", "The download timeout is 60 s"),
        ("The request timeout was 30 s", "The request timeout is 60 s"),
        ("Step 1 runs the build", "Step 2 runs the build"),
        ("Fixed the flaky login in #123", "Fixed the flaky login in #456"),
        ("Backfill after 0004 runs", "Backfill after 0007 runs"),
        ("ADR 12 covers auth flows", "ADR 14 covers auth flows"),
        ("Exit code 2 means failure", "Exit code 3 means failure"),
        ("Retry on 429", "Retry on 500"),
        ("Supports Python 3.11", "Supports Python 3.12"),
        ("Expose port 80", "Expose port 443"),
        ("See https://example.org/a?page=3", "See https://example.org/a?page=4"),
        ("~~Always squash commits~~", "Never squash commits"),
        ("Should we squash commits?", "Never squash commits"),
        ("Guideline 1", "Guideline 2"),
        ("Priority 1 means 4 hours", "Priority 2 means 8 hours"),
        ("Pass `--verify` to the deploy script", "Pass `--no-verify` to the deploy script"),
        ("Released on 2026-01-05", "Released on 2026-02-07"),
        ("Note the retry limit", "The retry limit"),
        ("", ""),
    ],
)
def test_neither(one, other):
    assert verdict(one, other) == []


def test_the_labelled_pairs():
    lines = (PROJECT_ROOT / "benchmarks/data/statement-pairs.jsonl").read_text(encoding="utf-8").splitlines()
    found = [
        (pair["label"], name) for pair in map(json.loads, lines) for name in verdict(pair["a"], pair["b"])
    ]
    assert len(lines) == 60
    assert found.count(("contradiction", "repeat")) == 0
    assert found.count(("compatible", "conflict")) <= 1


SENTENCES = st.lists(
    st.sampled_from(["cache", "tokens", "rotate", "daily", "`a.b`", "30", "the", "keys"]), min_size=3
)


@SEEDED
@given(SENTENCES, st.integers(0, 20), st.sampled_from(["not", "never", "don't", "avoid"]))
def test_a_negation_anywhere_is_never_a_repeat(words, position, negation):
    assert "repeat" not in verdict(
        " ".join(words), " ".join([*words[:position], negation, *words[position:]])
    )


@SEEDED
@given(st.text("abcdeinsgly -_'`.,A1", max_size=40))
def test_a_plain_search_finds_the_words_of_a_claim(text):
    claim = claim_of(text)
    assert all(word in text.lower() for word in spelled_as_in_text(claim, range(len(claim.words))))


@pytest.mark.parametrize(
    "forms", ["merge merges merged merging", "commit commits committed", "retry retries"]
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1
