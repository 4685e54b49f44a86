"""Word lists for retrieval and ranking."""

_NEGATIONS = (
    "no not never none nothing neither nor without cannot t avoid forbidden banned не нет никогда нельзя"
)
NEGATIONS = frozenset(_NEGATIONS.split())

_RULING = """
always never must only should required requires require prefer use uses default defaults every all cannot
avoid limit maximum minimum max всегда никогда только нельзя
"""
RULING = frozenset(_RULING.split())
VERBS = NEGATIONS | {"is", "are", "was", "were", "has", "have", "does", "do", "can", "will"}

# Rare enough in technical prose to pass for a subject, which they never are.
_FILLER = """
actually again almost already although always another anything aren around away cannot come comes didn
doesn don either else enough even ever every everything far few fine get gets give gives go goes good got
happen happens here however instead isn itself just keep keeps kept least less let lets like ll made make
makes many might much must need needed needs now often once one only ones onto own per please prefer
preferred put quite rather re really s same see seem seems shall simply since something sometimes soon
stay stays still sure take takes thing things though through too unless until upon usually ve very want way
well whatever whenever whether within won yet
"""
FILLER = frozenset(_FILLER.split())

_OPPOSITES = """
before/after first/last enabled/disabled enable/disable true/false required/optional sync/async
synchronous/asynchronous synchronously/asynchronously allowed/forbidden public/private added/removed
present/missing include/exclude parallel/sequential automatic/manual automatically/manually faster/slower
mutable/immutable safe/unsafe supported/unsupported
"""
OPPOSITES = dict(pair.split("/")[::step] for pair in _OPPOSITES.split() for step in (1, -1))

# A project picks one of each line, so two statements that name different ones are about the same choice.
_RIVALS = """
npm pnpm yarn bun
pip pipenv poetry uv conda pdm
maven mvn gradle
jest vitest mocha jasmine
pytest unittest
playwright cypress selenium puppeteer
eslint prettier biome
ruff flake8 pylint isort
mypy pyright
webpack vite esbuild rollup parcel
react vue svelte angular
django flask fastapi
postgres postgresql mysql mariadb sqlite mongodb dynamodb
redis memcached
kafka rabbitmq sqs
aws gcp azure
graphql grpc
esm commonjs cjs
tabs spaces
camelcase pascalcase snake kebab
rebase rebased rebasing squash squashed squashing
utc timezone
ms milliseconds seconds minute minutes hour hours day days week weeks month months
hourly daily nightly weekly monthly
kb mb gb kib mib gib
monday tuesday wednesday thursday friday mondays tuesdays wednesdays thursdays fridays
"""
RIVALS = [line.split() for line in _RIVALS.strip().split("\n")]
