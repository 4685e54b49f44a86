"""Which files no command shows to a model unasked: those named like secrets, and those that git lacks."""

import posixpath
import re
from collections.abc import Sequence

from lorelint.git.snapshot import Snapshot
from lorelint.text import plural

_SECRET_NAMES = (
    # .env, .env.local, .envrc, production.env, .dev.vars
    r"\.env(?:rc|[._-].*)?|.*\.env(?:\.local)?|\.dev\.vars",
    r"\.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)",
    # id_rsa, server.pem, prod.tfvars
    r"id_[a-z\d]+|.*\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfvars(?:\.json)?|tfstate)",
    # credentials, secrets.prod.yaml, client_secret_42.json; not code such as secrets.py
    r"\.?(?:secrets?|credentials)",
    r"(?:.*[._-])?(?:secrets?|credentials|service[_-]?account)(?:[._-].*)?\.(?:json|ya?ml|toml|ini|txt)",
)
# server.pem.bak, terraform.tfstate.backup
_SECRET = re.compile(rf"(?i)(?:{'|'.join(_SECRET_NAMES)})(?:\.(?:bak|backup|old|orig))?")
# secrets/db_password.txt, .secrets/prod/token; not code or docs such as secrets/vault.go
_IN_SECRET_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:\.?secrets?|\.?credentials|\.ssh)/(?:.*/)?(?:[^./]+|[^/]*\.(?:json|ya?ml|toml|ini|txt))$"
)


def is_named_like_secret(path: str) -> bool:
    return bool(_SECRET.fullmatch(posixpath.basename(path)) or _IN_SECRET_FOLDER.search(path))


def is_private(snapshot: Snapshot, path: str) -> bool:
    """Whether the file is ignored or untracked. A tracked symlink does not make its target public."""
    return not snapshot.is_tracked(snapshot.resolve(path) or "")


def private_docs_note(paths: Sequence[str]) -> str:
    count = plural(len(paths), "ignored or untracked doc")
    return f"Left out as private: {count}, such as {paths[0]}. `--include-ignored` sends them."
