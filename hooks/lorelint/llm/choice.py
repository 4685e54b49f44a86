"""Which model the user chose. Choosing starts nothing and imports no SDK."""

import hashlib
import os
from typing import NamedTuple
from urllib.parse import urlsplit

from lorelint.errors import UsageError
from lorelint.text import did_you_mean

PROVIDERS = ("claude-cli", "anthropic", "openai")
COMMAND = "llm-cmd"
DEFAULT_TIMEOUT = 300.0
_LONGEST_TIMEOUT = 86_400
HOW_TO_CHOOSE = """\
Choose a model in one of these ways:
  install Claude Code and log in
  --provider anthropic, with ANTHROPIC_API_KEY set
  --provider openai --model NAME, with OPENAI_API_KEY set
  --provider openai --model NAME --base-url URL, for Ollama or llama.cpp
  --llm-cmd COMMAND, which reads the prompt on stdin and prints JSON"""

# A server that holds one model, as llama.cpp does, takes any name.
_DEFAULT_MODELS = {"claude-cli": "sonnet", "anthropic": "claude-sonnet-5-5", "openai": "default"}


class Choice(NamedTuple):
    provider: str
    model: str = ""
    base_url: str = ""
    command: str = ""
    api_key: str = ""
    timeout: float = DEFAULT_TIMEOUT

    @property
    def name(self) -> str:
        """For messages and cache keys. A command or a URL may hold a secret, so neither is given whole."""
        if self.provider == COMMAND:
            return f"{COMMAND} {hashlib.sha256(os.fsencode(self.command)).hexdigest()[:8]}"
        url = urlsplit(self.base_url)
        server = url.netloc.rpartition("@")[2] + url.path.rstrip("/")
        return f"{self.provider} {self.model}" + (f" at {server}" if server else "")


def without_server(name: str) -> str:
    return name.partition(" at ")[0]


def billing_notes() -> list[str]:
    """What a user of the `claude-cli` provider may not expect."""
    if not os.environ.get("ANTHROPIC_API_KEY"):
        return []
    return ["ANTHROPIC_API_KEY is set, so `claude` bills that key. Unset it to use your subscription."]


def implied_provider(provider: str, base_url: str, command: str) -> str:
    return provider or (COMMAND if command else "openai" if base_url else "claude-cli")


def choose(
    provider: str = "",
    model: str = "",
    base_url: str = "",
    command: str = "",
    api_key: str = "",
    timeout: float = DEFAULT_TIMEOUT,
) -> Choice:
    """Fills in the defaults, and what the SDKs' own environment variables say."""
    if command:
        if provider or base_url:
            raise UsageError("--llm-cmd is the whole model: give it no --provider or --base-url")
        return Choice(COMMAND, command=command, timeout=timeout)
    provider = implied_provider(provider, base_url, command)
    if provider not in PROVIDERS:
        advice = did_you_mean(provider, PROVIDERS) or f" Choose from {', '.join(PROVIDERS)}."
        raise UsageError(f"there is no provider `{provider}`.{advice}")
    if provider == "claude-cli":
        if base_url:
            raise UsageError("--base-url needs --provider anthropic or --provider openai")
        return Choice(provider, model or _DEFAULT_MODELS[provider], timeout=timeout)
    base_url = _checked_url(base_url or os.environ.get(f"{provider.upper()}_BASE_URL", ""))
    if provider == "openai" and not (model or base_url):
        raise UsageError("--provider openai needs --model NAME")
    api_key = _checked_key(api_key or os.environ.get(f"{provider.upper()}_API_KEY", ""))
    return Choice(provider, model or _DEFAULT_MODELS[provider], base_url, "", api_key, timeout)


def seconds(text: str) -> float:
    try:
        if 0 < (number := float(text or DEFAULT_TIMEOUT)) <= _LONGEST_TIMEOUT:
            return number
    except ValueError:
        pass
    raise UsageError(f"--llm-timeout takes seconds, above 0 and up to {_LONGEST_TIMEOUT:,}, not `{text}`")


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url := url.strip())
        if not url or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
            return url
    except ValueError:
        pass
    raise UsageError("the base URL must look like http://localhost:11434/v1")


def _checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError("the API key holds a line break or a character that is not ASCII; copy it again")
    return key
