"""What started the workflow."""

import json
import os
from typing import Any, Literal, NamedTuple

from lorelint.errors import UsageError

EventKind = Literal["pull_request", "push", "research"]

_KINDS: dict[str, EventKind] = {
    "pull_request": "pull_request",
    "pull_request_target": "pull_request",
    "push": "push",
    "merge_group": "push",
    "schedule": "research",
    "workflow_dispatch": "research",
    "repository_dispatch": "research",
}


class Event(NamedTuple):
    kind: EventKind
    default_branch: str
    # The commit to compare with. Empty for a push that creates its branch or tag.
    base: str = ""
    # The pull request's last commit, and its number.
    head: str = ""
    number: int = 0
    # The ref that was pushed.
    ref: str = ""
    is_deletion: bool = False
    # GitHub gives such a run no secrets.
    is_untrusted: bool = False


def read_event() -> Event:
    name = os.environ.get("GITHUB_EVENT_NAME", "")
    if name not in _KINDS:
        raise UsageError(f"the Action does not run on `{name}`, only on {', '.join(_KINDS)}")
    with open(os.environ["GITHUB_EVENT_PATH"], encoding="utf-8") as file:
        payload = json.load(file)
    event = Event(_KINDS[name], _field(payload, "repository.default_branch"))
    if event.kind == "pull_request":
        return event._replace(
            base=_field(payload, "pull_request.base.sha"),
            head=_field(payload, "pull_request.head.sha"),
            number=int(_field(payload, "pull_request.number")),
            is_untrusted=_is_from_fork(payload) or os.environ.get("GITHUB_ACTOR") == "dependabot[bot]",
        )
    base = _field(payload, "before") or _field(payload, "merge_group.base_sha")
    return event._replace(
        base=base if base.strip("0") else "",
        ref=_field(payload, "ref"),
        is_deletion=bool(payload.get("deleted")),
    )


def _is_from_fork(payload: dict[str, Any]) -> bool:
    # `head.repo.fork` is also true within a repository that is itself a fork.
    return _field(payload, "pull_request.head.repo.full_name") != _field(
        payload, "pull_request.base.repo.full_name"
    )


def _field(payload: Any, path: str) -> str:
    """Empty when a step of the path is missing or null, as a deleted fork's `head.repo` is."""
    for key in path.split("."):
        payload = (payload or {}).get(key)
    return str(payload or "")
