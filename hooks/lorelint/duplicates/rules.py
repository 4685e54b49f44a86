from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "repeat": Rule("warning", "An entry says what its file, or a rule that is loaded anyway, already says."),
    "conflict": Rule("warning", "Two statements differ only in a negation or a number.", spans_files=True),
    "mirror": Rule("warning", "A passage was edited, and its copy in another agent's file was not."),
}
