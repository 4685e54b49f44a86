"""Puts users' text into a prompt as data, and tells what that costs."""

import re

from lorelint.text import tokens_in


def framed(tag: str, text: str) -> str:
    """No text can close the frame, or open another."""
    inert = re.sub(rf"(?i)<(?=\s*/?\s*{tag}\b)", r"<\\", text)
    return f"<{tag}>\n{inert}\n</{tag}>"


def estimate_tokens(text: str) -> int:
    return tokens_in(len(text.encode(errors="replace")))
