"""R's number formats and layouts."""

from pyglmr.printing import coefficients, tibbles  # noqa: F401 (they register printers)
from pyglmr.printing.console import show
from pyglmr.printing.console import show as print

__all__ = ["print", "show"]
