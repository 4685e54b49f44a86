"""Tells a finding's category from its words and its shape, in English and Russian."""

import re
from typing import Literal, NamedTuple

from lorelint.harvest.findings import Finding
from lorelint.harvest.vocabulary import category_named
from lorelint.markdown.sentences import sentences

MAX_SNIPPET_LINES = 50
FENCE = re.compile(
    r"^ *(?P<fence>`{3,}+|~{3,}+) *+(?P<language>[\w+#-]*+)[^\n`]*+\n(?P<code>.*?)(?:^ *(?P=fence)|\Z)",
    re.MULTILINE | re.DOTALL,
)
SLASH_COMMAND = re.compile(r"[`*]*/([^\W\d][\w:-]*+)(?![/.]\w)")
EVENT = re.compile(
    r"(?i)\b(?:(?:pre|post)[- ]?(?:commit|push|merge|checkout|receive|rebase|tool ?use|compact|phase|deploy)"
    r"|commit-msg|session[- ]?(?:start|end)|UserPromptSubmit|SubagentStop|stop hook"
    r"|(?<=\()(?-i:Stop)|on[- ](?:file[- ])?save)\b"
)
_PLACEHOLDER = r"(?<![$\w/=])(?-i:\{[A-ZА-Я][A-ZА-Я\d_]+\}|\{\{ ?[\w.-]+ ?\}\}|<[A-Z][A-Z\d_]{2,}>)"
_MODULES = r"\b(?:orchestrator|modules|sub-?components|sub-?skills|оркестратор\w*|модул(?:и|ей|ями))\b"
_CONSTRAINT = (
    r"\b(?:must|never|always|do not|don['’]t|shall|forbidden|prohibited"
    r"|должн\w+|должен|никогда|всегда|нельзя|запрещ\w+|обязательно)\b"
)
_STEP = r"^\W{0,4}(?:\d+[.)]|(?:step|phase|шаг|этап) \d)"
_CODE = r"^ *(?:def|function|const|export|import|func|fn|class) +\w.*[:;{(=]"
_LONGEST_READ = 8000


class _Signal(NamedTuple):
    category: str
    weight: float
    # `prose` is the title and the content without code; `opening` is the title and the first sentence.
    where: Literal["opening", "prose", "content"]
    pattern: str
    times: int = 1


_SIGNALS = (
    _Signal("skills", 2, "prose", _STEP, times=3),
    _Signal(
        "skills", 2, "prose", r"\b(?:methodology|workflow|playbook|multi-step|step-by-step|методо|пошагов)"
    ),
    _Signal("skills", 2, "prose", r"(?:orchestrator|оркестратор).{0,200}(?:modules|модул)"),
    _Signal(
        "commands", 2, "prose", r"\b(?:slash[- ]command|CLI\b|command[- ]line|слэш-команд|командной строк)"
    ),
    _Signal("commands", 1, "prose", r"\b(?:arguments?|parameters?|flags?|аргумент\w*|параметр\w*)\b"),
    _Signal("commands", 2, "prose", r"\$ARGUMENTS|(?<![\w-])--[a-z][\w-]+|^\$ \w"),
    _Signal("hooks", 3, "prose", EVENT.pattern.removeprefix("(?i)")),
    _Signal("hooks", 1.5, "prose", r"(?<!react )(?<!custom )\b(?:hooks?|хук\w*)\b"),
    _Signal("hooks", 2, "prose", r"\b(?:triggered (?:by|on|when)|fires (?:on|when|after|before)|срабатыва)"),
    _Signal("hooks", 1.5, "prose", r"\b(?:runs?|запуска\w+) (?:automatically|автоматически)|lifecycle event"),
    _Signal("rules", 2, "prose", _CONSTRAINT),
    _Signal("rules", 1.5, "opening", _CONSTRAINT),
    _Signal("rules", 1, "prose", r"\b(?:avoid|should|constraints?|required?|requirement|ограничени|избега)"),
    _Signal("rules", 3, "content", r"^\|\W*(?:anti-?pattern|антипаттерн)"),
    _Signal("templates", 3, "content", _PLACEHOLDER),
    _Signal("templates", 2, "prose", r"\b(?:template|skeleton|scaffold|boilerplate|шаблон|каркас|заготовк)"),
    _Signal("templates", 1.5, "prose", r"\b(?:config(?:uration)? (?:file|format)|document structure)"),
    # Headings with next to nothing below them are a skeleton. With lists below them they are a checklist.
    _Signal("templates", 2, "content", r"^#{1,4} .*\n+(?:.*\n+)?(?=#{2,4} )", times=2),
    _Signal("patterns", 2, "prose", r"\b(?:architectur|topolog|strateg|архитектур|тополог|стратеги)"),
    _Signal("patterns", 1.5, "prose", r"(?<!anti-)\b(?:pattern|design|approach|паттерн|подход)"),
    _Signal("patterns", 2, "prose", r"^\W*(?:problem|solution|проблема|решение)\W*:"),
    _Signal("patterns", 1, "prose", r"\b(?:pipeline|layer|decoupl|fan-|event-driven|fallback|parallel|слой)"),
    _Signal(
        "snippets", 1.5, "prose", r"\b(?:function|component|helper|utility|one-liner|функци|компонент)\b"
    ),
    _Signal("snippets", 2, "prose", r"\b(?:snippet|copy-paste|сниппет)"),
    _Signal("snippets", 3, "prose", _CODE),
)
# Among equal scores, the category that commits the agent to least comes first.
_PREFERENCE = ("patterns", "snippets", "templates", "hooks", "rules", "commands", "skills")


