"""The files whose names suggest a secret. No command shows one to a model."""

import posixpath
import re

# .env, .env.local, .netrc, id_rsa, server.pem
_SECRET = re.compile(r"(?i)\.env(?:\..*)?|\.netrc|\.npmrc|\.pypirc|id_[a-z\d]+|.*\.(?:pem|key|p12|pfx)")


def is_named_like_secret(path: str) -> bool:
    return _SECRET.fullmatch(posixpath.basename(path)) is not None
