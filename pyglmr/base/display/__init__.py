"""Looking at data: summaries, tables, and values as text."""

from pyglmr.base.display.c_formats import format_c, sprintf
from pyglmr.base.display.ends import head, tail
from pyglmr.base.display.flat_tables import ftable
from pyglmr.base.display.formatting import format_ as format
from pyglmr.base.display.formatting import format_pval, pretty_num, strftime
from pyglmr.base.display.overviews import glimpse, kable
from pyglmr.base.display.patterns import grep, grepl, gsub, strsplit, sub
from pyglmr.base.display.strings import (
    ends_with,
    nchar,
    nzchar,
    starts_with,
    strrep,
    substr,
    substring,
    tolower,
    toupper,
    trimws,
)
from pyglmr.base.display.structure import str_ as str
from pyglmr.base.display.summaries import summary
from pyglmr.base.display.tables import addmargins, as_table, margin_sums, proportions, table
from pyglmr.base.display.tables import margin_sums as margin_table
from pyglmr.base.display.tables import proportions as prop_table
from pyglmr.base.display.writing import (
    cat,
    message,
    noquote,
    paste,
    paste0,
    print_coefmat,
    strwrap,
    to_string,
    view,
    write_lines,
)

__all__ = [
    "addmargins",
    "as_table",
    "cat",
    "ends_with",
    "format",
    "format_c",
    "format_pval",
    "ftable",
    "glimpse",
    "grep",
    "grepl",
    "gsub",
    "head",
    "kable",
    "margin_sums",
    "margin_table",
    "message",
    "nchar",
    "noquote",
    "nzchar",
    "paste",
    "paste0",
    "pretty_num",
    "print_coefmat",
    "prop_table",
    "proportions",
    "sprintf",
    "starts_with",
    "str",
    "strftime",
    "strrep",
    "strsplit",
    "strwrap",
    "sub",
    "substr",
    "substring",
    "summary",
    "table",
    "tail",
    "to_string",
    "tolower",
    "toupper",
    "trimws",
    "view",
    "write_lines",
]
