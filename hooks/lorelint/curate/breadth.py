"""Whom a text is for: one agent, this project, or any project."""

from lorelint.curate.report import Applicability
from lorelint.curate.study import Study
from lorelint.curate.team import Member
from lorelint.curate.terms import Terms


def repo_paths(study: Study, terms: Terms) -> list[str]:
    snapshot = study.project.snapshot
    return sorted(
        path for path in terms.files | terms.folders if path in snapshot.entries or path in snapshot.folders
    )


def scope_of_entry(
    study: Study, terms: Terms, member: Member, other_agents: tuple[str, ...]
) -> Applicability:
    paths = repo_paths(study, terms)
    role = study.reader.terms(member.role).words
    if paths and not other_agents and all(map(member.owns_path, paths)):
        return Applicability("agent", f"names only what {member.name} owns, such as `{paths[0]}`")
    if paths:
        shown = next((path for path in paths if not member.owns_path(path)), paths[0])
        return Applicability("project", f"names `{shown}` of this repo")
    if not other_agents and (shared := sorted(role.keys() & terms.words.keys())):
        return Applicability("agent", f"is about `{role[shared[0]]}`, which is in {member.name}'s role")
    if names := sorted([*terms.files, *terms.symbols.values()]):
        return Applicability("project", f"is tied to code: it names `{names[0]}`")
    return Applicability("global", "names no file or symbol")
