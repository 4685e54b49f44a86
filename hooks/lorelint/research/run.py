"""`lorelint research`: refresh each index, then look for contradictions."""

from datetime import date
from typing import NamedTuple

from lorelint.contradictions.options import Options
from lorelint.contradictions.run import PassResult, run_pass
from lorelint.errors import EXIT_OK, EXIT_PROBLEMS
from lorelint.index.refresh import Refreshed, refresh
from lorelint.knowledge.folders import open_collections
from lorelint.knowledge.project import Project
from lorelint.llm.model import Model


class Researched(NamedTuple):
    project: Project
    indexes: list[Refreshed]
    # None without a model.
    outcome: PassResult | None

    def exit_code(self, strict: bool = False) -> int:
        is_kept = any(each.is_kept for each in self.indexes)
        indexed = EXIT_PROBLEMS if is_kept or self.project.reader.unreadable else EXIT_OK
        return max(indexed, self.outcome.exit_code(strict) if self.outcome else EXIT_OK)


def research(model: Model | None, options: Options, today: date, force: bool = False) -> Researched:
    project, collections = open_collections(options.folders, options.git_dir)
    indexes = [refresh(project, each, today, options.dry_run, force) for each in collections]
    outcome = run_pass(project, collections, model, options, today) if model else None
    return Researched(project, indexes, outcome)
