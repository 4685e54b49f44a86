from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "outdated": Rule("error", "INDEX.md does not list exactly the docs that git has."),
    "aged": Rule("warning", "Docs have changed class or details since INDEX.md was written."),
    "foreign": Rule("warning", "INDEX.md was not generated, so it is not kept up to date."),
}
