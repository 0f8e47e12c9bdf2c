"""Every kind of document on the funding desk, in the order that a packet lists them."""

from engine.core.panels import PANEL
from engine.funding.kinds import authority, board, contracts, hidden, records

KINDS = {kind.name: kind for kind in (*board.KINDS, *authority.KINDS, *contracts.KINDS, *records.KINDS, PANEL)}
HIDDEN_KINDS = {kind.name: kind for kind in hidden.KINDS}
