"""A repo whose doc is wrong about its code, and models that play a script."""

import re

from tests.models import fake_model

CLAIM = "Jobs are retried three times."
DOC = f"# Project\n\n## Jobs\n\n{CLAIM} They run in order.\n"
CODE = "import time\n\nRETRY_LIMIT = 7\n\n\ndef run(job):\n    job.start()\n"
FILES = {"CLAUDE.md": DOC, "src/jobs.py": CODE}
LIMIT = {"kind": "quote", "path": "src/jobs.py", "text": "RETRY_LIMIT = 7"}


def finding(*evidence, quote=CLAIM, doc="CLAUDE.md", replacement="Jobs are retried seven times.", **rest):
    fields = {"doc": doc, "quote": quote, "why": "The limit is seven.", "replacement": replacement}
    return {**fields, "evidence": list(evidence or [LIMIT]), **rest}


def search(text, path="", **rest):
    return {"kind": "search", "text": text, "path": path, **rest}


def read(path, **rest):
    return {"kind": "read", "path": path, **rest}


def round_of(prompt):
    match = re.search(r"This is round (\d) of \d\. The last allows no look-ups\.\n$", prompt)
    return int(match[1]) if match else 3


def script(*replies):
    """One reply a round, and then nothing more to say. An exception is raised."""

    def answer(prompt):
        reply = [*replies, {}, {}, {}][round_of(prompt) - 1]
        if isinstance(reply, Exception):
            raise reply
        return reply

    return answer


def reporting(*findings):
    return script({"findings": list(findings)})


def careful(prompt):
    """Looks the limit up, and reports the claim if it is shown and wrong."""
    if round_of(prompt) == 1:
        return {"lookups": [search("retry_limit", "src")]}
    return {"findings": [finding()] if CLAIM in prompt and "3: RETRY_LIMIT = 7" in prompt else []}


class Verified:
    """One run of `lorelint verify --format json`."""

    def __init__(self, repo, *args, answer=careful, **options):
        with fake_model(answer) as model:
            outcome = repo.lorelint("verify", "--format=json", *args, **options)
        assert outcome.out, outcome
        self.code, self.json, self.prompts = outcome.code, outcome.json, model.prompts
        self.requests = model.requests
        self.sent = "\n".join(self.prompts)
        self.findings = self.json["findings"]
        self.places = [f"{each['path']}:{each['line']}" for each in self.findings]
        self.share = tuple(self.json["coverage"]["sections"].values())


def say(repo, *args, answer=careful, **options):
    with fake_model(answer):
        return repo.lorelint("verify", *args, **options)


def answer_to(repo, lookup, *args):
    """What the model is told in reply to one look-up."""
    second = Verified(repo, *args, answer=script({"lookups": [lookup]})).prompts[1]
    return (
        second.partition("Your look-ups:\n<repo-text>\n")[2].partition("\n</repo-text>")[0].partition("\n")[2]
    )


def filler(count, words=800):
    """Sections that each fill an exchange."""
    return "".join(f"\n## Topic {number}\n\n{f'note{number} ' * words}\n" for number in range(count))
