"""A small repo, and the changes that the tests make to it."""

from tests.sandbox import numbered_lines

OLD = "Always install packages with pnpm in this repository."
NEW = "Never install packages with pnpm in this repository."
SEALED = "thoughts/shared/research/2026-01-05-queues.md"
RULE = ".claude/rules/tools.md"
LEARNINGS = "memory/agents/backend/learnings.md"

SEALED_TEXT = "---\ndate: 2026-01-05\ntopic: Queues\n---\n\n# Queues\n\nJobs are retried twice.\n"
CONTRADICTING = {RULE: f"# Tools\n\nIntro.\n\n- {NEW}\n"}
REWRITING = {SEALED: SEALED_TEXT.replace("twice", "for ever")}
OVERGROWN = {LEARNINGS: numbered_lines(70)}
HARMLESS = {"src/app.py": "print()\n"}


def start(repo):
    repo.write({"CLAUDE.md": f"# Notes\n\n- {OLD}\n", SEALED: SEALED_TEXT})
    # These tests are about the model's verdicts, not the offline check's.
    repo.stage({".lorelint.yaml": "severity:\n  duplicates: off\n"})
    assert repo.lorelint("index").code == 0
    return repo.commit()


def on_branch(repo, files, message="Change", branch="topic"):
    current = repo.git("branch", "--show-current")
    repo.git("switch", *([] if repo.git("branch", "--list", branch) else ["--create"]), branch)
    commit = repo.commit(files, message)
    repo.git("switch", current)
    return commit


def judge(prompt, explanation="One demands pnpm and the other forbids it."):
    found = {"between": [RULE, "CLAUDE.md"], "claim_a": NEW, "claim_b": OLD, "explanation": explanation}
    return {"contradictions": [found] if NEW in prompt and OLD in prompt else []}
