import pytest

from tests.refs.helpers import DOC, files, found, gone


@pytest.mark.parametrize(
    ("language", "line", "path"),
    [
        ("ts", "import { run } from '@/jobs/queue';", "src/jobs/queue.ts"),
        ("js", "const { run } = require('../job-queue.js');", "lib/job-queue.js"),
        ("python", "from app.jobs import run", "src/app/jobs.py"),
        ("python", "from app import Job, jobs", "app/jobs.py"),
        ("bash", "uv run python -m app.jobs --all", "src/app/jobs.py"),
        ("python", "import app.jobs", "app/jobs/__init__.py"),
        ("rust", "use crate::jobs::queue::Queue;", "src/jobs/queue.rs"),
        ("go", 'import "example.com/app/internal/jobs"', "internal/jobs/queue.go"),
        ("java", "import com.example.jobs.Queue;", "src/main/java/com/example/jobs/Queue.java"),
    ],
)
def test_a_module_that_is_gone(repo, language, line, path):
    repo.commit({**files(path), "go.mod": "module example.com/app\n", DOC: f"```{language}\n{line}\n```\n"})
    assert found(repo) == []
    repo.stage(gone(path))
    assert found(repo, "--staged") == ["warning module CLAUDE.md:2"]
    repo.commit()
    assert found(repo) == ["warning module CLAUDE.md:2"]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Bad:\n\n```ts\nimport { run } from '@/jobs/queue';\n```", {}),
        ("```ts\nimport { run } from '@/jobs/queue';\n```", files("src/jobs/queue/index.ts")),
        ("```ts\nimport { run } from './queue';\n```", {}),
        ("```ts\nimport { run } from '@jobs/queue';\n```", {}),
        ("```ts\nimport { run } from '@/jobs/planner';\n```", {}),
    ],
)
def test_silent(repo, text, after):
    repo.commit({**files("src/jobs/queue.ts"), DOC: text + "\n"})
    repo.commit({**gone("src/jobs/queue.ts"), **after})
    assert found(repo) == []


def test_an_imported_name_that_is_gone(repo):
    example = "```ts\nimport {\n  keepJob, // or parkJob\n  type RunJob as Run,\n} from '@/jobs';\n```\n"
    kept = "export function keepJob() {}\n"
    repo.commit({"jobs.ts": f"{kept}export type RunJob = 1;\nexport function parkJob() {{}}\n", DOC: example})
    repo.stage({"jobs.ts": kept})
    assert found(repo, "--staged") == ["warning symbol CLAUDE.md:4"]


@pytest.mark.parametrize("package", ["app/__init__.py", "app.py"])
@pytest.mark.parametrize("text", ["from .core import jobs\n", "from .core import *\n"])
def test_a_module_that_became_a_name_in_its_package(repo, package, text):
    repo.commit({**files("app/jobs.py"), DOC: "```python\nfrom app import jobs\n```\n"})
    repo.commit({**gone("app/jobs.py"), package: text})
    assert found(repo) == []
    repo.commit({package: "\n"})
    assert found(repo) == ["warning module CLAUDE.md:2"]


GRADLE = {"settings.gradle.kts": 'include(":core:data", ":app")\n', **files("core/data/build.gradle.kts")}
WITHOUT_DATA = {"settings.gradle.kts": 'include(":core:database")\n', **gone("core/data/build.gradle.kts")}


@pytest.mark.parametrize("text", ["Models are in `core:data`.", "Run `./gradlew clean :core:data:test`."])
def test_a_gradle_module_that_is_gone(repo, text):
    repo.commit({**GRADLE, DOC: text + "\n"})
    assert found(repo) == []
    repo.stage(WITHOUT_DATA)
    assert found(repo, "--staged") == found(repo) == ["warning module CLAUDE.md:1"]


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("`core:data` was removed.", WITHOUT_DATA),
        ("Run the script `test:unit`.", WITHOUT_DATA),
        ("<!-- ./gradlew :core:data:test -->", WITHOUT_DATA),
        ("Models are in `:core:data`.", {**WITHOUT_DATA, "settings.gradle.kts": 'include("core:data")\n'}),
        (
            "Models are in `core:data`.",
            {**gone("core/data/build.gradle.kts"), **files("lib/build.gradle.kts")},
        ),
    ],
)
def test_a_gradle_name_that_claims_nothing_or_is_still_included(repo, text, change):
    repo.commit({**GRADLE, DOC: text + "\n"})
    repo.commit(change)
    assert found(repo) == []


def test_a_module_that_has_moved_into_a_submodule(repo):
    first = repo.commit({**GRADLE, DOC: "Models are in `core:data`.\n"})
    repo.stage(WITHOUT_DATA)
    (repo.path / "core").mkdir(exist_ok=True)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},core")
    assert found(repo, "--staged") == []
