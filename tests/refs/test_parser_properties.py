import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from lorelint.markdown.document import Document
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.reference import Mention
from lorelint.refs.rules.sealed import name_finder


def mentions_in(document):
    parts = DocParts(document)
    references = dict.fromkeys([*parts.links, *parts.paths])
    return [Mention(each.kind, document.path, document.line_at(each.start), each) for each in references]


def references_in_text(text):
    return [each.reference for each in mentions_in(Document("", text, has_frontmatter=False))]


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

segments = st.from_regex(r"[k-nй]{2,5}([-_][k-n0-9]{1,3})?", fullmatch=True)
folders = st.one_of(segments, segments.map("[{}]".format), segments.map("({})".format))
paths = st.builds(
    "{}/{}{}.{}".format,
    segments,
    st.lists(folders.map("{}/".format), max_size=2).map("".join),
    segments,
    st.sampled_from(["py", "tsx", "md"]),
)
prose = st.lists(st.text("abcdeжé", min_size=1, max_size=9), min_size=1, max_size=60).map(" ".join)
LINES = {
    "": "",
    ":12": "12",
    ":12-40": "12-40",
    ":12–40": "12–40",
    ":12,40": "12,40",
    ":12:5": "12",
    "#L12-L40": "12-L40",
}
WRAPPINGS = ["{}", "`{}`", "``{}``", "({})", "**{}**", "{}.", "{},", "(see {}).", "`cat {}`", "[x]({})"]
PIECES = [
    *"`[]()<>@#:/.,*_-\\|\"' \n\té🚀1",
    "```",
    "a.py",
    "src/",
    "mdc:",
    "npm run ",
    "make ",
    "cd ",
    "fooBar",
    "<a href='",
    "]: ",
    "&amp;",
]


@seeded
@given(prose, paths, st.sampled_from(list(LINES)), st.sampled_from(WRAPPINGS))
def test_a_path_is_found_whole_however_it_is_wrapped(words, path, lines, wrapping):
    lines = "" if lines == ":12:5" and "](" in wrapping else lines
    text = f"{words} {wrapping.format(path + lines)} {words}"
    (reference,) = references_in_text(text)
    assert (reference.target, reference.lines, reference.start) == (path, LINES[lines], text.index(path))


@seeded
@given(
    prose,
    paths,
    st.sampled_from(["https://example.com/{}", "`<dir>/{}`", "\n```js\n{}\n```\n", "<!-- {} -->"]),
)
def test_paths_elsewhere_and_in_examples_are_not_references(words, path, wrapping):
    assert references_in_text(f"{words} {wrapping.format(path)} {words}") == []


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_references_that_lie_where_they_say(text):
    document = Document("CLAUDE.md", text)
    for mention in mentions_in(document):
        reference = mention.reference
        assert 1 <= mention.line <= document.line_count
        # A link's destination may be spelled with escapes.
        assert reference.kind == "link" or document.text[reference.start : reference.end] == reference.text


@seeded
@given(prose, paths, prose, st.integers(10, 200), st.sampled_from(["", "> ", "  "]))
def test_a_sentence_is_recognised_at_any_width(before, path, after, width, indent):
    text = f"{before} `{path}` {after}"
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    wrapped = "".join(f"{indent}{line}\n" for line in lines)
    for new, old in ((text, wrapped), (wrapped, text)):
        document = Document("CLAUDE.md", new)
        (mention,) = mentions_in(document)
        assert path in Surroundings(document, mention).line_in(old)


@seeded
@given(st.sets(st.text("ab_.- é1", min_size=1, max_size=6), min_size=1, max_size=50))
def test_the_quick_search_never_misses_a_name(names):
    has_any = name_finder(names)
    for name in names:
        assert has_any(f"See `src/{name}`.")
        assert has_any(f"[x](src/{name.replace(' ', '%20').replace('é', '%C3%A9')})")
