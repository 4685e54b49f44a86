"""Oversized input is refused, or handled, by a process with little memory and little CPU time."""

import sys

import pytest

resource = pytest.importorskip("resource")

DOC = "thoughts/shared/research/a.md"
LEARNINGS = "memory/agents/api/learnings.md"
MEGABYTE = 1024 * 1024
# Far above what any case needs, so that only runaway work meets them.
_CAPPED = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, ({700 * MEGABYTE},) * 2)
from lorelint.cli.main import main
sys.exit(main())
"""
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


def capped(repo, *args):
    outcome = repo.run(sys.executable, "-c", _CAPPED, *args)
    assert "Traceback" not in outcome.err and outcome.code in (0, 1, 2, 3), outcome.err
    return outcome


REFUSALS = {
    "4 MiB a file": "x\n" * (2 * MEGABYTE + 1),
    "64 KiB": f"---\nkey: {'x' * 65_536}\n---\n",
    "50 levels": f"---\nkey: {'[' * 20_000}{']' * 20_000}\n---\n",
    "nested over": f"---\nkey: {'[a, ' * 50}{']' * 50}\n---\n",
    "aliases within aliases": f"---\n{ALIAS_BOMB}---\n",
}


@pytest.mark.parametrize("scope", ["--staged", "--all"])
@pytest.mark.parametrize("reason", REFUSALS)
def test_doc_over_a_limit_is_one_diagnostic(repo, reason, scope):
    repo.stage({"CLAUDE.md": REFUSALS[reason]})
    [diagnostic] = capped(repo, "check", scope, "--format=json").json["diagnostics"]
    assert diagnostic["rule"] == "caps/unreadable" and reason in diagnostic["message"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [(ALIAS_BOMB, "aliases expanded"), ("a: &a [*a]", "aliases expanded"), ("[" * 50_000, "50 levels")],
    ids=["bomb", "cycle", "deep"],
)
def test_configuration_over_a_limit(repo, text, reason):
    repo.write({".lorelint.yaml": text})
    outcome = capped(repo, "check")
    assert outcome.code == 2 and reason in outcome.err


def test_too_many_docs(repo):
    blob = repo.run("git", "hash-object", "-w", "--stdin", stdin="# A\n").out.strip()
    listing = "".join(f"100644 {blob}\tthoughts/shared/research/{number}.md\n" for number in range(50_001))
    repo.run("git", "update-index", "--index-info", stdin=listing)
    outcome = capped(repo, "check", "--staged")
    assert outcome.code == 3 and "50,001 docs is over the limit" in outcome.err


def test_import_cycle(repo):
    names = [f"{number}.md" for number in range(100)]
    imports = " ".join(f"@{name}" for name in names) + "\n"
    repo.stage(dict.fromkeys(["CLAUDE.md", *names], imports))
    assert capped(repo, "budget", "--format=json").json["agents"][0]["lines"] == 101


@pytest.mark.parametrize(
    "unit", ["x", "Two words. ", "[", "`a/b.py` ", "a.py:1 ", "@a ", "> ", "*a ", " ", "<!--"]
)
def test_a_megabyte_on_one_line(repo, unit):
    line = f"- {unit * (MEGABYTE // len(unit))}x\n"
    repo.commit(dict.fromkeys(["CLAUDE.md", LEARNINGS, DOC], "# Title\n"))
    repo.stage(dict.fromkeys(["CLAUDE.md", LEARNINGS, DOC], line))
    result = capped(repo, "check", "--staged", "--write-index", "--format=json").json
    found = {(each["rule"], each["path"]) for each in result["diagnostics"]}
    assert {("caps/bytes", "CLAUDE.md"), ("caps/bytes", LEARNINGS), ("immutable/edited", DOC)} <= found
