"""The figures that a scenario can ask for."""

from engine.funding.questions import results, treasury  # Each registers its own measures.
from engine.funding.questions.measures import MEASURES

__all__ = ["MEASURES", "results", "treasury"]
