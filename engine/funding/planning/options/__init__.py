"""The dated ways of meeting each matter, and the trades that support them. Importing a module registers its own."""

from engine.funding.planning.options import borrowings, clients, liquidity, payments, relief, secured, wholesale

__all__ = ["borrowings", "clients", "liquidity", "payments", "relief", "secured", "wholesale"]
