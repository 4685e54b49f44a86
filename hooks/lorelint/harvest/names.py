"""File names from titles."""

import hashlib
import re
import unicodedata

MAX_NAME_LENGTH = 40
_LATIN = "a,b,v,g,d,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya,e,i,yi,ye,g,ss,,"
_SPELLINGS = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяёіїєґß'’", _LATIN.split(","), strict=True))
)
# Windows' devices, and names that an agent would take for an instruction file where case does not matter.
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|claude|agents|gemini|skill")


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
