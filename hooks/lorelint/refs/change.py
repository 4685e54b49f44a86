"""What a change made false: the old lines that it broke, and the false lines that it adds."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from lorelint.engine.run import Parent, Run
from lorelint.git.history import commits_since
from lorelint.knowledge.project import Project
from lorelint.knowledge.reader import is_markdown
from lorelint.refs.diff import Diff
from lorelint.refs.history.history import History, Span
from lorelint.refs.judging import Files, RuleSet
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.verdict import Judgement, Stale, without_repeats

# A rule, and a reference's text and target.
_Claim = tuple[str, str, str]


class ChangeJudge:
    def __init__(self, run: Run, diff: Diff, rules: RuleSet, broken: dict[str, set[str]]) -> None:
        """`broken` names, for some docs, the only rules under which an old line may have broken."""
        self._run = run
        self._narrowed = {doc: names for doc, names in broken.items() if doc not in run.touched}
        self._diff = diff
        self._rules = rules
        self._before = [_Before(parent) for parent in run.parents]

    def judge(self, files: Files) -> Judgement:
        """Only the change itself can have broken an old line. A new one is held against all of history."""
        mentions = self._rules.extract(files, only={**files, **self._narrowed})
        new = self._new_among([each for each in mentions if each.doc in self._run.touched], files)
        old = self._rules.may_be_broken([each for each in mentions if each not in new], self._diff)
        new_in_order = [each for each in mentions if each in new]
        if self._run.parents[1:]:
            return self._introduced(old + new_in_order, files, is_whole=True)
        found = (
            self._introduced(old, files, is_whole=False),
            self._introduced(new_in_order, files, is_whole=True),
        )
        return Judgement(without_repeats(found[0].stale + found[1].stale), found[0].notes + found[1].notes)

    def _new_among(self, mentions: list[Mention], files: Files) -> set[Mention]:
        """Those that some parent does not have, in the same doc and on a line of the same text."""
        project = self._run.project
        wordings = {each: _wording(project, each) for each in mentions}
        counts, new = Counter(wordings.values()), set()
        for before in self._before:
            old = before.rules.extract({each.doc: files[each.doc] for each in mentions})
            surplus = counts - Counter(_wording(before.rules.project, each) for each in old)
            new |= {each for each in mentions if wordings[each] in surplus}
        return new

    def _introduced(self, mentions: list[Mention], files: Files, is_whole: bool) -> Judgement:
        if not mentions:
            return self._rules.judge([])
        stale, notes = self._rules.judge(mentions, History(self._run.project, self._span, is_whole))
        unsure = [each for each in stale if not self._is_own_doing(each)]
        inherited = {
            each
            for before in self._before
            if unsure
            for each in self._inherited(before, unsure, files, is_whole)
        }
        return Judgement([each for each in stale if each not in inherited], notes)

    def _is_own_doing(self, stale: Stale) -> bool:
        """In a merge, what is news to one side may be old to the other."""
        if stale.step is None or self._run.parents[1:]:
            return False
        return stale.commit is None or stale.commit in self._span.log

    def _inherited(self, before: "_Before", stale: list[Stale], files: Files, is_whole: bool) -> set[Stale]:
        """As many as the parent had in that doc, or in one that lost them: moving text adds no debt."""
        project = self._run.project
        claims = {_claim(each.mention) for each in stale}
        rules = sorted({rule for rule, _, _ in claims})
        docs = {before.old_name(each.doc) for each in stale}
        docs |= before.docs_that_lost({text for _, text, _ in claims if text}, project)
        mentions = [
            each for each in before.rules.extract(dict.fromkeys(docs, rules)) if _claim(each) in claims
        ]
        no_steps = Span([], [], {}, [])
        debt, _ = before.rules.judge(mentions, History(before.rules.project, no_steps, is_whole))
        allowance = Counter((before.new_name(each.doc), _claim(each.mention)) for each in debt)

        # What stayed on its line has the first call on the allowance.
        judged = {each.mention for each in stale}
        kept = self._rules.extract({doc: rules for doc, _ in allowance if _own_text(project, doc)})
        old_lines = {_line(before.rules.project, each.mention) for each in debt}
        unjudged = {(each.doc, each.line, _claim(each)) for each in kept if each not in judged}
        staying = Counter((doc, claim) for doc, _, claim in unjudged)
        inherited = set()
        for each in sorted(stale, key=lambda each: _line(project, each.mention) not in old_lines):
            key = (each.doc, _claim(each.mention))
            if allowance[key] > (staying[key] if is_whole else 0):
                allowance[key] -= 1
                inherited.add(each)
        moved = Counter(claim for _, claim in (allowance - staying).elements() if claim[1])
        for each in stale:
            if each not in inherited and moved[_claim(each.mention)] > 0:
                moved[_claim(each.mention)] -= 1
                inherited.add(each)
        return inherited

    @cached_property
    def _span(self) -> Span:
        run = self._run
        parents = [parent.commit for parent in run.parents if parent.commit]
        net = self._diff.changes
        if run.scope != "base":
            return Span(parents, net, {}, net)
        log = commits_since(run.project.repo, run.project.snapshot.commits, parents)
        # A branch's own commits are the better evidence, but a shallow clone may lack them.
        has_all = not run.project.repo.is_shallow or all(commit.parents for commit in log)
        return Span(parents, [], log, []) if has_all else Span(parents, net, {}, [])


class _Before:
    """A parent of the change, with the rules on it."""

    def __init__(self, parent: Parent) -> None:
        self.rules = RuleSet(parent.project)
        self._parent = parent
        self._old_names = {new: old for old, new in parent.renames.items()}

    def old_name(self, doc: str) -> str:
        return self._old_names.get(doc, doc)

    def new_name(self, doc: str) -> str:
        return self._parent.renames.get(doc, doc)

    def docs_that_lost(self, texts: Iterable[str], now: Project) -> set[str]:
        docs = set()
        for old, new, *_ in self._parent.changes:
            if old and is_markdown(old):
                earlier, later = _own_text(self._parent.project, old), _own_text(now, new)
                if earlier != later and any(earlier.count(text) > later.count(text) for text in texts):
                    docs.add(old)
        return docs


def _own_text(project: Project, path: str | None) -> str:
    return (project.reader.text(path) or "") if path and not project.snapshot.is_symlink(path) else ""


def _claim(mention: Mention) -> _Claim:
    return (mention.rule, mention.reference.text, mention.reference.target)


def _line(project: Project, mention: Mention) -> str:
    return project.documents([mention.doc])[0].lines[mention.line - 1]


def _wording(project: Project, mention: Mention) -> tuple[str, str, Reference, str]:
    """All that a mention is, but for where in its doc."""
    reference = mention.reference._replace(start=0, label_start=0)
    return (mention.rule, mention.doc, reference, _line(project, mention))