def category_of(finding: Finding) -> str:
    """The kind that its lens gave it, if it has what that kind needs. Otherwise the signals decide."""
    kind = category_named(finding.text("kind"))
    if kind and (finding.steps or kind not in ("skills", "commands")):
        return kind
    return _by_signals(finding)


def _by_signals(finding: Finding) -> str:
    title, content = finding.title, finding.text("content")[:_LONGEST_READ]
    prose = FENCE.sub("", content).strip()
    texts = {
        "opening": f"{title}\n{first_sentence(prose)}",
        "prose": f"{title}\n{prose}",
        "content": content,
    }
    scores = _shape_scores(title, content)
    for category, weight, where, pattern, times in _SIGNALS:
        if len(re.findall(pattern, texts[where], re.I | re.M)) >= times:
            scores[category] += weight
    candidates = {category for category, score in scores.items() if score >= 2}
    # The lens is a hint: it settles what the content leaves open.
    if lens := category_named(finding.text("source_lens").removeprefix("extractor-")):
        scores[lens] += 1.25
    return _after_tie_breaks(max(_PREFERENCE, key=scores.__getitem__), candidates, texts)


def first_sentence(text: str) -> str:
    """Of its first paragraph, list item or table row."""
    opening = re.split(r"\n\n|\n(?=[-*|\d])", text.strip()[:_LONGEST_READ], maxsplit=1)[0]
    return next(iter(sentences(opening)), "")


def _shape_scores(title: str, content: str) -> dict[str, float]:
    scores = dict.fromkeys(_PREFERENCE, 0.0)
    if SLASH_COMMAND.match(title) or SLASH_COMMAND.match(content):
        scores["commands"] += 6
    named = next(filter(None, map(category_named, reversed(re.findall(r"\w+", title)))), None)
    if named and not (named == "hooks" and "react" in title.lower()):
        scores[named] += 2
    if (fence := FENCE.search(content)) and fence["code"].count("\n") < MAX_SNIPPET_LINES:
        # A fence with no language is as often a diagram or an outline.
        scores["snippets"] += (
            1 if fence["language"].lower() in ("", "text", "markdown", "md", "mermaid") else 3
        )
    return scores


def _after_tie_breaks(best: str, candidates: set[str], texts: dict[str, str]) -> str:
    def could_be_both(*pair: str) -> bool:
        return best in pair and candidates.issuperset(pair)

    def has(pattern: str, where: str) -> bool:
        return bool(re.search(pattern, texts[where], re.IGNORECASE | re.MULTILINE))

    if could_be_both("patterns", "skills"):
        best = "skills" if has(_MODULES, "prose") else "patterns"
    if could_be_both("rules", "patterns"):
        best = "rules" if has(_CONSTRAINT, "opening") else "patterns"
    if could_be_both("templates", "snippets"):
        best = "templates" if has(_PLACEHOLDER, "content") else "snippets"
    return best
