"""Which rules say nothing that agents would not be told anyway."""

from collections import Counter
from typing import NamedTuple

from lorelint.curate.report import Relevance
from lorelint.curate.study import Study
from lorelint.diagnostic import Place
from lorelint.knowledge.living import LivingDoc
from lorelint.knowledge.matching import PassageIndex
from lorelint.knowledge.passages import Passage, passages_of
from lorelint.knowledge.reach import loads_unasked
from lorelint.wording.claims import Claim

_AGENTS_TO_INTERNALISE = 3


class _Sentence(NamedTuple):
    claim: Claim
    # Words, the measure of how much of the rule it is.
    size: int


class Redundancy:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._docs = study.project.living_docs
        loaded = [doc for doc in self._docs.values() if doc.kind == "rule" or loads_unasked(doc)]
        self._passages = {
            doc.path: [each for each in passages_of(study.project, doc) if not each.is_label]
            for doc in loaded
        }
        self._index = PassageIndex(
            (each for listed in self._passages.values() for each in listed), study.share
        )
        learned = [each for each in study.lessons if not each.is_archived and not each.is_borrowed]
        self._learners = {
            Passage(each.place.path, each.block.line, each.statement): each.agent for each in learned
        }
        self._learned = PassageIndex(self._learners, study.share)

    def passive_rules(self, rules: list[LivingDoc]) -> dict[str, Relevance]:
        """Narrowest and shortest first. A rule that has gone covers nothing; one that covers stays."""
        passive: dict[str, Relevance] = {}
        relied_on: set[str] = set()
        for doc in sorted(
            sorted(rules, reverse=True), key=lambda doc: (doc.is_always_loaded, self._size(doc))
        ):
            if doc.path in relied_on:
                continue
            if sources := self._restated_by(doc, set(passive)):
                places = ", ".join(f"{each.path}:{each.line}" for each in sources)
                passive[doc.path] = Relevance("passive", f"says what {places} says", covered_by=sources[0])
                relied_on.update(each.path for each in sources)
            elif learned := self._learned_by_agents(doc):
                passive[doc.path] = learned
        return passive

    def _restated_by(self, doc: LivingDoc, gone: set[str]) -> list[Place]:
        def is_in_force(passage: Passage) -> bool:
            is_other = passage.path != doc.path and passage.path not in gone
            return is_other and self._study.reach.is_loaded_with(self._docs[passage.path], doc)

        sentences = self._sentences(doc)
        found = [
            (each, next(filter(is_in_force, self._index.covering(each.claim)), None)) for each in sentences
        ]
        sources = {
            passage.path: Place(passage.path, passage.line) for _, passage in reversed(found) if passage
        }
        covered = sum(each.size for each, passage in found if passage)
        if not self._is_most_of(doc, covered, list(sources)):
            return []
        denied = (other for each in sentences for other, _, _ in self._index.opposing(each.claim))
        return [] if any(each.path in sources for each in denied) else sorted(sources.values())

    def _learned_by_agents(self, doc: LivingDoc) -> Relevance | None:
        sizes: Counter[str] = Counter()
        places: dict[str, Place] = {}
        for sentence in self._sentences(doc):
            entries = {self._learners[each].name: each for each in self._learned.covering(sentence.claim)}
            sizes.update(dict.fromkeys(entries, sentence.size))
            places = {name: Place(each.path, each.line) for name, each in entries.items()} | places
        names = sorted(name for name in sizes if self._is_most_of(doc, sizes[name], [places[name].path]))
        if len(names) < _AGENTS_TO_INTERNALISE:
            return None
        cited = ", ".join(f"{name} ({places[name].path}:{places[name].line})" for name in names)
        return Relevance(
            "passive", f"{len(names)} agents have learned it: {cited}", covered_by=places[names[0]]
        )

    def _sentences(self, doc: LivingDoc) -> list[_Sentence]:
        claims = (each.claim.part(span) for each in self._passages[doc.path] for span in each.claim.sentences)
        return [_Sentence(claim, len(claim.words)) for claim in claims if len(claim.words) > 1]

    def _size(self, doc: LivingDoc) -> int:
        return sum(len(each.claim.words) for each in self._passages[doc.path])

    def _is_most_of(self, doc: LivingDoc, covered: int, sources: list[str]) -> bool:
        """Code and tables count against it, unless the sources have the same lines."""
        document = self._study.project.document(doc.path)
        if not covered or document is None:
            return False
        theirs = "\n".join(self._study.project.reader.text(path) or "" for path in sources)
        blocks = (node for node in document.nodes if node.kind in ("CodeBlock", "Table", "BlockQuote"))
        lines = (line.strip() for node in blocks for line in document.text[node.start : node.end].split("\n"))
        unique = sum(len(line.split()) for line in lines if line not in theirs)
        return covered >= self._study.share * (sum(each.size for each in self._sentences(doc)) + unique)
