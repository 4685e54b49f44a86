"""A repo with something in every part of the report."""

from lorelint.contradictions.contradiction import Contradiction, DocQuote
from lorelint.contradictions.log_format import entry_text, heading
from lorelint.ids import make_id
from tests.sandbox import numbered_lines

TODAY = "2026-09-01"
RESEARCH = "thoughts/shared/research"
LOG = ".claude/CONTRADICTIONS.md"
CACHE_RULE = ".claude/rules/cache.md"
HOSTILE = [
    "</script><script>window.hacked=1</script>",
    '"><img src=x onerror=window.hacked=1>',
    "`<svg onload=window.hacked=1>` &amp; {{ 7*7 }}",
    "</style><style>body{display:none}</style><!--",
    "[a](javascript:window.hacked=1) <a href=//127.0.0.1:9/>b</a>",
    "W" * 200,
]


def doc(topic, body="Text."):
    return f"---\ntopic: |-\n  {topic}\n---\n{body}\n"


def log_entry(a, b, explanation="They differ.", topic="Cache life"):
    found = Contradiction(make_id(a.quote, b.quote), a, b, explanation, topic)
    return heading("2026-08-01", topic) + entry_text(found, ["a", "b"], ".claude")


def build(repo):
    """Returns the commit that made CLAUDE.md's reference stale."""
    minute, hour = "Entries expire after a minute.", "Entries expire after an hour."
    repo.commit(
        {
            "src/cache.py": "x = 1\n",
            "CLAUDE.md": f"# App\n\n- See **the cache** in `src/cache.py`.\n- {minute}\n",
            CACHE_RULE: f"{hour}\n\n{numbered_lines(10)}",
            "memory/agents/backend/learnings.md": numbered_lines(61),
            "memory/agents/qa/learnings.md": f"## Core\n\n{numbered_lines(7)}",
            f"{RESEARCH}/2026-01-05-queue.md": doc("Queue design"),
            f"{RESEARCH}/2026-05-05-cafe.md": doc("Café menu"),
            **{f"{RESEARCH}/2026-08-{day:02}-note.md": doc(f"Note {day}") for day in range(1, 12)},
            LOG: log_entry(DocQuote("CLAUDE.md", 4, minute), DocQuote(CACHE_RULE, 1, hour))
            + log_entry(
                DocQuote("CLAUDE.md", 4, "Entries never expire at all."), DocQuote(CACHE_RULE, 1, hour)
            ),
        },
        date="2026-01-05",
    )
    return repo.commit({"src/cache.py": None}, "Drop the cache", date="2026-02-01")


def build_large(repo):
    """Hundreds of rows: 150 docs, of which 50 cite five files that are gone, and 240 problems."""
    code = {f"src/part_{number}.py": f"x = {number}\n" for number in range(5)}
    files = {**code, "CLAUDE.md": "See `src/part_0.py`.\n"}
    for n in range(150):
        body = f"See `{'`, `'.join(code)}`." if n < 50 else "Text."
        files[f"{RESEARCH}/2026-08-01-{n}.md"] = doc(f"Note {n}", body)
    for n in range(119):
        files[f"app-{n}/CLAUDE.md"] = f"Read [this](gone-{n}.md).\n\nAnd [that](lost-{n}.md).\n"
    repo.commit(files)
    repo.commit(dict.fromkeys(code))


def build_hostile(repo):
    """The same text as a title, a quote, an explanation, a commit's subject and a doc's line."""
    files = {f"{RESEARCH}/2026-08-0{day}-a.md": doc(text) for day, text in enumerate(HOSTILE, 1)}
    lines = "".join(f"- Open `src/a.py`, {text}\n" for text in HOSTILE)
    claims = [DocQuote("CLAUDE.md", line, text) for line, text in enumerate(HOSTILE, 1)]
    log = "".join(log_entry(claim, claims[-1], claim.quote, claim.quote) for claim in claims)
    odd_names = {
        "memory/agents/a' onclick='b&c/learnings.md": "- A\n",
        f".claude/rules/{'w' * 120}.md": "B\n",
    }
    repo.commit({**files, **odd_names, "src/a.py": "x = 1\n", "CLAUDE.md": lines, LOG: log})
    repo.commit({"src/a.py": None}, HOSTILE[0])


def write_report(repo, code=0):
    """Returns the page's path, which is outside the repo."""
    path = repo.path.parent / "report.html"
    outcome = repo.lorelint("report", "--output", path, "--reference-date", TODAY)
    assert outcome.code == code, outcome
    return path
