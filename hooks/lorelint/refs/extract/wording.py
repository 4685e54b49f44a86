"""Sentences that name a thing without claiming that it exists."""

import re
from bisect import bisect_right
from functools import lru_cache

from lorelint.markdown.document import Document
from lorelint.markdown.nodes import Node
from lorelint.refs.extract.paths import has_extension
from lorelint.refs.extract.surroundings import Surroundings
from lorelint.refs.patterns import regex

_ENDED = r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|reverted|moved|merged into|gone)"
_SAYS_GONE = regex(
    rf"\b(?:was|were|been|got|we|now|since|being|will be|to be) (?:\w+ly |also |later |all |both )?{_ENDED}\b"
    r"|\b(?:is|are) (?:gone|obsolete|retired|removed|deleted)\b"
    r"(?! (?:when|if|by|after|on(?! purpose)|from|at)\b)"
    r"|\bno longer (?:exist|used|present|available|there|ship|ha[sv])|\bused to (?:be|live|have|exist)"
    r"|\bwould have (?:caught|prevented|found|shown)\b"
    r"|\b(?:re-?introduce|re-?add|resurrect|bring back)\b|\bdo(?:es)?(?: not|n't) exist\b(?! yet)",
    re.IGNORECASE,
)
_GONE_BEFORE = regex(
    rf"\b(?:{_ENDED}|removal of|replaces|supersedes|formerly|former|previously|originally|old|legacy|was"
    r"|(?:migrated|extracted|ported|split|converted) (?:out )?(?:of|from)|née"
    r"|(?:there is|and|has|have|with) no)"
    r"(?: (?:the|from|in|at|as|called|named))*[ :*_`\[(]*$",
    re.IGNORECASE,
)
_GONE_AFTER = regex(
    rf"^[`*_)\]]*(?: \w+)?[ *_:(|—–-]+(?:{_ENDED}|obsolete)\b(?: *[).,;|*]| *$| (?:in|to|by|on)\b)",
    re.IGNORECASE,
)
# An item of work, which is done once the thing has gone: `- **Remove:** ...`.
_TO_REMOVE = regex(r"\W*(?:remove|delete|drop)d?\W{0,2}:", re.IGNORECASE)
# The same as a step: "2. Remove `a`, `b` and `c`".
_STEP_REMOVES = regex(r"[\W\d]*(?:Remove|Delete)(?:[\s,*]|`[^`]*`|and\b)*`")
_GONE_HEADING = regex(
    r"^\W*(?:(?:removed|deleted|retired|change ?log|(?:version |change )?history)\b"
    r"|(?:previous|past|recent) (?:achievements|changes|updates|releases|work)\b"
    r"|(?:contributors|credits|acknowledge?ments|thanks)\W*$)",
    re.IGNORECASE,
)
# A report of work: "Fixed `a`", "#12 then migrated the three `a` jobs", "PR #12 `a` rejected it".
_REPORTS_A_CHANGE = regex(
    r"(?:^\W*|[—–] )(?:Added|Changed|Fixed|Migrated|Refactored|Updated) (?:the )?[*_]*`$"
    r"|(?<![\w&])(?<![Ss]ince )(?<![Aa]s of )#\d+ "
    r"(?:(?:\w+ )?(?:\w+ed|split|made)\b[^,;:()]*|(?:`[^`]*` \w+ )?)`$"
)
# "Naming conventions", "Example target names"; not "Event names", which lists real ones.
_NAMING_HEADING = regex(r"\bnaming\b|\bexample.* names\b", re.IGNORECASE)
_EXAMPLE_CUE = (
    r"(?:\be\.g\.?|\beg\b|\blike|\bsuch as|\bfor (?:example|instance)|\bexamples?(?: \w+){0,2}\W{0,2}:"
    r"|\bnaming(?: \w+){0,2} ?[:(])"
)
# The cue, then a quotation that is still open.
_QUOTED_EXAMPLE = regex(_EXAMPLE_CUE + r"[\s,:*_(]*(?:[\"“][^\"”]*|['‘][^'’]*)$", re.IGNORECASE)
# The cue, then nothing but other examples up to the reference.
_EXAMPLE = regex(
    _EXAMPLE_CUE
    + r"(?:[\s,:*_\"'(/]|`[^`]*`|\[[^\]]*\]\([^)]*\)|\bor\b|\band\b)*(?:(?:see )?!?\[[^\]]*\]\(|`[^`]*)?$",
    re.IGNORECASE,
)
_UP_TO_PLACE = r"(?: (?:the|a|an|new|file|folder|directory|called|named))*[ :*_`]*$"
_WRITES_FILE = regex(
    r"\b(?:(?:create|generate|write|produce|output|emit)s?"
    rf"|(?:writes?|written|save[sd]?|outputs?|dump(?:s|ed)?)\b[^,;]{{0,40}} (?:to|into|as)){_UP_TO_PLACE}",
    re.IGNORECASE,
)
_FILLS_FOLDER = regex(
    r"\b(?:add|put|place|drop|go|goes|save[sd]?|writes?|written|create[sd]?|generate[sd]?)\b"
    rf"[^,;]{{0,40}} (?:to|in|into|under){_UP_TO_PLACE}",
    re.IGNORECASE,
)
# `- TODO: [Jobs](jobs.md)`, `[Jobs](jobs.md) (coming soon)`.
_PROMISED = regex(r"\b(?:TODO|TBD)\W{0,2}:|\((?:TODO|TBD|planned)\)|(?i:\bcoming soon\b|\bto be written\b)")
# Its arguments are whatever the user types.
_SLASH_COMMAND = regex(r"(?:^ ?|`)/[\w:-]+ (?:[^`\s]+ ){0,2}$")
# `❌ Old way`, `**Bad:**`, `# Wrong`, `Before:`, `Don't do this:`; not `Before you push:`.
_WRONG = regex(
    r"[❌✗✘🚫⛔👎]|^\W*(?:bad|wrong|incorrect|avoid|don['’]t|do not|never|deprecated|anti-?patterns?)\b"
    r"|^\W*(?:before|old|legacy|previously)(?: \w+)?\W*(?:\(.*)?$|\((?:bad|wrong|incorrect|old|deprecated)\)"
    r"|\b(?:instead of|rather than|not this)\W*$",
    re.IGNORECASE,
)
_RIGHT = regex(r"[✅✓✔👍]|^\W*(?:good|right|correct|do(?! not)|after|new|now|instead|prefer)\b", re.I)
_CODE = regex(r"`[^`]*`|[^\s`]*/[^\s`]*")
# The sentence doubts, denies or foresees the thing, or places it in the past or elsewhere.
_HEDGE = regex(
    rf"\b(?:{_ENDED}|if (?:\w+ ){{0,3}}(?:exists?|present|any|missing|there)|optional(?:ly)?|absent"
    r"|e\.g|examples?|created|generated|(?:will|would) (?:be|add|have|live|go|hold|contain)"
    r"|planned|proposed|future|todo"
    r"|instead of|rather than|previous(?:ly)?|legacy|deprecated|no longer"
    r"|upstream|(?:their|your|other|sister) (?:repo|project)"
    r"|the (?!same|whole|main)[\w-]+ repo(?:sitory)?(?! root))\b",
    re.IGNORECASE,
)
# Just before it: `no`, `do not add`, `create a file at`, `if you have`, `❌ Bad:`, `<path>` or `Rails's`.
_DOUBTED_BEFORE = regex(
    r"\b(?:no|without|(?:not|never|n['’]t)(?: in| at| under| add| use)?)[ *_`]+$"
    r"|\b(?:creat(?:es?|ing)|generates?|add (?:a|an|new)(?![^,;]* to [*_`]*$))\b"
    r"(?:(?!\b(?:read|see|following|from)\b)[^,;]){0,60}(?:, [*_`]*)?$"
    r"|\b(?:not|never|n['’]t) (?:add|create|use)(?:[\s,]|`[^`]*`|or\b)*`$"
    r"|^\W*add [*_`]+$|\bcopy\b.* (?:to|as) [*_`]+$"
    r"|(?:^\W*|\()if\b[^,:;]*$|^\W*(?:❌|(?:bad|wrong)\W*:)|<\w+>$"
    r"|(?-i:\b(?!(?:It|Here|There|That|Let)['’])[A-Z][\w-]*['’]s) [*_`]+$",
    re.IGNORECASE,
)
# Far into a command, as in `app task edit 42 --ref src/api.ts`, a path is often a made-up value.
_LATE_ARGUMENT = regex(r"(?:^|[\s(])`[^`\s]+ (?:[^`\s]+ ){2,}$")
_PAST_TENSE_AFTER = regex(r"[`*_]* (?:was|were|had|used to)\b")
_PAST = regex(
    r"\b(?:removed|deleted|retired|superseded|dead|old(?:er)?|original(?:ly)?|formerly|historical"
    r"|(?:is|are) gone|migrated|previously|earlier versions?"
    r"|(?:it|we|that|which|this(?: \w+)?)(?<! is) used to)\b",
    re.IGNORECASE,
)
_DENIAL = regex(r"\b(?:not|never|no|none)\b|n['’]t\b", re.IGNORECASE)
# "The model lives in `a`" speaks of today, whatever is said around it.
_LOCATED = regex(
    r"\b(?:(?<!to )(?<!will )(?<!would )(?<!should )lives?|(?:is|are) (?:defined|implemented|located))"
    r" (?:in|at|under)(?: \w+){0,4}(?:[ ,(]|`[^`]*`|and\b)*`$"
)
_NEAR_LINES = 4
_COMMENT_REACH = 40
_SAMPLE_FOLLOWS = regex(
    r"\b(?:e\.g|examples?|samples?|for instance|propos|planned|future|typical|scaffold"
    r"|(?:recommended|suggested) (?:\w+ )?(?:layout|structure)"
    r"|creates?\b|generates?\b|beispiel|ejemplo|exempl[eo]|пример)|示例|範例|样例|例如|예시",
    re.IGNORECASE,
)
_FILE_OF_EXAMPLES = regex(r"(?i)(?:^|/)(?:examples?|samples?)\.md$")
# Greek, Cyrillic, Hebrew, Arabic, the scripts of India and Thailand, Japanese, Chinese and Korean.
_OTHER_SCRIPT = regex(r"[\u0370-\u0e7f\u3040-\u9fff\uac00-\ud7af]{2}")
_SOME = regex(
    r"\b(?:e\.g|etc|examples?|such as|includ(?:es?|ing)|key|main|important|notable|common|some|selected"
    r"|related|see also|learn more|further reading|useful|popular|essential|relevant)\b",
    re.IGNORECASE,
)
_COMMENT = regex(r"(?:^|\s)(?:#|//|/\*|<!--|-- )(.*)|^\s*([❌✗✘🚫⛔✅✓✔].*)")


