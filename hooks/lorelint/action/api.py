"""Requests to GitHub's REST API, and what its refusals mean."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import httpx2

from lorelint.errors import IncompleteError

_TIMEOUT_SECONDS = 30
# GitHub asks for a minute when a rate limit names no time.
_UNNAMED_WAIT_SECONDS = 60.0
_OUTAGE_WAIT_SECONDS = 2.0


class ApiError(IncompleteError):
    def __init__(self, message: str, status: int = 0, retry_in: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        # None when trying again cannot help.
        self.retry_in = retry_in

    @property
    def is_forbidden(self) -> bool:
        return self.status == 403 and self.retry_in is None


class Api:
    def __init__(self, url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"}
        self._client = httpx2.Client(base_url=url, headers=headers, timeout=_TIMEOUT_SECONDS)

    def request(self, method: str, path: str, **fields: str) -> Any:
        return _json(self._send(method, path, json=fields or None))

    def listing(self, path: str) -> Iterator[Any]:
        """Every item of every page."""
        for page in count(1):
            # By number, so that the token goes to no address that a response names.
            response = self._send("GET", path, params={"per_page": 100, "page": page})
            if not isinstance(items := _json(response), list):
                raise ApiError("the answer is not a list")
            yield from items
            if "next" not in response.links:
                return

    def _send(self, method: str, path: str, **options: Any) -> httpx2.Response:
        try:
            response = self._client.request(method, path, **options)
        except httpx2.HTTPError as error:
            raise ApiError(f"no answer ({type(error).__name__})", retry_in=_OUTAGE_WAIT_SECONDS) from None
        if not response.is_success:
            status = response.status_code
            raise ApiError(f"HTTP {status}: {_reason(response)}", status, _retry_in(response))
        return response


def _json(response: httpx2.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        raise ApiError("the answer is not JSON") from None


def _reason(response: httpx2.Response) -> str:
    try:
        return str(response.json()["message"])
    except (ValueError, LookupError, TypeError):
        return response.reason_phrase


def _retry_in(response: httpx2.Response) -> float | None:
    status, headers = response.status_code, response.headers
    if status < 500 and status not in (403, 429):
        return None
    with suppress(KeyError, ValueError):
        if "retry-after" in headers:
            return max(0.0, float(headers["retry-after"]))
        if headers["x-ratelimit-remaining"] == "0":
            return max(0.0, float(headers["x-ratelimit-reset"]) - time.time()) + 1
    if status >= 500:
        return _OUTAGE_WAIT_SECONDS
    return _UNNAMED_WAIT_SECONDS if status == 429 or "rate limit" in _reason(response).lower() else None
