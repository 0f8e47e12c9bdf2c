"""The one table that validation, grading, the packet's guide and the app's forms all read."""

from engine.core.relations import Relations

RELATIONS = Relations()
relation = RELATIONS.define
