"""The funding desk's relations. Importing a module registers the relations in it."""

from engine.funding.relations import approvals, assets, client, resources, risk, treasury
from engine.funding.relations.registry import RELATIONS

__all__ = ["RELATIONS", "approvals", "assets", "client", "resources", "risk", "treasury"]
