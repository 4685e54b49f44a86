"""Statements are the same whether they are split here or in a second process."""

import os

import pytest

from lorelint.contradictions import splitting
from lorelint.contradictions.sources import homes, read_sources, statements_of
from lorelint.git import side_job
from lorelint.git.repo import Repo
from lorelint.git.worktree import WorkTree
from lorelint.knowledge.project import Project

TEXT = (
    "# Jobs\n\nRetry twice. Then park it.\n\n## Limits\n\nNever:\n\n- Log café keys.\n\n**Maturity**: Alpha\n"
)
DOCS = {
    "CLAUDE.md": TEXT,
    "thoughts/shared/research/same.md": TEXT,
    "thoughts/shared/research/copy.md": TEXT,
    "thoughts/shared/research/lower.md": f"---\ntopic: Jobs\n---\n{TEXT}",
    "thoughts/shared/research/table.md": "| Job | Tries |\n|---|---|\n| sync | 3 |\n",
    "thoughts/shared/research/empty.md": "",
}


@pytest.mark.parametrize("has_second_process", [False, hasattr(os, "fork")])
def test_statements_are_the_same_from_either_process(repo, monkeypatch, has_second_process):
    monkeypatch.setattr(splitting, "MANY_DOCS", 0)
    monkeypatch.setattr(side_job, "can_fork", lambda: has_second_process)
    repo.commit(DOCS)
    project = Project.on_disk(WorkTree(Repo(str(repo.path))))
    sources = list(read_sources(project, homes(project, project.collections)))
    assert len(sources) == len(DOCS)
    for some in (sources, sources[1:]):
        expected = [(each.path, statements_of(each)) for each in some]
        assert list(splitting.statements_by_path(project, some).items()) == expected
