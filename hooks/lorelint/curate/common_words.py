"""Words that any task or lesson about software may hold, so that sharing one proves nothing."""

from lorelint.wording.word_lists import STOP_WORDS
from lorelint.wording.words import stem

_WORDS = """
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
COMMON_WORDS = frozenset({*STOP_WORDS, *_WORDS.split(), *map(stem, _WORDS.split())})
