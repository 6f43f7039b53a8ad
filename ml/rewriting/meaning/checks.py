"""Every check that a draft must pass: the rules first, since they are quick and give a reason."""

from ml.rewriting.entailment import Entailment
from ml.rewriting.meaning.reading import Fault
from ml.rewriting.meaning.rules import Rules

# The tuned model is doubtful: at 0.5 it would stop a quarter of people's faithful rewrites.
LEAST_ENTAILMENT = 0.1


class Checks:
    def __init__(self, rules: Rules, entailment: Entailment) -> None:
        self.rules, self.entailment = rules, entailment

    def fault(self, source: str, draft: str) -> Fault | None:
        if fault := self.rules.fault(source, draft):
            return fault
        if self.entailment.probability(draft, source) < LEAST_ENTAILMENT:
            return Fault("entailment", "may have lost or changed part of the meaning")
        if self.entailment.probability(source, draft) < LEAST_ENTAILMENT:
            return Fault("entailment", "may have said something that the sentence does not")
        return None
