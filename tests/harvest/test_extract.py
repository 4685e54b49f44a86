import json

import pytest

from lorelint.llm.model import ModelError
from lorelint.llm.quoting import estimate_tokens
from tests.harvest.harvesting import TOOLKIT, card, finding, step, toolkit
from tests.models import fake_model
from tests.sandbox import Sandbox

LENSES = ["patterns", "commands", "rules", "templates", "snippets"]


def extract(repo, *args, answer=lambda prompt: {"findings": [finding()]}, expect=0):
    with fake_model(answer) as model:
        model.outcome = step(repo, "extract", *args, expect=expect)
    return model


def session_of(repo):
    (path,) = repo.path.glob(".keysarium/harvest/findings-*.json")
    return json.loads(path.read_text(encoding="utf-8"))


def paths_sent(model):
    lines = (json.loads(line) for prompt in model.prompts for line in prompt.splitlines())
    return sorted({line["path"] for line in lines if "path" in line})


def lenses_asked(model):
    return sorted(request.system.split(".")[0].removeprefix("Lens: ") for request in model.requests)


@pytest.fixture
def shop(repo):
    repo.write({"shop/notes.md": "We learned this in billing.\n"})
    return repo


def test_the_findings_file(shop):
    extract(shop, "shop")
    session = session_of(shop)
    assert session["session_id"].startswith("shop-20260102")
    assert (session["status"], session["target_paths"], session["scope_filter"]) == (
        "extracting",
        ["shop"],
        None,
    )
    assert (session["extractors_spawned"], session["next_number"]) == (LENSES, 6)
    assert [(key, each["source_lens"]) for key, each in session["findings"].items()] == [
        *zip("12345", LENSES, strict=True)
    ]


@pytest.mark.parametrize(
    ("only", "lenses"),
    [("hooks", ["commands"]), ("code,Rules", ["rules", "snippets"]), ("skills", LENSES), ("all", LENSES)],
)
def test_scopes(shop, only, lenses):
    assert lenses_asked(extract(shop, "shop", "--only", only)) == sorted(lenses)


def test_what_is_never_sent(shop):
    shop.write(
        {
            ".gitignore": "*.log\nbuild/\n",
            "shop/debug.log": "secret",
            "shop/forced.log": "secret",
            "shop/build/out.md": "secret",
            "shop/.env": "secret",
            "shop/big.md": "x" * 100_001,
            "shop/logo.png": b"\x89PNG\0",
            "shop/old.txt": b"caf\xe9",
            "shop/node_modules/a/b.js": "x",
            "shop/née file.py": "x",
        }
    )
    shop.git("add", "--force", "shop/forced.log")
    shop.symlink("shop/link.md", "debug.log")
    Sandbox.init(shop.path / "shop/inner").write({"a.md": "secret"})
    model = extract(shop, "shop")
    assert paths_sent(model) == ["notes.md", "née file.py"]
    assert "secret" not in "".join(model.prompts)
    assert {each["path"]: each["reason"] for each in session_of(shop)["skipped_files"]} == {
        ".env": "may hold a secret",
        "big.md": "is over 100 KB",
        "build/": "is ignored by git",
        "debug.log": "is ignored by git",
        "forced.log": "is ignored by git",
        "inner/": "is another repository",
        "link.md": "is a symlink",
        "logo.png": "is binary",
        "node_modules/a/b.js": "is vendored or generated",
        "old.txt": "is not UTF-8 text (line 1); save it as UTF-8",
    }


@pytest.mark.parametrize("is_repo", [True, False])
def test_a_folder_elsewhere_keeps_its_own_ignore_rules(repo, tmp_path, is_repo):
    other = Sandbox.init(tmp_path / "other") if is_repo else Sandbox(tmp_path / "other")
    other.write({".gitignore": "private.md\n", "private.md": "secret", "public.md": "x"})
    assert paths_sent(extract(repo, "../other")) == [".gitignore", "public.md"]


def test_a_folder_that_is_ignored_whole(shop):
    shop.write({".gitignore": "shop/\n"})
    model = extract(shop, "shop", expect=2)
    assert (model.requests, "git ignores it" in model.outcome.err) == ([], True)


def by_lens(model):
    lenses = (request.system.split(".")[0].removeprefix("Lens: ") for request in model.requests)
    paths = ([json.loads(line)["path"] for line in prompt.splitlines()] for prompt in model.prompts)
    return dict(zip(lenses, paths, strict=True))


def test_each_lens_gets_the_files_that_suit_it(repo):
    names = (
        "LICENSE CHANGELOG.md web/site.css README.md CLAUDE.md docs/retro.md docs/ARCHITECTURE.md Dockerfile "
        "Makefile .claude/commands/ship.md tsconfig.json src/cart.ts src/cart.test.ts src/hooks/useCart.ts"
    )
    repo.write({f"shop/{name}": "x" for name in names.split()})
    assert by_lens(extract(repo, "shop")) == {
        "patterns": ["src/cart.ts", "src/hooks/useCart.ts", "docs/ARCHITECTURE.md"],
        "commands": ["Makefile", ".claude/commands/ship.md", "CLAUDE.md", "README.md"],
        "rules": ["CLAUDE.md", "docs/retro.md", "docs/ARCHITECTURE.md", "README.md"],
        "templates": ["Dockerfile", "tsconfig.json"],
        "snippets": ["src/cart.ts", "src/hooks/useCart.ts"],
    }
    assert {each["path"]: each["reason"] for each in session_of(repo)["skipped_files"]} == dict.fromkeys(
        ["CHANGELOG.md", "LICENSE", "src/cart.test.ts", "web/site.css"], "suits no lens"
    )


