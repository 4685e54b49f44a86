from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "link": Rule("error", "A Markdown link leads to no file or heading."),
    "import": Rule("error", "An @import leads to no file."),
    "path": Rule("error", "A path existed when the line was written, and is gone."),
    "line": Rule("warning", "The text that a file:line citation pointed at has moved, changed or gone."),
    "symbol": Rule("warning", "A name was defined in the code when the line was written, and is gone."),
    "command": Rule("error", "A script, make target or just recipe existed when cited, and is gone."),
    "glob": Rule("warning", "A rule's globs match no file, so it never loads."),
    "sealed": Rule("warning", "A change removes files that source docs cite.", spans_files=True),
}