def says_it_is_gone(sentence: Surroundings) -> bool:
    before, after = _flowed(sentence.before), _flowed(sentence.after)
    clause = f"{before.rpartition('; ')[2]}/{after.partition('; ')[0]}"
    if _GONE_BEFORE.search(before) or _GONE_AFTER.match(after) or _SAYS_GONE.search(clause):
        return True
    if _TO_REMOVE.match(sentence.line) or _STEP_REMOVES.fullmatch(before):
        return True
    return any(sentence.mention.line in lines for lines in _sections_on_the_past(sentence.document))


def reports_a_change(sentence: Surroundings) -> bool:
    """What was done stays true, whatever becomes of the thing that it was done to."""
    return _REPORTS_A_CHANGE.search(_flowed(sentence.before)) is not None


def is_about_naming(sentence: Surroundings) -> bool:
    """There a name shows how to spell others."""
    return _is_under(sentence, _NAMING_HEADING)


def follows_a_denial(sentence: Surroundings) -> bool:
    clause = re.split(r"[;:] |\bbut\b|\|", _flowed(sentence.before))[-1]
    return _DENIAL.search(_CODE.sub(" ", clause)) is not None


def is_example(sentence: Surroundings) -> bool:
    before = _flowed(sentence.before)
    return bool(_EXAMPLE.search(before) or _QUOTED_EXAMPLE.search(before) or _SLASH_COMMAND.search(before))


