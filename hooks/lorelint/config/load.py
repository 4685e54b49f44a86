from lorelint import files
from lorelint.config.settings import CONFIG_FILE, Config
from lorelint.errors import UnreadableError, UsageError
from lorelint.git.snapshot import Snapshot


def load_config(snapshot: Snapshot) -> Config:
    if CONFIG_FILE not in snapshot.entries:
        return Config()
    from lorelint.config.reader import read_settings

    try:
        text = files.decode(snapshot.read(CONFIG_FILE))
    except UnreadableError as error:
        raise UsageError(f"{CONFIG_FILE} {error}") from None
    return read_settings(text, CONFIG_FILE, Config())
