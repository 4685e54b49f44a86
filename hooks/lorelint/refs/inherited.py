"""What a change only inherited from its parents."""

from collections import Counter

from lorelint.engine.run import Parent, Run
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.link_targets import LinkTargets
from lorelint.refs.mention import Mention
from lorelint.refs.stale import mentions_in
from lorelint.refs.verdict import Stale


def without_old_links(run: Run, parent: Parent, mentions: list[Mention]) -> list[Mention]:
    """A dead link needs no history, so it is new only if the parent had fewer of it."""
    targets = LinkTargets(run.project)
    broken = [each for each in mentions if targets.is_broken(each)]
    if not broken:
        return mentions
    old_targets = LinkTargets(parent.project)
    old_names = _old_names(parent)
    new_names = {old_names.get(each.doc, each.doc): each.doc for each in broken}
    allowance, old_lines = Counter[tuple[str, str]](), set()
    for document in parent.project.documents(list(new_names)):
        old_lines.update(document.lines)
        old = (each for each in mentions_in(document, lambda _: False) if old_targets.is_broken(each))
        allowance.update((new_names[each.doc], each.reference.text) for each in old)
    inherited = set()
    for each in sorted(broken, key=lambda each: _line(run, each) not in old_lines):
        allowance[each.doc, each.reference.text] -= 1
        if allowance[each.doc, each.reference.text] >= 0:
            inherited.add(each)
    moved = _taken_out(run, parent, old_targets, {each.reference.text for each in set(broken) - inherited})
    for each in broken:
        if each not in inherited and moved[each.reference.text] > 0:
            moved[each.reference.text] -= 1
            inherited.add(each)
    return [each for each in mentions if each not in inherited]


def _taken_out(run: Run, parent: Parent, old_targets: LinkTargets, texts: set[str]) -> Counter[str]:
    """Dead links that the change took out of a doc. Splitting or merging docs moves debt, and adds none."""
    taken = Counter[str]()
    for old, new, *_ in parent.changes if texts else ():
        if not old or not is_markdown(old) or parent.project.snapshot.is_symlink(old):
            continue
        before = parent.project.reader.text(old) or ""
        after = run.project.reader.text(new) or "" if new and not run.project.snapshot.is_symlink(new) else ""
        lost = Counter({text: before.count(text) - after.count(text) for text in texts})
        for document in parent.project.documents([old] if +lost else []):
            links = mentions_in(document, lambda _: False)
            taken += lost & Counter(each.reference.text for each in links if old_targets.is_broken(each))
    return taken


def _line(run: Run, mention: Mention) -> str:
    return run.project.documents([mention.doc])[0].lines[mention.line - 1]


def merged_in(parent: Parent, stale: list[Stale]) -> set[Stale]:
    """In a merge: those of which this side has the mention, and whose loss is no news to it."""
    changed, old_names = {change.old_path for change in parent.changes}, _old_names(parent)
    old_losses = (each for each in stale if each.step and each.step.old_path not in changed)
    text = parent.project.reader.text
    return {
        each for each in old_losses if each.reference.text in (text(old_names.get(each.doc, each.doc)) or "")
    }


def _old_names(parent: Parent) -> dict[str, str]:
    return {new: old for old, new in parent.renames.items()}
