"""What a lens hands to the dialog of pictures."""

from collections.abc import Callable
from typing import NamedTuple

from screens.widgets.rows import Row

# Draws to a width and a height. Rows past that height are scrolled to.
Draw = Callable[[int, int], list[Row]]
# Works out a chart's figures. It runs on another thread, so it must not touch the run on screen.
Work = Callable[[], Draw]


class Chart(NamedTuple):
    """A picture whose figures may take a while."""

    # Takes from the run what the work needs.
    begin: Callable[[], Work]


# Any other picture is drawn at once, to a width.
Picture = Chart | Callable[[int], list[Row]]
