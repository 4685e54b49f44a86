from lorelint.caps import rules as caps
from lorelint.duplicates import rules as duplicates
from lorelint.harvest import rules as harvest
from lorelint.immutable import rules as immutable
from lorelint.index import rules as index
from lorelint.loading import rules as loading
from lorelint.refs import rules as refs
from lorelint.rule import Rule

_BY_CHECK = {
    "caps": caps.RULES,
    "loading": loading.RULES,
    "immutable": immutable.RULES,
    "index": index.RULES,
    "refs": refs.RULES,
    "duplicates": duplicates.RULES,
    "harvest": harvest.RULES,
}
_UNREADABLE = Rule("error", "A file that the check needs cannot be read.")

CHECK_NAMES = tuple(_BY_CHECK)
RULES = {
    f"{check}/{name}": rule
    for check, rules in _BY_CHECK.items()
    for name, rule in {**rules, "unreadable": _UNREADABLE}.items()
}
