"""The repo's own programs, and the subcommands and flags that their code declares."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lorelint.git.snapshot import Snapshot
from lorelint.refs.extract.uses import readable

PROGRAM_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_EXECUTABLE = "100755"
_SCRIPT_ENDINGS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb")

# commander's `.command("sync")`, argparse's `add_parser("sync")`, click's
# `@cli.command("sync")`, clap's `Command::new("sync")`, picocli's `@Command(name = "sync")`,
# Typer's `add_typer(sync_app, name="sync")`, click's `add_command(run, "sync")` and `@cli.group("sync")`.
_SUBCOMMAND = (
    r"""(?:\.command\(\s*(?:name *= *)?|add_parser\(\s*|new Command\(|subcommand\(\s*Command::new\("""
    r"""|(?:add_typer|add_command)\(\s*[\w.]+,\s*(?:name *= *)?|@\w+\.group\(\s*(?:name *= *)?"""
    r"""|@Command\(\s*name *= *)["'`]([a-z][\w:-]*)"""
)
_DECLARING = (
    ".command(",
    "add_parser(",
    "new Command(",
    "subcommand(",
    "@Command(",
    "add_typer(",
    "add_command(",
    ".group(",
)
# A function under click's or Typer's decorator, which takes its name from it.
_DECORATED = r"@\w+\.(?:command|group)\((?!\s*(?:name *= *)?[\"']).*\n(?:[@ )].*\n)*+(?:async )?def (\w+)"
_SUBCOMMAND_ENUM = r"(?s)derive\([^)]*Subcommand[^{]*\{(.*?)\n\}"
_CASE_ARM = r"(?m)^[ \t]+([a-z][\w|-]*)\)"
# What stands before a flag's name in Go: `Flags().BoolVarP(&quiet, "`, `flag.String("`, `Name: "`.
_GO_FLAG = (
    r"(?:(?:[Ff]lags?(?:\(\)|Set)?|fs|\bf)\.(?!Get|Changed|Lookup|Mark|Set)"
    r'\w+\(\s*(?:[^"\n]+,\s*)?|Name: *)"\Z'
)


class Program(NamedTuple):
    # The folder that holds its code, or the file if it is a script.
    place: str
    is_script: bool


def installed_programs(snapshot: Snapshot, paths: list[str]) -> dict[str, list[Program]]:
    """By the names that they are run by. `paths` are the files that are the repo's own."""
    programs: dict[str, list[Program]] = {}
    manifests = [path for path in paths if posixpath.basename(path) in PROGRAM_MANIFESTS]
    for path, data in readable(snapshot, manifests):
        for name in _installed_by(path, data.decode("utf-8-sig", errors="replace"), snapshot):
            programs.setdefault(name, []).append(Program(posixpath.dirname(path), False))
    for path in paths:
        folder, _, name = path.rpartition("/")
        if name == "main.go" and posixpath.basename(posixpath.dirname(folder)) == "cmd":
            programs.setdefault(posixpath.basename(folder), []).append(Program(folder, False))
    return programs


def is_script(snapshot: Snapshot, path: str) -> bool:
    if path not in snapshot.entries:
        return False
    return path.endswith(_SCRIPT_ENDINGS) or snapshot.entries[path][0] == _EXECUTABLE


def _installed_by(path: str, text: str, snapshot: Snapshot) -> Iterator[str]:
    folder, _, name = path.rpartition("/")
    if name == "package.json":
        if table := re.search(r'"bin"\s*:\s*\{([^}]*)', text):
            yield from re.findall(r'"([\w.-]+)"\s*:', table[1])
        elif re.search(r'"bin"\s*:\s*"', text):
            yield from re.findall(r'"name"\s*:\s*"(?:@[\w.-]+/)?([\w.-]+)"', text)[:1]
    elif name == "pyproject.toml":
        for table in re.finditer(r"(?ms)^\[(?:project|tool\.poetry)\.scripts\](.*?)(?=^\[|\Z)", text):
            yield from re.findall(r'(?m)^"?([\w.-]+)"? *=', table[1])
    elif name == "Cargo.toml":
        has_main = snapshot.is_file(posixpath.join(folder, "src/main.rs"))
        tables = r"\[\[bin\]\]|\[package\]" if has_main else r"\[\[bin\]\]"
        yield from re.findall(rf'(?m)^(?:{tables})[^\[]*?^name *= *"([\w-]+)"', text)
    elif snapshot.is_file(posixpath.join(folder, "main.go")):
        yield from re.findall(r"(?m)^module +(?:\S*?/)?([\w.-]+)(?:/v\d+)?\s*$", text)


def subcommands_in(path: str, data: bytes) -> set[str]:
    if path.endswith(".go"):
        return {name.decode() for name in re.findall(rb'Use: *["`]([a-z][\w:-]*)', data)}
    text = data.decode(errors="replace")
    if is_shell(path, data):
        return {name for arm in re.findall(_CASE_ARM, text) for name in arm.split("|")}
    names = set(re.findall(_SUBCOMMAND, text)) if any(each in text for each in _DECLARING) else set()
    if path.endswith(".py"):
        names.update(name.replace("_", "-") for name in re.findall(_DECORATED, text))
    for body in re.findall(_SUBCOMMAND_ENUM, text) if path.endswith(".rs") else ():
        variants = re.findall(r"(?m)^    ([A-Z]\w*)", body)
        names.update(re.sub(r"\B([A-Z])", r"-\1", each).lower() for each in variants)
    return names


def may_have_subcommand(path: str, data: bytes, name: str) -> bool:
    """Also as an alias, or in a way that no pattern knows. Go's libraries leave less room."""
    if path.endswith(".go"):
        pattern = rf'(?:Use: *["`]|Name: *"|Aliases:.*"|case .*"){re.escape(name)}["` ]'
        return name.encode() in data and bool(re.search(pattern.encode(), data))
    quoted = (f"{quote}{name}{quote}".encode() for quote in "\"'")
    return any(each in data for each in quoted) or name in subcommands_in(path, data)


def declares_flag(path: str, data: bytes, name: str) -> bool:
    """`name` has no dashes before it."""
    field = name.replace("-", "_")
    spellings = [f'{name}"'] if path.endswith(".go") else [name, field]
    if not any(each.encode() in data for each in spellings):
        return False
    wanted = re.escape(name)
    if is_shell(path, data):
        pattern = rf"""--{wanted}(?:=?\*?["']? *[|)]|["']? *\]\])"""
    elif path.endswith(".go"):
        places = (each.end() - len(name) - 1 for each in re.finditer(f'"{wanted}"'.encode(), data))
        if any(re.search(_GO_FLAG.encode(), data[max(place - 120, 0) : place]) for place in places):
            return True
        if f'--{name}"'.encode() not in data and b"long:" not in data:
            return False
        pattern = rf'(?:long:"|(?:case .*|== )"--){wanted}"'
    elif path.endswith(".rs"):
        pattern = rf'long(?: *= *|\()"{wanted}"|"--{wanted}"|long\b[^\n]*\]\s+(?:pub )?{field}:'
    else:
        pattern = (
            rf"""["'`/](?:-\w[, |]+)?--{wanted}(?:["'`=,/]| [<\[A-Z])|\.option\(\s*["']{wanted}["']"""
            rf"""|\b{wanted}["']?: *\{{\s*type:|\b{field}: .*Option\("""
        )
    return re.search(pattern.encode(), data) is not None


def flag_spellings(name: str) -> set[str]:
    """Libraries make `--dry-run` of `dry_run` or `dryRun`, and `--no-color` of `color`."""
    spellings = set()
    for words in (name.split("-"), name.removeprefix("no-").split("-")):
        capitalised = [word.capitalize() for word in words]
        spellings |= {
            "-".join(words),
            "_".join(words),
            "".join(capitalised),
            "".join([words[0], *capitalised[1:]]),
        }
    return spellings


def is_wrapper(script: bytes) -> bool:
    """It hands its arguments on to another program."""
    return re.search(rb'\n[ \t]*exec .*"\$@"', b"\n" + script) is not None


def is_shell(path: str, data: bytes) -> bool:
    return path.endswith((".sh", ".bash", ".zsh")) or bool(re.match(rb"#![^\n]*\b(?:ba|z)?sh\b", data))
