from typing import Literal, NamedTuple

Policy = Literal["frozen", "checklist", "decision", "append-only", "off"]


class CollectionSettings(NamedTuple):
    policy: Policy = "frozen"


class Immutable(NamedTuple):
    open_statuses: tuple[str, ...] = (
        "draft",
        "skeleton",
        "planning",
        "pending",
        "proposed",
        "wip",
        "in_progress",
        "needs-iteration",
    )
    finished_statuses: tuple[str, ...] = (
        "complete",
        "completed",
        "done",
        "finished",
        "implemented",
        "shipped",
        "merged",
        "closed",
        "abandoned",
        "cancelled",
        "rejected",
        "archived",
        "superseded",
    )
