"""Lists of words, in lower case and unstemmed. Those that negate are in `negation`."""

_ENGLISH = """
a about after all also an and any are as at be because been before being both but by can could did do does
each for from had has have how i if in into is it its may more most of on or other our out over should so some
such than that the their them then there these they this those to under up us via was we were what when where
which while who why will with would you your
"""
_RUSSIAN = "а без бы в во для до же за и из или к как ли на но о об от по при с со то у что это"
STOP_WORDS = frozenset(_ENGLISH.split() + _RUSSIAN.split())

# Any task or lesson about software may hold these, so sharing one proves nothing.
_COMMON = """
able above across actual add added again against agent allow already alongside always another anything apply
around assume available avoid away back bad base based become behind below best better between big broken
bug call cannot case cause change check chore clean cleanup clear close code come common complete confirm
consider contain correct could cover create current default define depend description detail didn different
direct directory doc document doesn don done down drop during early edit either else empty enable end enough
ensure entire entry epic error etc even ever every everything exact example exist expect explicit extra
extract fail false feat feature few field file final find first fix flag folder follow found full function
general get give go goal going good handle happen hard help helper here high implement implementation
improve include initial inside instead isn issue item just keep kind know large last later least less let
level lib like line list live local long look low made main make making many match matter mean medium merge
method might minor miss module move much must name necessary need never new next none normal not note
nothing now null number object off often old once one only open option order otherwise own part pass pattern
per phase place plain plan point possible prefer present prevent previous problem project proper provide put
rather read ready real reason refactor reference remain remove rename replace require rest result return
right rule run running same say section see separate set setup several shared ship short show side simple
since single small something source specific src start state status step still stop string support sure take
task thing three through time today todo too top treat true try turn two type unless until update use used
useful user using util value verify version very want wasn way well whether whole wip wire within without
won work write wrong yet unknown undefined boolean cast const let var export import class async await
interface javascript typescript github json yaml html http https www com
"""
COMMON_WORDS = STOP_WORDS.union(_COMMON.split())

# They mark a statement as a rule, and not a remark.
_RULING = """
always never must only should required requires require prefer use uses default defaults every all cannot
avoid limit maximum minimum max всегда никогда только нельзя
"""
RULING = frozenset(_RULING.split())
AUXILIARY_VERBS = frozenset(("is", "are", "was", "were", "has", "have", "does", "do", "can", "will"))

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
