from typing import NamedTuple

from lorelint.knowledge import agents


class Caps(NamedTuple):
    learnings_lines: int = 60
    core_lines: int = 30
    task_relevant_lines: int = 30
    learnings_bytes: int = 8 * 1024
    always_loaded_lines: int = 200
    cursor_always_loaded_lines: int = 500
    on_demand_lines: int = 500
    living_doc_bytes: int = 40 * 1024
    budget_lines: int = 1000
    path_budget_tokens: int = 30_000
    memory_lines: int = agents.MEMORY_LINES.size
    memory_bytes: int = agents.MEMORY_BYTES.size
    codex_chain_bytes: int = agents.CHAIN_BYTES.size
    windsurf_characters: int = agents.RULE_CHARACTERS.size
    description_characters: int = agents.DESCRIPTION_CHARACTERS.size
