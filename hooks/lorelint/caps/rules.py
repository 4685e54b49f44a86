from lorelint.rule import Rule

RULES: dict[str, Rule] = {
    "learnings": Rule("error", "A learnings file has more lines than its cap."),
    "learnings-section": Rule("error", "A Core or Task-Relevant section has more lines than its cap."),
    "always-loaded": Rule("error", "A file that loads in every session has more lines than its cap."),
    "cut-off": Rule(
        "error", "Text lies past the point where an agent silently stops reading.", is_about_file=True
    ),
    "budget": Rule("error", "One agent always loads more lines than its budget.", spans_files=True),
    "path-budget": Rule(
        "warning", "To work on one file, an agent loads more tokens than the cap.", spans_files=True
    ),
    "on-demand": Rule(
        "warning", "A scoped rule, nested instruction file, skill, sub-agent or command is long."
    ),
    "bytes": Rule("warning", "A living doc is heavy, whatever its line count."),
    "ignored-learnings": Rule("warning", "Learnings that git ignores are over a cap."),
}
