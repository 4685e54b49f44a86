"""The fixed names of a harvest, and the file names that titles give."""

import hashlib
import re
import unicodedata

from lorelint.knowledge.agents import instruction_stems

CATEGORIES = ("skills", "commands", "hooks", "rules", "templates", "patterns", "snippets")
LEVELS = ("alpha", "beta", "stable")
BADGES = {"alpha": "🔴", "beta": "🟡", "stable": "🟢"}
STATUSES = ("raw", "classified", "approved", "blocked", "integrated", "removed", "merged")
LENSES = ("patterns", "commands", "rules", "templates", "snippets")
# The lenses that each word of `--only` stands for.
SCOPES = {
    **{lens: (lens,) for lens in LENSES},
    "hooks": ("commands",),
    "code": ("snippets",),
    "skills": LENSES,
    "all": LENSES,
}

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


MAX_NAME_LENGTH = 40
_LATIN = "a,b,v,g,d,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,e,i,yi,ye,g,ss,,"
_SPELLINGS = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяёіїєґß'’", _LATIN.split(","), strict=True))
)
# Windows' devices, and names that an agent would take for an instruction file where case does not matter.
_RESERVED = re.compile("|".join([r"con|prn|aux|nul|com\d|lpt\d|skill", *instruction_stems()]))


def kebab(title: str) -> str:
    """Lower-case ASCII words. Empty for a title in a script that has no spelling here."""
    spelled = unicodedata.normalize("NFC", title).lower().translate(_SPELLINGS)
    letters = (each for each in unicodedata.normalize("NFKD", spelled) if not unicodedata.combining(each))
    return "-".join(re.findall(r"[a-z0-9]+", "".join(letters).lower()))


def file_name(title: str, longest: int = MAX_NAME_LENGTH - len(".md")) -> str:
    name = kebab(title)
    if len(name) > longest:
        name = name[: longest + 1].rpartition("-")[0] or name[:longest]
    if not name:
        return "card-" + hashlib.sha256(ascii(title).encode()).hexdigest()[:8]
    return f"{name}-card" if _RESERVED.fullmatch(name) else name
