from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "gate": Rule("error", "A card fails a deterministic quality gate."),
    "override": Rule("error", "A card overrides a gate that cannot be overridden, or gives no reason."),
    "maturity": Rule("error", "A card's maturity lacks its evidence or its logged steps."),
    "findings": Rule("error", "A findings file is malformed."),
}
