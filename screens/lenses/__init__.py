"""What each domain adds to the screens, such as headline figures. A domain can be played without any of it."""

from engine.core.domain import Domain
from screens.lenses.base import Lens
from screens.lenses.booking import BookingLens
from screens.lenses.funding import FundingLens

_LENSES: dict[str, type[Lens]] = {"desk": FundingLens, "booking": BookingLens}


def lens_for(domain: Domain) -> Lens:
    return _LENSES.get(domain.name, Lens)(domain)
