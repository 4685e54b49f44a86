import pytest

from lorelint.files import LFS_POINTER, MAX_FILE_BYTES
from tests.verify.support import (
    CLAIM,
    CODE,
    DOC,
    FILES,
    LIMIT,
    Verified,
    finding,
    reporting,
    say,
    script,
    search,
)


def proof(kind, path, text=""):
    return {"kind": kind, "path": path, "text": text}


REPO = FILES | {
    "CLAUDE.md": DOC + "\nIt calls `park_job` in `src/park.py`.\n",
    "CHANGELOG.md": "Removed park_job.\n",
    "src/Drain_Queue.py": "",
    "src/logo.png": b"\0",
    "skills/a/notes.md": "Call wake_job.\n",
    ".gitignore": "dist/\n",
}


@pytest.mark.parametrize(
    "invented",
    [
        finding(quote="Jobs are retried four times."),
        finding(quote=""),
        finding(doc="AGENTS.md"),
        {**finding(), "evidence": []},
        finding(proof("quote", "src/jobs.py", "RETRY_LIMIT = 8")),
        finding(proof("quote", "src/jobs.py", "LIMIT = 7")),
        finding(proof("quote", "src/jobs.py", "")),
        finding(proof("quote", "src/jobs.py", "7")),
        finding(proof("quote", "src/other.py", "RETRY_LIMIT = 7")),
        finding(proof("quote", "CLAUDE.md", "They run in order.")),
        finding(LIMIT, proof("quote", "src/jobs.py", "invented")),
        finding(proof("absent", "src", "retry_limit")),
        finding(proof("absent", "", "wake_job")),
        finding(proof("absent", "src", "drain_queue")),
        finding(proof("absent", "src", "")),
        finding(proof("absent", "src", "retry.*limit")),
        finding(proof("absent", "nowhere", "park_job")),
        finding(proof("absent", "src/logo.png", "park_job")),
        finding(proof("absent", "dist", "park_job")),
        finding(proof("absent", "../..", "park_job")),
        finding(proof("missing", "src/jobs.py")),
        finding(proof("missing", "src/invented.py")),
        finding(proof("exists", "src/park.py")),
        finding(proof("hunch", "src/jobs.py")),
        "It is wrong.",
    ],
)
def test_invented_evidence_is_dropped_and_counted_and_verifies_nothing(repo, invented):
    repo.commit(REPO)
    run = Verified(repo, "--strict", answer=reporting(invented))
    assert (run.code, run.findings, run.json["dropped"], run.share) == (0, [], 1, (0, 1))
    assert Verified(repo).places == ["CLAUDE.md:5"]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (proof("quote", "./src/jobs.py", "3: RETRY_LIMIT  =  7"), "src/jobs.py:3: RETRY_LIMIT = 7"),
        (
            proof("quote", "src/jobs.py", "def run(job):\njob.start()"),
            "src/jobs.py:6: def run(job): job.start()",
        ),
        (proof("absent", "src", "park_job"), "`park_job` is nowhere in src"),
        (proof("absent", "", "park_job"), "`park_job` is nowhere in the repo"),
        (proof("absent", "*.py", "wake_job"), "`wake_job` is nowhere in *.py"),
        (proof("missing", "src/park.py"), "src/park.py does not exist"),
        (proof("exists", "skills/a"), "skills/a exists"),
    ],
)
def test_evidence_that_holds_is_shown_as_the_files_have_it(repo, given, shown):
    repo.commit(REPO | {"src/jobs.py": CODE.replace("\n", "\r\n")})
    assert f"    code: {shown}\n" in say(repo, answer=reporting(finding(given))).out


def test_nothing_is_called_absent_that_unshown_code_holds(repo):
    repo.commit(REPO | {".lorelint.yaml": "exclude: [examples]\n", "examples/a.py": "stop_job()\n"})
    repo.write({"src/new.py": "def park_job(): ...\n"})
    repo.stage({"src/wide.cs": "void HaltJob() {}".encode("utf-16")})
    repo.git("reset", "--quiet", "src/new.py")
    answer = reporting(*(finding(proof("absent", "", name)) for name in ("park_job", "stop_job", "HaltJob")))
    assert Verified(repo, answer=answer).json["dropped"] == 3


def test_a_quote_is_found_whatever_its_markup_and_wrapping(repo):
    repo.commit(FILES | {"CLAUDE.md": "> Jobs are **retried**\n> three times.\n"})
    [found] = Verified(repo, answer=reporting(finding())).findings
    assert (found["line"], found["last_line"], found["quote"]) == (
        1,
        2,
        "Jobs are **retried**\n> three times.",
    )


def test_a_finding_given_in_every_round_is_one(repo):
    repo.commit(FILES)
    answer = script(
        {"lookups": [search("x")], "findings": [finding()]}, {"findings": [finding(quote="retried three")]}
    )
    run = Verified(repo, answer=answer)
    assert len(run.findings) == 1 and f"reported already:\n<repo-text>\n{CLAIM}" in run.prompts[1]


def test_two_false_sentences_on_one_line_are_two_findings(repo):
    repo.commit(FILES)
    run = Verified(repo, answer=reporting(finding(), finding(quote="They run in order.")))
    assert len({each["id"] for each in run.findings}) == 2


