from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lorelint.wording.postings import Postings

KEYS = st.lists(st.sampled_from("abcdefg"), max_size=8)


@given(st.lists(KEYS, max_size=8), KEYS)
def test_ranking_is_bm25(items, query):
    usual = sum(map(len, items)) / max(len(items), 1)

    def score(item, key):
        rarity = log(1 + len(items) / sum(key in each for each in items))
        return rarity * item.count(key) * 2.2 / (item.count(key) + 1.2 * (0.25 + 0.75 * len(item) / usual))

    shared = {number: set(item) & set(query) for number, item in enumerate(items)}
    expected = {at: sum(score(items[at], key) for key in keys) for at, keys in shared.items() if keys}
    ranked = Postings(enumerate(items)).ranked(query)
    assert dict(ranked) == pytest.approx(expected)
    assert [each for _, each in ranked] == sorted((each for _, each in ranked), reverse=True)


@given(st.lists(KEYS, max_size=8), KEYS.filter(bool), st.integers(0, 3))
def test_nothing_that_shares_enough_is_missed(items, query, may_lack):
    postings, needed = Postings(enumerate(items)), max(len(set(query)) - may_lack, 1)
    shared = [(number, len(set(item) & set(query))) for number, item in enumerate(items)]
    enough = [each for each in shared if each[1] >= needed]
    assert postings.sharing(query, needed) == enough
    assert set(postings.candidates(query, may_lack)) >= {number for number, _ in enough}


def test_little_effort_is_spent_on_the_rarest_keys():
    postings = Postings([*((n, ["common"]) for n in range(50)), ("x", ["rare"]), ("y", ["rare", "common"])])
    assert [item for item, _ in postings.ranked(["common", "rare"], 1, effort=5)] == ["x"]
    assert [item for item, _ in postings.ranked({"common": 10, "rare": 1}, 1)] == ["y"]


@given(st.lists(st.sets(st.sampled_from("abcdefg")), max_size=8), KEYS)
def test_an_index_made_of_positions_ranks_alike(items, query):
    holders = {key: [at for at, item in enumerate(items) if key in item] for key in "abcdefg"}
    ranked = Postings.of_positions(holders, list(map(len, items))).ranked(query)
    assert ranked == Postings(enumerate(items)).ranked(query)
