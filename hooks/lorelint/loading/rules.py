from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "symlink": Rule("error", "An agent's file or folder is a symlink that leads nowhere."),
    "frontmatter": Rule(
        "warning", "Frontmatter that an agent needs is broken, missing or misplaced.", is_about_file=True
    ),
    "suffix": Rule("warning", "A rule's file name ends so that the agent passes over it."),
}
