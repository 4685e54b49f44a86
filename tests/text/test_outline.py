import pytest

from lorelint.markdown.document import Document

TEXT = (
    "---\na: b\n---\nÉté\n\n# One\n\nx\n\n### `Deep` *end*\n- y\n  # Inside\n\nTwo\n---\n\n```\n# no\n```\n\n"
)


def test_the_tree_and_its_lines():
    document = Document("a.md", TEXT)
    assert [
        (each.titles, each.heading_line, each.own_lines, each.lines)
        for each in (document.outline, *document.sections)
    ] == [
        ((), 4, range(4, 5), range(4, 20)),
        (("One",), 6, range(8, 9), range(8, 20)),
        (("One", "Deep end"), 10, range(11, 13), range(11, 13)),
        (("One", "Two"), 14, range(17, 20), range(17, 20)),
    ]


def test_a_block_parsed_alone_is_as_in_the_whole_doc():
    def shape(block):
        return [(node.kind, node.value, node.start, node.end) for node in block.walk()]

    document = Document("a.md", TEXT)
    alone = [shape(document.parsed(block)) for block in document.outline.blocks]
    assert alone == [shape(node) for node in document.nodes if node.parent is None]


@pytest.mark.parametrize("text", [TEXT, "| a | b |\n|---|---|\n| short", "# ![A](a.png) <b>b</b>\n\n***\n"])
def test_the_outline_is_the_same_before_and_after_a_whole_parse(text):
    def shape(document):
        blocks = [(block.kind, block.start, block.end) for block in document.outline.blocks]
        return blocks, [each.titles for each in document.sections]

    parsed = Document("a.md", text)
    assert parsed.nodes
    assert shape(Document("a.md", text)) == shape(parsed)