def opens_an_example(sentence: Surroundings) -> bool:
    return re.match(r"\W*For (?:example|instance)\b", sentence.before) is not None


def is_quoted_example(sentence: Surroundings) -> bool:
    return _QUOTED_EXAMPLE.search(_flowed(sentence.before)) is not None


def is_promised(sentence: Surroundings) -> bool:
    return _PROMISED.search(_CODE.sub(" ", f"{sentence.before}/{sentence.after}")) is not None


def is_to_be_written(sentence: Surroundings) -> bool:
    """The line holds with nothing there yet. git forgets a folder when its last file goes."""
    before, is_file = _flowed(sentence.before), has_extension(sentence.mention.reference.target)
    return bool(_WRITES_FILE.search(before) or (not is_file and _FILLS_FOLDER.search(before)))


def claims_it_exists(sentence: Surroundings) -> bool:
    """Stricter than the other tests, for a verdict that no date supports."""
    # An earlier clause is about something else, and so are the examples that follow.
    before, after = _flowed(sentence.before).rpartition("; ")[2], sentence.after.partition("e.g.")[0]
    text = _CODE.sub(" ", f"{before}/{after}")
    if is_to_be_written(sentence) or _HEDGE.search(_flowed(text)) or is_doubted(sentence):
        return False
    return not (tells_of_the_past(sentence) or is_in_sample(sentence))


def is_in_another_script(sentence: Surroundings) -> bool:
    """Its hedges, and its words for "create" and "example", go unseen."""
    return _OTHER_SCRIPT.search(f"{sentence.before} {sentence.after}") is not None


def tells_of_the_past(sentence: Surroundings) -> bool:
    if _LOCATED.search(_flowed(sentence.before)):
        return False
    return _PAST.search(_CODE.sub(" ", _paragraph(sentence))) is not None


def is_late_argument(sentence: Surroundings) -> bool:
    return _LATE_ARGUMENT.search(_flowed(sentence.before)) is not None


def is_doubted(sentence: Surroundings) -> bool:
    if _DOUBTED_BEFORE.search(_flowed(sentence.before)) or is_late_argument(sentence):
        return True
    return _PAST_TENSE_AFTER.match(sentence.after) is not None


