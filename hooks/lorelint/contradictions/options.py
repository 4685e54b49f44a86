"""What a user can ask of one pass."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

DEFAULT_MAX_TOKENS = 75_000
# The most that one call of whole docs holds. A change needs less, and is checked far more often.
DEFAULT_CALL_TOKENS, DEFAULT_CALL_TOKENS_FOR_A_CHANGE = 50_000, 11_000
Method = Literal["docs", "clusters", "passages"]


class Options(NamedTuple):
    # As typed on the command line. None means the configured collections.
    folders: Sequence[str] = ()
    include_ignored: bool = False
    max_tokens: int = DEFAULT_MAX_TOKENS
    max_call_tokens: int | None = None
    only: Method | None = None
    cache_dir: str | None = None
    # One log for everything, as typed on the command line.
    log_path: str | None = None
    # The working tree to read, if not the current one.
    git_dir: str | None = None
    dry_run: bool = False

    def uses(self, method: Method) -> bool:
        return self.only in (None, method)
