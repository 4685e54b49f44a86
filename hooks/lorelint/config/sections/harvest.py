from typing import NamedTuple


class Harvest(NamedTuple):
    pass
