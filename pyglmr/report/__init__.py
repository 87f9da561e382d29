"""Verdicts to a side-by-side report, in HTML or PDF, through Quarto. See docs/reports.md."""

from pyglmr.report.quarto import check_destination
from pyglmr.report.writing import write_report

__all__ = ["check_destination", "write_report"]
