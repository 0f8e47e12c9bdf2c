"""Documents, their typed fields, and the effects that change them."""

from engine.core.documents.attributes import Ref, Setting
from engine.core.documents.document import Document, Fact, Inherited, Kind
from engine.core.documents.effects import Effect

__all__ = ["Document", "Effect", "Fact", "Inherited", "Kind", "Ref", "Setting"]
