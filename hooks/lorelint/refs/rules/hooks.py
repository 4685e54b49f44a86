"""refs/hook: a hook in an agent's settings runs a script that is not there."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator

from lorelint.refs.diff import gone
from lorelint.refs.extract.parts import DocParts
from lorelint.refs.history.history import History
from lorelint.refs.patterns import regex
from lorelint.refs.places import join, variable_folder
from lorelint.refs.reference import Mention, Reference
from lorelint.refs.rules.base import ReferenceRule
from lorelint.refs.verdict import HINT_MOVED, Rewrite, Stale, outcome

_COMMAND = regex(r'"(?:command|bash)"\s*:\s*"((?:[^"\\\n]|\\.)*+)"')
_SERVERS = regex(r'"mcpServers"\s*:\s*')
_RUNNER = r"(?:ba|z)?sh|python[\d.]*|node|ruby|pwsh|(?:npx )?tsx|(?:bun|deno|uv) run|bun"
# As JSON spells them: `node .claude/stop.js`, `\"$CLAUDE_PROJECT_DIR\"/hooks/lint.sh --fix`.
_SCRIPT = regex(
    rf"(?:^|[;&|] +|&&)(?:\w+=\S{{0,200}} +){{0,9}}(?P<runner>(?:{_RUNNER})(?: +-(?![mc] )[\w-]+){{0,9}} +)?"
    r"(?:\\\"|')?(?P<variable>\$\{?\w+\}?(?:\\\")?/)?(?P<path>[\w.][\w./-]*+)"
    # A path with a space in it is left alone.
    r"(?=$| +(?![\w/-]+\.\w+\\\")|\\\"|['&;|])"
)
# The command looks for the script first, or runs it from a folder that may be any.
_CONDITIONAL = regex(r"(?:\[|\btest) +!? *-[efrsx] |\bcd |\bcommand -v ")


class HookRule(ReferenceRule):
    def files(self, watched: set[str]) -> Iterable[str]:
        return self.project.layout.hook_files

    def extract(self, parts: DocParts) -> Iterator[Reference]:
        servers = _servers_in(parts.text)
        for command in (each for each in _COMMAND.finditer(parts.text) if each.start() not in servers):
            for script in () if _CONDITIONAL.search(command[1]) else _SCRIPT.finditer(command[1]):
                path, variable = script["path"], (script["variable"] or "").replace("\\", "")
                is_file = re.search(r"\w\.\w+$", path) and (script["runner"] or "/" in path)
                if variable or is_file or path.startswith("./"):
                    yield Reference(
                        "script", path, path, command.start(1) + script.start("path"), folder=variable
                    )

    def watches(self, mention: Mention) -> Iterable[str]:
        return [gone(mention.reference.name)]

    def judge(self, mentions: list[Mention], history: History) -> Iterator[Stale]:
        folders = {each: folder for each in mentions if (folder := self._folder(each)) is not None}
        paths = {each: join(folder, each.reference.target) for each, folder in folders.items()}
        missing = {each: path for each, path in paths.items() if path and not self.places.exists(path)}
        generated = self.places.generated(missing.values())
        for mention, path in missing.items():
            if path not in generated:
                yield _stale(mention, path, folders[mention], history)

    def _folder(self, mention: Mention) -> str | None:
        """A plugin's hooks run in the repo that installs it."""
        if mention.reference.folder:
            return variable_folder(self.project, mention.reference.folder, mention.doc)
        if not mention.doc.startswith(".") or mention.doc.count("/") != 1:
            return None
        # Whether a hooks.json starts from the root or from its own folder depends on the agent's version.
        own = posixpath.dirname(mention.doc)
        is_beside = self.snapshot.is_file(join(own, mention.reference.target) or "")
        return own if is_beside and mention.doc.endswith("/hooks.json") else ""


def _servers_in(text: str) -> range:
    """The offsets of a settings file's MCP servers, whose commands are no hooks."""
    key = _SERVERS.search(text)
    if key is None:
        return range(0)
    try:
        return range(key.end(), json.JSONDecoder().raw_decode(text, key.end())[1])
    except (ValueError, RecursionError):
        return range(key.end(), len(text))


def _stale(mention: Mention, path: str, folder: str, history: History) -> Stale:
    reference, hint = mention.reference, "Correct the hook, or delete it."
    departure = history.departures.of(path)
    if departure is None:
        return Stale(mention, f"This hook runs `{path}`, which is not in the repo.", hint, is_doubtful=True)
    message = f"This hook runs `{path}`, which {outcome(departure)}."
    if not departure.place or departure.parts:
        return Stale(mention, message, hint, departure.step)
    start = "./" if reference.text.startswith("./") else ""
    new = start + posixpath.relpath(f"/{departure.place}", f"/{folder}")
    # The shell would read a space or a `$` in the new name.
    rewrites = (
        (Rewrite(reference.start, reference.text, new),)
        if re.fullmatch(r"\w[\w./-]*|\.[\w/][\w./-]*", new)
        else ()
    )
    return Stale(mention, message, HINT_MOVED, departure.step, departure.place, rewrites)


RULE = HookRule