def test_the_budget_holds_and_is_spread_over_the_source(shop):
    shop.write({f"shop/{folder}/{number}.c": "word " * 800 for folder in "abc" for number in range(20)})
    shop.write({"shop/Dockerfile": "x"})
    model = extract(shop, "shop", "--max-tokens", "25000")
    sent = sum(
        estimate_tokens(each.system + each.prompt + json.dumps(each.schema)) for each in model.requests
    )
    assert 22_000 < sent <= 25_000
    patterns, snippets = by_lens(model)["patterns"], by_lens(model)["snippets"]
    assert {path[0] for path in patterns} == {path[0] for path in snippets} == set("abc")
    assert set(patterns).isdisjoint(snippets)
    assert "does not fit in the token budget, like " in model.outcome.out


def test_a_lens_with_no_room_is_a_gap_and_not_an_empty_answer(shop):
    shop.write({"shop/big.c": "word " * 8000})
    assert (
        "The patterns lens failed: none of its files fits"
        in extract(shop, "shop", "--max-tokens", "9000", expect=3).outcome.out
    )
    assert lenses_asked(extract(shop, "shop")) == ["patterns", "snippets"]
    assert (session_of(shop)["failed_lenses"], session_of(shop)["skipped_files"]) == ([], [])


@pytest.mark.parametrize(
    ("fields", "category"),
    [
        ({"kind": "commands", "steps": ["Tag it."]}, "commands"),
        ({"kind": "Snippet"}, "snippets"),
        ({"kind": "commands", "steps": []}, "rules"),
        ({"kind": "tips"}, "rules"),
    ],
)
def test_the_lens_names_the_category_unless_it_lacks_what_that_needs(shop, fields, category):
    extract(shop, "shop", "--only", "rules", answer=lambda _: {"findings": [finding(**fields)]})
    step(shop, "classify")
    assert session_of(shop)["findings"]["1"]["category"] == category


def test_a_large_folder_takes_several_calls_a_lens(shop):
    shop.write({f"shop/{number}.md": "word " * 15_000 for number in range(3)})
    assert lenses_asked(extract(shop, "shop", "--only", "rules")) == ["rules"] * 3


@pytest.mark.parametrize("reply", ["Sure, here you are.", {}, {"findings": [{"title": "Only a title"}]}])
def test_a_failed_lens_is_a_gap_and_is_asked_again_alone(shop, reply):
    extract(shop, "shop", "--only", "patterns")
    replies = iter([reply, {"findings": []}])
    first = extract(shop, "shop", "--only", "patterns,rules,code", answer=lambda _: next(replies), expect=3)
    (failed,) = (each["lens"] for each in session_of(shop)["failed_lenses"])
    assert f"The {failed} lens failed: " in first.outcome.out
    assert lenses_asked(extract(shop, "shop", "--only", "patterns,rules,code")) == [failed]
    assert (session_of(shop)["failed_lenses"], len(session_of(shop)["findings"])) == ([], 2)
    assert extract(shop, "./shop/", "--only", "rules").requests == []


def test_no_answer_at_all_writes_nothing(shop):
    def fail(prompt):
        raise ModelError("overloaded")

    assert "overloaded" in extract(shop, "shop", answer=fail, expect=3).outcome.err
    assert "no model is at hand" in step(shop, "extract", "shop", expect=3).err
    assert not (shop.path / ".keysarium").exists()


def test_a_reply_cannot_approve_itself_or_invent_prior_uses(shop):
    bold = finding(status="approved", category="rules", maturity="stable", used_in=["Billing", "made-up"])
    extract(shop, "shop", "--only", "rules", answer=lambda _: {"findings": [bold]})
    kept = session_of(shop)["findings"]["1"]
    assert (kept["status"], kept["category"], kept["maturity"], kept["used_in"]) == (
        "raw",
        None,
        "alpha",
        ["Billing"],
    )


@pytest.mark.parametrize(("ignored", "is_told"), [("", True), (TOOLKIT, False)])
def test_the_lenses_hear_what_this_project_gave_before(shop, ignored, is_told):
    shop.write({TOOLKIT: toolkit(card()), ".gitignore": ignored})
    assert ("Transactional outbox" in extract(shop, "shop").prompts[0]) == is_told


def test_nothing_is_sent_from_a_repo_that_git_refuses(shop, monkeypatch):
    shop.write({".gitignore": "private.md\n", "shop/private.md": "Not for a model.\n"})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    model = extract(shop, "shop", expect=3)
    assert model.prompts == []
    assert "safe.directory" in model.outcome.err


def test_gits_own_folder_is_never_sent(shop):
    assert extract(shop, ".git", expect=3).prompts == []
