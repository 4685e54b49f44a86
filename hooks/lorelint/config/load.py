from lorelint import files
from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.errors import UnreadableError, UsageError
from lorelint.git.snapshot import Snapshot

_MISNAMED = (".lorelint.yml", "lorelint.yaml", "lorelint.yml")


def load_config(snapshot: Snapshot) -> Config:
    if CONFIG_FILE not in snapshot.entries:
        if misnamed := next((name for name in _MISNAMED if name in snapshot.entries), None):
            raise UsageError(f"{misnamed} is not read. Rename it to {CONFIG_FILE}.")
        return Config()
    from lorelint.config.reader import read_settings

    try:
        text = files.decode(snapshot.read(CONFIG_FILE))
    except UnreadableError as error:
        raise UsageError(f"{CONFIG_FILE} {error}") from None
    return read_settings(text, CONFIG_FILE, Config())
