from typing import NamedTuple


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
    memory_lines: int = 200
    memory_bytes: int = 25_000
    codex_chain_bytes: int = 32 * 1024
    windsurf_characters: int = 12_000