def test_a_dropped_finding_costs_only_its_own_section(repo):
    repo.commit(FILES | {"CLAUDE.md": DOC + "\n## Other\n\nAll is well.\n"})
    outcome = say(repo, answer=reporting(finding(proof("absent", "src", "import"))))
    assert "Dropped 1 " in outcome.out and "Verified 50%: 1 of 2 sections" in outcome.out


def test_two_false_steps_of_a_list_are_two_findings(repo):
    steps = ["1. Edit the schema.", "2. Run the daemon."]
    repo.commit(FILES | {"CLAUDE.md": "\n".join(steps)})
    run = Verified(repo, answer=reporting(*(finding(quote=step) for step in steps)))
    assert len({each["id"] for each in run.findings}) == 2


def test_a_missing_path_that_the_doc_does_not_name_can_back_other_evidence(repo):
    repo.commit(FILES)
    assert Verified(repo, answer=reporting(finding(LIMIT, proof("missing", "src/retry.py")))).places


@pytest.mark.parametrize("scope", [(), ("--base=HEAD~",)], ids=["disk", "commit"])
@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("park_job", lambda: "Park_Job: on\n".encode("utf-16")),
        ("park_job", lambda: "park_job: on\n".encode("utf-16-be")),
        ("повтор", lambda: "Повтор: on\n".encode("utf-16")),
        ("park_job", lambda: b"park_job: on\n".ljust(MAX_FILE_BYTES + 1)),
        ("park_job", lambda: LFS_POINTER + b"\nsize 9\n"),
    ],
    ids=["utf-16", "no-mark", "cyrillic", "large", "lfs"],
)
def test_nothing_is_called_absent_from_a_file_that_a_search_skips(repo, text, content, scope):
    repo.commit({"src/jobs.py": CODE, "config/jobs.yaml": content()})
    repo.commit(FILES)
    absences = [finding(proof("absent", path, text)) for path in ("", "config", "src")]
    run = Verified(repo, *scope, answer=script({"lookups": [search(text)]}, {"findings": absences}))
    assert (run.json["dropped"], run.places) == (2, ["CLAUDE.md:5"])
    assert "Not searched: config/jobs.yaml." in run.sent


@pytest.mark.parametrize("is_large", [False, True])
def test_a_name_in_the_doc_is_not_absent_from_an_excluded_file_that_is_wide_or_large(repo, is_large):
    content = b"park_job".ljust(MAX_FILE_BYTES + 1) if is_large else "park_job".encode("utf-16")
    repo.commit(REPO | {".lorelint.yaml": "exclude: [data]\n", "data/jobs.json": content})
    assert Verified(repo, answer=reporting(finding(proof("absent", "", "park_job")))).json["dropped"] == 1


def test_a_large_image_or_other_text_in_utf_16_does_not_stand_in_the_way(repo):
    repo.commit(FILES | {"demo.gif": bytes(MAX_FILE_BYTES + 1), "setup.ps1": "Wake-Job\n".encode("utf-16")})
    assert Verified(repo, answer=reporting(finding(proof("absent", "", "park_job")))).places == [
        "CLAUDE.md:5"
    ]


def test_nothing_is_called_absent_from_a_submodule(repo):
    head = repo.commit(FILES)
    (repo.path / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{head},lib")
    absences = [finding(proof("absent", path, "park_job")) for path in ("", "lib", "lib/src")]
    run = Verified(repo, answer=script({"lookups": [search("park_job")]}, {"findings": absences}))
    assert run.json["dropped"] == 3 and "Not searched: lib." in run.sent


def test_no_text_in_a_reply_can_end_the_run(repo):
    repo.commit(REPO)
    for number, text in enumerate(
        ["\ud800", "\0", "a\nb", "x" * 9000, "{a,b}" * 30, "[", "*", ":(glob)", "../*", "é/"]
    ):
        kinds = ("search", "read", "list")
        lookups = [proof(kind, path, text) for kind in kinds for path in ("", text)]
        proofs = [
            proof(kind, path, text)
            for kind in ("quote", "absent", "exists", "missing")
            for path in ("src", text)
        ]
        findings = [*map(finding, proofs), finding(quote=text), finding(why=text, replacement=text)]
        answer = script({"lookups": lookups}, {"findings": findings})
        assert say(repo, f"--model=m{number}", "--patch=fix.patch", answer=answer).code == 0, ascii(text)


def test_text_in_another_letter_case_is_not_absent_in_any_alphabet(repo):
    repo.commit(FILES | {"src/labels.py": "TITLE = 'Повтор'\n"})
    run = Verified(repo, answer=reporting(finding({"kind": "absent", "text": "повтор"})))
    assert (run.findings, run.json["dropped"]) == ([], 1)


def test_a_section_that_repeats_a_false_statement_is_not_cached_as_clean(repo):
    repo.commit(FILES | {"CLAUDE.md": f"## Jobs\n\n{CLAIM}\n\n## Mail\n\n{CLAIM}\n"})
    assert Verified(repo).share == (1, 2)
    again = Verified(repo)
    assert (again.places, again.share) == (["CLAUDE.md:3", "CLAUDE.md:7"], (2, 2))


def test_a_finding_goes_to_the_doc_that_it_names_and_not_to_one_of_that_name_below(repo):
    repo.commit(FILES)
    repo.commit({"web/CLAUDE.md": f"Here too. {CLAIM}\n", "src/jobs.py": "RETRY_LIMIT = 7\n"})
    assert Verified(repo, "--base=HEAD~", answer=reporting(finding())).places == ["CLAUDE.md:5"]
