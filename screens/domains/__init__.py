"""What each domain adds to the screens, such as headline figures. A domain can be played without any of it."""

from engine.core.domain import Domain
from screens.domains.booking import BookingLens
from screens.domains.funding.lens import FundingLens
from screens.domains.lens import Lens

_LENSES: dict[str, type[Lens]] = {"desk": FundingLens, "booking": BookingLens}


def lens_for(domain: Domain) -> Lens:
    return _LENSES.get(domain.name, Lens)(domain)
