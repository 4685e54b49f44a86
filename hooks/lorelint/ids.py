"""Short names for content: cache keys, and the ids by which a model's reports are dismissed."""

import hashlib


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:24]


def make_id(*parts: str) -> str:
    """The same for the parts in any order. It ends in check digits, since an id may be in no log yet."""
    body = digest(*sorted(parts))[:10]
    return body + digest(body)[:2]


def is_id(text: str) -> bool:
    return text[10:] == digest(text[:10])[:2]
