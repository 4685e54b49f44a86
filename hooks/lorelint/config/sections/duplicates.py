from typing import NamedTuple


class Duplicates(NamedTuple):
    pass
