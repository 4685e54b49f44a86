"""What `lorelint init` says."""

from collections.abc import Iterator

from lorelint.adoption.hook_config import HOOK_TYPES, MERGE_TYPE, PRE_COMMIT_FILE
from lorelint.adoption.setup import PLACEHOLDER, POLICY_MEANINGS, VERIFY_INPUT, Setup, SetupFile
from lorelint.formats.text import render_lines
from lorelint.immutable.replay import Replay
from lorelint.knowledge.agents import Kind
from lorelint.knowledge.collection import Collection
from lorelint.knowledge.project import Project
from lorelint.markdown.escape import shortened
from lorelint.text import plural

HOOK_COMMAND = "lorelint check --staged --write-index"
RUNNER_SNIPPETS = {
    "lefthook": ["pre-commit:", "  commands:", "    lorelint:", f"      run: {HOOK_COMMAND}"],
    "husky": [HOOK_COMMAND],
}
_RUNNER_FILES = {"lefthook": "its configuration", "husky": ".husky/pre-commit"}
_NOUNS: dict[Kind, str] = {
    "instructions": "instruction file",
    "rule": "rule",
    "skill": "skill",
    "skill-file": "skill reference",
    "sub-agent": "sub-agent",
    "command": "command",
    "memory": "memory file",
    "learnings": "learnings file",
}
_RECORDS = {"decision": "decision record", "frozen": "research doc", "checklist": "plan"}
_PATHS_NAMED = 2
_COMMITS_NAMED = 3


def render_found(project: Project) -> str:
    rows = [row for noun in dict.fromkeys(_NOUNS.values()) for row in _living(project, noun)]
    rows += [
        (plural(len(each.docs), "source doc"), f"{each.path} ({each.policy})") for each in project.collections
    ]
    if not rows:
        return "Found no agent knowledge yet. The hook will check it as it appears.\n"
    return render_lines(["Found:", *_columns(rows)])


def render_offer(offer: Collection, gets_index: bool, past: Replay, is_partial: bool) -> str:
    """`is_partial` says that git could not read every old version."""
    is_spec = not {"specs", "openspec"}.isdisjoint(offer.path.lower().split("/"))
    noun = "spec doc" if is_spec and offer.policy != "decision" else _RECORDS[offer.policy]
    indexed = " it gets an INDEX.md, and" if gets_index else ","
    effect = f"As a collection{indexed} {POLICY_MEANINGS[offer.policy]}."
    holds = f"{offer.path} holds {plural(len(offer.docs), noun)}."
    return render_lines(["", holds, effect, *_refusal_lines(past, is_partial)])


def _refusal_lines(past: Replay, is_partial: bool) -> Iterator[str]:
    if not past.commits:
        yield "There are no past commits to try that policy on."
        return
    yield (
        f"That policy would have refused {len(past.refused)} of the last {plural(past.commits, 'commit')}"
        f" ({past.touching} changed the folder)."
    )
    for commit in past.refused[:_COMMITS_NAMED]:
        yield f"  {commit.id[:7]} {shortened(commit.subject)}"
    if len(past.refused) > _COMMITS_NAMED:
        yield f"  and {len(past.refused) - _COMMITS_NAMED} more"
    if is_partial:
        yield "This clone lacks some old versions, so there may be more."


def render_setup(setup: Setup, needs_index: bool) -> str:
    lines = ["", *(line for file in setup.files for line in _file_lines(file))]
    if setup.adds_merges:
        lines.append(
            f"`default_install_hook_types` now has {MERGE_TYPE}, so that merges are checked. "
            "Your other hooks will run on merges too, unless their `stages` say otherwise."
        )
    if setup.runner in RUNNER_SNIPPETS:
        place = _RUNNER_FILES[setup.runner]
        lines.append(f"This repo uses {setup.runner}. Add this to {place}, if it is not there yet:")
        lines += [f"    {line}" for line in RUNNER_SNIPPETS[setup.runner]]
    if setup.source and setup.source.is_local:
        lines.append(
            f"Only this machine has {setup.source.url}: make `repo` a URL before you share the hook."
        )
    if any(PLACEHOLDER in file.text for file in setup.files if file.path != PRE_COMMIT_FILE):
        lines.append(f"The workflows will not run until you replace {PLACEHOLDER} with its place on GitHub.")
    if any(file.action == "created" and VERIFY_INPUT in file.text for file in setup.files):
        lines.append(
            f"The workflows set `{VERIFY_INPUT}`: once they have a key, they send parts of your code to the "
            "model, and not only docs. Delete that line to keep the code to yourself."
        )
    commands = []
    if setup.runner not in RUNNER_SNIPPETS:
        types = "" if setup.checks_merges else "".join(f" -t {name}" for name in HOOK_TYPES)
        commands.append((f"{setup.runner} install{types}", "run the hook on every commit"))
    if needs_index:
        commands.append(("lorelint index", "write each collection's INDEX.md"))
    commands += [
        ("lorelint check --all", "see today's problems"),
        ("lorelint baseline", "accept them for now, so that only new ones fail"),
    ]
    return render_lines([*lines, "", "Next:", *_columns(commands)])


def _living(project: Project, noun: str) -> Iterator[tuple[str, str]]:
    paths = sorted(
        (doc.path for doc in project.living_docs.values() if _NOUNS[doc.kind] == noun),
        key=lambda path: path.count("/"),
    )
    if paths:
        more = f" and {len(paths) - _PATHS_NAMED:,} more" if len(paths) > _PATHS_NAMED else ""
        yield plural(len(paths), noun), ", ".join(paths[:_PATHS_NAMED]) + more


def _file_lines(file: SetupFile) -> Iterator[str]:
    yield {
        "created": f"Wrote {file.path}.",
        "extended": f"Added the hook to {file.path}.",
        "kept": f"Left {file.path} as it is.",
        "hooked": f"Left {file.path} as it is: it has the hook.",
        "by-hand": f"Left {file.path} as it is. Merge these lines into it:",
    }[file.action]
    if file.action == "by-hand":
        yield from (f"    {line}" for line in file.text.splitlines())


def _columns(rows: list[tuple[str, str]]) -> list[str]:
    width = max(len(left) for left, _ in rows)
    return [f"  {left:<{width}}  {right}" for left, right in rows]
