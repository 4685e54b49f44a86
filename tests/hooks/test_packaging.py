import sys
import zipfile

from tests.sandbox import PROJECT_ROOT, Sandbox, numbered_lines


def test_wheel_holds_the_whole_package_and_runs_outside_the_checkout(repo, tmp_path):
    pip = (sys.executable, "-m", "pip", "--quiet")
    assert Sandbox(tmp_path).run(*pip, "wheel", "--no-deps", str(PROJECT_ROOT)).code == 0
    [wheel] = tmp_path.glob("*.whl")
    source = PROJECT_ROOT / "hooks"
    files = (path for path in source.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == {path.relative_to(source).as_posix() for path in files}

    assert repo.run(sys.executable, "-m", "venv", "--without-pip", str(tmp_path / "venv")).code == 0
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    assert repo.run(*pip, "--python", str(tmp_path / "venv"), "install", "--no-compile", str(wheel)).code == 0
    repo.stage({"CLAUDE.md": numbered_lines(201), "thoughts/shared/research/a.md": "---\ntopic: A\n---\n"})
    outcome = repo.run(str(scripts / "lorelint"), "check", "--staged", "--write-index")
    assert outcome.code == 1 and "caps/always-loaded" in outcome.out
    assert "[A](a.md)" in repo.read("thoughts/shared/research/INDEX.md")


def test_demo_runs_as_scripted():
    outcome = Sandbox(PROJECT_ROOT).run(sys.executable, "-m", "fixtures.demo")
    assert outcome.code == 0, outcome
    assert "error immutable/edited" in outcome.out
    assert "its reply is scripted" in outcome.out and "carriers.md:7: false statement" in outcome.out
