from typing import NamedTuple


class Refs(NamedTuple):
    pass
