"""A full disk, a kill and a second run never leave half a file."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("resource")

FOLDER = "thoughts/shared/research"
INDEX = f"{FOLDER}/INDEX.md"
# The system refuses every byte past the hundredth, with an error or by killing the process.
_SMALL_DISK = """
import resource, signal, sys
signal.signal(signal.SIGXFSZ, signal.{})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
sys.dont_write_bytecode = True
from lorelint.cli.main import main
sys.exit(main(["index"]))
"""


@pytest.fixture
def outdated(repo):
    repo.write({f"{FOLDER}/a.md": "# A\n"})
    repo.lorelint("index")
    repo.commit({f"{FOLDER}/b.md": "# B\n"})
    return repo


def test_full_disk(outdated):
    outcome = outdated.run(sys.executable, "-c", _SMALL_DISK.format("SIG_IGN"))
    assert outcome.code == 3 and "It is unchanged." in outcome.err
    assert outdated.git("status", "--short") == ""


def test_kill_in_the_middle_of_a_write(outdated):
    assert outdated.run(sys.executable, "-c", _SMALL_DISK.format("SIG_DFL")).code == -signal.SIGXFSZ
    assert outdated.git("diff") == ""
    outdated.lorelint("index")
    assert outdated.git("status", "--short") == f"M {INDEX}"


def test_runs_at_once(outdated):
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda _: outdated.run(sys.executable, "-m", "lorelint", "index"), range(4))
    assert [each.code for each in runs] == [0] * 4
    assert outdated.git("status", "--short") == f"M {INDEX}" and outdated.problems("index") == []
