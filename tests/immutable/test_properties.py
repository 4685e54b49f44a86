from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.immutable.policies import find_breach
from lorelint.immutable.settings import Immutable
from lorelint.markdown.document import Document

seeded = settings(derandomize=True, database=None, deadline=None)
words = st.text("abcé#*`-[]19", min_size=1, max_size=6)
lines = st.lists(st.lists(words, min_size=1, max_size=5).map(" ".join), min_size=1, max_size=8)
policies = st.sampled_from(["frozen", "checklist", "decision", "append-only"])


def breach(old, new, policy):
    documents = (Document("doc.md", "# Title\n" + "\n".join(each)) for each in (old, new))
    return find_breach(*documents, policy, Immutable(), merged=False)


@seeded
@given(lines, policies, st.sampled_from(["  ", "\t"]), st.sampled_from(["", " ", "\n\n"]))
def test_white_space_never_counts(old, policy, gap, ending):
    assert breach(old, [line.replace(" ", gap) + ending for line in old], policy) is None


@seeded
@given(lines, policies, st.data())
def test_an_edit_is_found_on_its_line(old, policy, data):
    index = data.draw(st.integers(0, len(old) - 1))
    new = [*old[:index], "Z" + old[index], *old[index + 1 :]]
    assert breach(old, new, policy)[:2] == ("edited", index + 2)


@seeded
@given(lines, policies, st.data())
def test_a_dropped_line_is_always_found(old, policy, data):
    index = data.draw(st.integers(0, len(old) - 1))
    assert breach(old, old[:index] + old[index + 1 :], policy).kind == "edited"


@seeded
@given(lines, lines, policies)
def test_only_append_only_allows_an_append(old, added, policy):
    assert (breach(old, old + added, policy) is None) == (policy == "append-only")


@seeded
@given(st.lists(st.tuples(words, st.sampled_from(" xX"), st.sampled_from(" xX")), min_size=1), policies)
def test_only_checklist_allows_ticks(steps, policy):
    old, new = ([f"- [{step[side]}] {step[0]}" for step in steps] for side in (1, 2))
    assert (breach(old, new, policy) is None) == (policy == "checklist" or old == new)
