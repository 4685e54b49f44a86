"""Judges whole files, and keeps the verdicts. The next run judges only the mentions whose events happened."""

import os
from collections.abc import Callable, Iterable
from datetime import date
from typing import TYPE_CHECKING, Any

from lorelint.git.log import Commit, FileChange
from lorelint.knowledge.project import Project
from lorelint.refs.diff import edited, gone, last_part
from lorelint.refs.judging import Files, RuleSet
from lorelint.refs.reference import Mention, mention_from_json, with_tuples
from lorelint.refs.since import RepoState, Since
from lorelint.refs.verdict import Gap, Judgement, Rewrite, Stale, gap_notes, without_repeats

if TYPE_CHECKING:
    from lorelint.refs.history.history import History

# So many are sure to hold a reference that needs history, and are worth a second process.
MANY_FILES = 10
_COSTLIEST_RULE = "symbol"
# A file, a rule and an offset. The mentions there are judged again together, which keeps their order.
_Spot = tuple[str, str, int]


def find_stale(project: Project, docs: Iterable[str]) -> Judgement:
    """Everything stale in `docs`. Give them all at once: any number takes the same few git calls."""
    if not project.in_repo:
        return Judgement([], ["References were not checked: there is no git repository here."])
    rules = RuleSet(project)
    return judge_files(rules, rules.files_among(docs), "docs", (project.loading_id, project.imports))


def judge_files(
    rules: RuleSet, files: Files, purpose: str, context: object = None, keeps: bool = True
) -> Judgement:
    """Verdicts are kept for each `purpose`, and for as long as `context` is the same."""
    project = rules.project
    table = project.cache.table(f"{rules.name}-verdicts")
    slot = f"{purpose} {project.root}"
    now = RepoState(project, context)
    kept = table.get(slot)
    since = now.since(kept["state"]) if kept and _are_the_same(project, kept["on_disk"]) else None
    verdicts = _Verdicts(kept, since) if since else _Verdicts({}, Since())

    keys = {path: rules.key(path, names) for path, names in files.items()}
    changed = {path: names for path, names in files.items() if not verdicts.holds_for(path, keys[path])}
    verdicts.keep_only(files.keys() - changed.keys())
    again = verdicts.take_concerned(rules, files) if len(changed) < len(files) else []
    if changed or again:
        verdicts.judge(rules, changed, again, now.changes)

    is_news = changed or again or not kept or kept["state"] != now.as_json or kept["keys"] != keys
    # What git could not read today, it may fetch tomorrow.
    if keeps and is_news and not project.repo.blobs.found_missing:
        table.put(slot, {"state": now.as_json, "keys": keys, **verdicts.as_json()})
    project.cache.save()
    return Judgement(without_repeats(verdicts.stale), rules.notes + gap_notes(project.repo, verdicts.gaps))


