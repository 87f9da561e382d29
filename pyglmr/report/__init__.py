"""Verdicts to a side-by-side report, in HTML, PDF or Word, through Quarto. See docs/reports.md."""

from pyglmr.report.quarto import check_destination
from pyglmr.report.writing import write_dossier, write_report

__all__ = ["check_destination", "write_dossier", "write_report"]
