"""The fixed names of a harvest."""

CATEGORIES = ("skills", "commands", "hooks", "rules", "templates", "patterns", "snippets")
LEVELS = ("alpha", "beta", "stable")
BADGES = {"alpha": "🔴", "beta": "🟡", "stable": "🟢"}
STATUSES = ("raw", "classified", "approved", "blocked", "integrated", "removed", "merged")

GATES = {
    "G1": "When to use",
    "G2": "When not to use",
    "G3": "Decontextualized",
    "G4": "Concrete example",
    "G5": "Confidence",
    "G6": "Not a duplicate",
    "G7": "Maturity",
    "G8": "Worth having",
}
SEMANTIC_GATES = ("G3", "G4", "G8")
FINAL_GATES = ("G6", "G8")

_CATEGORY_WORDS = {
    "skills": "skill skills скилл скиллы скилы навык навыки",
    "commands": "command commands команда команды",
    "hooks": "hook hooks хук хуки",
    "rules": "rule rules правило правила",
    "templates": "template templates шаблон шаблоны",
    "patterns": "pattern patterns паттерн паттерны",
    "snippets": "snippet snippets сниппет сниппеты",
}
_BY_WORD = {word: category for category, words in _CATEGORY_WORDS.items() for word in words.split()}


def category_named(word: str) -> str | None:
    """In English or Russian, singular or plural."""
    return _BY_WORD.get(word.strip().lower())
