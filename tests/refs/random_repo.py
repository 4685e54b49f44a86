"""A small repo in which random everyday things happen. Its few names make them collide."""

import json

from tests.refs.helpers import code

FOLDERS = ["src", "src/core", "lib", "tools"]
FILES = ["jobs.py", "plan.py", "queue.ts", "run.sh"]
NAMES = ["load_plan", "retryJob", "MAX_JOBS", "park_job"]
SCRIPTS = ["build", "check:all", "deploy"]
FLAGS = ["dry-run", "force"]
HEADINGS = ["Setup", "Testing", "Release"]
DOCS = [
    "CLAUDE.md",
    "src/AGENTS.md",
    "docs/guide.md",
    "docs/style.md",
    ".claude/rules/jobs.md",
    ".claude/skills/ship/SKILL.md",
    "thoughts/shared/research/2026-01-02-jobs.md",
]
WORDS = ["keep", "start", "read", "from", "small", "always", "first", "here", "check"]


class RandomRepo:
    def __init__(self, repo, rng):
        self.repo, self.rng = repo, rng
        self.story = []
        repo.write({path: self._code(path) for path in (self._path() for _ in range(8))})
        self.write_manifests()
        self.write_agents_files()
        repo.write({doc: self._doc(doc) for doc in DOCS})
        repo.commit(date="2026-01-01")

    def change(self):
        """A few edits, and then one thing done with git."""
        edits = [self.add, self.delete, self.move_file, self.move_folder, self.edit_code, self.edit_code]
        edits += [self.edit_doc, self.move_line, self.write_manifests, self.write_agents_files, self.restore]
        steps = self.rng.choices(edits, k=self.rng.randint(1, 2))
        endings = [self.leave, self.stage, self.commit, self.amend, self.go_back, self.merge, self.ignore]
        steps += self.rng.choices(endings, weights=[4, 4, 10, 1, 1, 2, 1])
        for step in steps:
            self.story.append((step.__name__, step()))

    def commands(self):
        """Some are left out at random, so that a run may have several changes to catch up on."""
        day = ("--format", "json", "--reference-date", "2026-03-01")
        chances = {
            ("check", "--all", *day): 0.8,
            ("check", "refs", "--staged", *day): 0.5,
            ("check", "--all", "docs", *day): 0.1,
            ("index", "--dry-run", *day): 0.3,
        }
        return [args for args, chance in chances.items() if self.rng.random() < chance]

    def add(self):
        path = self._path()
        self.repo.write({path: self._code(path)})
        return path

    def delete(self):
        path = self._existing([*FILES, "style.md"])
        self.repo.write({path: None} if path else {})
        return path

    def move_file(self):
        old, new = self._existing(FILES), self._path()
        if old and old != new:
            self.repo.write({new: self.repo.read(old), old: None})
        return old, new

    def move_folder(self):
        old, new = self.rng.sample(FOLDERS, 2)
        for name in FILES:
            if (self.repo.path / old / name).exists():
                self.repo.write({f"{new}/{name}": self.repo.read(f"{old}/{name}"), f"{old}/{name}": None})
        return old, new

    def edit_code(self):
        path = self._existing(FILES)
        if path:
            lines = self.repo.read(path).splitlines(keepends=True)
            place = self.rng.randrange(4)
            lines[place : place + self.rng.randint(0, 2)] = [self._code_line()]
            self.repo.write({path: "".join(lines)})
        return path

    def edit_doc(self):
        doc = self.rng.choice(DOCS[:-1])
        exists = (self.repo.path / doc).exists()
        blocks = (self.repo.read(doc) if exists else self._doc(doc)).split("\n\n")
        blocks[self.rng.randrange(len(blocks))] = self._block()
        self.repo.write({doc: "\n\n".join(blocks)})
        return doc

    def move_line(self):
        source, target = self.rng.sample(DOCS[:3], 2)
        rest, _, last = self.repo.read(source).rpartition("\n\n")
        self.repo.write({source: rest, target: f"{self.repo.read(target)}\n\n{last}"})
        return source, target

    def write_manifests(self):
        scripts, targets = self.rng.sample(SCRIPTS, 2), self.rng.sample(SCRIPTS, 2)
        package = {
            "scripts": dict.fromkeys(scripts, "true"),
            "engines": {"node": self.rng.choice(["20", "22"])},
        }
        makefile = "".join(f"{name.replace(':', '-')}:\n\ttrue\n" for name in targets)
        self.repo.write({"package.json": json.dumps(package, indent=1), "Makefile": makefile})
        return scripts, targets

    def write_agents_files(self):
        rng = self.rng
        files = {
            ".claude/commands/review-jobs.md": rng.choice(["Review the jobs.\n", None]),
            ".claude/settings.json": json.dumps({"hooks": {"Stop": [{"command": f"sh {self._path()}"}]}}),
            "docs/adr/0001-queue.md": f"# Queue\n\nStatus: {rng.choice(['accepted', 'superseded'])}\n",
        }
        self.repo.write(
            {path: text for path, text in files.items() if text or (self.repo.path / path).exists()}
        )
        return files

    def restore(self):
        self.repo.git("checkout", "--quiet", "HEAD", "--", ".")

    def leave(self):
        pass

    def stage(self):
        self.repo.stage()

    def commit(self):
        self.repo.commit(message=f"Change {len(self.story)}", date="2026-02-01")

    def amend(self):
        self.repo.stage()
        self.repo.git("commit", "--quiet", "--amend", "--allow-empty", "--message", f"Mend {len(self.story)}")

    def go_back(self):
        self.commit()
        self.repo.git("reset", "--quiet", self.rng.choice(["--hard", "--mixed"]), "HEAD~")

    def merge(self):
        self.commit()
        side = self.repo.git("rev-parse", "HEAD")
        self.repo.git("reset", "--quiet", "--hard", "HEAD~")
        self.repo.commit({f"notes/{len(self.story)}.txt": "Note\n"}, date="2026-02-01")
        self.repo.git("merge", "--quiet", "--no-edit", *self.rng.choice([(), ("--strategy=ours",)]), side)

    def ignore(self):
        self.repo.write({".gitignore": self.rng.choice(["tools/\n", "queue.ts\n", ""])})

    def _path(self):
        return f"{self.rng.choice(FOLDERS)}/{self.rng.choice(FILES)}"

    def _existing(self, names):
        paths = sorted(path for name in names for path in self.repo.path.glob(f"[a-z]*/**/{name}"))
        return self.rng.choice(paths).relative_to(self.repo.path).as_posix() if paths else None

    def _code(self, path):
        return self._code_line() + self._code_line() + code(f"{path} {self.rng.random()}")

    def _code_line(self):
        name = self.rng.choice(NAMES)
        forms = ["def {}(): pass", "def {}(): pass", "# See {}.", "print({}())", 'os.environ["{}"]', "pass"]
        forms += [f"  --{self.rng.choice(FLAGS)}) shift ;;", "echo unknown flag"]
        return self.rng.choice(forms).format(name) + "\n"

    def _doc(self, path):
        scope = f'---\npaths: ["{self.rng.choice(FOLDERS)}/*.py"]\n---\n' if "/rules/" in path else ""
        links = "See docs/guide.md.\n\n" if path == "CLAUDE.md" else ""
        return scope + links + "\n\n".join(self._block() for _ in range(9))

    def _block(self):
        rng, path = self.rng, self._existing(FILES) or self._path()
        folder, _, name = path.rpartition("/")
        listed = sorted(each.name for each in (self.repo.path / folder).glob("*.*"))
        references = [
            f"`{path}`",
            f"`{self._path()}`",
            f"`{path}:{rng.randint(1, 9)}`",
            f"`{folder}/`",
            f"`{name}`",
            f"`{path.rpartition('.')[0]}`",
            f"[it](/{path})",
            f"[it](/docs/style.md#{rng.choice(HEADINGS).lower()})",
            "@docs/style.md",
            f"`{rng.choice(NAMES)}()`",
            f"`{rng.choice(NAMES)}`",
            f"`npm run {rng.choice(SCRIPTS)}`",
            f"`make {rng.choice(SCRIPTS).replace(':', '-')}`",
            "Node 20",
            "ADR-1",
            "`/review-jobs`",
            f"`run.sh --{rng.choice(FLAGS)}`",
        ]
        blocks = [f"{' '.join(rng.sample(WORDS, 4)).capitalize()} {each} now." for each in references]
        blocks += [
            f"## {rng.choice(HEADINGS)}",
            f"```\n{folder}/\n" + "".join(f"├── {each}\n" for each in listed) + "```",
            f"```sh\nbash {path}\n```",
            f"```python\nfrom {folder.replace('/', '.')}.jobs import {rng.choice(NAMES)}\n```",
            f"In `{folder}/`:\n" + "\n".join(f"- `{each}`" for each in listed),
            f"In `{folder}/`:\n" + "\n".join(f"- `{each}`" for each in FILES),
            f"See `{folder}/` ({len(listed)} files).",
            f"Check if `{path}` exists.",
            f"Status: {rng.choice(['proposed', 'active'])}",
        ]
        return rng.choice(blocks)
