from lorelint.rules import caps, duplicates, harvest, immutable, index, refs
from lorelint.rules.rule import Rule

_BY_CHECK = {
    "caps": caps.RULES,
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
