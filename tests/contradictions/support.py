"""Docs that disagree, and a model that knows which of their sentences do."""

import re

from tests.models import fake_model

RESEARCH = "thoughts/shared/research"
LOG = f"{RESEARCH}/CONTRADICTIONS.md"
LIVING_LOG = ".claude/CONTRADICTIONS.md"
OLD, NEW = f"{RESEARCH}/2026-01-05-queue.md", f"{RESEARCH}/2026-02-09-outage.md"
RULE = ".claude/rules/tools.md"
RETRIES_3, RETRIES_5 = "The worker retries a failed job 3 times.", "The worker retries a failed job 5 times."
PNPM, NPM = "Install packages with `pnpm`.", "Always install packages with `npm`."
RECORDS = {
    OLD: f"---\ntags: [queue]\n---\n# Queue\n\n## Limits\n\n{RETRIES_3}\n",
    NEW: f"# Outage\n\nDisks filled overnight. {RETRIES_5}\n",
}
LIVING = {"CLAUDE.md": f"# Project\n\n- {PNPM}\n", RULE: f"# Tools\n\n{NPM}\n"}
NOTHING = {"contradictions": []}


def entry(doc_a, claim_a, doc_b, claim_b, explanation="They differ."):
    return {"between": [doc_a, doc_b], "claim_a": claim_a, "claim_b": claim_b, "explanation": explanation}


def replying(*entries):
    return lambda prompt: {"contradictions": list(entries)}


def knowing(*pairs):
    """Reports each pair that a prompt shows, under the names that the prompt gives."""

    def name(prompt, sentence):
        return re.findall(r"\[\[(.+?)\]\]", prompt[: prompt.index(sentence)])[-1]

    def answer(prompt):
        shown = [(a, b) for a, b in pairs if a in prompt and b in prompt]
        return {"contradictions": [entry(name(prompt, a), a, name(prompt, b), b) for a, b in shown]}

    return answer


judge = knowing((RETRIES_3, RETRIES_5), (PNPM, NPM))


class Pass:
    """One run of `lorelint contradictions --format json`."""

    def __init__(self, repo, *args, answer=judge, **options):
        with fake_model(answer) as model:
            flags = ("--format=json", "--reference-date=2026-03-01")
            outcome = repo.lorelint("contradictions", *flags, *args, **options)
        assert outcome.out, outcome
        self.code, self.json, self.prompts = outcome.code, outcome.json, model.prompts
        self.sent = "\n".join(self.prompts)
        found = self.json["contradictions"]
        self.ids = [each["id"] for each in found]
        self.places = [tuple(f"{each[side]['path']}:{each[side]['line']}" for side in "ab") for each in found]


def say(repo, *args, answer=judge, **options):
    with fake_model(answer):
        return repo.lorelint(*args, "--reference-date=2026-03-01", **options)


def cluster(topic, *bodies):
    """Docs that cluster with each other and with no others."""
    head = f"---\ntopic: {topic} design\ntags: [{topic}, {topic}-api]\n---\n"
    return {f"{RESEARCH}/{topic}-{number:02}.md": f"{head}{body}\n" for number, body in enumerate(bodies)}


def files_in(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}
