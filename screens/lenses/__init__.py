"""What a line of business adds to the screens. One that adds nothing can still be played in full."""

from engine.core.domain import Domain
from screens.lenses.booking import BookingLens
from screens.lenses.funding import FundingLens
from screens.lenses.plain import Lens

_LENSES: dict[str, type[Lens]] = {"desk": FundingLens, "booking": BookingLens}


def lens_for(domain: Domain) -> Lens:
    return _LENSES.get(domain.name, Lens)(domain)
