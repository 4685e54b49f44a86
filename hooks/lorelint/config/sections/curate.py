from typing import NamedTuple


class Curate(NamedTuple):
    pass
