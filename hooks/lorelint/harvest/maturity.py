"""The evidence that each level needs. `promote` and the check both ask here."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from lorelint.git.snapshot import Snapshot
from lorelint.harvest.entry import LevelChange, ToolkitEntry
from lorelint.harvest.vocabulary import LEVELS

NOT_VALIDATED = "not yet validated"
PROJECTS_NEEDED = {"alpha": 0, "beta": 2, "stable": 3}
MIN_SCORE = 7.0
# `8.5`, `score 8.5`, `7/10`, `passed /bto-test Layer 2: 8.5`.
_SCORE = re.compile(
    r"(?i)(?:(?:.{0,80}[ (])??(?:/?bto|scored?)\b(?:layer \d|[^\d-]|-(?!\d))*+)?"
    r"(-?\d+(?:[.,]\d+)?)(?:[ /()].*|\.)?"
)
_NO_VALIDATION = re.compile(
    r"(?i)[\W_]*+(?:(?:not|no|none|nobody|never|n/?a|tbd|todo|pending|awaiting|unvalidated|untested|unreviewed"
    r"|score|не|нет|никто)(?![^\W_]).*|reviewer\W*)?"
)
_TEST_CASE = re.compile(r"(?i)test case:? (.+)|(\S+/\S+)")


def first_level(prior_uses: list[str]) -> str:
    return "beta" if len(prior_uses) >= PROJECTS_NEEDED["beta"] else "alpha"


def is_on_trust(card: ToolkitEntry) -> bool:
    """An adopted card needs no evidence for the level that it came with, nor for a lower one."""
    return card.log.is_adopted and not any(step.is_promotion for step in card.log.steps)


def suggestion(card: ToolkitEntry) -> str:
    """Empty unless the card has the projects that its next level needs."""
    if card.maturity not in ("alpha", "beta"):
        return ""
    level = LEVELS[LEVELS.index(card.maturity) + 1]
    if len(card.used_in) < PROJECTS_NEEDED[level]:
        return ""
    command = f"lorelint harvest promote {shlex.quote(card.name)}"
    if level == "stable":
        command += " --reviewer NAME"
    elif not card.log.seen_in:
        command += " --evidence TEXT"
    return f"It is used in {len(card.used_in)} projects now, enough for {level}: {command}"


def missing_evidence(card: ToolkitEntry, level: str, snapshot: Snapshot) -> Iterator[str]:
    if len(card.used_in) < PROJECTS_NEEDED[level]:
        yield f"{level} needs use in {PROJECTS_NEEDED[level]} distinct projects, not {len(card.used_in)}"
    if level == "stable":
        signals = [signal.strip() for signal in card.value("validated by").split(";")]
        faults = [validation_fault(signal, card.path, snapshot) for signal in signals]
        if all(faults):
            yield faults[0]


def validation_fault(signal: str, card_path: str, snapshot: Snapshot) -> str:
    """Empty for a score that is high enough, a test case that exists, or a reviewer's name."""
    if not signal.lower().startswith("test case") and (score := _SCORE.fullmatch(signal)):
        is_enough = MIN_SCORE <= float(score[1].replace(",", ".")) <= 10
        return "" if is_enough else f"stable needs a score from {MIN_SCORE} to 10, not {score[1]}"
    if test_case := _TEST_CASE.fullmatch(signal):
        path = test_case[1] or test_case[2]
        places = [
            posixpath.normpath(posixpath.join(base, path)) for base in ("", posixpath.dirname(card_path))
        ]
        places = [each for each in places if {"references", "examples"} & set(each.split("/")[:-1])]
        is_there = any(map(snapshot.is_file, places))
        return "" if is_there else f"the test case {path} is not a file in a references/ or examples/ folder"
    if _NO_VALIDATION.fullmatch(signal):
        return "stable needs a score, a test case or a second reviewer"
    return ""


def log_faults(card: ToolkitEntry, before: ToolkitEntry | None) -> Iterator[str]:
    """`before` is the same card as an earlier commit had it."""
    steps = card.log.steps
    # A card that does not say how it began may have begun at beta, but never at stable.
    start = card.log.first_level or (steps[0].start if steps else card.maturity.replace("stable", "beta"))
    if start == "stable" and not card.log.is_adopted:
        yield "no card starts at stable"
    elif fault := _chain_fault(start, steps, card.maturity):
        yield fault
    elif before and before.maturity and before.maturity != card.maturity:
        # Steps that would be valid in a new card cannot stand in for this change.
        added = steps[len(before.log.steps) :]
        yield from filter(None, [_chain_fault(before.maturity, added, card.maturity)])


def _chain_fault(level: str, steps: list[LevelChange], end: str) -> str:
    for step in steps:
        move = f"{step.start} -> {step.end}"
        if LEVELS.index(step.end) - LEVELS.index(step.start) != (1 if step.is_promotion else -1):
            return f"its log has {move}, which is not one level {'up' if step.is_promotion else 'down'}"
        if step.start != level:
            return f"its log has {move} where the card was {level}"
        if not step.grounds:
            return f"its log gives no {'evidence' if step.is_promotion else 'reason'} for {move}"
        level = step.end
    return "" if level == end else f"no step from {level} to {end} is logged"
