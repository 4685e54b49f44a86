"""A generated monorepo with a long history, many manifests and many docs, some of which have gone stale."""

import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.repos import git, sentence, word

COMMITS = 8000
PACKAGES = 120
SKILLS = 20
RULES = 9
_FILES_A_PACKAGE = 25
_SCRIPTS = ("build", "test", "lint", "dev", "typecheck", "format", "migrate", "release")
_FIRST_SECOND = 1_700_000_000
# A path, and its new text or None.
_Edits = dict[str, str | None]


def generate_monorepo(path: Path, commits: int = COMMITS) -> Path:
    """With the root's, it has 150 living docs: one in each package, skills and rules."""
    git(path, "init", "--quiet", "--initial-branch=main")
    history = _History(random.Random(0))
    stream = "".join(_as_stream(number, edits) for number, edits in enumerate(history.commits(commits)))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=path, input=stream.encode(), check=True)
    # fast-import packs each file against the last, whatever it was. A clone's pack is far quicker to read.
    git(path, "repack", "-adfq")
    git(path, "reset", "--quiet", "--hard")
    return path


def _as_stream(number: int, edits: _Edits) -> str:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    who = f"committer bench <bench@example.invalid> {_FIRST_SECOND + 7200 * number} +0000"
    files = (
        f"D {name}\n" if text is None else f"M 100644 inline {name}\n{data(text)}"
        for name, text in edits.items()
    )
    return f"commit refs/heads/main\n{who}\n{data(f'Change {number}')}{''.join(files)}\n"


class _History:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._packages = [f"packages/{word(500 + number)}" for number in range(PACKAGES)]
        # Each package's files with their functions, and its scripts.
        self._code: dict[str, dict[str, list[str]]] = {package: {} for package in self._packages}
        self._scripts = {package: [*_SCRIPTS, f"{self._name()}:run"] for package in self._packages}
        self._docs: dict[str, list[str]] = {}

    def commits(self, count: int) -> Iterator[_Edits]:
        rng = self._rng
        yield {"package.json": json.dumps({"workspaces": ["packages/*"]}), "Makefile": "check:\n\tnpm test\n"}
        for package in self._packages:
            files = (self._add_file(package) for _ in range(_FILES_A_PACKAGE))
            yield {name: text for edits in files for name, text in edits.items()} | self._manifest(package)
        docs = ["CLAUDE.md", *(f"{package}/CLAUDE.md" for package in self._packages)]
        docs += [f".claude/skills/{word(700 + number)}/SKILL.md" for number in range(SKILLS)]
        docs += [f".claude/rules/{word(800 + number)}.md" for number in range(RULES)]
        for doc in docs:
            self._docs[doc] = [self._point(doc) for _ in range(30)]
            yield self._doc(doc)
        kinds = (self._edit_code, self._add_file, self._remove_file, self._move_file, self._change_script)
        for _ in range(count - 1 - len(self._packages) - len(docs)):
            package, edits = rng.choice(self._packages), _Edits()
            for change in rng.choices(kinds, weights=(91, 4, 1, 2, 2), k=rng.randint(1, 5)):
                edits |= change(package)
            if rng.random() < 0.15:
                doc = rng.choice(docs)
                self._docs[doc][rng.randrange(30)] = self._point(doc)
                edits |= self._doc(doc)
            yield edits

    def _name(self) -> str:
        return word(self._rng.randrange(1000, 20_000))

    def _function(self) -> str:
        return self._name() + self._name().capitalize()

    def _new_path(self, package: str) -> str:
        return f"{package}/src/{self._rng.choice(('api', 'core', 'jobs', 'ui'))}/{self._name()}.ts"

    def _source(self, package: str, path: str) -> _Edits:
        bodies = (
            f"export function {name}(input: string): string {{\n  const parts = input.split('{name[:3]}');\n"
            f"  return parts.map((part) => part.trim()).join('{name[-3:]}');\n}}\n\n"
            for name in self._code[package][path]
        )
        return {path: "".join(bodies)}

    def _add_file(self, package: str) -> _Edits:
        path = self._new_path(package)
        self._code[package][path] = [self._function() for _ in range(20)]
        return self._source(package, path)

    def _edit_code(self, package: str) -> _Edits:
        path = self._rng.choice(list(self._code[package]))
        functions = self._code[package][path]
        functions[self._rng.randrange(len(functions))] = self._function()
        return self._source(package, path)

    def _remove_file(self, package: str) -> _Edits:
        path = self._rng.choice(list(self._code[package]))
        del self._code[package][path]
        return {path: None}

    def _move_file(self, package: str) -> _Edits:
        old, new = self._rng.choice(list(self._code[package])), self._new_path(package)
        self._code[package][new] = self._code[package].pop(old)
        return {old: None} | self._source(package, new)

    def _change_script(self, package: str) -> _Edits:
        self._scripts[package][-1] = f"{self._name()}:run"
        return self._manifest(package)

    def _manifest(self, package: str) -> _Edits:
        scripts = {name: f"node scripts/{name}.js" for name in self._scripts[package]}
        manifest = {"name": package, "scripts": scripts, "dependencies": {"react": "^19.0.0"}}
        return {f"{package}/package.json": json.dumps(manifest, indent=2) + "\n"}

    def _point(self, doc: str) -> str:
        """Docs outside a package speak of any, and name its scripts without saying where to run them."""
        rng, folder = self._rng, doc.rpartition("/")[0]
        package = folder if folder in self._code else rng.choice(self._packages)
        path = rng.choice(list(self._code[package]))
        references = (
            f"See `{path.removeprefix(folder + '/')}`.",
            f"Call `{rng.choice(self._code[package][path])}()`.",
            f"Run `npm run {rng.choice(self._scripts[package])}`.",
            f"It is served at `/api/{self._name()}`.",
            "",
            "",
        )
        return f"- {sentence(rng)} {rng.choice(references)}".rstrip()

    def _doc(self, doc: str) -> _Edits:
        name = doc.split("/")[-2] if doc.endswith("SKILL.md") else ""
        head = f"---\nname: {name}\ndescription: Use it for {name}.\n---\n" if name else ""
        return {doc: f"{head}# Notes\n\n" + "\n".join(self._docs[doc]) + "\n"}
