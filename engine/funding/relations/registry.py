"""The one table that validation, grading, the packet's guide and the app's forms all read."""

from engine.core.book.relations import Relations
from engine.funding.documents import KINDS

RELATIONS = Relations(KINDS)
relation = RELATIONS.define
