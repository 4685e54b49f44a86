from typing import NamedTuple

from lorelint.config.types import Share


class Duplicates(NamedTuple):
    repeat_share: Share = 0.8
