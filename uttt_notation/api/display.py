"""Tables and figures as the terminal shows them."""

from ..render.display import cross_cells, displayed
from ..stats.advice import CAVEAT
from ..stats.compare import SPRT_BOUND

__all__ = ["CAVEAT", "SPRT_BOUND", "cross_cells", "displayed"]
