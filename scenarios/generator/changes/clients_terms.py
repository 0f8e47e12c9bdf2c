"""A client changes its own terms before it can sign. If it is doomed, no quote can meet the new ones."""

from scenarios.generator.routes import ClientNeed
from scenarios.generator.world import WorldPart


def happen(part: WorldPart, made: ClientNeed, day: int) -> None:
    """Every quote would be classed as debt, and none settles before ten or after three."""
    if part.dice.chance(50):
        relation = "form_permitted"
        part.amend(day, made.request, classification="off_balance_sheet" if made.is_doomed else "debt")
    else:
        relation = "meets_deadline"
        deadline = f"day {made.opens} 09:30" if made.is_doomed else f"day {made.deadline} 15:30"
        part.amend(day, made.request, deadline=deadline)
    for route in (each for each in made.routes if each.is_dedicated and made.is_doomed):
        route.fails(relation, day)
