"""What the two official SDKs have in common: their settings, and their errors put in our words."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from lorelint.llm.choice import Choice
from lorelint.llm.model import ModelError, UnavailableError
from lorelint.llm.replies import excerpt, is_account_spent

RETRIES = 2
LONGEST_WAIT_SECONDS = 120
_CONNECT_SECONDS = 10
_ADVICE = {
    401: "check the key",
    402: "check the account",
    403: "check the key",
    404: "check --model and --base-url",
}


def client_options(sdk: ModuleType, choice: Choice) -> dict[str, Any]:
    # The SDKs append their path to the base URL's very end, even to a query such as Azure's `?api-version=`.
    url = urlsplit(choice.base_url)
    path = url.path.removesuffix("/chat/completions")
    return {
        "base_url": url._replace(path=path, query="", fragment="").geturl() or None,
        "default_query": dict(parse_qsl(url.query, keep_blank_values=True)),
        "max_retries": RETRIES,
        "timeout": sdk.Timeout(choice.timeout, connect=min(choice.timeout, _CONNECT_SECONDS)),
        "http_client": sdk.DefaultHttpxClient(event_hooks={"response": [_refuse_futile_retries]}),
    }


@contextmanager
def translated_errors(sdk: ModuleType, choice: Choice) -> Iterator[None]:
    try:
        yield
    except sdk.APITimeoutError:
        raise ModelError(f"no reply within {choice.timeout:g} seconds; see --llm-timeout") from None
    except sdk.APIConnectionError as error:
        # A dropped connection may be one request's fault. A refused one is not.
        is_refused = type(error.__cause__).__name__ == "ConnectError"
        reason = _without_key(str(error.__cause__ or error), choice)
        raise (UnavailableError if is_refused else ModelError)(f"the connection failed: {reason}") from None
    except sdk.APIStatusError as error:
        raise _refusal(error.status_code, error.body, choice) from None
    except (sdk.APIError, ValueError) as error:
        raise ModelError(f"the server's answer cannot be read: {_without_key(str(error), choice)}") from None


def _refusal(status: int, body: Any, choice: Choice) -> ModelError:
    detail = body
    for key in ("error", "message"):
        detail = detail.get(key, detail) if isinstance(detail, dict) else detail
    message = f"HTTP {status}: {_without_key(str(detail or 'no reason given'), choice)}"
    if status in _ADVICE:
        return UnavailableError(f"{message} ({_ADVICE[status]})")
    return UnavailableError(message) if is_account_spent(str(body)) else ModelError(message)


def _without_key(text: str, choice: Choice) -> str:
    """Some servers repeat the key, and these messages end up in pull request comments."""
    return excerpt(text.replace(choice.api_key, "***") if choice.api_key else text)


def _refuse_futile_retries(response: Any) -> None:
    if response.status_code == 429 and is_account_spent(response.read().decode(errors="replace")):
        response.headers["x-should-retry"] = "false"
    # Anthropic's SDK sleeps for as long as `retry-after` says, be it hours.
    with suppress(ValueError):
        if float(response.headers.get("retry-after", "")) > LONGEST_WAIT_SECONDS:
            response.headers["x-should-retry"] = "false"
