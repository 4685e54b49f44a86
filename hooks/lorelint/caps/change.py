"""Which of the sizes that are over a cap a change answers for."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from lorelint.caps import limits
from lorelint.diagnostic import Diagnostic
from lorelint.engine.run import Parent, Run, total_sizes
from lorelint.knowledge.agents import Agent, changes_what_is_read
from lorelint.knowledge.budget import AgentContext, agent_contexts, costliest, working_paths
from lorelint.knowledge.project import Project
from lorelint.markdown.document import SAME_DOC_SHARE

# What is over a cap that only warns is mentioned again when one change makes it this many times as large.
_NOTABLE_GROWTH = 1.1


def worsened(run: Run, find: Callable[[Project], Iterable[Diagnostic]]) -> list[Diagnostic]:
    """What `find` reports now, if it crossed its cap or grew. Under `--all`, everything."""
    now = list(find(run.project))
    sizes, found = total_sizes(now), now
    for parent in run.parents:
        if not found:
            break
        old = [each._replace(path=parent.renames.get(each.path, each.path)) for each in find(parent.project)]
        before = total_sizes(old)
        found = [
            new for new in found if _is_worse(run, new, before.get(new.identity, 0), sizes[new.identity])
        ]
        for resolved in (each for each in old if each.identity not in sizes):
            # One old file excuses one new file, not every copy of it.
            if moved := next((each for each in found if _has_moved(run, parent, resolved, each)), None):
                found.remove(moved)
    return found


def paths_over_budget(run: Run) -> Iterator[Diagnostic]:
    """For each agent, the costliest of the paths that the change pushed over the cap, or far further."""
    project, config = run.project, run.project.config
    lowest, contexts = _lowest_path_cap(project), contexts_that_may_pass(project)
    paths = working_paths(project) if contexts else []
    for context in contexts:
        tokens = context.tokens_by_path(_may_cost_more(run, context, paths))
        caps = {path: config.caps_for(path).path_budget_tokens for path in tokens if tokens[path] > lowest}
        # Where the agent is over the cap before it opens a file, a path that adds little is not at fault.
        always = context.budget().tokens
        over = sorted(path for path, cap in caps.items() if _is_pushed_over(always, tokens[path], cap))
        for parent in run.parents:
            before = _tokens_before(parent, context.agent, over) if over else {}
            over = [path for path in over if _is_pushed_over(before[path], tokens[path], caps[path])]
        if over:
            path = costliest({path: tokens[path] for path in over})
            yield limits.path_budget(project, context, path, run.touched)


def contexts_that_may_pass(project: Project) -> list[AgentContext]:
    """Those in which some path could be over its cap, whatever files the repo has."""
    return [each for each in agent_contexts(project) if each.most_tokens > _lowest_path_cap(project)]


def _lowest_path_cap(project: Project) -> int:
    overrides = [each.caps.get("path_budget_tokens") for each in project.config.overrides.values()]
    return min(cap for cap in [project.config.caps.path_budget_tokens, *overrides] if cap is not None)


def _may_cost_more(run: Run, context: AgentContext, paths: list[str]) -> Sequence[str]:
    """Those that moved or load an edited file, unless the change alters which files are read."""
    symlinks = run.project.snapshot.symlinks
    if run.scope == "all" or any(path in symlinks or changes_what_is_read(path) for path in run.touched):
        return paths
    return sorted({*context.paths_that_load(run.touched, paths), *run.touched.intersection(paths)})


def _tokens_before(parent: Parent, agent: Agent, paths: list[str]) -> dict[str, int]:
    old_names = {new: old for old, new in parent.renames.items()}
    names = {path: old_names.get(path, path) for path in paths}
    context = AgentContext(parent.project, agent)
    tokens, always = context.tokens_by_path(sorted(names.values())), context.budget().tokens
    return {path: tokens.get(name, always) for path, name in names.items()}


def _is_worse(run: Run, diagnostic: Diagnostic, before: int, now: int) -> bool:
    """Text that is cut off is lost, so there every addition counts."""
    only_warns = run.project.config.severity_of(diagnostic) == "warning" and diagnostic.rule != "caps/cut-off"
    return _is_notable(before, now) if only_warns else now > before


def _is_pushed_over(before: int, now: int, cap: int) -> bool:
    return now > cap and (before <= cap or _is_notable(before, now))


def _is_notable(before: int, now: int) -> bool:
    return now >= round(before * _NOTABLE_GROWTH, 6)


def _has_moved(run: Run, parent: Parent, old: Diagnostic, new: Diagnostic) -> bool:
    """Text that was over its cap may stay so under a name that git does not call a rename.

    An instruction file that moves often leaves a link or an import behind.
    """
    if (old.rule, old.subject) != (new.rule, new.subject) or new.size > old.size:
        return False
    before, now = parent.project.document(old.path), run.project.document(new.path)
    return bool(before and now and now.share_of(before) >= SAME_DOC_SHARE)
