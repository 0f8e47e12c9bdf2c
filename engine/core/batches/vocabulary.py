"""The names that a batch may use in one line of business."""

from collections.abc import Mapping

from engine.core.batches.batch import Action
from engine.core.book.panels import Measures
from engine.core.book.relations import Relations
from engine.core.documents import Kind


class Vocabulary:
    """All that is needed to read a batch and to mark its paperwork. Every `Domain` is one."""

    kinds: Mapping[str, Kind]
    actions: Mapping[str, type[Action]]
    relations: Relations
    measures: Measures
