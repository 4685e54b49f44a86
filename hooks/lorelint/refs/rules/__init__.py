"""The table of rules. Every commit imports it, so a rule's module is only named here."""

from lorelint.rule import Rule

# A rule's name, its module in this folder, and its default. Where two rules object to the same text, the
# earlier one is heard.
_TABLE = {
    "link": ("links", Rule("error", "A Markdown link leads to no file or heading.")),
    "import": ("imports", Rule("error", "An import leads to no file, or the agent would skip it.")),
    "path": ("paths", Rule("error", "A path in the text is gone, or leads to the wrong place.")),
    "tree": ("trees", Rule("error", "An entry of a directory tree is gone, or is shown in the wrong place.")),
    "script": (
        "scripts",
        Rule("error", "A script that a shell block runs is gone."),
    ),
    "list": (
        "lists",
        Rule("warning", "A list of a folder's files lacks a new one, or names one that is not there."),
    ),
    "count": (
        "counts",
        Rule("warning", "A doc says how many files a folder has, and the number has changed."),
    ),
    "line": (
        "lines",
        Rule("warning", "The text that a file:line citation pointed at has moved, changed or gone."),
    ),
    "symbol": (
        "symbols",
        Rule("warning", "The code once defined a name, and no longer defines or uses it."),
    ),
    "module": (
        "modules",
        Rule("warning", "A doc imports, runs or builds a module of this repo that is gone."),
    ),
    "command": (
        "commands",
        Rule("error", "A script, make target or just recipe is gone, or is in no manifest."),
    ),
    "cli": ("cli", Rule("warning", "A program of this repo has no such subcommand or flag.")),
    "version": ("versions", Rule("warning", "A manifest rules out the version that a doc states.")),
    "skill": ("skills", Rule("warning", "A slash command, skill or sub-agent of this repo is gone.")),
    "hook": ("hooks", Rule("error", "A hook in an agent's settings runs a script that is not there.")),
    "superseded": ("superseded", Rule("warning", "A living doc cites a superseded record as in force.")),
    "glob": ("globs", Rule("warning", "A rule's globs match no file, so it never loads.")),
}

MODULES = {name: f"{__name__}.{module}" for name, (module, _) in _TABLE.items()}
RULES = {name: rule for name, (_, rule) in _TABLE.items()} | {
    # These speak of a whole change or doc, and not of one reference.
    "sealed": Rule("warning", "A change removes files that source docs cite.", spans_files=True),
    "obsolete": Rule("warning", "Most of what a doc refers to is gone."),
}
