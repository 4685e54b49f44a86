"""Decides which rules a person should review. Rule files are never changed."""

import re
from datetime import timedelta

from lorelint.curate.ages import rule_ages
from lorelint.curate.areas import Area, areas_of
from lorelint.curate.redundancy import Redundancy
from lorelint.curate.relevance import Topic, topic_of
from lorelint.curate.report import ACTIONS, LEVELS, Freshness, Gap, Item, Pattern, Relevance, Report
from lorelint.curate.rule_scores import Rule
from lorelint.curate.study import Study
from lorelint.curate.work import RECENT_DAYS, recent_commits
from lorelint.diagnostic import Place
from lorelint.knowledge.budget import budgets
from lorelint.knowledge.passages import passages_of
from lorelint.markdown.escape import shortened

_BOLD = re.compile(r"(?<![^\s(])\*\*([^*]+)\*\*")


def curate_rules(study: Study) -> Report:
    project = study.project
    docs = [doc for doc in project.living_docs.values() if doc.kind == "rule"]
    rules = [Rule(study, doc, document) for doc in docs if (document := project.document(doc.path))]
    notes = [] if rules else ["There are no rule files, so there is nothing to curate."]
    ages = rule_ages(study, [rule.document for rule in rules], notes)
    passive = Redundancy(study).passive_rules([rule.doc for rule in rules])
    activity = _activity(study)
    has_global_rules = any(rule.doc.path.startswith("rules/") for rule in rules)
    items = []
    for rule in rules:
        path = rule.doc.path
        relevance = passive.get(path) or _relevance(study, rule, activity, passive)
        items.append(
            _item(study, rule, relevance, ages[path])._replace(misplaced=rule.misplacement(has_global_rules))
        )
    items.sort(key=lambda item: (ACTIONS.index(item.action), LEVELS.index(item.relevance.level)))
    uncovered = (
        area for area in areas_of(study, None) if rules and not any(rule.covers(area) for rule in rules)
    )
    gaps = [Gap(area.name, area.evidence, _promote_candidates(study, area)) for area in uncovered]
    return Report(
        "rules", "rules", study.today, study.work, items, gaps, notes, budgets=tuple(budgets(project))
    )


def _activity(study: Study) -> list[Topic]:
    """A rule for code that was changed this month is not idle, whatever the tasks say."""
    if study.work.sources in ([], ["commits"]):
        return []
    commits = recent_commits(study.roster, study.today, since=study.today - timedelta(RECENT_DAYS))
    return [topic_of(task, study.reader) for task in commits.tasks]


def _relevance(study: Study, rule: Rule, activity: list[Topic], passive: dict[str, Relevance]) -> Relevance:
    if not study.topics:
        return Relevance("medium", "there is no upcoming work to judge it by")
    link = rule.relevance(study.topics)
    if found := (link if link and link.level == "high" else rule.as_guardrail() or link):
        return found
    if recent := rule.relevance(activity):
        return recent._replace(level="medium")
    for path, relevance in passive.items():
        if relevance.covered_by and relevance.covered_by.path == rule.doc.path:
            return Relevance("medium", f"is the copy to keep of what {path} repeats")
    return Relevance("low", "no upcoming work or recent commit touches its files or its subject")


def _item(study: Study, rule: Rule, relevance: Relevance, freshness: Freshness) -> Item:
    is_idle = relevance.level == "low" and freshness.level != "fresh"
    first = next((each.text for each in passages_of(study.project, rule.doc) if not each.is_label), "")
    summary = shortened(rule.document.field("description") or _BOLD.sub(r"\1", first[:400]), 160)
    item = Item(
        "KEEP", shortened(rule.title), summary, Place(rule.doc.path), relevance, freshness, rule.scope
    )
    action = "REVIEW" if is_idle or relevance.level == "passive" else item.action
    return item._replace(action=action, lines=rule.document.line_count)


def _promote_candidates(study: Study, area: Area) -> tuple[Pattern, ...]:
    near = (
        each for each in area.near(study.lessons) if not each.is_archived and area.link(study, each.terms)
    )
    return tuple({each.places: each for each in map(study.kinship.pattern, near) if each}.values())