def _paragraph(sentence: Surroundings) -> str:
    """The lines near the reference in its paragraph or item. For a table's row, the table's header."""
    lines, here = sentence.document.lines, sentence.mention.line - 1
    if sentence.mention.reference.in_fence:
        return ""
    first = last = here
    if lines[here].lstrip().startswith("|"):
        while first and lines[first - 1].lstrip().startswith("|"):
            first -= 1
        return lines[first]
    while first > max(here - _NEAR_LINES, 0) and _goes_on(lines[first]) and lines[first - 1].strip():
        first -= 1
    while last < min(here + _NEAR_LINES, len(lines) - 1) and _goes_on(lines[last + 1]):
        last += 1
    return " ".join(lines[first : last + 1])


def _goes_on(line: str) -> bool:
    return not re.match(r"[\s>]*(?:$|[-*+] |\d+[.)] |#|\||```)", line)


def is_in_sample(sentence: Surroundings) -> bool:
    """Its code block, column, section or file is introduced as an example, or as something yet to be made."""
    if _FILE_OF_EXAMPLES.search(sentence.mention.doc) or may_be_in_a_template(sentence):
        return True
    block = block_around(sentence)
    if block and _SAMPLE_FOLLOWS.search(lead_in(sentence.document, block)):
        return True
    return _column_title(sentence).startswith("example") or _is_under(sentence, _SAMPLE_FOLLOWS)


def may_be_in_a_template(sentence: Surroundings) -> bool:
    """A fence inside a block of Markdown ends it early. The block's own last fence then opens another."""
    blocks, start = _code_blocks(sentence.document), sentence.mention.reference.start
    position = bisect_right(blocks, start, key=lambda block: block.start)
    if not 0 < position < len(blocks) or start < blocks[position - 1].end:
        return False
    above, below = blocks[position - 1 : position + 1]
    return above.value.lower() in ("markdown", "md") and not below.value


def _column_title(sentence: Surroundings) -> str:
    """In lower case. Empty outside a table."""
    if not sentence.line.lstrip().startswith("|"):
        return ""
    document, mention = sentence.document, sentence.mention
    row = document.text[document.line_starts[mention.line - 1] : mention.reference.start]
    column = row.count("|") - row.count("\\|")
    titles = _paragraph(sentence).split("|")
    return titles[column].strip(" *_").lower() if column < len(titles) else ""


def _is_under(sentence: Surroundings, heading: re.Pattern[str]) -> bool:
    return any(sentence.mention.line in lines for lines in _sections_headed(sentence.document, heading))


def is_selection(introduction: str) -> bool:
    """Whether the words above a list say that it names only some."""
    return _SOME.search(introduction) is not None


def is_marked_wrong(sentence: Surroundings) -> bool:
    """In a code block: by the nearest comment that passes a verdict, or else by what introduces the block."""
    document, line = sentence.document, sentence.mention.line
    block = block_around(sentence)
    if block is None:
        return False
    for number in range(line, max(document.line_at(block.start), line - _COMMENT_REACH), -1):
        comment = _COMMENT.search(document.lines[number - 1])
        words = (comment[1] or comment[2] or "") if comment else ""
        # A comment after code speaks of its own line alone.
        if words and (
            number == line or not document.lines[number - 1].partition(words)[0].strip(" \t#/*<!-")
        ):
            if _WRONG.search(words):
                return True
            if _RIGHT.search(words):
                return False
    return bool(_WRONG.search(lead_in(document, block)))


def block_around(sentence: Surroundings) -> Node | None:
    start = sentence.mention.reference.start
    blocks = _code_blocks(sentence.document)
    position = bisect_right(blocks, start, key=lambda block: block.start)
    return blocks[position - 1] if position and start < blocks[position - 1].end else None


def lead_in(document: Document, block: Node) -> str:
    """The last line of text above a block, which may be a heading."""
    first = document.line_at(block.start) - 1
    above = reversed(document.lines[max(first - 3, 0) : first])
    return next((line.strip() for line in above if line.strip(" >")), "")


@lru_cache(1)
def _code_blocks(document: Document) -> list[Node]:
    return [node for node in document.nodes if node.kind == "CodeBlock"]


@lru_cache(2)
def _sections_headed(document: Document, heading: re.Pattern[str]) -> list[range]:
    """A doc's title does not count: all of a guide called "Create a release" is meant as it stands."""
    return [each.lines for each in document.sections if each.level > 1 and heading.search(each.title)]


@lru_cache(1)
def _sections_on_the_past(document: Document) -> list[range]:
    return [section.lines for section in document.sections if _GONE_HEADING.match(section.title)]


def _flowed(text: str) -> str:
    return re.sub(r"\s[\s>]*", " ", text)
