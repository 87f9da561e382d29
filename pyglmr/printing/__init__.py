"""R's number formats and layouts."""

from pyglmr.printing import coefficients  # noqa: F401 (it registers a printer)
from pyglmr.printing.console import show
from pyglmr.printing.console import show as print

__all__ = ["print", "show"]
