from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "edited": Rule("error", "The body of a sealed doc changed."),
    "frontmatter": Rule("error", "A sealed doc's date, topic, title or git_commit changed."),
    "reopened": Rule("error", "A sealed doc's status was set back to an open one."),
    "removed": Rule("error", "A sealed doc was deleted, moved out or swapped for a symlink."),
}
