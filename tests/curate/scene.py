"""A small team's memory, and curate run on it."""

TODAY = "2026-06-01"
FRESH, AGING, STALE = "(added: 2026-05-25)", "(added: 2026-05-01)", "(added: 2026-01-01)"
TEAM = """\
members:
  - name: api
    role: HTTP handlers and billing
    owns: ["src/api/**"]
  - name: db
    role: Schema and migrations
    owns: ["src/db/**"]
"""


def learnings(agent="api"):
    return f"memory/agents/{agent}/learnings.md"


def archive(agent="api"):
    return f"memory/agents/{agent}/archive.md"


def bullets(*entries):
    return "".join(f"- {entry}\n" for entry in entries)


def curate(repo, *args, name="api", tasks=None, today=TODAY):
    if tasks is not None:
        (repo.path.parent / "tasks.txt").write_bytes(tasks if isinstance(tasks, bytes) else tasks.encode())
        args = (*args, "--tasks", "../tasks.txt")
    return repo.lorelint("curate", name, *args, "--reference-date", today)


def report(repo, *args, **options):
    outcome = curate(repo, *args, "--format", "json", **options)
    assert outcome.code == 0, outcome.err
    return outcome.json


def apply(repo, *args, **options):
    return report(repo, "--apply", "--yes", *args, **options)


def prune(repo, *args, **options):
    return apply(repo, "--prune", *args, **options)


def column(result, *keys):
    rows = [tuple(item[key] for key in keys) for item in result["items"]]
    return [row[0] for row in rows] if len(keys) == 1 else rows


def distinct(count, note=STALE):
    """Entries that share no word."""
    names = ["".join("bcdfgklmnp"[int(digit)] + "o" for digit in f"{number:03}") for number in range(count)]
    return [f"{name}xa {name}zu {name}qi {note}".strip() for name in names]
