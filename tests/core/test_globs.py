import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcmatch import glob

from lorelint.globs import GlobLimitError, matches

FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX
PIECES = ["a", "b", "*", "*", "?", "[ab]", "[!a]", "[a-c]", "[]a]", "[[:digit:]]", "{a,b}", "\\*", ".a"]
glob_names = st.just("**") | st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
names = st.sampled_from(["a", "b", "ab", "ba", "aab", "*", "]", "1", ".a", "c"])


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(
    st.lists(glob_names, min_size=1, max_size=5),
    st.lists(st.lists(names, min_size=1, max_size=5), min_size=10),
)
def test_globs_match_as_a_glob_library_does(parts, paths):
    pattern = "/".join(parts)
    paths = ["/".join(path) for path in paths if "/".join(path) != pattern]
    assert [path for path in paths if matches(path, (pattern,))] == glob.globfilter(
        paths, pattern, flags=FLAGS
    )


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("*a" * 30 + "*b", "a" * 200),
        ("**/a/" * 30 + "b", "a/" * 200 + "c"),
        ("*a*/" * 30 + "b", "aaaa/" * 30 + "c"),
    ],
)
def test_many_stars_do_not_hang(pattern, path):
    assert not matches(path, (pattern,))
    assert matches(path[:-1] + "b", (pattern,))


@pytest.mark.parametrize(
    "pattern", ["[", "a[", "[z-a]", "[]", "[!]", "\\", "{", "[[:odd:]]", "[a-]", "[&&~~]"]
)
def test_an_odd_glob_is_no_crash(pattern):
    assert not matches("x/y", (pattern,))


@pytest.mark.parametrize(
    ("pattern", "limit"),
    [
        ("{a,b}" * 11, "1000 patterns"),
        ("a" * 5000, "4096 characters"),
        ("{a,b}" * 9 + "*a" * 999, "100000 characters"),
    ],
)
def test_a_limit_that_is_passed_is_named(pattern, limit):
    with pytest.raises(GlobLimitError, match=limit):
        matches("x", (pattern,))
