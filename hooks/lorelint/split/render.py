"""A doc's sections with their sizes, and the moves to paste."""

import shlex
from collections.abc import Callable, Iterator

from lorelint.split.proposals import Length, Planner, Proposal
from lorelint.split.sections import moved_lines, name_of
from lorelint.text import plural, printable, tokens_in


def render_plan(planner: Planner, typed: Callable[[str], str]) -> str:
    """`typed` spells a path of the repo from the user's folder."""
    return "".join(printable(line) + "\n" for line in (*_sections(planner), "", *_advice(planner, typed)))


def _sections(planner: Planner) -> Iterator[str]:
    document, size = planner.document, planner.size
    yield f"{document.path}: {_against(size, planner.cap)}, about {tokens_in(size.bytes):,} tokens"
    if document.sections:
        yield f"{'lines':>7} {'tokens':>8}"
    for section in document.sections:
        lines, size_in_bytes = planner.size_of(moved_lines(document, section))
        yield f"{lines:>7,} {tokens_in(size_in_bytes):>8,}  {'  ' * (len(section.titles) - 1)}{section.title}"


def _advice(planner: Planner, typed: Callable[[str], str]) -> Iterator[str]:
    proposals, cap = planner.proposals, planner.cap
    after = planner.size_after(proposals)
    if planner.size.fits(cap):
        yield "It is within its caps. To move a section all the same, add --section HEADING --to PATH."
    elif proposals:
        yield f"{plural(len(proposals), 'move')} would leave {_against(after, cap)}:"
    # A section that only its line tells from another has to move before those above it.
    by_line = (
        name_of(planner.document, each.section).endswith(f":{each.section.heading_line}")
        for each in proposals
    )
    for proposal in reversed(proposals) if any(by_line) else proposals:
        yield ""
        yield f"  # {_reason(proposal)}"
        yield f"  {_command(planner, proposal, typed)}"
    if planner.generated and not planner.size.fits(cap):
        yield ""
        generated = plural(len(planner.generated), "line")
        yield f"The {generated} between BEGIN and END comments stay, since a tool may rewrite them."
    if not after.fits(cap):
        if proposals:
            yield ""
        yield "The rest is under no heading that can move. Give its topics headings, and run this again."


def _against(size: Length, cap: Length) -> str:
    lines = f"{size.lines:,} of {plural(cap.lines, 'line')}"
    return f"{lines}, {size.bytes:,} of {cap.bytes:,} bytes" if size.bytes > cap.bytes else lines


def _reason(proposal: Proposal) -> str:
    saved = (
        f"Saves {plural(proposal.saved.lines, 'line')} and about {tokens_in(proposal.saved.bytes):,} tokens."
    )
    if proposal.destination.scopes:
        return f"{saved} The paths in it lie in {proposal.folder}/, so it can load with those files."
    if proposal.is_standing:
        return f"{saved} Nothing milder is enough. Move back any rule that every task needs."
    return f"{saved} It reads as a procedure or a reference, which can be looked up."


def _command(planner: Planner, proposal: Proposal, typed: Callable[[str], str]) -> str:
    name, destination = name_of(planner.document, proposal.section), proposal.destination
    section = [f"--section={name}"] if name.startswith("-") else ["--section", name]
    globs = ["--paths", *destination.globs] if destination.globs else []
    words = [typed(planner.document.path), *section, "--to", typed(destination.path), *globs, "--apply"]
    return shlex.join(["lorelint", "split", *words])
