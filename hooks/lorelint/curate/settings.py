from typing import NamedTuple


class Curate(NamedTuple):
    entry_aging_days: int = 14
    entry_stale_days: int = 60
    rule_aging_days: int = 30
    rule_stale_days: int = 90
