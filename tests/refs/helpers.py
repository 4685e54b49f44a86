DOC = "CLAUDE.md"


def code(name):
    """Enough distinct text for git to tell this file from any other."""
    return "".join(f"# line {number} of {name}\n" for number in range(1, 11))


def files(*names):
    return {name: code(name) for name in names}


def gone(*names):
    return dict.fromkeys(names)


def move(repo, old, new):
    (repo.path / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


def diagnostics(repo, *args):
    return repo.check("refs", *(args or ["--all"]))["diagnostics"]


def found(repo, *args):
    """Each problem as `severity rule path:line`."""
    return [
        f"{each['severity']} {each['rule'].removeprefix('refs/')} {each['path']}:{each['line']}"
        for each in diagnostics(repo, *args)
    ]


def messages(repo, *args):
    return [each["message"] for each in diagnostics(repo, *args)]


def fix(repo, *args):
    """Also holds that a second run changes nothing."""
    outcome = repo.lorelint("check", "refs", "--fix", *(args or ["--all"]))
    after = repo.git("diff")
    repo.lorelint("check", "refs", "--fix", *(args or ["--all"]))
    assert repo.git("diff") == after
    return outcome
