"""Each shortcut keeps every pair that the full comparison would report."""

from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.duplicates.alike_bullets import sections_with_alike_bullets
from lorelint.knowledge.matching import Sieve
from lorelint.markdown.document import Document
from lorelint.markdown.prose import prose_in
from lorelint.wording.claims import claim_of
from lorelint.wording.similarity import conflicts, covers

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
WORDS = st.lists(
    st.sampled_from(["Squash", "commits", "merging", "tokens", "`a.b`", "30", "daily", "keys", "shared"]),
    min_size=3,
    max_size=7,
    unique=True,
)
ADDED = st.sampled_from(["", "never", "don't", "always", "the", "quickly", "because it helps", ". Tag it"])


@st.composite
def alike_texts(draw):
    words, at = draw(WORDS), draw(st.integers(0, 7))
    other = " ".join([*words[:at], draw(ADDED), *words[at:]])
    return " ".join(words), other.replace("30", draw(st.sampled_from(["30", "45"]))).strip(". ")


def is_match(one, other):
    return covers(claim_of(other), claim_of(one), 0.8) or conflicts(claim_of(one), claim_of(other))


def kept(text):
    return [each.text for each in sections_with_alike_bullets(prose_in(Document("SKILL.md", text)), 0.8)]


@SEEDED
@given(alike_texts())
def test_the_sieve(texts):
    for one, other in (texts, texts[::-1]):
        if is_match(one, other):
            assert 1 in Sieve(["Unrelated", other], 0.8).may_match(claim_of(one))


@SEEDED
@given(alike_texts())
def test_the_sections_of_a_skill(texts):
    if is_match(*texts) or is_match(*texts[::-1]):
        assert len(kept("- {}\n- {}\n".format(*texts))) == 2


def test_other_sections_are_passed_over():
    text = "# A\n- Tag the release\n- Write notes\n# B\n- The timeout is 30 s\n- The timeout is 1 minute\n"
    assert kept(text) == ["The timeout is 30 s", "The timeout is 1 minute"]
