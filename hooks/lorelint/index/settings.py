from typing import Literal, NamedTuple

from lorelint.config.types import Share

LinkStyle = Literal["markdown", "wiki"]


class Index(NamedTuple):
    link_style: LinkStyle = "markdown"
    needs_review_days: int = 90
    likely_stale_days: int = 180
    activity_days: int = 30
    common_tag_share: Share = 0.5