class _Verdicts:
    """Those of the last run, which this one brings up to date."""

    def __init__(self, kept: dict[str, Any], since: Since) -> None:
        self._keys: dict[str, str] = kept.get("keys", {})
        self._since = since
        self.stale: list[Stale] = []
        self.gaps: list[Gap] = []
        self._on_disk: dict[str, bool] = {}
        self._later_names: set[tuple[str, str]] = set()
        self._add(kept)
        # What happens to a file under its later name happens to a mention of its old one.
        pairs = ((event(old), event(later)) for old, later in self._later_names for event in (gone, edited))
        since.events.update([of_old for of_old, of_later in pairs if of_later in since.events])

    def holds_for(self, path: str, key: str) -> bool:
        return self._keys.get(path) == key and path not in self._since.redated

    def keep_only(self, docs: set[str]) -> None:
        self._keys = {doc: key for doc, key in self._keys.items() if doc in docs}
        self._drop(lambda mention: mention.doc not in docs)

    def take_concerned(self, rules: RuleSet, files: Files) -> list[Mention]:
        """The mentions whose events have happened. Their verdicts are dropped."""
        since = self._since
        spots = {_spot(each.mention) for each in self.stale if _names_a_changed_file(each, since)}
        spots |= {_spot(each.mention) for each in self.stale if _awaits_a_fetch(each)}
        woken = rules.woken(files, since.among)
        for doc, name, _ in spots:
            woken.setdefault(doc, set()).add(name)
        mentions = rules.extract({path: files[path] for path in woken if path in self._keys}, only=woken)
        spots |= {_spot(each) for each in mentions if since.among(rules[each.rule].watches(each))}
        self._drop(lambda mention: _spot(mention) in spots)
        return [each for each in mentions if _spot(each) in spots]

    def judge(self, rules: RuleSet, whole: Files, more: list[Mention], uncommitted: list[FileChange]) -> None:
        from lorelint.refs.history.history import History

        history = History(rules.project, uncommitted=uncommitted)
        if len(whole) < MANY_FILES:
            self.stale += rules.verdicts(rules.extract(whole) + more, history)
        else:
            self._judge_in_two_processes(rules, whole, more, history)
        self._note(rules, history)

    def _judge_in_two_processes(
        self, rules: RuleSet, whole: Files, more: list[Mention], history: "History"
    ) -> None:
        """git reads the log while the docs are parsed. Then a second process takes the costliest rule."""
        from lorelint.git.side_job import SideJob

        history.start_log()
        rules.extract_ahead(whole)
        mentions = rules.extract(whole) + more
        costly = [each for each in mentions if each.rule == _COSTLIEST_RULE]

        def judge_costly() -> dict[str, Any]:
            own = _Verdicts({}, Since())
            own.stale = rules.verdicts(costly, history)
            own._note(rules, history)
            return own.as_json()

        history.read_timeline()
        with SideJob(rules.project.repo, judge_costly) as job:
            self.stale += rules.verdicts([each for each in mentions if each.rule != _COSTLIEST_RULE], history)
            if theirs := job.finish():
                self._add(theirs)
            else:
                self.stale += rules.verdicts(costly, history)

    def _note(self, rules: RuleSet, history: "History") -> None:
        """What the verdicts depend on, besides their events."""
        self.gaps += history.gaps
        self._later_names |= history.later_names
        self._on_disk |= rules.places.seen_on_disk

    def _add(self, kept: dict[str, Any]) -> None:
        self.stale += [_from_json(row) for row in kept.get("stale", ())]
        self.gaps += [Gap(reason, mention_from_json(row)) for reason, row in kept.get("gaps", ())]
        self._on_disk |= kept.get("on_disk", {})
        self._later_names.update(map(tuple, kept.get("later_names", ())))

    def as_json(self) -> dict[str, Any]:
        return {
            "stale": list(map(_as_json, self.stale)),
            "gaps": self.gaps,
            "later_names": sorted(self._later_names),
            "on_disk": self._on_disk,
        }

    def _drop(self, is_dropped: Callable[[Mention], bool]) -> None:
        self.stale = [each for each in self.stale if not is_dropped(each.mention)]
        self.gaps = [each for each in self.gaps if not is_dropped(each.mention)]


def _are_the_same(project: Project, on_disk: dict[str, bool]) -> bool:
    return all(os.path.exists(os.path.join(project.root, path)) == was for path, was in on_disk.items())


def _names_a_changed_file(stale: Stale, since: Since) -> bool:
    if stale.step and not since.paths.isdisjoint((stale.step.old_path, stale.step.new_path)):
        return True
    return bool(
        stale.new_place and since.among(event(last_part(stale.new_place)) for event in (gone, edited))
    )


def _awaits_a_fetch(stale: Stale) -> bool:
    """A URL into the default branch may come true when that branch moves, which is no event."""
    return stale.reference.kind == "url" and stale.step is None


def _spot(mention: Mention) -> _Spot:
    return (mention.doc, mention.rule, mention.reference.start)


def _as_json(stale: Stale) -> list[Any]:
    step, commit = stale.step, stale.commit
    brief = commit and (commit.id, commit.parents, commit.day, commit.subject)
    return [stale._replace(step=step and step._replace(commit=None)), brief]


def _from_json(row: list[Any]) -> Stale:
    stale, brief = Stale(*with_tuples(row[0])), row[1]
    commit = brief and Commit(brief[0], tuple(brief[1]), date.fromisoformat(brief[2]), brief[3])
    return stale._replace(
        mention=mention_from_json(row[0][0]),
        step=stale.step and FileChange(*with_tuples(stale.step))._replace(commit=commit),
        rewrites=tuple(Rewrite(*each) for each in stale.rewrites),
    )
