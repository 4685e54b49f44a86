from lorelint.rules.rule import Rule

RULES: dict[str, Rule] = {}
